"""Taking a number. allocate and renumber both come here, under the lock."""

import os
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from floodmark import config
from floodmark.errors import GitError, RefusalError, UsageError
from floodmark.numbering import claims_file, looking
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.remotes import chain, claim_refs, fetching, push_url
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.survey import LOCAL, Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS
from floodmark.records.series import Series
from floodmark.support import clock, git

_RACE_SECONDS = 120
# A push that fails while no chain has moved may only have met a rival's lock. More of them is a refusal.
_FAILURES_WITHOUT_A_RIVAL = 3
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
        survey, bid = _won_on_the_remote(survey, bid, make_bid)
        record(survey, bid)
    _tell(survey, bid.number)
    return bid.plan


def record(survey: Survey, bid: Bid[Planned]) -> None:
    """Keep a claim in this repository."""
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
    for source in survey.sources.values():
        if source.failed and source.name != "board":  # which only warns
            raise _refusal(source.name, source.reason)
    bid = make_bid(survey)
    if bid.number >= survey.next and not survey.options.accept_jump:
        _refuse_a_jump(survey)
    if bid.number > HIGHEST:
        hint = _how_to_ignore(survey.project, [survey.mark])
        raise RefusalError(f"{bid.number} is past the limit of {MAX_DIGITS} digits", hint)
    return bid


def _won_on_the_remote(
    survey: Survey, bid: Bid[Planned], make_bid: Callable[[Survey], Bid[Planned]]
) -> tuple[Survey, Bid[Planned]]:
    """Push the claim onto exactly the chains that were surveyed, and bid again after each lost race."""
    project, repo, remote = survey.project, survey.project.repo, survey.options.remote
    if repo is None or not remote or survey.options.offline:
        return survey, bid
    deadline, losses, failures = time.monotonic() + _RACE_SECONDS, 0, 0
    try:
        target = push_url.target(repo, remote)
        while True:
            surveyed = survey.chains[remote]
            wanted = chain.RemoteClaim(bid.number, bid.id, project.user, clock.utc_stamp(), bid.number != survey.next)
            pushed = chain.push(project, repo, remote, target, surveyed, wanted)
            if pushed.returncode == 0:
                return survey, bid
            if time.monotonic() > deadline:
                raise GitError(f"others won every race for {_RACE_SECONDS} s")
            # For a random time, so that the losers of one race do not all meet again in the next.
            losses += 1
            time.sleep(min(0.05 * losses, 0.5) * os.urandom(1)[0] / 255)
            fetching.fetch(project, repo, remote, claim_refs.configured(repo, survey.series))
            survey = looking.everywhere(project, survey.series, survey.options, survey.fetched)
            bid = _checked_bid(survey, make_bid)
            failures = failures + 1 if survey.chains[remote] == surveyed else 0
            if failures >= _FAILURES_WITHOUT_A_RIVAL:
                raise git.failure(pushed)
    except GitError as error:
        raise _refusal("remote", error.message) from error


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


def _refusal(source: str, reason: str | None) -> UsageError:
    way_out = "mend that, then run this again" if source in LOCAL else "mend that, or pass --offline to go without"
    if source == "remote":
        return UsageError(f"no number was claimed on the remote: {reason}", way_out)
    return UsageError(f"cannot survey the {source}, so a number might be handed out twice: {reason}", way_out)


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
