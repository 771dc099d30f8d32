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
    own_files: tuple[str, ...] = ()
    """The names of the files that it keeps ids in. They are neither searched nor rewritten as text."""
    off_limits: Path | None = None
    """A folder in which one unexpected change would break it."""
    timezone: Callable[[Callable[[Path], bytes | None]], object] = lambda read: None

    def why_off_limits(self, place: Path) -> str:
        """Empty if the file may be changed."""
        if self.off_limits and place.is_relative_to(self.off_limits):
            return f"its host's {self.off_limits.name}/ is never written to"
        return ""
