"""Which of the records at one number in this tree keeps it."""

from datetime import UTC

from floodmark.checks.findings import Holder
from floodmark.numbering.branches import Branches
from floodmark.numbering.survey import Survey
from floodmark.records.store import Record
from floodmark.support import clock


def holders(survey: Survey, branches: Branches | None, records: list[Record]) -> tuple[Holder, ...]:
    """The last is the one to renumber.

    That is the one not on the base; else the last to reach this branch; else the one that allocate did not
    hand out; else the last created.
    """
    claimed = {claim.id for claim in survey.claims}

    def lateness(record: Record) -> tuple[bool, int, bool, str]:
        is_added, arrival = False, 0
        if branches:
            is_added = record.name.filename not in branches.settled_filenames
            arrival = branches.arrivals.get(record.name.filename, len(branches.arrivals))
        return is_added, arrival, record.id not in claimed, _created(record)

    ordered = sorted(records, key=lateness, reverse=True)[::-1]  # of two that tie, the first in the tree moves
    refs = (branches.here,) if branches else ()
    return tuple(Holder(record.path, refs, is_here=True, moves=record is not ordered[0]) for record in ordered)


def _created(record: Record) -> str:
    created = clock.parse(record.metadata.created)
    when = created.astimezone(UTC).isoformat() if created else ""
    return f"{when} {record.name.tail[-6:]}"
