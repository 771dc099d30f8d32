"""A survey of every source, remote ones too, and what the user should know of its limits."""

from floodmark.numbering.remotes import fetching
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.sources.history import SHALLOW, UNSHALLOW
from floodmark.numbering.sources.table import BY_NAME, SOURCES
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.series import Series

_GAP_WORTH_A_NOTE = 5


def look_around(project: Project, series: Series, options: RemoteOptions) -> Survey:
    """Fetch, and survey. Nothing is refused here: a source that fails is listed as unreachable."""
    fetched = fetching.fetch_all(project, options, series)
    survey = Survey(project, series)
    survey.options = options.with_config(project.config)
    survey.fetched = fetched
    for source in SOURCES:
        if not source.is_local:
            survey.consult(source)
    return survey


def add_remote_as_last_fetched(survey: Survey) -> None:
    """The remotes' claims as this clone last saw them, with no network."""
    survey.consult(BY_NAME["remote"])
    survey.consult(BY_NAME["fetched remotes"])


def note_limits(survey: Survey) -> None:
    """Say what the survey could not see."""
    project = survey.project
    if project.repo is None:
        project.note("not a git repository, so no history, branch or worktree was surveyed")
    for source in survey.sources.values():
        if source.reason == SHALLOW:
            project.note(f"{SHALLOW}; mend it with: {UNSHALLOW}")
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
