"""allocate: survey, claim, write."""

from collections.abc import Iterable
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.hermit import ledger
from floodmark.numbering import claiming
from floodmark.numbering.claiming import Bid, RemoteOptions
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import drafts, metadata, series
from floodmark.records.drafts import NewRecord
from floodmark.records.series import Series
from floodmark.records.store import editing
from floodmark.support import files


class Allocation(NamedTuple):
    id: str
    number: int
    path: str
    reserved: bool


def allocate(
    project: Project,
    words: str,
    *,
    title: str = "",
    body: str = "",
    source: str = "",
    category: str = "",
    tags: Iterable[str] = (),
    reserve: bool = False,
    remote: str | None = None,
    offline: bool = False,
    accept_jump: bool = False,
    dry_run: bool = False,
) -> Allocation:
    """Create a record under a number that nobody has had; or, with `reserve`, only claim its id."""
    one = series.single(project)
    draft = drafts.checked(one, words, title=title, body=body, source=source, category=category, tags=tags)
    if reserve and (body or source or category or draft.tags):
        raise UsageError("--reserve makes no file, so there is nowhere to put a body, source, category or tag")
    folder = project.writable(project.locate(one.folder))
    reserved_by = project.user if reserve else ""

    def make_bid(survey: Survey) -> Bid[NewRecord]:
        record = drafts.compose(project, one, draft, survey.next, survey.tree or survey.history)
        return Bid(record.name.number, record.name.stem, record, reserved_by)

    with editing(project, dry_run=dry_run):
        record = claiming.claim(project, one, RemoteOptions(remote, offline, accept_jump), make_bid, dry_run=dry_run)
        if not (dry_run or reserve):
            files.sweep(folder)
            _write(project, one, record)
    return Allocation(record.name.stem, record.name.number, record.path, reserve)


def _write(project: Project, one: Series, record: NewRecord) -> None:
    is_first = not project.locate(one.folder).is_dir()
    files.create(project.locate(record.path), record.data)
    if is_first:
        project.note(f"started a new series in {one.folder}/")
    if one.scheme.has_ledger:
        ledger.log_created(project, record.name.stem, metadata.extract(record.data))
