"""Which waiting items the user has seen. Seen is not done: an item stays pending until it is decided."""

import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.project import Project
from floodmark.records.store import Record
from floodmark.support import clock, stored
from floodmark.support.errors import UsageError


def _path(project: Project) -> Path:
    return project.readable(project.state_file("seen", project.git_prefix))


def load(project: Project) -> dict[str, str]:
    """Each seen id, and when it was marked."""
    found = stored.load(_path(project), _Stored, "delete it; every item then counts as unseen")
    return found.seen if found else {}


def mark(project: Project, ids: Iterable[str]) -> None:
    """Call it under the lock."""
    stored.save(_path(project), _Stored(load(project) | dict.fromkeys(ids, clock.utc_stamp())))


def follow(project: Project, new_ids: Mapping[str, str]) -> None:
    """After a rename, under its lock. The old ids stay marked, since other branches still have them."""
    with suppress(UsageError):  # a damaged file is for `status` to report; the rename is done
        seen, moved = load(project), {}
        for key, when in seen.items():
            if (old := posixpath.basename(key)) in new_ids:
                moved[key.removesuffix(old) + new_ids[old]] = when
        if moved:
            stored.save(_path(project), _Stored(seen | moved))


def key_of(record: Record) -> str:
    """A proposal's id has a time in it. Any other may be a record's in another series too."""
    return record.id if record.is_a_proposal else f"{record.series.folder}/{record.id}"


class _Stored(NamedTuple):
    seen: dict[str, str]
