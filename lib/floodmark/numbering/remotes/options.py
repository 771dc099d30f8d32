"""How far to look beyond this clone, and what to put up with."""

from collections.abc import Sequence
from typing import NamedTuple

from floodmark.config import Config


class RemoteOptions(NamedTuple):
    remote: str | None = None
    """The remote through which claims are shared."""
    offline: bool = False
    accept_jump: bool = False
    fetch: Sequence[str] = ()
    """Remotes that are only read."""
    pull_requests: bool = False

    def with_config(self, config: Config) -> "RemoteOptions":
        remote = self.remote or config.remote
        only_read = [name for name in dict.fromkeys([*self.fetch, *config.fetch]) if name != remote]
        return self._replace(remote=remote, fetch=only_read, pull_requests=self.pull_requests or config.pull_requests)
