"""list's table."""

from floodmark.lifecycle.listing import Listed, Listing
from floodmark.render import tables
from floodmark.render.reply import Reply
from floodmark.render.wording import days


def reply(listing: Listing) -> Reply:
    data = {"records": [_row_json(row) for row in listing.rows], "hidden": listing.hidden}
    warnings = [f"warning: {row.record.path}: {row.warning}" for row in listing.rows if row.warning]
    return Reply(_as_text(listing), data, remarks=warnings)


def _as_text(listing: Listing) -> list[str]:
    headers = ("id", "status", "source", "category", "age", "title")
    lines = tables.terminal(headers, map(_row, listing.rows)) or ["No records to show."]
    if listing.hidden:
        lines += ["", f"{listing.hidden} dismissed or resolved hidden; --all shows them."]
    return lines


def _row(row: Listed) -> tuple[str, ...]:
    record, metadata = row.record, row.record.metadata
    marked_id = f"{record.id} !" if row.warning else record.id
    return marked_id, metadata.status, metadata.source, metadata.category, days(row.age_days), record.title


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
