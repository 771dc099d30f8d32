"""Which waiting items the user has seen. Seen is not done: an item stays pending until it is decided."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.support import clock, files, stored


def _path(project: Project) -> Path:
    return project.state_file("seen", project.git_prefix)


def load(project: Project) -> dict[str, str]:
    """Each seen id, and when it was marked."""
    found = stored.load(_path(project), _Stored, "delete it; every item then counts as unseen")
    return found.seen if found else {}


def mark(project: Project, ids: Iterable[str]) -> None:
    with project.lock():
        mark_under_lock(project, ids)


def mark_under_lock(project: Project, ids: Iterable[str]) -> None:
    _save(project, load(project) | dict.fromkeys(ids, clock.utc_stamp()))


def follow(project: Project, new_ids: Mapping[str, str]) -> None:
    """After a rename, under its lock. The old ids stay marked, since other branches still have them."""
    with suppress(UsageError):  # a damaged file is for `status` to report; the rename is done
        seen = load(project)
        if moved := {new: seen[old] for old, new in new_ids.items() if old in seen}:
            _save(project, seen | moved)


def _save(project: Project, seen: dict[str, str]) -> None:
    files.save_versioned(project.writable(_path(project)), {"seen": seen})


class _Stored(NamedTuple):
    seen: dict[str, str]
