"""Listing the files below a folder on disk."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from floodmark.records import names

ARCHIVES = ("archive", "completed")
OPEN_STAGES = ("proposed", "draft", "drafts", "todo", "to-do", "open", "pending", "new", "active")
STAGES = (
    *OPEN_STAGES, *ARCHIVES, "accepted", "approved", "archived", "closed", "deprecated", "doing", "done", "final",
    "implemented", "in-progress", "rejected", "superseded", "withdrawn",
)  # fmt: skip
"""Folders that records move between in the course of their lives, keeping their numbers."""
_NEVER_ENTERED = frozenset(("node_modules", "__pycache__", "site-packages", "venv"))
_TOOLS = frozenset((".git", ".hg", ".svn", ".floodmark", ".nox", ".tox", ".venv", ".cache"))
_DEEPEST = 12


def files_under(place: Path, folder: str, may_read: Callable[[Path], bool]) -> list[str] | None:
    """The paths below `folder`, which is at `place` on disk. None if there is no such folder, or it is out of bounds.

    A root holds the whole project, so of its subfolders only the stages and the numbered ones are entered.
    """
    try:
        if os.path.lexists(place) and may_read(place):
            return _walk(os.fspath(place), folder, _DEEPEST, may_read, only_records=not folder)
    except (FileNotFoundError, NotADirectoryError):
        pass
    return None


def every_file(root: Path) -> list[str]:
    return _walk(os.fspath(root), "", sys.maxsize, lambda link: False, strict=False)


def belongs_to_root(subfolder: str) -> bool:
    return subfolder in STAGES or names.parse_stem(subfolder) is not None


def _walk(
    place: str,
    folder: str,
    depth: int,
    may_read: Callable[[Path], bool],
    *,
    only_records: bool = False,
    strict: bool = True,
) -> list[str]:
    lead = f"{folder}/" if folder else ""
    found, subfolders = [], []
    with os.scandir(place) as entries:
        for entry in entries:
            is_linked = entry.is_symlink() and entry.is_dir() and may_read(Path(entry)) and entry.name in ARCHIVES
            if is_linked or entry.is_dir(follow_symlinks=False):
                subfolders.append(entry.name)
            else:
                found.append(lead + entry.name)
    for name in subfolders:
        if depth and _is_entered(f"{place}/{name}") and (not only_records or belongs_to_root(name)):
            found += _below(f"{place}/{name}", lead + name, depth - 1, may_read, strict)
    return found


def _below(place: str, folder: str, depth: int, may_read: Callable[[Path], bool], strict: bool) -> list[str]:
    """An empty folder is listed with its slash, since its name may hold a number."""
    try:
        return _walk(place, folder, depth, may_read, strict=strict) or [f"{folder}/"]
    except FileNotFoundError:  # someone has just removed it
        return []
    except OSError:
        if strict:
            raise
        return []


def _is_entered(place: str) -> bool:
    name = os.path.basename(place)
    return name not in _NEVER_ENTERED and name not in _TOOLS and not os.path.lexists(f"{place}/.git")
