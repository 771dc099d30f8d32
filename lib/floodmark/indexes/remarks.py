"""What `index` has to say about an index. Lines count from 1, in the text as it was."""

from typing import NamedTuple


class Change(NamedTuple):
    path: str
    line: int | None
    kind: str
    """added, link, number, status, moved, removed, resolved or started."""
    record: str
    """Its id. Empty if the change is to the whole index."""
    message: str


class Doubt(NamedTuple):
    """Something that was left as it is."""

    path: str
    line: int | None
    message: str
    is_wrong: bool
    """It is certainly wrong, though what is right cannot be told."""


class Remarks:
    def __init__(self, path: str) -> None:
        self.path = path
        self.changes: list[Change] = []
        self.doubts: list[Doubt] = []

    def change(self, index: int | None, kind: str, record: str, message: str) -> None:
        """`index` is a row's line, counted from 0."""
        self.changes.append(Change(self.path, _line(index), kind, record, message))

    def doubt(self, index: int | None, message: str, *, is_wrong: bool = False) -> None:
        self.doubts.append(Doubt(self.path, _line(index), message, is_wrong))


def _line(index: int | None) -> int | None:
    return None if index is None else index + 1
