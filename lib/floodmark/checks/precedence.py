"""Who keeps a number. It is decided from files and refs alone, so that every clone names the same record to move."""

from collections.abc import Iterable
from datetime import UTC
from functools import cached_property

from floodmark.checks.rule import Holder
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Holding
from floodmark.numbering.survey import Survey
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support import clock

_ON_BASE, _COMMITTED, _UNCOMMITTED = range(3)


def across_refs(branches: Branches, group: list[Holding]) -> tuple[Holder, ...]:
    """The records at one number on several refs, the keeper first.

    One clone fetches closed pull requests and another does not. So where two live records collide, the idle ones
    come last and have no say.
    """
    ordered = sorted(group, key=lambda held: (_standing(branches, held.name, held.refs), held.name.filename))
    holders = [_holder(branches, held) for held in ordered]
    live = [holder for holder in holders if not holder.idle]
    if len(live) < 2:
        return _first_keeps(holders)
    return (*_first_keeps(live), *(holder for holder in holders if holder.idle))


def comes_first(branches: Branches, name: Name, rivals: list[Name]) -> bool:
    """Among the worktrees of one clone, which all know what `allocate` handed out."""
    handed_out = {claim.id for claim in branches.survey.claims}
    first = min([name, *rivals], key=lambda one: (_standing(branches, one), one.stem not in handed_out, one.filename))
    return first == name


def _standing(branches: Branches, name: Name, refs: Iterable[str] = ()) -> tuple[int, int]:
    if branches.base and name.filename in branches.base_identities:
        return _ON_BASE, 0
    if not branches.mainlines.isdisjoint(refs):
        return _ON_BASE, 1
    if name.filename in branches.lineage.authored:
        return _COMMITTED, branches.lineage.authored[name.filename]
    return _UNCOMMITTED, 0


def _holder(branches: Branches, held: Holding) -> Holder:
    refs = _refs(branches, held.name, list(held.refs), held.is_here)
    reasons = [branches.idleness(ref) for ref in held.refs]
    is_idle = not held.is_here and all(reasons)
    return Holder(held.path, refs, held.is_here, moves=False, idle=min(reasons) if is_idle else "")


def _refs(branches: Branches, name: Name, others: list[str], is_here: bool) -> tuple[str, ...]:
    if branches.base and name.filename in branches.base_identities:
        return (branches.base.name,)  # nearly every branch has it
    return (branches.here, *others) if is_here else tuple(others)


def _first_keeps(holders: list[Holder]) -> tuple[Holder, ...]:
    return (holders[0], *(holder._replace(moves=True) for holder in holders[1:]))


class InOneTree:
    """The same order for duplicates in one tree, which may both be on the base, or both uncommitted."""

    def __init__(self, survey: Survey, branches: Branches | None, inventory: Inventory) -> None:
        self._survey, self._branches, self._inventory = survey, branches, inventory

    def holders(self, records: list[Record]) -> tuple[Holder, ...]:
        ordered = sorted(records, key=lambda record: (self._lateness(record), record.name.filename, record.path))
        return _first_keeps([Holder(record.path, self._refs(record), is_here=True, moves=False) for record in ordered])

    def _lateness(self, record: Record) -> tuple[int, int, str]:
        branches, identity = self._branches, record.name.filename
        if branches and not branches.is_added(record.name):
            never = len(branches.arrivals)
            return _ON_BASE, branches.arrivals.get(identity, never), _created(record)
        if branches and identity in branches.lineage.authored:
            return _COMMITTED, branches.lineage.authored[identity], ""
        # No other clone has it, so what only this one knows may count.
        is_by_hand = record.id not in self._handed_out
        return _UNCOMMITTED, is_by_hand, _created(record)

    def _refs(self, record: Record) -> tuple[str, ...]:
        if self._branches is None:
            return ()
        return _refs(self._branches, record.name, self._other_refs.get(record.path, []), is_here=True)

    @cached_property
    def _handed_out(self) -> set[str]:
        return {claim.id for claim in self._survey.claims}

    @cached_property
    def _other_refs(self) -> dict[str, list[str]]:
        """The other refs that have each added duplicate, read for all of them at once."""
        if self._branches is None:
            return {}
        shared = [record for group in self._inventory.by_key.values() if len(group) > 1 for record in group]
        return self._branches.holders([record.path for record in shared if self._branches.is_added(record.name)])


def _created(record: Record) -> str:
    created = clock.parse(record.metadata.created)
    when = created.astimezone(UTC).isoformat() if created else ""
    time_in_name = record.name.tail[-6:] if record.series.scheme.id_is_stem else ""
    return f"{when} {time_in_name}"
