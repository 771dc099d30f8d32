"""How far to look beyond this clone, and what to put up with."""

from typing import NamedTuple


class RemoteOptions(NamedTuple):
    remote: str | None = None
    offline: bool = False
    accept_jump: bool = False
