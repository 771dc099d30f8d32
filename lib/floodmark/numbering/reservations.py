"""Finding a reservation by its id, and giving one up."""

from floodmark.errors import RefusalError, UsageError
from floodmark.numbering import choosing, claims_file
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.sources.source import some
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.store import editing


def to_fill(survey: Survey, words: str) -> Claim | None:
    """The reservation that allocate's words name. Any other id that has been issued is refused, and is no slug."""
    typed = layouts.without_suffix(words.strip()).lower()
    key = names.id_key(typed)
    if key is None:
        return None
    number = key[0]
    label = typed.rstrip("0123456789").strip("-_ #")
    is_short = label in ("", survey.series.prefix, *survey.series.labels)
    for claim in (*survey.reservations(), *_own_branch(survey)):
        if claim.number == number and (is_short or typed == claim.id.lower()):
            _insist_it_is_still_free(survey, claim)
            return claim
    for holder in survey.holders_in(number):
        if holder.id.lower() == typed:
            message = f"{holder.id} is not an open reservation of this repository: it is {holder.words}"
            raise RefusalError(message, "give only a slug, to get a new number")
    return None


def release(project: Project, record_id: str, *, dry_run: bool = False) -> Claim:
    """Give a reservation up. Its number stays spent."""
    one = series.single(project)
    with editing(project, dry_run=dry_run):
        survey = Survey(project, one)
        for source in survey.failures:
            raise UsageError(f"cannot survey the {source.name}: {source.reason}", "mend that, then run this again")
        reservation = _named(survey.reservations(), record_id)
        if not dry_run:
            kept = [claim._replace(reserved_by="") if claim == reservation else claim for claim in survey.claims]
            claims_file.save(project, one, kept, survey.other_keys)
    return reservation


def _own_branch(survey: Survey) -> list[Claim]:
    """A spec-kit branch reserves its name for whoever is on it."""
    branch = choosing.own_branch(survey)
    return [Claim(*branch, at="")] if branch else []


def _named(reservations: list[Claim], record_id: str) -> Claim:
    typed = layouts.without_suffix(record_id.strip()).lower()
    is_short = typed.lstrip("abcdefghijklmnopqrstuvwxyz-_ #").isdigit()
    for claim in reservations:
        if typed == claim.id.lower() or (is_short and names.id_key(typed) == (claim.number, "")):
            return claim
    ids = [claim.id for claim in reservations]
    hint = f"the open reservations are {some(ids, 10)}" if ids else "this repository has no open reservation"
    raise RefusalError(f"{record_id} is not reserved here", hint)


def _insist_it_is_still_free(survey: Survey, reservation: Claim) -> None:
    for rival in choosing.rivals_of_a_reservation(survey, reservation.number, [reservation.id]):
        raise RefusalError(
            f"cannot fill {reservation.id}: its number is held by {rival.words}",
            "give only a slug, to get a new number",
        )
