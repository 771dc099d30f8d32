"""Taking a number that nobody has had. allocate and renumber both come here, under the lock."""

import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from floodmark import config
from floodmark.errors import GitError, RefusalError, UsageError
from floodmark.numbering import claims_file
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.remotes.chain import Remote
from floodmark.numbering.remotes.options import RemoteOptions as RemoteOptions
from floodmark.numbering.sources.history import SHALLOW, UNSHALLOW
from floodmark.numbering.sources.source import ClaimSource, OnFailure
from floodmark.numbering.sources.table import BY_NAME, SOURCES
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS
from floodmark.records.series import Series
from floodmark.support import clock, progress

_RACING_SECONDS = 120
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
    survey, bid = _win(project, series, options, make_bid, dry_run)
    if not dry_run:
        _record(survey, bid.number, bid.id, bid.reserved_by, bid.was)
    return bid.plan


def take(
    project: Project,
    series: Series,
    options: RemoteOptions,
    identify: Callable[[Survey], tuple[int, str]],
    *,
    dry_run: bool = False,
) -> Survey:
    """As `claim`, for a caller that records the claim locally itself."""
    return _win(project, series, options, lambda survey: Bid(*identify(survey), None), dry_run)[0]


def look_around(project: Project, series: Series, options: RemoteOptions) -> Survey:
    """Fetch, and survey every source. Nothing is refused here: a source that fails is listed as unreachable."""
    name = options.remote or project.config.remote
    fetched = {}
    if name and not options.offline:
        fetched[name] = _fetch(project, series, name)
    survey = Survey(project, series)
    survey.remote, survey.fetched = name, fetched
    for source in SOURCES:
        if not source.is_local:
            survey.consult(source)
    return survey


def add_remote_as_last_fetched(survey: Survey) -> None:
    """The remote's claims as this clone last saw them, with no network."""
    survey.consult(BY_NAME["remote"])


def note_limits(survey: Survey) -> None:
    """Say what the survey could not see."""
    note = survey.project.note
    if survey.project.repo is None:
        note("not a git repository, so no history, branch or worktree was surveyed")
    for source in survey.sources.values():
        if source.reason == SHALLOW:
            note(f"{SHALLOW}; mend it with: {UNSHALLOW}")
        elif source.failed:
            note(f"the {source.name} source was not surveyed: {source.reason}")


def _fetch(project: Project, series: Series, name: str) -> str:
    """What went wrong, if anything."""
    try:
        with progress.stage(f"fetching from {name}"):
            Remote(project, series, name).fetch()
    except UsageError as error:
        return error.message
    return ""


def _win(
    project: Project, series: Series, options: RemoteOptions, make_bid: Callable[[Survey], Bid[Planned]], dry_run: bool
) -> tuple[Survey, Bid[Planned]]:
    survey = look_around(project, series, options)
    bid = _checked_bid(survey, options, make_bid)
    if survey.fetched and not dry_run:
        remote = Remote(project, series, survey.remote)
        deadline = time.monotonic() + _RACING_SECONDS
        while not _push(remote, bid.number, bid.id, deadline):
            del survey.tips
            survey.consult(BY_NAME["refs"])
            survey.consult(BY_NAME["remote"])
            bid = _checked_bid(survey, options, make_bid)
    note_limits(survey)
    if options.offline and survey.remote:
        project.note("offline: this number was not claimed on the remote, so another clone may take it too")
    return survey, bid


def _checked_bid(survey: Survey, options: RemoteOptions, make_bid: Callable[[Survey], Bid[Planned]]) -> Bid[Planned]:
    _insist_on_a_whole_survey(survey)
    if not options.accept_jump:
        _refuse_a_jump(survey)
    bid = make_bid(survey)
    if bid.number > HIGHEST:
        hint = _how_to_ignore(survey.project, [survey.mark])
        raise RefusalError(f"{bid.number} is past the limit of {MAX_DIGITS} digits", hint)
    return bid


def _push(remote: Remote, number: int, record_id: str, deadline: float) -> bool:
    try:
        won = remote.win(number, record_id)
    except GitError as error:
        raise _refusal(BY_NAME["remote"], error.message) from error
    if not won and time.monotonic() > deadline:
        raise _refusal(BY_NAME["remote"], f"others won every race for {_RACING_SECONDS} s")
    return won


def _record(survey: Survey, number: int, record_id: str, reserved_by: str, was: str) -> None:
    kept = []
    for earlier in survey.claims:
        if earlier.number == number:
            # A reservation stays one, under the new id, until the record is really there.
            reserved_by = reserved_by or earlier.reserved_by
        elif earlier.id == was:
            # A reservation that the record fulfilled must not come back to life once the record has left.
            kept.append(earlier._replace(reserved_by=""))
        else:
            kept.append(earlier)
    new = Claim(number, record_id, clock.utc_stamp(), reserved_by, was)
    claims_file.save(survey.project, survey.series, [*kept, new])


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
        strays = sorted(number for number in survey.counted("refs") if number >= first.number)
        raise RefusalError(
            f"the next number would jump to {survey.next}, because of {first.number}: {first.where}",
            f"go on from there with --accept-jump, or {_how_to_ignore(survey.project, strays)}",
        )


def _how_to_ignore(project: Project, numbers: list[int]) -> str:
    found = config.find(project.root)
    where = "[tool.floodmark]" if found and found[0].name != config.FILENAME else config.FILENAME
    ignored = sorted({*project.config.ignore_numbers, *numbers})
    return f"ignore it with `ignore_numbers = {ignored}` at the top of {where}"
