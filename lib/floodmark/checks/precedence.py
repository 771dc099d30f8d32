"""Who keeps a number. It is decided from files and refs alone, so that every clone names the same record to move."""

import math
from collections.abc import Iterable
from datetime import UTC
from functools import cached_property
from typing import cast

from floodmark.checks.rule import Holder
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Holding
from floodmark.numbering.survey import Survey
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support import clock

_ON_BASE, _CLAIMED, _COMMITTED, _UNCOMMITTED = range(4)


def across_refs(branches: Branches, group: list[Holding]) -> tuple[Holder, ...]:
    """The records at one number on several refs, the keeper first.

    One clone fetches closed pull requests and another does not. So where two live records collide, the idle ones
    come last and have no say.
    """
    ordered = sorted(group, key=lambda held: (standing(branches, held), held.name.filename))
    holders = [_holder(branches, held) for held in ordered]
    live = [holder for holder in holders if not holder.idle]
    if len(live) < 2:
        return _first_keeps(holders)
    return (*_first_keeps(live), *(holder for holder in holders if holder.idle))


def comes_first(branches: Branches, name: Name, rivals: list[Name]) -> bool:
    """Among the worktrees of one clone, which all know what `allocate` handed out."""
    handed_out = {claim.id for claim in branches.survey.claims}
    first = min(
        [name, *rivals], key=lambda one: (_standing_of(branches, one), one.stem not in handed_out, one.filename)
    )
    return first == name


def is_on_the_base(branches: Branches, held: Holding) -> bool:
    return standing(branches, held)[0] == _ON_BASE


def standing(branches: Branches, held: Holding) -> tuple[int, float]:
    is_on_a_mainline = not branches.mainlines.isdisjoint(held.refs)
    if held.written:
        return (_ON_BASE, 0) if is_on_a_mainline else (_COMMITTED, held.written)
    return min(_standing_of(branches, held.name), (_ON_BASE if is_on_a_mainline else _UNCOMMITTED, 1))


def _standing_of(branches: Branches, name: Name) -> tuple[int, float]:
    """The base comes first, then the holder of the shared claim, then the first to be committed. No rename matters."""
    every = branches.names_of(name)
    if branches.base and not branches.base_identities.isdisjoint(every):
        return _ON_BASE, 0 if name.filename in branches.base_identities else 2
    times = [branches.lineage.authored[one] for one in every if one in branches.lineage.authored]
    if branches.claim_of(name):
        return _CLAIMED, min(times, default=math.inf)
    return (_COMMITTED, min(times)) if times else (_UNCOMMITTED, 0)


def _holder(branches: Branches, held: Holding) -> Holder:
    refs = _refs(branches, None if held.written else held.name, held.refs, held.is_here)
    reasons = [branches.idleness(ref) for ref in held.refs]
    is_idle = not held.is_here and all(reasons)
    return Holder(held.path, refs, held.is_here, moves=False, idle=min(reasons) if is_idle else "")


def _refs(branches: Branches, name: Name | None, others: Iterable[str], is_here: bool) -> tuple[str, ...]:
    if branches.base and name and name.filename in branches.base_identities:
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

    def _lateness(self, record: Record) -> tuple[int, float, str]:
        if branches := self._branches:
            every = branches.names_of(record.name)
            if not branches.is_added(record.name) or not branches.base_identities.isdisjoint(every):
                places = [branches.arrivals[one][0] for one in every if one in branches.arrivals]
                return _ON_BASE, min(places, default=math.inf), _created(record)
            if (found := _standing_of(branches, record.name))[0] != _UNCOMMITTED:
                return *found, ""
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
    def _other_refs(self) -> dict[str, dict[str, str]]:
        """The other refs that have each added duplicate, read for all of them at once."""
        branches = cast("Branches", self._branches)
        shared = [record for group in self._inventory.by_key.values() if len(group) > 1 for record in group]
        return branches.copies([record.path for record in shared if branches.is_added(record.name)])


def _created(record: Record) -> str:
    created = clock.parse(record.metadata.created)
    when = created.astimezone(UTC).isoformat() if created else ""
    time_in_name = record.name.tail[-6:] if record.is_a_proposal else ""
    return f"{when} {time_in_name}"
