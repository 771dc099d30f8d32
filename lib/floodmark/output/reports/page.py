"""What the reports show: a series' numbers from the first to the mark, each with what is known of it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from floodmark.checks.fixes import Fix
from floodmark.checks.rule import Holder
from floodmark.checks.run import Examined
from floodmark.commands.next_number import NextNumber
from floodmark.commands.status import Overview
from floodmark.output.status import fate_of
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.series.definition import Series
from floodmark.records.store import Record
from floodmark.support.tally import grouped
from floodmark.support.words import some, to_run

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
    "unseen": f"Nobody has answered it, or marked it with {to_run('status --seen <ID>')}.",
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
    cells = list(_known_cells(overview, part, numbers))
    if len(cells) > _MOST_CELLS:
        cells = list(_folded(cells))
    if not series.options.sequential:
        return NumberMap(series, "", cells)
    cells = list(_with_spent(cells, numbers.highest))
    for outlier, _ in numbers.outliers:  # the numbers just below one are not spent: ignoring it gives them back
        below = max((number for number in part.survey.counted() if number < outlier), default=0)
        skipped = Cell(below + 1, outlier - 1, "skipped")
        cells = sorted([skipped, *(cell for cell in cells if cell.last <= below or cell.first >= outlier)])
    return NumberMap(series, "" if numbers.outliers else numbers.next_id, cells)


def _known_cells(overview: Overview, part: Examined, numbers: NextNumber) -> Iterator[Cell]:
    """A cell for each number about which the survey or the findings say anything."""
    survey, records = part.survey, part.inventory.records
    here, outliers = survey.numbers_here, dict(numbers.outliers)
    by_number = grouped(records, lambda record: record.number)
    held = {one.claim.number: one.claim for one in overview.elsewhere if one.series == survey.series}
    rivals: dict[int, list[Holder]] = {}
    for collision in (group.findings[0] for group in (*overview.collisions, *overview.dormant)):
        if collision.number is not None and survey.series.members(collision.paths):
            rivals.setdefault(collision.number, []).extend(collision.holders)

    # The ids of the numbers that this tree lacks, and the records that were renumbered from one or have its slug.
    by_id = grouped(records, lambda record: record.id)
    by_slug = grouped(records, lambda record: record.name.slug)
    renumbered = {claim.was: by_id.get(claim.id, []) for claim in survey.claims}
    former = [(claim.number, claim.id, "") for claim in survey.claims if claim.number not in here]
    for place in (survey.history, *survey.siblings.values()):
        former += [(name.number, name.stem, name.slug) for name in place.values() if name.number not in here]
    names = grouped(former, lambda name: name[0])

    for number in sorted(here.union(held, outliers, rivals, names, numbers.cited_by)):
        if number > numbers.highest:
            return
        claim = held.get(number)
        its_names = names.get(number, ())
        went_to = (
            one for _, was, slug in its_names for one in renumbered.get(was, []) + by_slug.get(slug, []) * bool(slug)
        )
        states = {"colliding": number in rivals, "outlier": number in outliers, "here": number in here}
        states |= {"reserved": bool(claim and claim.reserved), "elsewhere": bool(claim), "spent": True}
        state = next(filter(states.get, states))
        yield Cell(
            number,
            number,
            state,
            records=by_number.get(number, ()),
            rivals=rivals.get(number, ()),
            held_by=claim.held_by if claim else (),
            names=sorted({was for _, was, _ in its_names}),
            went_to=list(dict.fromkeys(went_to)) if state == "spent" else (),
            cited_by=numbers.cited_by.get(number, ()),
        )


def _folded(cells: list[Cell]) -> Iterator[Cell]:
    """The cells, with each long run of numbers that are simply here made into one."""
    runs = groupby(enumerate(cells), key=lambda pair: (pair[1].state, pair[1].first - pair[0]))
    for (state, _), pairs in runs:
        run = [cell for _, cell in pairs]
        if state == "here" and len(run) > _LONGEST_RUN:
            yield Cell(run[0].first, run[-1].last, state)
        else:
            yield from run


def _with_spent(cells: list[Cell], mark: int) -> Iterator[Cell]:
    for before, cell in pairwise([Cell(0, 0, ""), *cells, Cell(mark + 1, 0, "")]):
        gap = range(before.last + 1, cell.first)
        yield from (
            [Cell(gap[0], gap[-1], "spent")] if len(gap) > _LONGEST_RUN else (Cell(one, one, "spent") for one in gap)
        )
        if cell.state:
            yield cell


class Page(NamedTuple):
    project: Project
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


def number_facts(cell: Cell) -> Iterator[Fact]:
    """Who has the number, or had it; where that went; and what cites it."""
    for rival in cell.rivals:
        words = f"{fate_of(rival).capitalize()}, on {some(rival.refs)}".removesuffix(", on ")
        yield Fact(f"{words}:", [(rival.path, layouts.identity(rival.path))])
    if not cell.rivals:
        yield from (Fact(one.status.capitalize(), [(one.path, one.title)]) for one in cell.records)
    if not (cell.rivals or cell.records):
        yield from map(Fact, filter(None, _without_a_record(cell)))
    if cell.went_to:
        yield Fact("Now", [(record.path, record.id) for record in cell.went_to])
    elif cell.state == "spent" and cell.names:
        yield Fact("No branch has it now.")
    if cell.cited_by:
        yield Fact("Cited by", [(path, path) for path in cell.cited_by[:_MOST_FILES]])
        if len(cell.cited_by) > _MOST_FILES:
            yield Fact(f"and by {len(cell.cited_by) - _MOST_FILES:,} more.")
    elif cell.state == "spent":
        yield Fact("Nothing here cites it.")


def _without_a_record(cell: Cell) -> list[str]:
    if cell.state == "here":
        return ["Every number here has its file. Search for one to see its record."]
    if cell.state == "skipped":
        return ["Nobody has had these. They are free again once the outlier is ignored."]
    if cell.held_by:
        return [some(cell.names), f"Held by {some(cell.held_by, _MOST_FILES)}"]
    return [f"It was {some(cell.names)}" if cell.names else "No record is known to have had it."]


def next_words(numbers: NumberMap) -> str:
    if not numbers.series.options.sequential:
        return "its numbers come from elsewhere"
    if not numbers.next_id:
        return "allocate stops at an outlier"
    return f"next is {numbers.next_id}"
