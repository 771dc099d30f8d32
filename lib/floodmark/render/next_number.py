"""next's answer as text, Markdown and JSON."""

from collections.abc import Sequence

from floodmark.numbering.next_number import Gap, NextNumber
from floodmark.numbering.survey import Source, some
from floodmark.render import lines, tables
from floodmark.render.reply import Reply
from floodmark.render.verdict import source_json

_Table = tuple[Sequence[str], Sequence[Sequence[object]]]


def reply(outlook: NextNumber) -> Reply:
    opening = [f"next: {outlook.next_id} in {outlook.series.folder or 'the root'}", _mark(outlook)]
    evidence = [tables.terminal(headers, rows) for headers, rows in _tables(outlook, most=3)]
    return Reply(lines.paragraphs([opening, *evidence]), as_json(outlook))


def as_markdown(outlook: NextNumber) -> str:
    heading = f"## {tables.escape(outlook.series.folder or 'The root')}"
    said = f"- next: {tables.escape(outlook.next_id)}\n- {tables.escape(_mark(outlook))}"
    evidence = [tables.markdown(headers, rows) for headers, rows in _tables(outlook, most=20)]
    return "\n\n".join([heading, said, *evidence])


def as_json(outlook: NextNumber) -> dict[str, object]:
    return {
        "name": outlook.series.name,
        "dir": outlook.series.folder or ".",
        "next": outlook.next,
        "highest": outlook.highest,
        "mark_from": outlook.mark_from,
        "sources": [source_json(source) for source in outlook.sources],
        "gaps": [{"from": gap.first, "to": gap.last, "cited_by": gap.cited_by} for gap in outlook.gaps],
        "outliers": [outlier._asdict() for outlier in outlook.outliers],
        "outstanding": [held._asdict() for held in outlook.outstanding],
    }


def _mark(outlook: NextNumber) -> str:
    if not outlook.mark_from:
        return "mark: no number is taken yet"
    return f"mark: {outlook.highest}, from {outlook.mark_from}"


def _span(gap: Gap) -> str:
    if gap.first == gap.last:
        return str(gap.first)
    return f"{gap.first}-{gap.last}"


def _source_row(source: Source) -> Sequence[object]:
    note = source.reason if source.reachable else f"unreachable: {source.reason}"
    return source.name, len(source.numbers), source.highest, note


def _tables(outlook: NextNumber, most: int) -> list[_Table]:
    """The tables that have any rows. A cell names at most `most` holders or files."""
    every: list[_Table] = [
        (("source", "numbers", "highest", "note"), [_source_row(source) for source in outlook.sources]),
        (("outlier", "where"), outlook.outliers),
        (("not on the base", "held by"), [(held.number, some(held.held_by, most)) for held in outlook.outstanding]),
        (("spent", "cited by"), [(_span(gap), some(gap.cited_by, most)) for gap in outlook.gaps]),
    ]
    return [(headers, rows) for headers, rows in every if rows]
