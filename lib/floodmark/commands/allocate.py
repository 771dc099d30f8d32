"""allocate: survey, claim, write. Also filling a reservation, and giving one up."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from floodmark.edits import ChangeSet, apply_changes, new_files
from floodmark.indexes import with_indexes
from floodmark.markup import ids
from floodmark.numbering import claims_file, local
from floodmark.numbering.choose import choose_number, rivals_of_a_reservation
from floodmark.numbering.claim import ClaimRequest, claim_number
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.fetch import asked
from floodmark.numbering.local import own_branch
from floodmark.numbering.survey import RemoteOptions, Survey
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.create import Draft
from floodmark.records.names import Name
from floodmark.records.new_record import NewRecord, checked_draft, compose_record, insist_on_a_category
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import some

AlongWith = Callable[[NewRecord], ChangeSet]
"""Plans a change that creates the record and edits others."""


_ONLY_A_SLUG = "give only a slug, to get a new number"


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
    project.keep_offline(offline)
    one = series.single(project)
    draft = Draft(words, title, status, body, source, category, tuple(tags))
    checked_draft(one, draft)  # bad input is refused before anything is locked or fetched
    if reserve and any((body, source, category, draft.tags, status, along_with)):
        raise UsageError("--reserve makes no file, so it takes no body, source, category, tag, status or --supersedes")
    if reserve and title and words.strip():
        raise UsageError("--reserve keeps only the id", "give --title when you fill the reservation")
    if below_mark and number is None:
        raise UsageError("--below-mark needs --number", "without one, the number is always above the mark")
    project.writable(project.locate(one.folder))
    options = asked(project, RemoteOptions(remote, offline, accept_jump or number is not None, fetch, pull_requests))
    if not project.has(one.folder):  # what was just fetched may show where the records are
        one = series.single(project)

    def request(survey: Survey) -> ClaimRequest[tuple[NewRecord, ChangeSet, list[str]]]:
        record = _composed(survey, draft, number, below_mark)
        if not reserve:
            insist_on_a_category(survey.series, record, survey.tree)
        if not along_with:  # a successor may well have its predecessor's slug
            _note_namesakes(survey, record.name)
        changes = (
            along_with(record)
            if along_with
            else ChangeSet("allocation", new_files(project, {record.path: record.data, **record.beside}))
        )
        plan = record, changes, list(_notes(survey, record))
        return ClaimRequest(record.name, plan, record.path, project.user if reserve else "")

    with project.lock(dry_run=dry_run):
        record, changes, notes = claim_number(project, one, options, request, dry_run=dry_run)
        if not (dry_run or reserve):
            apply_changes(project, with_indexes(project, changes))
            for note in notes:
                project.note(note)
            one.scheme.created(project, record.name.stem, record.data)
    return Allocation(record.name.stem, record.name.number, record.path, reserve)


def _composed(survey: Survey, given: Draft, number: int | None, below_mark: bool) -> NewRecord:
    stem = ""
    if reservation := to_fill(survey, given.slug):
        if number not in (None, reservation.number):
            raise UsageError(f"{reservation.id} is reserved under {reservation.number}", "leave out --number")
        # What was typed is an id, so the slug, and the title if none was given, are the reservation's.
        number = reservation.number
        stem = reservation.id
        given = given._replace(slug=_slug_of(reservation) or given.slug)
    else:
        number = choose_number(survey, number, below_mark=below_mark)
    draft = checked_draft(survey.series, given)
    return compose_record(survey.project, survey.series, draft, number, survey.tree or survey.history, stem=stem)


def _slug_of(reservation: Claim) -> str:
    name = names.parse_stem(reservation.id)
    return name.slug if name else ""


def _note_namesakes(survey: Survey, new: Name) -> None:
    """Name the records that have this slug already: here, in another worktree, or on a branch."""
    found: set[str] = set()
    slug = new.slug
    for held in (survey.tree, *survey.siblings.values(), survey.history) if slug else ():
        for path, name in held.items():
            is_namesake = slug in name.words and slug == name.slug and name.stem not in found
            if is_namesake and (held is not survey.history or survey.is_on_a_tip(path)):  # that asks every branch
                found.add(name.stem)
    if found:
        survey.project.note(f"the slug '{slug}' is already used by {some(sorted(found))}")


def _notes(survey: Survey, record: NewRecord) -> Iterator[str]:
    """Notes for when this may not be the record that the user meant to make."""
    one, name = survey.series, record.name
    if not (survey.history or survey.project.locate(one.folder).is_dir()):
        yield f"started a new series in {one.folder}/"
    for claim in survey.reservations():
        if claim.number != name.number and name.slug and _slug_of(claim) == name.slug:
            yield f"{claim.id} is still reserved; to fill a reservation, give allocate its id"
    branch = own_branch(survey)
    if branch and branch.number not in survey.counted("tree", "refs") | {name.number}:
        yield f"this branch's name holds a number that has no record; to use it, pass --number {branch.number}"


def to_fill(survey: Survey, words: str) -> Claim | None:
    """The reservation that allocate's words name. Any other id that has been issued is refused, and is no slug."""
    for claim in filter(None, (*survey.reservations(), own_branch(survey))):
        if _is_named(survey, claim, words):
            for rival in rivals_of_a_reservation(survey, claim.number, [claim.id]):
                raise RefusalError(f"cannot fill {claim.id}: its number is held by {rival.words}", _ONLY_A_SLUG)
            return claim
    typed = layouts.without_suffix(words.strip()).lower()
    key = ids.key_of(typed)
    for holder in survey.holders_in(key[0]) if key else ():
        if holder.id.lower() == typed:
            message = f"{holder.id} is not an open reservation of this repository: it is {holder.words}"
            raise RefusalError(message, _ONLY_A_SLUG)
    return None


def release(project: Project, record_id: str, *, dry_run: bool = False) -> Claim:
    """Give a reservation up. Its number stays spent."""
    one = series.single(project)
    with project.lock(dry_run=dry_run):
        survey = local.survey(project, one)
        for source in survey.failures:
            raise UsageError(f"cannot survey the {source.name}: {source.reason}", "fix that, then run this again")
        reservation = next((claim for claim in survey.reservations() if _is_named(survey, claim, record_id)), None)
        if reservation is None:
            listed = some([claim.id for claim in survey.reservations()], 10)
            hint = f"the open reservations are {listed}" if listed else "this repository has no open reservation"
            raise RefusalError(f"{record_id} is not reserved here", hint)
        if not dry_run:
            kept = [claim._replace(reserved_by="") if claim == reservation else claim for claim in survey.claims]
            claims_file.save(project, one, kept, survey.other_keys)
    return reservation


def _is_named(survey: Survey, claim: Claim, words: str) -> bool:
    """By its whole id, or by its short one."""
    from floodmark.records.lookup import parse_typed  # few runs have a reservation to look at

    typed = parse_typed(words)
    if typed and not typed[1] and typed[0].label in ("", *survey.series.labels):
        return typed[0].key == (claim.number, "")
    return layouts.without_suffix(words.strip()).lower() == claim.id.lower()
