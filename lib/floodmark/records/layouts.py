"""How a record lies on disk. This is the only code that takes a record's path apart.

A record's *path* is that of the document that is read. Its *entry* is the numbered thing in the series' folder: its
identity, and what moves when it is renumbered.
"""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from floodmark.records import markups, names
from floodmark.records.names import Name


class Place(NamedTuple):
    folder: str
    """The folder that holds the entry."""
    name: Name
    inner: str = ""
    """The document's path within the entry. Empty when the entry is the document."""

    @property
    def entry(self) -> str:
        return posixpath.join(self.folder, self.name.filename)

    @property
    def path(self) -> str:
        return f"{self.entry}/{self.inner}" if self.inner else self.entry


def _as_file(path: str) -> Place | None:
    folder, _, filename = path.rpartition("/")
    name = names.parse(filename)
    return Place(folder, name) if name else None


_LAYOUTS: tuple[Callable[[str], Place | None], ...] = (_as_file,)


def split(path: str) -> Place | None:
    """None unless the path is shaped like a record's."""
    for layout in _LAYOUTS:
        if place := layout(path):
            return place
    return None


def name_of(path: str) -> Name | None:
    place = split(path)
    return place.name if place else None


def identity(path: str) -> str:
    """The entry's name, which stays the same when a record moves to another of the series' folders."""
    place = split(path)
    return place.name.filename if place else names.filename_of(path)


def is_document(path: str) -> bool:
    return bool(markups.suffix_of(names.filename_of(path)))


def without_suffix(path: str) -> str:
    return path.removesuffix(markups.suffix_of(names.filename_of(path)))


def may_hold_number(path: str) -> bool:
    """Whether a path could matter to any series. It says which paths of history are worth keeping."""
    return is_document(path)
