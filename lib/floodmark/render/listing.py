"""list's table, and resolve-id's one line."""

import json

from floodmark.lifecycle.listing import Listing
from floodmark.records.lookup import Resolution
from floodmark.render import tables


def as_text(listing: Listing) -> str:
    rows = [
        (
            r.id + (" !" if warning else ""),
            r.metadata.status,
            r.metadata.source,
            r.metadata.category,
            tables.days(age),
            r.title,
        )
        for r, age, warning in listing.rows
    ]
    table = tables.terminal(("id", "status", "source", "category", "age", "title"), rows) or "No records to show."
    return table + (f"\n\n{listing.hidden} dismissed or resolved hidden; --all shows them." if listing.hidden else "")


def warnings(listing: Listing) -> str:
    return "\n".join(f"warning: {row.record.path}: {row.warning}" for row in listing.rows if row.warning)


def as_json(listing: Listing) -> dict[str, object]:
    records = [
        {
            "id": record.id,
            "number": record.name.number,
            "path": record.path,
            "title": record.title,
            "status": record.metadata.status or None,
            "source": record.metadata.source or None,
            "category": record.metadata.category or None,
            "tags": record.metadata.tags,
            "age_days": age,
            "series": record.series.name,
            "warning": warning or None,
        }
        for record, age, warning in listing.rows
    ]
    return {"records": records, "hidden": listing.hidden}


def resolution(found: Resolution) -> tuple[str, dict[str, object]]:
    matches = [{"file": record.name.filename, "title": record.title} for record in found.records]
    if not matches:
        result, detail = "NONE", "no-match" if found.is_id else "not-a-prop-id"
    elif len(matches) == 1:
        result, detail = "MATCH", matches[0]["file"]
    else:
        result, detail = "AMBIGUOUS", json.dumps(matches)
    located = [{**match, "path": record.path} for match, record in zip(matches, found.records, strict=True)]
    return f"{result}|{detail}", {"result": result, "reason": None if matches else detail, "matches": located}
