"""Which of a project's series a verb works on."""

from floodmark.config import FILENAME, SeriesConfig, suggestion
from floodmark.errors import GitError, UsageError
from floodmark.project import Project
from floodmark.records import layouts, markups
from floodmark.records.series import discovery, entries, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.gathering import Found, gather, obvious_default
from floodmark.records.snapshots import InGit, OnDisk, Snapshot
from floodmark.support import git

_MAIN_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


class NoSeriesError(UsageError):
    """The project has no numbered records that floodmark can read."""


def find(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """Every series of the project, whatever --series says. It may be none."""
    return gather(project, snapshot or OnDisk(project)).series


def selected(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """The series that a reading verb covers."""
    snapshot = snapshot or OnDisk(project)
    found = gather(project, snapshot, thorough=True)
    if not found.series:
        raise _nothing_found(project, found)
    chosen = [_named(found.series, project.only_series)] if project.only_series else found.series
    _check_configured_folders(project, chosen, snapshot)
    _insist_on_something_readable(chosen, snapshot)
    for dated in found.dated:
        project.note(f"{dated.place} is named by date, so it has no numbers to check")
    return chosen


def present(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """The same, for the verbs to which having no series is no error."""
    try:
        return selected(project, snapshot)
    except NoSeriesError:
        return []


def single(project: Project) -> Series:
    """The series for a verb that needs exactly one. With none yet, the `proposals/` that allocate would start."""
    snapshot = OnDisk(project)
    wanted = project.only_series or (project.config.default_series if project.only_folder is None else "")
    if not wanted and (obvious := obvious_default(project, snapshot)):
        return obvious
    found = gather(project, snapshot, thorough=True)
    if not (found.series or found.dated):
        found = _on_the_main_branch(project)
    chosen = _chosen(project, found, wanted)
    if chosen.is_dated:
        raise _named_by_date([chosen])
    return _with_prefix_from_history(project, chosen, snapshot)


def first_series(project: Project) -> Series:
    folder = project.host.proposals or "proposals"
    return sequences.below(project, SeriesConfig(folder), OnDisk(project))[0].series


def _chosen(project: Project, found: Found, wanted: str) -> Series:
    every = [*found.series, *found.dated] or [first_series(project)]
    if wanted:
        return _named(every, wanted)
    if len(found.defaults) == 1:
        return found.defaults[0]
    if len(found.series) > 1:
        choices = ", ".join(series.name for series in found.series)
        raise UsageError(f"this project has several series: {choices}", "pass --series NAME, or set default_series")
    return every[0]


def _named(found: list[Series], wanted: str) -> Series:
    folder = wanted.replace("\\", "/").removeprefix("./").rstrip("/")
    for series in found:
        if wanted == series.name or folder == (series.folder or "."):
            return series
    for series in found:
        if folder in series.folders:
            return series._replace(chosen_folder=folder)
    raise UsageError(f"no series is named '{wanted}'", suggestion(wanted, [series.name for series in found]))


def _on_the_main_branch(project: Project) -> Found:
    """A branch from before the first record has the project's series too."""
    if project.repo:
        for branch in _MAIN_BRANCHES:
            if commit := git.commit_of(project.repo, branch):
                return gather(project, InGit(project, project.repo, commit))
    return Found([], [], [])


def _with_prefix_from_history(project: Project, series: Series, snapshot: Snapshot) -> Series:
    """A folder that is empty here may have had records, whose numbers count only under their prefix."""
    if project.repo is None or _has_a_given_prefix(project, series) or series.members(series.listing(snapshot)):
        return series
    try:
        paths = [path.removeprefix(project.git_prefix) for path in git.files_ever_in(project.repo, series.key)]
    except GitError:
        return series  # the survey will say so
    return sequences.with_prefix(series, [entry for entry in entries.below(series.folder, paths) if entry.is_readable])


def _has_a_given_prefix(project: Project, series: Series) -> bool:
    """Or is in the root, whose history is that of everything else too."""
    is_configured = series.options.prefix or series.options.scheme == "proposal"
    return bool(is_configured or series.siblings) or series.folder in ("", project.host.proposals)


def _check_configured_folders(project: Project, chosen: list[Series], snapshot: Snapshot) -> None:
    configured = dict(project.config.series).values()
    absent = [one.folder for one in chosen if one.options in configured and _is_absent(one, snapshot)]
    if len(absent) == len(chosen):
        hint = "correct `dir` in the config, or start the series: floodmark allocate <SLUG>"
        raise NoSeriesError(f"no numbered records under {project.root}; looked in {', '.join(absent)}", hint)
    if absent and isinstance(snapshot, OnDisk):
        project.note(f"configured, but not there: {', '.join(absent)}")


def _is_absent(series: Series, snapshot: Snapshot) -> bool:
    return snapshot.files_under(series.folder) is None and not series.listing(snapshot)


def _nothing_found(project: Project, found: Found) -> NoSeriesError:
    if found.dated:
        return _named_by_date(found.dated)
    looked = ", ".join(discovery.usual_folders(project))
    hint = f"pass --dir PATH, name the folder in {FILENAME}, or start one: floodmark allocate <SLUG>"
    return NoSeriesError(f"no numbered records under {project.root}; looked in {looked} and every other folder", hint)


def _named_by_date(dated: list[Series]) -> NoSeriesError:
    places = ", ".join(series.place for series in dated)
    return NoSeriesError(
        f"the records in {places} are named by date, so they have no numbers to check or hand out",
        "name a new one after today's date, or start a numbered series in another folder with --dir PATH",
    )


def _insist_on_something_readable(chosen: list[Series], snapshot: Snapshot) -> None:
    """Beside entries that look numbered, "0 records" would be a false all-clear."""
    unread = []
    for series in chosen:
        listing = series.listing(snapshot)
        if any(series.members([path]) for path in filter(layouts.split, listing)):
            return
        unread += [layouts.entry_of(path, name) for path, name in sorted(series.members(listing).items())]
    if unread:
        more = f" and {len(unread) - 3} more" if len(unread) > 3 else ""
        raise NoSeriesError(
            f"no record can be read, although these look numbered: {', '.join(unread[:3])}{more}",
            f"floodmark reads {', '.join(markups.SUFFIXES)}, and folders with a spec, README or index in one of those",
        )
