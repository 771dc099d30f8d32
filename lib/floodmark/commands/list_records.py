"""list: the records, with the ones that need a decision first."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from floodmark.checks.record_rules import duplicates
from floodmark.config import suggestion
from floodmark.markup.statuses import CLOSED, is_known, meaning
from floodmark.numbering.ages import Ages
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.lookup import Successions
from floodmark.records.scheme import SCHEMES, named
from floodmark.records.store import Record
from floodmark.records.trees import Tree
from floodmark.support import clock
from floodmark.support.errors import UsageError

if TYPE_CHECKING:
    from floodmark.commands.reach import Reason

# A series that may use any word still means by these what the others do.
_STATUSES = [status for scheme in map(named, SCHEMES) for status in scheme.statuses]
_WEIGHT_OF_A_TITLE = 3
_RANK = {meaning(status): rank for rank, status in enumerate(_STATUSES)}


class Listed(NamedTuple):
    record: Record
    age_days: int | None
    warning: str
    reasons: "Sequence[Reason]" = ()


class Listing(NamedTuple):
    rows: list[Listed]
    hidden: int
    successions: Successions
    is_a_search: bool


def list_records(
    project: Project,
    *,
    everything: bool = False,
    statuses: Collection[str] = (),
    tags: Collection[str] = (),
    words: str = "",
    paths: Collection[str] = (),
) -> Listing:
    """Closed records are hidden unless asked for. Duplicates and unreadable ones never are.

    With `words`, or `paths` from the root, it gives the records that bear on those, the best first.
    """
    inventories = store.load_all(project)
    records = store.all_records(inventories)
    twins = {record.path for inventory in inventories for group in duplicates(inventory).values() for record in group}
    wanted = {status.strip().lower() for listed in statuses for status in listed.split(",")}
    used = {record.status for record in records}
    known = sorted({*_STATUSES, *used, *map(meaning, used)} - {""})
    if unknown := sorted(filterfalse(is_known, wanted.difference(known))):
        raise UsageError(f"no record can have the status '{unknown[0]}'", suggestion(unknown[0], known))
    ages = Ages(project)
    rows, hidden = [], 0
    reasons: dict[Record, list[Reason]] = {}
    records.sort(key=partial(_order, project))
    if paths:
        from floodmark.commands.reach import bearing_on

        reasons = bearing_on(project, inventories, paths)
        records = list(reasons)
    for record in _found_by(words, records, inventories[0].snapshot) if words else records:
        is_twin = record.path in twins
        if not _matches(record, wanted, tags):
            continue
        is_settled = record.status in CLOSED and record.metadata.fault != "invalid"
        if is_settled and not (everything or wanted or words or paths or is_twin):
            hidden += 1
            continue
        rows.append(Listed(record, ages.of(record), _warning(record, is_twin), reasons[record] if paths else ()))
    return Listing(rows, hidden, Successions(inventories), bool(words or paths))


def _found_by(words: str, records: list[Record], snapshot: Tree) -> list[Record]:
    from floodmark.proposals.triage.similarity import Index

    texts = snapshot.texts([record.path for record in records])
    weighted = [f"{record.title}\n" * _WEIGHT_OF_A_TITLE + texts[record.path] for record in records]
    scores = Index(weighted).cosines(words)
    return [records[position] for position in sorted(scores, key=lambda position: -scores[position])]


def _matches(record: Record, statuses: set[str], tags: Collection[str]) -> bool:
    metadata = record.metadata
    if metadata.fault == "unreadable":  # it might
        return True
    if statuses and meaning(metadata.status) not in map(meaning, statuses):
        return False
    return set(map(str.lower, tags)).issubset(map(str.lower, metadata.tags))


def _warning(record: Record, is_twin: bool) -> str:
    troubles = ["it shares its number with another record"] * is_twin
    fault = record.metadata.fault
    if fault and (fault != "absent" or record.is_a_proposal):
        troubles.append(record.metadata.detail)
    return ", and ".join(troubles)


def _order(project: Project, record: Record) -> tuple[bool, int, float, int]:
    metadata = record.metadata
    if not record.is_a_proposal:  # these are in the order of their numbers already
        return True, len(_RANK) + 1, 0, 0
    created = clock.parse(metadata.created, project.zone)
    newness = created.timestamp() if created else float("-inf")
    return (
        metadata.source.lower() != "auto-detected",
        _RANK.get(meaning(metadata.status), len(_RANK)),
        -newness,
        -record.number,
    )
