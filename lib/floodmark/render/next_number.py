"""next's answer as text, Markdown and JSON."""

from collections.abc import Callable, Iterable, Sequence

from floodmark.numbering.next_number import Gap, NextNumber
from floodmark.numbering.survey import some
from floodmark.render import tables
from floodmark.render.verdict import source_json

Table = Callable[[Sequence[str], Iterable[Sequence[object]]], str]


def as_text(outlook: NextNumber) -> str:
    parts = [f"next: {outlook.next_id} in {outlook.series.folder or 'the root'}\n{_mark(outlook)}"]
    return "\n\n".join(parts + _tables(outlook, tables.terminal, most=3))


def as_markdown(outlook: NextNumber) -> str:
    heading = f"## {tables.escape(outlook.series.folder or 'The root')}"
    said = f"- next: {tables.escape(outlook.next_id)}\n- {tables.escape(_mark(outlook))}"
    return "\n\n".join([heading, said, *_tables(outlook, tables.markdown, most=20)])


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
    return f"mark: {outlook.highest}, from {outlook.mark_from}" if outlook.mark_from else "mark: no number is taken yet"


def _span(gap: Gap) -> str:
    return str(gap.first) if gap.first == gap.last else f"{gap.first}-{gap.last}"


def _tables(outlook: NextNumber, table: Table, most: int) -> list[str]:
    sources = [
        (s.name, len(s.numbers), s.highest, s.reason if s.reachable else f"unreachable: {s.reason}")
        for s in outlook.sources
    ]
    listed: list[tuple[Sequence[str], Sequence[Sequence[object]]]] = [
        (("source", "numbers", "highest", "note"), sources),
        (("outlier", "where"), outlook.outliers),
        (("not on the base", "held by"), [(held.number, some(held.held_by, most)) for held in outlook.outstanding]),
        (("spent", "cited by"), [(_span(gap), some(gap.cited_by, most)) for gap in outlook.gaps]),
    ]
    return [table(headers, rows) for headers, rows in listed if rows]
