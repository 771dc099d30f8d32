"""Surveying every source, and taking a number. allocate and renumber both come here, under the lock."""

import os
import re
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from floodmark import config
from floodmark.numbering import claims_file, local
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.fetch import note_unasked_upstream, read_remote
from floodmark.numbering.local import SHALLOW, UNSHALLOW
from floodmark.numbering.remote_claims import Chain, RemoteClaim, push_onto_chains, with_remotes
from floodmark.numbering.survey import LOCAL, RemoteOptions, Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS, Name, filename_of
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
    if not project.repo:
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
    """The name whose number is wanted, and what the caller will do once it has that."""

    name: Name
    plan: Planned
    path: str
    """Where the record is, or will be."""
    reserved_by: str = ""
    was: str = ""
    """The id of the record that is to be renumbered."""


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
    race = _Race(options.remote) if options.remote and not (dry_run or options.offline) else None
    while True:
        survey = survey_everywhere(project, series, options)
        for source in survey.sources.values():
            if source.failed and source.name != "board":  # which only warns
                raise _refusal(source.name, source.reason)
        name, plan, path, reserved_by, was = make_request(survey)
        _refuse_a_jump(survey, name.number)
        if race is None or race.is_won(survey, name, path):
            break
        options = options._replace(
            fetched={**survey.fetched, race.remote: read_remote(project, options, race.remote, [race.remote])}
        )
    if not dry_run:
        _record(survey, Claim(name.number, name.stem, clock.utc_stamp(), reserved_by, was))
    _tell(survey, name.number)
    return plan


def _record(survey: Survey, new: Claim) -> None:
    """Keep a claim in this repository."""
    kept = []
    for claim in survey.claims:
        if claim.number == new.number:  # a reservation stays one, under the new id, until the record is really there
            new = new._replace(reserved_by=new.reserved_by or claim.reserved_by)
        elif claim.id == new.was:  # a reservation that the record fulfilled must not come back to life once it has left
            kept.append(claim._replace(reserved_by="", was="" if claim.was == new.id else claim.was))
        else:  # a record that goes back no longer counts as renumbered from there
            kept.append(claim._replace(was="") if claim.was == new.id else claim)
    claims_file.save(survey.project, survey.series, [*kept, new], survey.other_keys)


def _refuse_a_jump(survey: Survey, number: int) -> None:
    for first in survey.outliers() if number >= survey.next and not survey.options.accept_jump else ():
        strays = [other for other in survey.counted() if other >= first.number]
        raise RefusalError(
            f"the next number would jump to {survey.next}, because of {first.number}: {first.where}",
            f"go on from there with --accept-jump, or {_how_to_ignore(survey.project, strays)}",
        )
    if number > HIGHEST:
        raise RefusalError(
            f"{number} is past the limit of {MAX_DIGITS} digits", _how_to_ignore(survey.project, [survey.mark])
        )


class _Race:
    """One for a number, against the other clones that claim on a remote."""

    def __init__(self, remote: str) -> None:
        self.remote, self._deadline = remote, time.monotonic() + _RACE_SECONDS
        self._surveyed: list[list[Chain]] = []

    def is_won(self, survey: Survey, name: Name, path: str) -> bool:
        """Push the claim onto exactly the chains that were surveyed."""
        project, chains = survey.project, survey.chains[self.remote]
        self._surveyed.append(chains)
        # A claim is published, and the slug of a record that git ignores is not to be.
        told = name.short_id if project.ignored([path]) else name.stem
        wanted = RemoteClaim(name.number, told, project.user, clock.utc_stamp(), name.number != survey.next)
        try:
            pushed = push_onto_chains(project, self.remote, chains, wanted)
            if pushed.returncode == 0:
                return True
            if self._surveyed.count(chains) >= _FAILURES_WITHOUT_A_RIVAL:
                raise git.failure(pushed)
            if time.monotonic() > self._deadline:
                raise GitError(f"others won every race for {_RACE_SECONDS} s")
        except GitError as error:
            way_on = "if you may not push there, pass --remote= to only read it, or --offline to go without"
            raise UsageError(_refusal("remote", error.message).message, way_on) from error
        # For a random time, so that the losers of one race do not all meet again in the next.
        time.sleep(min(0.05 * len(self._surveyed), 0.5) * os.urandom(1)[0] / 255)
        return False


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
    if number > survey.mark:  # or else it was reserved, or looked into
        with suppress(GitError):  # the number is spent by now, so the caller must get it
            _note_citations(survey, number)


def _note_citations(survey: Survey, number: int) -> None:
    """Files may cite a record that was never written, or that we cannot see. git first finds the few that might."""
    project, series = survey.project, survey.series
    words = "|".join(re.sub(r"\W", ".", word) for word in (*series.labels, filename_of(series.folder)) if word)
    among = git.files_matching(project.repo, str(number), f"({words})[^0-9]{{0,3}}0*{number}([^0-9]|$)")
    if among or not project.repo:
        from floodmark.citations.texts import files_citing

        if citing := files_citing(project, series, number.__eq__, among=among or None).get(number):
            project.note(
                f"{survey.naming.short_id(number)} is cited already, perhaps for another record, by {some(citing)}"
            )


def _refusal(source: str, reason: str | None) -> UsageError:
    way_out = "fix that, then run this again" if source in LOCAL else "fix that, or pass --offline to go without"
    if source == "remote":
        return UsageError(f"no number was claimed on the remote: {reason}", way_out)
    return UsageError(f"cannot survey the {source}, so a number might be handed out twice: {reason}", way_out)


def _how_to_ignore(project: Project, numbers: list[int]) -> str:
    where = config.place_in(project.root).name.replace("pyproject.toml", "[tool.floodmark]")
    ignored = sorted({*project.config.ignore_numbers, *numbers})
    return f"ignore it with `ignore_numbers = {ignored}` at the top of {where}"
