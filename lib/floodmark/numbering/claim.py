"""Surveying every source, and taking a number. allocate and renumber both come here, under the lock."""

import os
import shlex
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from floodmark import config
from floodmark.citations.texts import files_citing_one
from floodmark.numbering import claims_file, local
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.fetch import note_unasked_upstream, read_remote
from floodmark.numbering.local import SHALLOW, UNSHALLOW
from floodmark.numbering.remote_claims import RemoteClaim, push_onto_chains, push_target, with_remotes
from floodmark.numbering.survey import LOCAL, RemoteOptions, Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS
from floodmark.records.series.definition import Series
from floodmark.support import clock, git
from floodmark.support.errors import GitError, RefusalError, UsageError
from floodmark.support.words import some

_GAP_WORTH_A_NOTE = 5

_RACE_SECONDS = 120
# A push that fails while no chain has moved may only have met a rival's lock. More of them is a refusal.
_FAILURES_WITHOUT_A_RIVAL = 3
Planned = TypeVar("Planned")


def survey_everywhere(project: Project, series: Series, options: RemoteOptions) -> Survey:
    """`options` are those that `fetch.asked` gave. Nothing is refused here: a source that fails is listed as such."""
    survey = with_remotes(local.survey(project, series, options=options))
    if project.config.board:
        from floodmark.numbering import board

        survey = local.consulted(survey, {"board": board.read})
    return survey


def note_limits(survey: Survey) -> None:
    """Say what the survey could not see."""
    project = survey.project
    if project.repo is None:
        project.note("not a git repository, so no history, branch or worktree was surveyed")
    for source in survey.sources.values():
        if source.reason == SHALLOW:
            project.note(f"{SHALLOW}; fix it with: {shlex.join(UNSHALLOW)}")
        elif source.failed:
            project.note(f"the {source.name} source was not surveyed: {source.reason}")
        elif source.name == "worktrees" and source.reachable and source.reason:
            project.note(f"a worktree is {source.reason}; if it is gone for good, run git worktree prune")
        elif source.name == "origin" and source.reason and "origin" in survey.fetched:
            project.note(f"what origin has gained since it was last fetched was not seen: {source.reason}")
    if not survey.failures:
        note_unasked_upstream(project, survey.options)


def note_a_jump(survey: Survey) -> None:
    """One stray number that is too near to be an outlier still moves the series on, and should not do so silently."""
    reached = max(survey.counted("tree", "claims", "remote"), default=0)
    if jumps := survey.jumps(_GAP_WORTH_A_NOTE, above=reached):
        stray = jumps[0]
        before = max((number for number in survey.counted() if number < stray), default=0)
        because = survey.holders(stray)[0]
        survey.project.note(f"the series jumps from {before} to {survey.next}, because of {stray}: {because}")


class ClaimRequest(NamedTuple, Generic[Planned]):
    """A number, the id that it is wanted for, and what the caller will do once it has them."""

    number: int
    id: str
    plan: Planned
    reserved_by: str = ""
    was: str = ""
    """The id of the record that is to be renumbered."""
    path: str = ""
    """Where the record is, or will be."""


def claim_number(
    project: Project,
    series: Series,
    options: RemoteOptions,
    make_request: Callable[[Survey], ClaimRequest[Planned]],
    *,
    dry_run: bool = False,
) -> Planned:
    """Survey, have `make_request` choose, and claim its choice: on the remote if there is one, and then here.

    `make_request` is called again after each lost race. The claim goes before the caller's files: a number spent on no
    file costs nothing, whereas a file with no claim could have its number issued again.
    """
    survey = survey_everywhere(project, series, options)
    request = _checked_request(survey, make_request)
    if not dry_run:
        survey, request = _push_claim(survey, request, make_request)
        record_claim(survey, request)
    _tell(survey, request.number)
    if request.number > survey.mark:  # or else it was reserved, or looked into
        _note_citations(survey, request.number)
    return request.plan


def record_claim(survey: Survey, request: ClaimRequest[Planned]) -> None:
    """Keep a claim in this repository."""
    # A reservation stays one, under the new id, until the record is really there.
    reserved_by = next((claim.reserved_by for claim in survey.claims if claim.number == request.number), "")
    kept = [_after(request, claim) for claim in survey.claims if claim.number != request.number]
    new = Claim(request.number, request.id, clock.utc_stamp(), request.reserved_by or reserved_by, request.was)
    claims_file.save(survey.project, survey.series, [*kept, new], survey.other_keys)


def _after(request: ClaimRequest[Planned], earlier: Claim) -> Claim:
    if earlier.id == request.was:  # a reservation that the record fulfilled must not come back to life once it has left
        earlier = earlier._replace(reserved_by="")
    if earlier.was == request.id:  # the record is going back, so it no longer counts as renumbered from there
        earlier = earlier._replace(was="")
    return earlier


