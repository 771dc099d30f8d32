"""What the core needs to know of an agent harness that keeps a folder in the project."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Host(NamedTuple):
    folder: Path | None = None
    """None if the project has no such harness. From a linked worktree, it is the main checkout's."""
    proposals: str = ""
    """The folder, from the root, in which it keeps proposals."""
    usual_folders: tuple[str, ...] = ()
    """Every folder in which it might keep them."""
    proposal_template: Path | None = None
    timezone: Callable[[Callable[[Path], bytes | None]], object] = lambda read: None
