"""The records that a candidate is compared with."""

from typing import NamedTuple

from floodmark.project import Project
from floodmark.records import series, store
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import Record
from floodmark.support import progress
from floodmark.triage.problems import Problem, problem_of

_OPEN = ("drafting", "draft", "proposed", "deferred", "dismissed")


class Filed(NamedTuple):
    """A record, or an earlier candidate of the batch."""

    id: str
    status: str
    is_open: bool
    """Not acted on, so that filing the problem again would add nothing."""
    problem: Problem
    is_record: bool = True


def load(project: Project) -> list[Filed]:
    disk = OnDisk(project)
    found = []
    for record in progress.track(_records(project), "reading problems"):
        if record.metadata.fault == "unreadable":
            project.note(f"{record.path} was compared by its name alone: {record.metadata.detail}")
        problem = problem_of(record.title, disk.text(record.path), record.path)
        found.append(Filed(record.id, record.metadata.status or "filed", _is_open(record), problem))
    return found


def earlier_candidate(number: int, problem: Problem) -> Filed:
    return Filed(f"candidate-{number}", "earlier in this batch", is_open=True, problem=problem, is_record=False)


def _records(project: Project) -> list[Record]:
    """The proposals; in a project that has none, whatever records it has."""
    present = series.present(project)
    chosen = [one for one in present if one.scheme.has_ledger] or present
    return [record for one in chosen for record in store.load(project, one).records]


def _is_open(record: Record) -> bool:
    status = record.metadata.status
    known = record.series.scheme.statuses
    if known and status not in known:  # a mistyped status has decided nothing
        return True
    return status in _OPEN
