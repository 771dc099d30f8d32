"""A survey of every source, remote ones too, and what the user should know of its limits."""

import shlex
from collections.abc import Mapping

from floodmark.numbering.remotes import fetching
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.sources import local, remote
from floodmark.numbering.sources.local import SHALLOW, UNSHALLOW
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.series import Series

_GAP_WORTH_A_NOTE = 5


def look_around(project: Project, series: Series, options: RemoteOptions) -> Survey:
    """Fetch, and survey. Nothing is refused here: a source that fails is listed as unreachable."""
    return everywhere(
        project, series, options.with_config(project.config), fetching.fetch_all(project, options, series)
    )


def everywhere(project: Project, series: Series, options: RemoteOptions, fetched: Mapping[str, str]) -> Survey:
    survey = remote.with_remotes(local.survey(project, series, fetched=fetched)._replace(options=options))
    if project.config.board:
        from floodmark.numbering.sources import board

        survey = local.consulted(survey, {"board": board.read})
    return survey


def note_limits(survey: Survey) -> None:
    """Say what the survey could not see."""
    project = survey.project
    if project.repo is None:
        project.note("not a git repository, so no history, branch or worktree was surveyed")
    for source in survey.sources.values():
        if source.reason == SHALLOW:
            project.note(f"{SHALLOW}; mend it with: {shlex.join(UNSHALLOW)}")
        elif source.failed:
            project.note(f"the {source.name} source was not surveyed: {source.reason}")
    if not survey.failures:
        fetching.note_unasked_upstream(project, survey.options)


def note_a_jump(survey: Survey) -> None:
    """One stray number that is too near to be an outlier still moves the series on, and should not do so silently."""
    reached = max(survey.counted("tree", "claims", "remote"), default=0)
    if jumps := survey.jumps(_GAP_WORTH_A_NOTE, above=reached):
        stray = jumps[0]
        before = max((number for number in survey.counted() if number < stray), default=0)
        because = survey.holders(stray)[0]
        survey.project.note(f"the series jumps from {before} to {survey.next}, because of {stray}: {because}")
