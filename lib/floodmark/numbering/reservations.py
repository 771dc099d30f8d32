"""Finding a reservation by its id, and giving one up."""

from floodmark.errors import RefusalError, UsageError
from floodmark.markup import ids
from floodmark.numbering import choosing, claims_file
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.sources import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, lookup, series
from floodmark.support.words import some


def to_fill(survey: Survey, words: str) -> Claim | None:
    """The reservation that allocate's words name. Any other id that has been issued is refused, and is no slug."""
    for claim in (*survey.reservations(), *_own_branch(survey)):
        if _is_named(survey, claim, words):
            _insist_it_is_still_free(survey, claim)
            return claim
    typed = layouts.without_suffix(words.strip()).lower()
    key = ids.key_of(typed)
    for holder in survey.holders_in(key[0]) if key else ():
        if holder.id.lower() == typed:
            message = f"{holder.id} is not an open reservation of this repository: it is {holder.words}"
            raise RefusalError(message, "give only a slug, to get a new number")
    return None


def release(project: Project, record_id: str, *, dry_run: bool = False) -> Claim:
    """Give a reservation up. Its number stays spent."""
    one = series.single(project)
    with project.lock(dry_run=dry_run):
        survey = local.survey(project, one)
        for source in survey.failures:
            raise UsageError(f"cannot survey the {source.name}: {source.reason}", "mend that, then run this again")
        reservation = _named(survey, record_id)
        if not dry_run:
            kept = [claim._replace(reserved_by="") if claim == reservation else claim for claim in survey.claims]
            claims_file.save(project, one, kept, survey.other_keys)
    return reservation


def _own_branch(survey: Survey) -> list[Claim]:
    """A spec-kit branch reserves its name for whoever is on it."""
    branch = choosing.own_branch(survey)
    return [Claim(*branch, at="")] if branch else []


def _named(survey: Survey, record_id: str) -> Claim:
    for claim in survey.reservations():
        if _is_named(survey, claim, record_id):
            return claim
    listed = some([claim.id for claim in survey.reservations()], 10)
    hint = f"the open reservations are {listed}" if listed else "this repository has no open reservation"
    raise RefusalError(f"{record_id} is not reserved here", hint)


def _is_named(survey: Survey, claim: Claim, words: str) -> bool:
    """By its whole id, or by its short one."""
    typed = lookup.parse(words)
    if typed and not typed[1] and typed[0].label in ("", *survey.series.labels):
        return typed[0].key == (claim.number, "")
    return layouts.without_suffix(words.strip()).lower() == claim.id.lower()


def _insist_it_is_still_free(survey: Survey, reservation: Claim) -> None:
    for rival in choosing.rivals_of_a_reservation(survey, reservation.number, [reservation.id]):
        raise RefusalError(
            f"cannot fill {reservation.id}: its number is held by {rival.words}",
            "give only a slug, to get a new number",
        )
