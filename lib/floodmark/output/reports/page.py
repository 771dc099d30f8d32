"""What the reports show: a series' numbers from the first to the mark, each with what is known of it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from floodmark.checks.fixes import Fix
from floodmark.checks.rule import Holder
from floodmark.checks.run import Examined
from floodmark.commands.next_number import NextNumber
from floodmark.commands.status import Overview
from floodmark.output.status import fate_of
from floodmark.records import layouts
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.records.store import Record
from floodmark.support.tally import grouped
from floodmark.support.words import some

_MOST_CELLS = 400
_LONGEST_RUN = 15

STATES = {
    "here": "in this tree",
    "colliding": "colliding",
    "elsewhere": "held elsewhere",
    "reserved": "reserved",
    "skipped": "skipped by an outlier",
    "outlier": "outlier",
    "spent": "spent",
}
WORDS = {
    "collision": "Different records have one number, here or on different branches. One of them has to move.",
    "held elsewhere": "This tree lacks the number, but another branch, a worktree or a reservation has it.",
    "spent": "Nobody holds the number now, but it was used or passed. It is never handed out again.",
    "outlier": "A number far above the rest, which is probably a slip. allocate stops until you settle it.",
    "woken": "It was deferred until a day, and that day has come.",
    "unseen": "Nobody has answered it, or marked it with floodmark status --seen.",
    "stale": "Its file has gone a long time without an edit. Nothing is closed for age.",
    "pinned": "It is tagged pinned, so it comes first and never goes stale.",
}
_MOST_FILES = 12


class Cell(NamedTuple):
    """One number, or a run of numbers about which there is nothing more to say than their state."""

    first: int
    last: int
    state: str
    """here, elsewhere, reserved, spent, colliding, outlier, or skipped on the way to an outlier."""
    records: Sequence[Record] = ()
    rivals: Sequence[Holder] = ()
    held_by: Sequence[str] = ()
    names: Sequence[str] = ()
    """The ids that it has or had outside this tree."""
    went_to: Sequence[Record] = ()
    cited_by: Sequence[str] = ()


class NumberMap(NamedTuple):
    series: Series
    next_id: str
    """Empty while an outlier stops allocate, or if the series takes its numbers from elsewhere."""
    cells: list[Cell]


def number_map(overview: Overview, part: Examined, numbers: NextNumber) -> NumberMap:
    series = part.survey.series
    known = _Known(overview, part, numbers)
    cells = [known.cell(number) for number in known.numbers()]
    if len(cells) > _MOST_CELLS:
        cells = list(_folded(cells))
    if not series.options.sequential:
        return NumberMap(series, "", cells)
    cells = list(_with_spent(cells, numbers.highest))
    if not numbers.outliers:
        return NumberMap(series, numbers.next_id, cells)
    for outlier in numbers.outliers:
        cells = _with_leap(cells, part.survey.counted(), outlier.number)
    return NumberMap(series, "", cells)


class _Known:
    """What the survey and the findings say, by number."""

    def __init__(self, overview: Overview, part: Examined, numbers: NextNumber) -> None:
        self._part = part
        series = part.survey.series
        self._mark = numbers.highest
        self._here = part.survey.sources["tree"].numbers
        self._held = {held.claim.number: held.claim for held in overview.elsewhere if held.series == series}
        self._outliers = {outlier.number for outlier in numbers.outliers}
        self._rivals = _rivals(overview, series)
        self._names = self._names_elsewhere()
        self._cited_by = numbers.cited_by
        self._records = grouped(part.inventory.records, lambda record: record.name.number)
        self._by_slug = grouped(part.inventory.records, lambda record: record.name.slug)

    def numbers(self) -> list[int]:
        every = self._here.union(self._held, self._outliers, self._rivals, self._names, self._cited_by)
        return sorted(number for number in every if number <= self._mark)

    def cell(self, number: int) -> Cell:
        state = self._state(number)
        return Cell(
            number,
            number,
            state,
            records=self._records.get(number, ()),
            rivals=self._rivals.get(number, ()),
            held_by=self._held[number].held_by if number in self._held else (),
            names=sorted(self._names.get(number, ())),
            went_to=self._successors(number) if state == "spent" else (),
            cited_by=self._cited_by.get(number, ()),
        )

    def _state(self, number: int) -> str:
        if number in self._rivals:
            return "colliding"
        if number in self._outliers:
            return "outlier"
        if number in self._here:
            return "here"
        if number not in self._held:
            return "spent"
        return "reserved" if self._held[number].reserved else "elsewhere"

    def _names_elsewhere(self) -> dict[int, dict[str, Name | None]]:
        """For each number that this tree lacks, its ids. One that was only ever claimed has no name on disk."""
        survey = self._part.survey
        found: dict[int, dict[str, Name | None]] = {}
        for claim in survey.claims:
            if claim.number not in self._here:
                found.setdefault(claim.number, {})[claim.id] = None
        for place in (survey.history, *survey.siblings.values()):
            for name in place.values():
                if name.number not in self._here:
                    found.setdefault(name.number, {})[name.stem] = name
        return found

    def _successors(self, number: int) -> list[Record]:
        """The records here that were renumbered from it, or that have the slug that it had."""
        names = self._names.get(number, {})
        found = []
        for claim in self._part.survey.claims:
            if claim.was in names:
                found += [record for record in self._records.get(claim.number, ()) if record.id == claim.id]
        for name in names.values():
            if name and name.slug:
                found += self._by_slug.get(name.slug, ())
        return list({record.path: record for record in found}.values())


def _rivals(overview: Overview, series: Series) -> dict[int, list[Holder]]:
    found: dict[int, list[Holder]] = {}
    for entry in overview.collisions:
        first = entry.findings[0]
        if first.number is not None and series.members(first.paths):
            found.setdefault(first.number, []).extend(entry.holders)
    return found


def _folded(cells: list[Cell]) -> Iterator[Cell]:
    """Each long run of numbers that are simply here becomes one cell."""
    runs = groupby(enumerate(cells), key=lambda pair: (pair[1].state, pair[1].first - pair[0]))
    for (state, _), pairs in runs:
        run = [cell for _, cell in pairs]
        if state == "here" and len(run) > _LONGEST_RUN:
            yield Cell(run[0].first, run[-1].last, state)
        else:
            yield from run


def _with_spent(cells: list[Cell], mark: int) -> Iterator[Cell]:
    last = 0
    for cell in cells:
        yield from _spent(last + 1, cell.first - 1)
        yield cell
        last = cell.last
    yield from _spent(last + 1, mark)


def _with_leap(cells: list[Cell], taken: frozenset[int], outlier: int) -> list[Cell]:
    """The numbers just below an outlier are not spent yet, since ignoring it gives them back."""
    below = max((number for number in taken if number < outlier), default=0)
    before = [cell for cell in cells if cell.last <= below]
    after = [cell for cell in cells if cell.first >= outlier]
    return [*before, Cell(below + 1, outlier - 1, "skipped"), *after]


def _spent(first: int, last: int) -> list[Cell]:
    if last - first >= _LONGEST_RUN:
        return [Cell(first, last, "spent")]
    return [Cell(number, number, "spent") for number in range(first, last + 1)]


class Page(NamedTuple):
    overview: Overview
    numbers: list[NextNumber]
    maps: list[NumberMap]
    link: Callable[[str], str]
    """A path from the root as a URL from reports/. Empty if this tree has no such file."""
    start: list[Fix]
    """For a project with no record yet: each way to start."""


class Fact(NamedTuple):
    """A few words, and then the files that they are about, each as its path and its label."""

    words: str
    files: Sequence[tuple[str, str]] = ()


def number_facts(cell: Cell) -> list[Fact]:
    facts = _holders(cell)
    if cell.went_to:
        facts.append(Fact("Now", [(record.path, record.id) for record in cell.went_to]))
    elif cell.state == "spent" and cell.names:
        facts.append(Fact("No branch has it now."))
    if cell.cited_by:
        files = [(path, path) for path in cell.cited_by[:_MOST_FILES]]
        left_out = len(cell.cited_by) - len(files)
        facts.append(Fact("Cited by", files))
        if left_out:
            facts.append(Fact(f"and by {left_out:,} more."))
    elif cell.state == "spent":
        facts.append(Fact("Nothing here cites it."))
    return facts


def _holders(cell: Cell) -> list[Fact]:
    """Who has the number, or had it."""
    if cell.rivals:
        facts = []
        for rival in cell.rivals:
            where = f", on {some(list(rival.refs))}" if rival.refs else ""
            facts.append(Fact(f"{fate_of(rival).capitalize()}{where}:", [(rival.path, layouts.identity(rival.path))]))
        return facts
    if cell.records:
        return [Fact(one.metadata.status.capitalize(), [(one.path, one.title)]) for one in cell.records]
    if cell.state == "here":
        return [Fact("Every number here has its file. Search for one to see its record.")]
    if cell.state == "skipped":
        return [Fact("Nobody has had these. They are free again once the outlier is ignored.")]
    names = some(list(cell.names))
    if cell.held_by:
        named = [Fact(names)] if names else []
        return [*named, Fact(f"Held by {some(list(cell.held_by), _MOST_FILES)}")]
    if names:
        return [Fact(f"It was {names}")]
    return [Fact("No record is known to have had it.")]


def next_words(numbers: NumberMap) -> str:
    if not numbers.series.options.sequential:
        return "its numbers come from elsewhere"
    if not numbers.next_id:
        return "allocate stops at an outlier"
    return f"next is {numbers.next_id}"
