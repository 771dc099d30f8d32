"""The lines that cite a moving record, and what becomes of each citation in them."""

from enum import Enum
from typing import NamedTuple

from floodmark.support.encoding import one_line

_EXCERPT_REACH = 60


class Fate(Enum):
    FOLLOWS = "follows"
    LISTED = "listed"
    STAYS = "stays"


class Ruling(NamedTuple):
    fate: Fate
    reason: str = ""


class Spot(NamedTuple):
    """One citation. `start` and `end` are within its line."""

    start: int
    end: int
    becomes: str
    fate: Fate
    reason: str


class Ambiguity(NamedTuple):
    path: str
    line: int
    text: str
    reason: str


class Line(NamedTuple):
    """A line as it was before the move, under the path that its file had then."""

    path: str
    number: int
    text: str
    spots: list[Spot]

    def rewritten(self) -> str:
        text = self.text
        for spot in reversed(self.spots):
            if spot.fate is Fate.FOLLOWS:
                text = text[: spot.start] + spot.becomes + text[spot.end :]
        return text

    def described(self, fate: Fate) -> Ambiguity | None:
        """The first citation with this fate, in its context."""
        for spot in self.spots:
            if spot.fate is fate:
                excerpt = self.text[max(spot.start - _EXCERPT_REACH, 0) : spot.end + _EXCERPT_REACH]
                return Ambiguity(self.path, self.number, one_line(excerpt), spot.reason)
        return None


def rewritten(text: str, lines: list[Line]) -> str:
    rows = text.split("\n")
    for line in lines:
        rows[line.number - 1] = line.rewritten()
    return "\n".join(rows)
