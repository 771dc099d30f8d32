"""Taking a number that nobody has had. allocate and renumber both come here, under the lock."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from floodmark import config
from floodmark.errors import GitError, RefusalError, UsageError
from floodmark.numbering.survey import SHALLOW, UNSHALLOW, Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, MAX_DIGITS
from floodmark.records.series import Series
from floodmark.support import progress

if TYPE_CHECKING:
    from floodmark.numbering.sources.remote import Remote

_RACING_SECONDS = 120


class RemoteOptions(NamedTuple):
    """How far to look beyond this clone, and what to put up with."""

    remote: str | None = None
    offline: bool = False
    accept_jump: bool = False


def look_around(project: Project, series: Series, reach: RemoteOptions) -> tuple[Survey, "Remote | None"]:
    """Survey every source. Nothing is refused here: a source that fails is listed as unreachable."""
    name = reach.remote or project.config.remote
    remote, trouble = None, ""
    if name and not reach.offline:
        from floodmark.numbering.sources.remote import Remote

        try:
            remote = Remote(project, series, name)
            with progress.stage(f"fetching from {name}"):
                remote.fetch()  # before the survey, so that it sees the remote's branches
        except UsageError as error:
            trouble = error.message
    survey = Survey(project, series)
    if remote and not trouble:
        survey.tell("remote", remote.claims)
    else:
        add_remote_as_last_fetched(survey, name, trouble)
    if url := project.config.board:
        from floodmark.numbering.sources import board

        survey.tell("board", lambda: board.claims(url, series))
    return survey, remote


def add_remote_as_last_fetched(survey: Survey, name: str = "", trouble: str = "") -> None:
    """The remote's claims as this clone last saw them, with no network."""
    if name := name or survey.project.config.remote:
        from floodmark.numbering.sources.remote import Remote

        survey.tell("remote", lambda: Remote(survey.project, survey.series, name).claims())
        source = survey.sources["remote"]
        reason = trouble or source.reason or f"{name} was not asked; these are its claims as last fetched"
        survey.sources["remote"] = source._replace(reachable=False, reason=reason, failed=bool(trouble))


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


def take(
    project: Project,
    series: Series,
    reach: RemoteOptions,
    identify: Callable[[Survey], tuple[int, str]],
    *,
    dry_run: bool = False,
) -> Survey:
    """Survey, let `identify` choose a number and its id, and win them on the remote if there is one.

    `identify` is called again after each lost race. The caller records the claim locally.
    """
    survey, remote = look_around(project, series, reach)
    deadline = time.monotonic() + _RACING_SECONDS
    while True:
        _insist_on_a_whole_survey(survey, reach)
        number, record_id = identify(survey)
        if number > HIGHEST:
            raise RefusalError(
                f"{number} is past the limit of {MAX_DIGITS} digits", _how_to_ignore(project, [survey.mark])
            )
        if remote is None or dry_run:
            break
        try:
            if remote.win(number, record_id):
                break
            if time.monotonic() > deadline:
                raise GitError(f"others won every race for {_RACING_SECONDS} s")
        except GitError as error:
            raise _remote_failed(error.message) from error
        survey.read_refs_again()
        survey.tell("remote", remote.claims)
    note_limits(survey)
    if reach.offline and "remote" in survey.sources:
        project.note("offline: this number was not claimed on the remote, so another clone may take it too")
    return survey


def _insist_on_a_whole_survey(survey: Survey, reach: RemoteOptions) -> None:
    for source in survey.failures:
        message = f"cannot survey the {source.name}, so a number might be handed out twice: {source.reason}"
        raise UsageError(message, "mend that, then run this again")
    remote = survey.sources.get("remote")
    if remote and remote.failed:
        raise _remote_failed(remote.reason or "")
    if not reach.accept_jump and (outliers := survey.outliers()):
        first = outliers[0]
        strays = sorted(number for number in survey.counted("refs") if number >= first.number)
        raise RefusalError(
            f"the next number would jump to {survey.next}, because of {first.number}: {first.where}",
            f"go on from there with --accept-jump, or {_how_to_ignore(survey.project, strays)}",
        )


def _how_to_ignore(project: Project, numbers: list[int]) -> str:
    found = config.find(project.root)
    where = "[tool.floodmark]" if found and found[0].name != config.FILENAME else config.FILENAME
    return (
        f"ignore it with `ignore_numbers = {sorted({*project.config.ignore_numbers, *numbers})}` at the top of {where}"
    )


def _remote_failed(reason: str) -> UsageError:
    return UsageError(f"no number was claimed on the remote: {reason}", "mend that, or pass --offline to go without")