def _checked_request(survey: Survey, make_request: Callable[[Survey], ClaimRequest[Planned]]) -> ClaimRequest[Planned]:
    for source in survey.sources.values():
        if source.failed and source.name != "board":  # which only warns
            raise _refusal(source.name, source.reason)
    request = make_request(survey)
    if request.number >= survey.next and not survey.options.accept_jump and (outliers := survey.outliers()):
        first = outliers[0]
        strays = sorted(number for number in survey.counted() if number >= first.number)
        raise RefusalError(
            f"the next number would jump to {survey.next}, because of {first.number}: {first.where}",
            f"go on from there with --accept-jump, or {_how_to_ignore(survey.project, strays)}",
        )
    if request.number > HIGHEST:
        hint = _how_to_ignore(survey.project, [survey.mark])
        raise RefusalError(f"{request.number} is past the limit of {MAX_DIGITS} digits", hint)
    return request


def _push_claim(
    survey: Survey, request: ClaimRequest[Planned], make_request: Callable[[Survey], ClaimRequest[Planned]]
) -> tuple[Survey, ClaimRequest[Planned]]:
    """Push the claim onto exactly the chains that were surveyed, and choose again after each lost race."""
    project, repo, remote = survey.project, survey.project.repo, survey.options.remote
    if repo is None or not remote or survey.options.offline:
        return survey, request
    deadline, losses, failures = time.monotonic() + _RACE_SECONDS, 0, 0
    try:
        target = push_target(repo, remote)
        while True:
            surveyed = survey.chains[remote]
            # A claim is published, and the slug of a record that git ignores is not to be.
            told = (
                survey.naming.short_id(request.number)
                if request.path and project.ignored([request.path])
                else request.id
            )
            wanted = RemoteClaim(request.number, told, project.user, clock.utc_stamp(), request.number != survey.next)
            pushed = push_onto_chains(project, repo, remote, target, surveyed, wanted)
            if pushed.returncode == 0:
                return survey, request
            if time.monotonic() > deadline:
                raise GitError(f"others won every race for {_RACE_SECONDS} s")
            # For a random time, so that the losers of one race do not all meet again in the next.
            losses += 1
            time.sleep(min(0.05 * losses, 0.5) * os.urandom(1)[0] / 255)
            fetched = {**survey.fetched, remote: read_remote(project, survey.options, remote, [remote])}
            survey = survey_everywhere(project, survey.series, survey.options._replace(fetched=fetched))
            request = _checked_request(survey, make_request)
            failures = failures + 1 if survey.chains[remote] == surveyed else 0
            if failures >= _FAILURES_WITHOUT_A_RIVAL:
                raise git.failure(pushed)
    except GitError as error:
        way_on = "if you may not push there, pass --remote= to only read it, or --offline to go without"
        raise UsageError(_refusal("remote", error.message).message, way_on) from error


def _tell(survey: Survey, number: int) -> None:
    project, options = survey.project, survey.options
    note_limits(survey)
    if options.offline and options.remote:
        project.note("offline: this number was not claimed on the remote, so another clone may take it too")
    elif options.offline and (options.fetch or options.pull_requests):
        project.note("offline: nothing was fetched, so another clone may have taken this number")
    if number == survey.next and not options.accept_jump:
        note_a_jump(survey)
    elif number - survey.next >= project.config.outlier_gap and survey.series.options.sequential:
        project.note(f"{number} is far above the mark, {survey.mark}; the series will go on from there")


def _note_citations(survey: Survey, number: int) -> None:
    """Files may cite a record that was never written, or that is somewhere we cannot see."""
    if citing := files_citing_one(survey.project, survey.series, number):
        survey.project.note(
            f"{survey.naming.short_id(number)} is cited already, perhaps for another record, by {some(citing)}"
        )


def _refusal(source: str, reason: str | None) -> UsageError:
    way_out = "fix that, then run this again" if source in LOCAL else "fix that, or pass --offline to go without"
    if source == "remote":
        return UsageError(f"no number was claimed on the remote: {reason}", way_out)
    return UsageError(f"cannot survey the {source}, so a number might be handed out twice: {reason}", way_out)


def _how_to_ignore(project: Project, numbers: list[int]) -> str:
    found = config.find(project.root)
    where = "[tool.floodmark]" if found and found[0].name != config.FILENAME else config.FILENAME
    ignored = sorted({*project.config.ignore_numbers, *numbers})
    return f"ignore it with `ignore_numbers = {ignored}` at the top of {where}"
