"""What a source of claims is given, and what it has to say."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from floodmark.numbering.claims_file import Claim
from floodmark.numbering.tips import Tips, read_tips
from floodmark.project import Project
from floodmark.records.names import HIGHEST, Name
from floodmark.records.series import Series

NO_GIT = "not a git repository"


class Evidence:
    """What a source is given. It leaves here what later sources, and the survey's callers, may use."""

    def __init__(self, project: Project, series: Series, tree: Mapping[str, Name] | None) -> None:
        self.project = project
        self.series = series
        self.given_tree = tree
        """The records to take for this tree's, in place of those on disk."""
        self.tree: Mapping[str, Name] = {}
        self.siblings: dict[Path, dict[str, Name]] = {}
        self.history: dict[str, Name] = {}
        self.claims: list[Claim] = []
        self.remote = project.config.remote
        """The remote through which claims are shared."""
        self.fetched: dict[str, str] = {}
        """Each remote that was asked just now, and what went wrong, if anything."""

    @cached_property
    def tips(self) -> Tips:
        return read_tips(self.project.repo)


class Holder(NamedTuple):
    id: str
    """The id under which it has the number. Empty if that is not known."""
    words: str


class Reading(NamedTuple):
    """One source's answer."""

    numbers: frozenset[int] = frozenset()
    holders: Callable[[int], list[Holder]] = lambda _: []
    reachable: bool = True
    reason: str | None = None
    failed: bool = False


class OnFailure(Enum):
    REFUSE = "no number is handed out"
    WARN = "the user is told, and a number is handed out all the same"


class ClaimSource(NamedTuple):
    name: str
    read: Callable[[Evidence], Reading | None]
    """None if the project has no such source. To raise OSError or FloodmarkError is to fail."""
    on_failure: OnFailure
    is_local: bool = True
    """It is on this machine's disk, so every verb reads it. The others are read only to choose a number."""
    refusal: str = "cannot survey the {name}, so a number might be handed out twice: {reason}"
    way_out: str = "mend that, then run this again"


def numbers_of(found: Iterable[Name]) -> frozenset[int]:
    """Past the limit it is a finding, not a number."""
    return frozenset(name.number for name in found if name.number <= HIGHEST)


def records_at(number: int, held: Mapping[str, Name]) -> list[tuple[str, Name]]:
    return sorted((path, name) for path, name in held.items() if name.number == number)


def reading_of(held: Iterable[tuple[int, Holder]]) -> Reading:
    """For a source that knows each number's holders at once."""
    by_number: dict[int, list[Holder]] = {}
    for number, holder in held:
        by_number.setdefault(number, []).append(holder)
    return Reading(frozenset(by_number), lambda number: by_number.get(number, []))


def some(items: list[str], most: int = 3) -> str:
    listed = ", ".join(items[:most])
    return f"{listed} and {len(items) - most} more" if len(items) > most else listed
