"""allocate: survey, claim, write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import ChangeSet, Edit
from floodmark.errors import UsageError
from floodmark.numbering import choosing, claiming, reservations
from floodmark.numbering.claiming import Bid
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import drafts, names, series
from floodmark.records.drafts import NewRecord
from floodmark.records.schemes.scheme import Draft

AlongWith = Callable[[NewRecord], ChangeSet]
"""Plans a change that creates the record and edits others."""


class Allocation(NamedTuple):
    id: str
    number: int
    path: str
    reserved: bool


class _Request(NamedTuple):
    given: Draft
    """As it was typed."""
    number: int | None
    below_mark: bool
    reserve: bool
    along_with: AlongWith | None


class _Plan(NamedTuple):
    record: NewRecord
    notes: list[str]
    """To be said once the record is there."""
    changes: ChangeSet


def allocate(
    project: Project,
    words: str,
    *,
    title: str = "",
    body: str = "",
    source: str = "",
    category: str = "",
    tags: Iterable[str] = (),
    status: str = "",
    reserve: bool = False,
    number: int | None = None,
    below_mark: bool = False,
    remote: str | None = None,
    fetch: Sequence[str] = (),
    pull_requests: bool = False,
    offline: bool = False,
    accept_jump: bool = False,
    along_with: AlongWith | None = None,
    dry_run: bool = False,
) -> Allocation:
    """Create a record under a number that nobody has had; or, with `reserve`, only claim its id.

    If `words` is a reserved id, the record fills that reservation. `along_with` is asked before the number is
    claimed, so that its refusal spends none.
    """
    one = series.single(project)
    draft = Draft(words, title, status, body, source, category, tuple(tags))
    drafts.checked(one, draft)  # bad input is refused before anything is locked or fetched
    if reserve and any((body, source, category, draft.tags, status, along_with)):
        raise UsageError("--reserve makes no file, so it takes no body, source, category, tag, status or --supersedes")
    if reserve and title and words.strip():
        raise UsageError("--reserve keeps only the id", "give --title when you fill the reservation")
    if below_mark and number is None:
        raise UsageError("--below-mark needs --number", "without one, the number is always above the mark")
    project.writable(project.locate(one.folder))
    request = _Request(draft, number, below_mark, reserve, along_with)
    options = RemoteOptions(remote, offline, accept_jump or number is not None, fetch, pull_requests)
    with project.lock(dry_run=dry_run):
        plan = claiming.claim(project, one, options, partial(_bid, request), dry_run=dry_run)
        if not (dry_run or reserve):
            applying.apply(project, plan.changes)
            for note in plan.notes:
                project.note(note)
            one.scheme.created(project, plan.record.name.stem, plan.record.data)
    record = plan.record
    return Allocation(record.name.stem, record.name.number, record.path, reserve)


def _bid(request: _Request, survey: Survey) -> Bid[_Plan]:
    project, given, stem = survey.project, request.given, ""
    if reservation := reservations.to_fill(survey, given.slug):
        if request.number not in (None, reservation.number):
            raise UsageError(f"{reservation.id} is reserved under {reservation.number}", "leave out --number")
        # What was typed is an id, so the slug, and the title if none was given, are the reservation's.
        number, stem, given = (
            reservation.number,
            reservation.id,
            given._replace(slug=_slug_of(reservation) or given.slug),
        )
    else:
        number = choosing.choose(survey, request.number, below_mark=request.below_mark)
    draft = drafts.checked(survey.series, given)
    record = drafts.compose(project, survey.series, draft, number, survey.tree or survey.history, stem=stem)
    changes = ChangeSet("allocation", [Edit(record.path, project.locate(record.path), b"", record.data)])
    plan = _Plan(record, list(_notes(survey, record)), request.along_with(record) if request.along_with else changes)
    return Bid(number, record.name.stem, plan, project.user if request.reserve else "")


def _slug_of(reservation: Claim) -> str:
    name = names.parse_stem(reservation.id)
    return name.slug if name else ""


def _notes(survey: Survey, record: NewRecord) -> Iterator[str]:
    """Where this may not be the record that the user meant to make."""
    one, name = survey.series, record.name
    if not (survey.history or survey.project.locate(one.folder).is_dir()):
        yield f"started a new series in {one.folder}/"
    for claim in survey.reservations():
        if claim.number != name.number and name.slug and _slug_of(claim) == name.slug:
            yield f"{claim.id} is still reserved; to fill a reservation, give allocate its id"
    branch = choosing.own_branch(survey)
    if branch and branch[0] != name.number and branch[0] not in survey.counted("tree", "refs"):
        yield f"this branch's name holds a number that has no record; to use it, pass --number {branch[0]}"
