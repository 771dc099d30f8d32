"""The record whose citations are wanted, and what is found of them."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from floodmark.records.names import Name
from floodmark.records.series import Series


class Subject(NamedTuple):
    series: Series
    path: str
    own: dict[str, Name]
    """Its path, and those of the translations and addenda that move with it."""
    others: dict[str, Name]
    """Every other file that has, or had, its number."""
    labels: tuple[str, ...]
    exists: Callable[[str], bool]
    hosted_as: tuple[str, ...]
    """The repository's `owner/name` on its hosts, if it has any."""

    @property
    def name(self) -> Name:
        return self.own[self.path]


class Certainty(Enum):
    CERTAIN = "it is this record"
    SHORT = "it is whichever record had the number when the line was written"
    DOUBTFUL = "it may not be a citation at all"
    ANOTHER = "it is something else"


class Mention(NamedTuple):
    """The span of the number alone."""

    start: int
    end: int
    certainty: Certainty
    name: Name | None = None
    """The whole name that the number is part of, if one is spelled out."""
    name_end: int = 0
    """Where that name ends, less its suffix."""
