"""The one clock, and the stamps written from it."""

import os
from datetime import UTC, datetime, tzinfo

from floodmark.support.errors import UsageError


def now(zone: tzinfo = UTC) -> datetime:
    """The time in whole seconds. FLOODMARK_NOW replaces it, for tests and reproducible output."""
    fixed = os.environ.get("FLOODMARK_NOW")
    moment = parse(fixed) if fixed else datetime.now(UTC)
    if moment is None:
        raise UsageError(f"FLOODMARK_NOW is not an ISO 8601 time: {fixed}", "unset it, or use 2026-01-31T09:00:00Z")
    return moment.astimezone(zone).replace(microsecond=0)


def parse(text: object, zone: tzinfo = UTC) -> datetime | None:
    """An ISO 8601 date or time, taken to be in `zone` when it has no offset; None for anything else."""
    if not isinstance(text, str):
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    if not 1 < moment.year < 9999:  # the outermost years overflow when the zone changes
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def utc_stamp() -> str:
    return now().strftime("%Y-%m-%dT%H:%M:%SZ")
