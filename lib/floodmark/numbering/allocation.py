"""allocate: survey, claim, write."""

from collections.abc import Iterable
from typing import NamedTuple

from floodmark.errors import UsageError, describe
from floodmark.hermit import ledger
from floodmark.numbering import claiming
from floodmark.numbering.claiming import RemoteOptions
from floodmark.numbering.sources import claims
from floodmark.numbering.sources.claims import Claim
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import drafts, metadata, series
from floodmark.records.drafts import NewRecord
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.records.store import editing
from floodmark.support import clock, files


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
    plans: list[NewRecord] = []

    def identify(survey: Survey) -> tuple[int, str]:
        plans.append(drafts.compose(project, one, draft, survey.next, survey.tree or survey.history))
        return survey.next, plans[-1].name.stem

    with editing(project, dry_run=dry_run):
        survey = claiming.take(project, one, RemoteOptions(remote, offline, accept_jump), identify, dry_run=dry_run)
        planned = plans[-1]
        if not dry_run:
            # The claim goes first: a number spent on no file costs nothing, a file with no claim could be reissued.
            _claim(survey, planned.name, reserve)
            if not reserve:
                files.sweep(folder)
                _write(project, one, planned)
    return Allocation(planned.name.stem, planned.name.number, planned.path, reserve)


def _claim(survey: Survey, name: Name, reserve: bool) -> None:
    project = survey.project
    claim = Claim(name.number, name.stem, clock.utc_stamp(), project.user if reserve else "")
    claims.save(project, survey.series, [*survey.claims, claim])


def _write(project: Project, one: Series, planned: NewRecord) -> None:
    is_first = not project.locate(one.folder).is_dir()
    files.create(project.locate(planned.path), planned.data)
    if is_first:
        project.note(f"started a new series in {one.folder}/")
    if one.is_proposal:
        written = metadata.extract(planned.data)
        fields = {"source": written.source, "category": written.category, "tags": written.tags}
        try:
            ledger.append(project, "created", proposal_id=planned.name.stem, **fields)
        except OSError as error:  # the record exists, so its id must still reach the caller
            project.note(f"the record was created, but not logged: {describe(error)}")
