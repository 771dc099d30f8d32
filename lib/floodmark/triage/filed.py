"""The records that a candidate is compared with."""

from typing import NamedTuple

from floodmark.markup import statuses
from floodmark.project import Project
from floodmark.records import series, store
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import Record
from floodmark.support import progress
from floodmark.triage.problems import Problem, problem_of

# A problem that comes back after one of these is worth filing again. One that was turned down is not.
_ACTED_ON = {"accepted", "closed", *statuses.CARRIED_OUT, *statuses.ENDED} - {"dismissed", "rejected"}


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
    """The proposals, and the series in which allocate files. In a project with no proposals, every record."""
    chosen = series.present(project)
    if any(one.scheme.id_is_stem for one in chosen):
        chosen = [one for one in chosen if one.scheme.id_is_stem or one.name == project.config.default_series]
    return [record for one in chosen for record in store.load(project, one).records]


def _is_open(record: Record) -> bool:
    status = record.metadata.status
    known = record.series.scheme.statuses
    if known and status not in known:  # a mistyped status has decided nothing
        return True
    return statuses.meaning(status) not in _ACTED_ON
