"""list: the records, with the ones that need a decision first."""

import os
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from floodmark.checks.record_rules import duplicates
from floodmark.config import suggestion
from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.schemes import PROPOSAL
from floodmark.records.store import Record
from floodmark.support import clock

_RANK = {status: rank for rank, status in enumerate(PROPOSAL.statuses)} | {"draft": 0}


class Listed(NamedTuple):
    record: Record
    age_days: int | None
    warning: str


class Listing(NamedTuple):
    rows: list[Listed]
    hidden: int


def list_records(
    project: Project, *, everything: bool = False, statuses: Collection[str] = (), tags: Collection[str] = ()
) -> Listing:
    """Closed records are hidden unless asked for. Duplicates and unreadable ones never are."""
    inventories = store.load_all(project)
    records = [record for inventory in inventories for record in inventory.records]
    twins = {r.path for found in inventories for group in duplicates(found.records).values() for r in group}
    wanted = {status.strip().lower() for listed in statuses for status in listed.split(",")}
    known = sorted({*PROPOSAL.statuses, *(record.metadata.status for record in records)} - {""})
    for status in wanted.difference(known):
        raise UsageError(f"no record can have the status '{status}'", suggestion(status, known))
    now, rows, hidden = project.now(), [], 0
    for record in sorted(records, key=lambda record: _order(project, record)):
        metadata = record.metadata
        warning = "it shares its number with another record" if record.path in twins else ""
        if metadata.fault and (metadata.fault != "absent" or record.series.is_proposal):
            warning = f"{warning}, and {metadata.detail}" if warning else metadata.detail
        has_tags = {tag.lower() for tag in tags} <= {tag.lower() for tag in metadata.tags}
        if metadata.fault != "unreadable" and not (has_tags and (not wanted or metadata.status in wanted)):
            continue
        if metadata.status in PROPOSAL.closed and not (
            everything or wanted or record.path in twins or metadata.fault == "invalid"
        ):
            hidden += 1
        else:
            rows.append(Listed(record, days_since(clock.parse(metadata.created, project.zone), now), warning))
    return Listing(rows, hidden)


def days_since(moment: datetime | None, now: datetime) -> int | None:
    """In calendar days, so that an answer stays the same all day."""
    return max((now.date() - moment.astimezone(now.tzinfo).date()).days, 0) if moment else None


def last_touched(project: Project, record: Record) -> datetime | None:
    try:
        return datetime.fromtimestamp(os.stat(project.locate(record.path)).st_mtime, UTC)
    except (OSError, ValueError, OverflowError):
        return None


def _order(project: Project, record: Record) -> tuple[bool, int, float, int]:
    metadata = record.metadata
    created = clock.parse(metadata.created, project.zone)
    newness = created.timestamp() if created else float("-inf")
    return (
        metadata.source.lower() != "auto-detected",
        _RANK.get(metadata.status, len(_RANK)),
        -newness,
        -record.name.number,
    )
