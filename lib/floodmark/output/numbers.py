"""The answers of allocate and next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from floodmark.output import Reply, as_paragraphs, tables
from floodmark.support.words import some, span

if TYPE_CHECKING:
    from floodmark.commands.allocate import Allocation
    from floodmark.commands.next_number import NextNumber
    from floodmark.numbering.claims_file import Claim
    from floodmark.numbering.survey import Source

_Table = tuple[Sequence[str], Sequence[Sequence[object]]]


def allocated(made: Allocation) -> Reply:
    # Agents allocate side by side and wait for the id, and a refresh takes several times as long as the claim.
    return Reply([made.id], made._asdict(), refresh=False)


def released(reservation: Claim, *, dry_run: bool) -> Reply:
    done = "would release" if dry_run else "released"
    data = {"id": reservation.id, "number": reservation.number, "released": not dry_run}
    return Reply([f"{done} {reservation.id}; its number stays spent"], data)


def next_reply(answer: NextNumber) -> Reply:
    opening = [f"next: {answer.next_id} in {answer.series.folder or 'the root'}", *_remarks(answer)]
    evidence = [tables.terminal(headers, rows) for headers, rows in _tables(answer, most=3)]
    return Reply(as_paragraphs([opening, *evidence]), next_json(answer))


def next_markdown(answer: NextNumber) -> str:
    heading = f"## {tables.escape(answer.series.folder or 'The root')}"
    said = tables.bullets([f"next: {answer.next_id}", *_remarks(answer)])
    evidence = [tables.markdown(headers, rows) for headers, rows in _tables(answer, most=20)]
    return "\n\n".join([heading, said, *evidence])


def next_json(answer: NextNumber) -> dict[str, object]:
    return {
        "name": answer.series.name,
        "dir": answer.series.folder or ".",
        "next": answer.next,
        "sequential": answer.series.options.sequential,
        "highest": answer.highest,
        "mark_from": answer.mark_from,
        "sources": [source.as_json() for source in answer.sources],
        "gaps": [{"from": gap.first, "to": gap.last, "cited_by": gap.cited_by} for gap in answer.gaps],
        "outliers": [outlier._asdict() for outlier in answer.outliers],
        "outstanding": [held._asdict() for held in answer.outstanding],
    }


def _remarks(answer: NextNumber) -> list[str]:
    """The mark, after anything that would keep allocate from giving the next number."""
    mark = f"mark: {answer.highest}, from {answer.mark_from}" if answer.mark_from else "mark: no number is taken yet"
    if not answer.series.options.sequential:
        return ["but this series takes its numbers from elsewhere, so allocate needs --number", mark]
    if answer.outliers:
        strays = some([str(outlier.number) for outlier in answer.outliers])
        called = "is an outlier" if len(answer.outliers) == 1 else "are outliers"
        return [f"but {strays} {called}, so allocate stops until you pass --accept-jump or ignore it", mark]
    return [mark]


def _source_row(source: Source) -> Sequence[object]:
    note = source.reason if source.reachable else f"unreachable: {source.reason}"
    return source.name, len(source.numbers), source.highest, note


def _tables(answer: NextNumber, most: int) -> list[_Table]:
    """The tables that have any rows. A cell names at most `most` holders or files."""
    every: list[_Table] = [
        (("source", "numbers", "highest", "note"), [_source_row(source) for source in answer.sources]),
        (("outlier", "where"), answer.outliers),
        (("not on the base", "held by"), [(held.number, some(held.held_by, most)) for held in answer.outstanding]),
        (("spent", "cited by"), [(span(gap.first, gap.last, "-"), some(gap.cited_by, most)) for gap in answer.gaps]),
    ]
    return [(headers, rows) for headers, rows in every if rows]
