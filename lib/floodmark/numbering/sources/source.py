"""What a source of claims has to say."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from floodmark.numbering.sources.evidence import Evidence
from floodmark.records.names import HIGHEST, Name

NO_GIT = "not a git repository"


class Holder(NamedTuple):
    id: str
    """The id under which it has the number. Empty if that is not known."""
    words: str


class Reading(NamedTuple):
    """One source's answer."""

    numbers: frozenset[int] = frozenset()
    holders: Callable[[int], list[Holder]] = lambda _: []
    vouches_for: Callable[[int], bool] = lambda _: True
    """Whether it has one of its numbers on good grounds, however far that is from the rest."""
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
    return frozenset([name.number for name in found if name.number <= HIGHEST])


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
