"""list's table."""

from floodmark.lifecycle.listing import Listed, Listing
from floodmark.render import tables
from floodmark.render.reply import Reply
from floodmark.render.wording import days, shortened

_ROOM_FOR_EVERY_COLUMN = 120
_LONGEST_WORD = 16


def reply(listing: Listing) -> Reply:
    data = {"records": [_row_json(row) for row in listing.rows], "hidden": listing.hidden}
    warnings = [f"warning: {row.record.path}: {row.warning}" for row in listing.rows if row.warning]
    return Reply(_as_text(listing), data, remarks=warnings)


def _as_text(listing: Listing) -> list[str]:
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
    return {
        "id": record.id,
        "number": record.name.number,
        "path": record.path,
        "title": record.title,
        "status": metadata.status or None,
        "source": metadata.source or None,
        "category": metadata.category or None,
        "tags": metadata.tags,
        "age_days": row.age_days,
        "series": record.series.name,
        "warning": row.warning or None,
    }
