"""Taking a number. allocate and renumber both come here, under the lock."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from floodmark import config
from floodmark.errors import GitError, RefusalError, UsageError
from floodmark.numbering import claims_file, looking
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.sources.source import ClaimSource, OnFailure
from floodmark.numbering.sources.table import BY_NAME
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS
from floodmark.records.series import Series
from floodmark.support import clock

Planned = TypeVar("Planned")


class Bid(NamedTuple, Generic[Planned]):
    """A number, the id that it is wanted for, and what the caller will do once it has them."""

    number: int
    id: str
    plan: Planned
    reserved_by: str = ""
    was: str = ""
    """The id of the record that is to be renumbered."""


def claim(
    project: Project,
    series: Series,
    options: RemoteOptions,
    make_bid: Callable[[Survey], Bid[Planned]],
    *,
    dry_run: bool = False,
) -> Planned:
    """Survey, have `make_bid` choose, and claim its choice: on the remote if there is one, and then here.

    `make_bid` is called again after each lost race. The claim goes before the caller's files: a number spent on no
    file costs nothing, whereas a file with no claim could have its number issued again.
    """
    survey = looking.look_around(project, series, options)
    bid = _checked_bid(survey, make_bid)
    if not dry_run:
        bid = _won_on_the_remote(survey, bid, make_bid)
        record(survey, bid)
    _tell(survey, bid.number)
    return bid.plan


def record(survey: Survey, bid: Bid[Planned]) -> None:
    """Keep a claim in this repository."""
    _insist_on_a_whole_survey(survey)
    # A reservation stays one, under the new id, until the record is really there.
    reserved_by = next((claim.reserved_by for claim in survey.claims if claim.number == bid.number), "")
    kept = [_after(bid, claim) for claim in survey.claims if claim.number != bid.number]
    new = Claim(bid.number, bid.id, clock.utc_stamp(), bid.reserved_by or reserved_by, bid.was)
    claims_file.save(survey.project, survey.series, [*kept, new], survey.other_keys)


def _after(bid: Bid[Planned], earlier: Claim) -> Claim:
    if earlier.id == bid.was:  # a reservation that the record fulfilled must not come back to life once it has left
        earlier = earlier._replace(reserved_by="")
    if earlier.was == bid.id:  # the record is going back, so it no longer counts as renumbered from there
        earlier = earlier._replace(was="")
    return earlier


def _checked_bid(survey: Survey, make_bid: Callable[[Survey], Bid[Planned]]) -> Bid[Planned]:
    _insist_on_a_whole_survey(survey)
    bid = make_bid(survey)
    if bid.number >= survey.next and not survey.options.accept_jump:
        _refuse_a_jump(survey)
    if bid.number > HIGHEST:
        hint = _how_to_ignore(survey.project, [survey.mark])
        raise RefusalError(f"{bid.number} is past the limit of {MAX_DIGITS} digits", hint)
    return bid


def _won_on_the_remote(survey: Survey, bid: Bid[Planned], make_bid: Callable[[Survey], Bid[Planned]]) -> Bid[Planned]:
    repo, remote = survey.project.repo, survey.options.remote
    if repo is None or not remote or survey.options.offline:
        return bid
    from floodmark.numbering.racing import Race

    race = Race(survey, repo, remote)
    try:
        while not race.wins(bid.number, bid.id):
            bid = _checked_bid(survey, make_bid)
    except GitError as error:
        raise _refusal(BY_NAME["remote"], error.message) from error
    return bid


def _tell(survey: Survey, number: int) -> None:
    project, options = survey.project, survey.options
    looking.note_limits(survey)
    if options.offline and options.remote:
        project.note("offline: this number was not claimed on the remote, so another clone may take it too")
    elif options.offline and (options.fetch or options.pull_requests):
        project.note("offline: nothing was fetched, so another clone may have taken this number")
    if number == survey.next and not options.accept_jump:
        looking.note_a_jump(survey)
    elif number - survey.next >= project.config.outlier_gap and survey.series.options.sequential:
        project.note(f"{number} is far above the mark, {survey.mark}; the series will go on from there")


def _insist_on_a_whole_survey(survey: Survey) -> None:
    for result in survey.sources.values():
        source = BY_NAME[result.name]
        if result.failed and source.on_failure is OnFailure.REFUSE:
            raise _refusal(source, result.reason)


def _refusal(source: ClaimSource, reason: str | None) -> UsageError:
    return UsageError(source.refusal.format(name=source.name, reason=reason), source.way_out)


def _refuse_a_jump(survey: Survey) -> None:
    if outliers := survey.outliers():
        first = outliers[0]
        strays = sorted(number for number in survey.counted() if number >= first.number)
        raise RefusalError(
            f"the next number would jump to {survey.next}, because of {first.number}: {first.where}",
            f"go on from there with --accept-jump, or {_how_to_ignore(survey.project, strays)}",
        )


def _how_to_ignore(project: Project, numbers: list[int]) -> str:
    found = config.find(project.root)
    where = "[tool.floodmark]" if found and found[0].name != config.FILENAME else config.FILENAME
    ignored = sorted({*project.config.ignore_numbers, *numbers})
    return f"ignore it with `ignore_numbers = {ignored}` at the top of {where}"
