"""list: the records, with the ones that need a decision first."""

from collections.abc import Collection
from typing import NamedTuple

from floodmark.checks.record_rules import duplicates
from floodmark.config import suggestion
from floodmark.markup.statuses import CLOSED, meaning
from floodmark.numbering.ages import Ages
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.scheme import SCHEMES, named
from floodmark.records.store import Record
from floodmark.support import clock
from floodmark.support.errors import UsageError

# A series that may use any word still means by these what the others do.
_STATUSES = [status for scheme in map(named, SCHEMES) for status in scheme.statuses]
_RANK = {meaning(status): rank for rank, status in enumerate(_STATUSES)}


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
    records = store.all_records(inventories)
    twins: set[str] = set()
    for inventory in inventories:
        for group in duplicates(inventory).values():
            twins.update(record.path for record in group)
    wanted = {status.strip().lower() for listed in statuses for status in listed.split(",")}
    known = sorted({*_STATUSES, *(record.metadata.status for record in records)} - {""})
    if unknown := sorted(wanted.difference(known)):
        raise UsageError(f"no record can have the status '{unknown[0]}'", suggestion(unknown[0], known))
    ages = Ages(project)
    rows, hidden = [], 0
    for record in sorted(records, key=lambda record: _order(project, record)):
        is_twin = record.path in twins
        if not _matches(record, wanted, tags):
            continue
        if not (everything or wanted or is_twin) and _is_settled(record):
            hidden += 1
            continue
        rows.append(Listed(record, ages.of(record), _warning(record, is_twin)))
    return Listing(rows, hidden)


def _matches(record: Record, statuses: set[str], tags: Collection[str]) -> bool:
    metadata = record.metadata
    if metadata.fault == "unreadable":  # it might
        return True
    if statuses and metadata.status not in statuses:
        return False
    return {tag.lower() for tag in tags} <= {tag.lower() for tag in metadata.tags}


def _is_settled(record: Record) -> bool:
    return record.metadata.status in CLOSED and record.metadata.fault != "invalid"


def _warning(record: Record, is_twin: bool) -> str:
    troubles = []
    if is_twin:
        troubles.append("it shares its number with another record")
    fault = record.metadata.fault
    if fault and (fault != "absent" or record.series.scheme.id_is_stem):
        troubles.append(record.metadata.detail)
    return ", and ".join(troubles)


def _order(project: Project, record: Record) -> tuple[bool, int, float, int]:
    metadata = record.metadata
    created = clock.parse(metadata.created, project.zone)
    newness = created.timestamp() if created else float("-inf")
    return (
        metadata.source.lower() != "auto-detected",
        _RANK.get(meaning(metadata.status), len(_RANK)),
        -newness,
        -record.name.number,
    )
