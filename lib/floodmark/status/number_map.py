"""A series' numbers from the first to the mark, each with what is known of it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from floodmark.checks.examination import Examined
from floodmark.checks.findings import Holder
from floodmark.numbering.next_number import NextNumber
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.records.store import Record
from floodmark.status.pending import Overview
from floodmark.support.tally import grouped

_MOST_CELLS = 400
_LONGEST_RUN = 15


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


def of(overview: Overview, part: Examined, numbers: NextNumber) -> NumberMap:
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
