"""What a renumber has decided: for each file or folder that could move, and each citation that could follow."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from floodmark.citations.inference import Action, Ruling
from floodmark.citations.subject import Cited, Mention
from floodmark.edits import destination
from floodmark.markup import ids
from floodmark.records.names import Name, is_within
from floodmark.support.splice import Replacement, splice
from floodmark.support.tally import grouped
from floodmark.support.words import one_line

_EXCERPT_REACH = 60


class Renumbered(NamedTuple):
    old_id: str
    new_id: str
    number: int


class Ambiguity(NamedTuple):
    """A line to show to the user. `path` is where its file is after the move."""

    path: str
    line: int
    text: str
    reason: str


class PlannedMove(NamedTuple):
    """A file or a folder that moves, or could."""

    path: str
    kind: str
    """record, subtask or named."""
    moves: dict[str, str]
    action: Action
    reason: str = ""


class PlannedCitation(NamedTuple):
    """One citation. `start` and `end` are within its line."""

    start: int
    end: int
    becomes: str
    """Empty if several records are moving, and it could follow any."""
    action: Action
    reason: str
    entry: str = ""
    """The path of the entry that it cites, if that may yet stay where it is."""


class Line(NamedTuple):
    """A line as it was before the move, under the path that its file had then."""

    path: str
    number: int
    text: str
    spots: list[PlannedCitation]

    def rewritten(self) -> str:
        return splice(self.text, (Replacement(*spot[:3]) for spot in self.spots if spot.action.moves))


class Decisions(NamedTuple):
    records: list[Renumbered]
    entries: list[PlannedMove]
    lines: list[Line]

    def moves(self) -> dict[str, str]:
        return {old: new for entry in self.entries if entry.action.moves for old, new in entry.moves.items()}

    def is_of_a_record(self, path: str) -> bool:
        return any(entry.kind == "record" and is_within(path, entry.path) for entry in self.entries)

    def effective_lines(self) -> list[Line]:
        """A citation of an entry follows only if the entry moves."""
        staying = {entry.path: entry for entry in self.entries if not entry.action.moves}
        return [line._replace(spots=[_held_back(spot, staying) for spot in line.spots]) for line in self.lines]

    def lines_that(self, action: Action) -> list[Ambiguity]:
        moves, found = self.moves(), []
        for line in self.effective_lines():
            if spot := next((spot for spot in line.spots if spot.action is action), None):
                text = line.rewritten() if action.moves else line.text
                excerpt = one_line(text[max(spot.start - _EXCERPT_REACH, 0) : spot.end + _EXCERPT_REACH])
                found.append(Ambiguity(destination(line.path, moves), line.number, excerpt, spot.reason))
        return found


def _held_back(spot: PlannedCitation, staying: dict[str, PlannedMove]) -> PlannedCitation:
    entry = staying.get(spot.entry)
    if entry is None or spot.action is Action.STAYS:
        return spot
    if entry.action is Action.LISTED and entry.kind == "named":
        return spot._replace(action=Action.LISTED, reason=f"it names {entry.path}, which stays where it is")
    return spot._replace(action=Action.STAYS)


def spot_for(line: Cited, mention: Mention, old: Name, new: Name, ruling: Ruling) -> PlannedCitation:
    """Only the number changes, and it stays padded if it was. A name that changes otherwise is replaced whole."""
    start, end = mention.start, mention.end
    if mention.name is None:
        becomes = ids.respelled(line.text[start:end], new.digits, new.sub)
    elif (old.lead, old.tail, old.suffix) == (new.lead, new.tail, new.suffix):
        becomes = new.digits + new.sub
    else:
        start, end = max(start - len(mention.name.lead), 0), end + mention.tail_length
        becomes = new.stem + mention.name.tail.removeprefix(old.tail)
        if mention.name == old and line.text.startswith(old.suffix, end):
            end, becomes = end + len(old.suffix), new.filename
    return PlannedCitation(start, end, becomes, ruling.action, ruling.reason, mention.named)


def merged(lines: Iterable[Line]) -> list[Line]:
    """One line for each line of text, in order, out of what was decided for each moving record."""
    found = []
    for _, same in sorted(grouped(lines, lambda line: (line.path, line.number)).items()):
        by_place = grouped((spot for line in same for spot in line.spots), lambda spot: spot.start)
        found.append(same[0]._replace(spots=sorted(reduce(_stronger, spots) for spots in by_place.values())))
    return found


def _stronger(one: PlannedCitation, other: PlannedCitation) -> PlannedCitation:
    """Merge two rulings on one citation, from two moving records that had the same number."""
    if one.action is other.action:
        action = Action.STAYS if one.action is Action.STAYS else Action.LISTED
        return one._replace(becomes="", action=action, reason="several records that had its number are moving")
    return min(one, other, key=lambda spot: list(Action).index(spot.action))
