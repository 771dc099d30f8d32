"""Which waiting items the user has seen. Seen is not done: an item stays pending until it is decided."""

from collections.abc import Iterable
from pathlib import Path

from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.support import clock, files


def _path(project: Project) -> Path:
    return project.state_file("seen", project.git_prefix)


def load(project: Project) -> dict[str, str]:
    """Each seen id, and when it was marked."""
    seen = (files.load_versioned(_path(project)) or {"seen": {}}).get("seen")
    if not isinstance(seen, dict) or not all(isinstance(stamp, str) for stamp in seen.values()):
        raise UsageError(f"{_path(project)} is damaged", "delete it; every item then counts as unseen")
    return seen


def mark(project: Project, ids: Iterable[str]) -> None:
    with project.lock():
        mark_under_lock(project, ids)


def mark_under_lock(project: Project, ids: Iterable[str]) -> None:
    seen = load(project) | dict.fromkeys(ids, clock.utc_stamp())
    files.save_versioned(project.writable(_path(project)), {"seen": seen})
