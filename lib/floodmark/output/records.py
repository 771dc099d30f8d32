"""The answers of list, show and resolve-id."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from floodmark import output
from floodmark.output import BOLD, Reply, as_paragraphs, split_lines, tables
from floodmark.records.lookup import title_of
from floodmark.support import regex
from floodmark.support.tally import grouped
from floodmark.support.words import at_most, days, shortened

if TYPE_CHECKING:
    from floodmark.commands.list_records import Listed, Listing
    from floodmark.commands.show import Citing, Shown
    from floodmark.records.lookup import Resolution
    from floodmark.records.store import Record

_ROOM_FOR_EVERY_COLUMN = 120
_LONGEST_WORD = 16
_MARKUP = regex.lazy(r"[^\w ,.:()'/-]|_|:(?=\S)")


def listed(listing: Listing) -> Reply:
    data = {"records": [_row_json(row) for row in listing.rows], "hidden": listing.hidden}
    warnings = [f"warning: {row.record.path}: {row.warning}" for row in listing.rows if row.warning]
    return Reply(_as_text(listing), data, remarks=warnings)


def _as_text(listing: Listing) -> list[str]:
    if listing.is_a_search and not listing.rows:
        return ["none found"]
    if any(row.reasons for row in listing.rows):
        return [line for row in listing.rows for line in _with_reasons(row)]
    rows = [_row(row) for row in listing.rows]
    # Those that some record has a value for. On a narrow terminal, the title needs the room more than two of them.
    wanted = ["id", "status", "source", "category", "age", "title"]
    if tables.terminal_width() < _ROOM_FOR_EVERY_COLUMN:
        wanted = ["id", "status", "age", "title"]
    headers = [column for column in wanted if any(row[column] for row in rows)]
    lines = tables.terminal(headers, ([row[header] for header in headers] for row in rows), cut=True)
    if not lines:
        lines.append("No records to show.")
    if listing.hidden:
        lines += ["", f"{listing.hidden} dismissed or resolved hidden; --all shows them."]
    return lines


def _with_reasons(row: Listed) -> list[str]:
    reasons = [f"{one.message} ({one.path}:{one.line}): {shortened(one.text, 100)}" for one in row.reasons]
    heading = output.coloured(f"{row.record.id} ({row.record.status or 'no status'}): {row.record.title}", BOLD)
    return [heading, *(f"  {line}" for line in at_most(reasons, 3))]


def as_graph(listing: Listing) -> Reply:
    """In Mermaid, whose entities keep a title from being read as markup."""
    nodes = {row.record: f"r{place}" for place, row in enumerate(listing.rows)}
    lines = ["graph TD"]
    for record, node in nodes.items():
        label = f"{record.name.short_id}: {title_of(record)} ({record.status})".removesuffix(" ()")
        label = _MARKUP.sub(lambda special: f"#{ord(special[0])};", label)
        lines.append(f'  {node}["{label}"]')
    edges = ((nodes[new], nodes[old]) for new, old in listing.successions.pairs if new in nodes and old in nodes)
    return Reply([*lines, *(f"  {new} -->|supersedes| {old}" for new, old in edges)])


def _row(row: Listed) -> dict[str, str]:
    record, metadata = row.record, row.record.metadata
    return {
        "id": f"{record.id} !" if row.warning else record.id,
        "status": shortened(metadata.status, _LONGEST_WORD),
        "source": shortened(metadata.source, _LONGEST_WORD),
        "category": shortened(metadata.category, _LONGEST_WORD),
        "age": days(row.age_days),
        "title": record.title,
    }


def _row_json(row: Listed) -> dict[str, object]:
    record, metadata = row.record, row.record.metadata
    return _summary(record) | {
        "source": metadata.source or None,
        "category": metadata.category or None,
        "tags": metadata.tags,
        "age_days": row.age_days,
        "series": record.series.name,
        "warning": row.warning or None,
        "reasons": [reason._asdict() for reason in row.reasons],
    }


def shown_record(shown: Shown) -> Reply:
    text = split_lines(shown.text.rstrip("\n"))
    return Reply(as_paragraphs([_head(shown), text]), _as_json(shown))


def _head(shown: Shown) -> list[str]:
    record = shown.record
    return [
        output.coloured(f"{record.id}: {record.title}", BOLD),
        *_labelled("path", [record.path]),
        *_labelled("status", [record.status or "none"]),
        *_labelled("supersedes", [other.id for other in shown.supersedes]),
        *_labelled("superseded by", [other.id for other in shown.superseded_by]),
        *_labelled("cited by", _places([one for one in shown.cited_by if one.is_certain])),
        *_labelled("perhaps by", _places([one for one in shown.cited_by if not one.is_certain])),
    ]


def _as_json(shown: Shown) -> dict[str, object]:
    return {
        **_summary(shown.record),
        "supersedes": [_summary(other) for other in shown.supersedes],
        "superseded_by": [_summary(other) for other in shown.superseded_by],
        "cited_by": [{"path": one.path, "line": one.line, "certain": one.is_certain} for one in shown.cited_by],
        "text": shown.text,
    }


def _summary(record: Record) -> dict[str, object]:
    return {
        "id": record.id,
        "number": record.number,
        "path": record.path,
        "title": record.title,
        "status": record.status or None,
    }


def _places(citations: list[Citing]) -> list[str]:
    by_path = grouped(citations, lambda one: one.path)
    return [f"{path}:{','.join(str(one.line) for one in lines)}" for path, lines in by_path.items()]


def _labelled(label: str, values: list[str]) -> list[str]:
    return [f"  {'' if place else label:<15}{value}" for place, value in enumerate(values)]


def resolved_id(found: Resolution) -> Reply:
    if not found.records:
        reason = "no-match" if found.is_id else "not-a-prop-id"
        return Reply([f"NONE|{reason}"], {"result": "NONE", "reason": reason, "matches": []})
    matches = [{"file": record.name.filename, "title": record.title} for record in found.records]
    if len(matches) == 1:
        result, detail = "MATCH", matches[0]["file"]
    else:
        result, detail = "AMBIGUOUS", json.dumps(matches).replace("##", "#\\u0023")  # the console would escape it
    located = [{**match, "path": record.path} for match, record in zip(matches, found.records, strict=True)]
    return Reply([f"{result}|{detail}"], {"result": result, "reason": None, "matches": located})
