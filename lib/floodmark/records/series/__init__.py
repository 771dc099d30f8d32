"""Series: which of a project's series a verb works on. The modules here say what one is, and find them."""

import shlex

from floodmark.config import FILENAME, SeriesConfig, suggestion
from floodmark.markup import formats
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.series import discovery, entries, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.find_series import Found, find_series, obvious_default, on_other_branches, possible_series
from floodmark.records.trees import OnDisk, Tree
from floodmark.support import git
from floodmark.support.errors import GitError, UsageError
from floodmark.support.words import some, to_run


class NoSeriesError(UsageError):
    """The project has no numbered records that floodmark can read."""


class UnusableSeriesError(NoSeriesError):
    """It does have records, but they are named by date, or in a form that floodmark does not read."""


def find(project: Project, snapshot: Tree | None = None) -> list[Series]:
    """Every series of the project, whatever --series says. It may be none."""
    return find_series(project, snapshot or OnDisk(project)).series


def selected(project: Project, snapshot: Tree | None = None) -> list[Series]:
    """The series that a reading verb covers."""
    snapshot = snapshot or OnDisk(project)
    found = find_series(project, snapshot, thorough=True)
    if not found.series:
        raise _nothing_found(project, found)
    chosen = [_named(found.series, project.only_series)] if project.only_series else found.series
    _check_configured_folders(project, chosen, snapshot)
    _insist_on_something_readable(chosen, snapshot)
    if isinstance(snapshot, OnDisk):
        _note_doubts_beside_empty_folders(project, found, snapshot)
    for dated in found.dated:
        project.note(f"{dated.place} is named by date, so it has no numbers to check")
    return chosen


def present(project: Project, snapshot: Tree | None = None) -> list[Series]:
    """The same, for the verbs to which having no series is no error."""
    try:
        return selected(project, snapshot)
    except UnusableSeriesError as error:
        project.note(error.message)
        return []
    except NoSeriesError:
        return []


def single(project: Project) -> Series:
    """The series for a verb that needs exactly one. With none yet, the `proposals/` that allocate would start."""
    snapshot = OnDisk(project)
    wanted = project.only_series or (project.config.default_series if project.only_folder is None else "")
    if not wanted and (obvious := obvious_default(project, snapshot)):
        return obvious
    chosen = _chosen(project, _here_or_afield(project, snapshot), wanted)
    if chosen.is_dated:
        raise _named_by_date([chosen])
    return _with_prefix_from_history(project, chosen, snapshot)


def first_series(project: Project) -> Series:
    """The one to start with where no record can be read. It is a new `proposals/` only if there is no other."""
    return single(project.widened())


def _here_or_afield(project: Project, snapshot: Tree) -> Found:
    found = find_series(project, snapshot, thorough=True)
    if found.series or found.dated:
        return found
    return on_other_branches(project)


def _new_series(project: Project) -> Series:
    if doubt := _in_doubt(project):
        raise doubt
    folder = project.host.proposals or "proposals"
    return sequences.below(project, SeriesConfig(folder), OnDisk(project))[0].series


def _chosen(project: Project, found: Found, wanted: str) -> Series:
    every = [*found.series, *found.dated] or [_new_series(project)]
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


def _with_prefix_from_history(project: Project, series: Series, snapshot: Tree) -> Series:
    """An empty series, with the prefix that its records had in history, so that their numbers count."""
    if project.repo is None or _has_a_given_prefix(project, series) or series.members(series.listing(snapshot)):
        return series
    try:
        paths = project.repo.from_root(git.files_ever_in(project.repo, series.key))
    except GitError:
        return series  # the survey will say so
    return sequences.with_prefix(series, [entry for entry in entries.below(series.folder, paths) if entry.is_readable])


def _has_a_given_prefix(project: Project, series: Series) -> bool:
    """Or is in the root, whose history is that of everything else too."""
    is_configured = series.options.prefix or series.options.scheme == "proposal"
    return bool(is_configured or series.siblings) or series.folder in ("", project.host.proposals)


def _check_configured_folders(project: Project, chosen: list[Series], snapshot: Tree) -> None:
    configured = dict(project.config.series).values()
    absent = [one.folder for one in chosen if one.options in configured and _is_absent(one, snapshot)]
    if len(absent) == len(chosen):
        hint = f"correct `dir` in the config, or start the series: {to_run('allocate <SLUG>')}"
        raise NoSeriesError(f"no numbered records under {project.root}; looked in {', '.join(absent)}", hint)
    if absent and isinstance(snapshot, OnDisk):
        project.note(f"configured, but not there: {', '.join(absent)}")


def _is_absent(series: Series, snapshot: Tree) -> bool:
    return snapshot.paths(series.folder) is None and not series.listing(snapshot)


def _nothing_found(project: Project, found: Found) -> NoSeriesError:
    if found.dated:
        return _named_by_date(found.dated)
    if doubt := _in_doubt(project):
        return doubt
    looked = ", ".join(discovery.usual_folders(project))
    hint = f"pass --dir PATH, name the folder in {FILENAME}, or start one: {to_run('allocate <SLUG>')}"
    return NoSeriesError(f"no numbered records under {project.root}; looked in {looked} and every other folder", hint)


def _note_doubts_beside_empty_folders(project: Project, found: Found, snapshot: Tree) -> None:
    if project.config.series or project.only_folder is not None or project.host.proposals:
        return
    if not any(layouts.split(path) for series in found.series for path in series.listing(snapshot)):
        for folder in possible_series(project)[:3]:
            project.note(f"cannot tell whether the documents in {folder or '.'} are a series; if so, pass --dir")


def _in_doubt(project: Project) -> NoSeriesError | None:
    folders = [folder or "." for folder in possible_series(project)]
    if not folders:
        return None
    return NoSeriesError(
        f"no numbered records for certain: cannot tell whether the documents in {', '.join(folders[:3])} are a series",
        f"if they are, pass --dir {shlex.quote(folders[0])}, or name the folder in {FILENAME}; "
        "if not, make a folder for a new series, such as proposals, and pass that",
    )


def _named_by_date(dated: list[Series]) -> NoSeriesError:
    places = ", ".join(series.place for series in dated)
    return UnusableSeriesError(
        f"the records in {places} are named by date, so they have no numbers to check or hand out",
        "name a new one after today's date, or start a numbered series in another folder with --dir PATH",
    )


def _insist_on_something_readable(chosen: list[Series], snapshot: Tree) -> None:
    """Beside entries that look numbered, "0 records" would be a false all-clear."""
    unread = []
    for series in chosen:
        listing = series.listing(snapshot)
        folders = series.folders
        places = filter(None, map(layouts.split, listing))
        if any(place.folder in folders and series.members([place.path]) for place in places):
            return
        held = series.members(listing)
        not_read = layouts.unread_among(held)
        if len(not_read) < len(held):
            return
        unread += [layouts.entry_of(path, held[path]) for path in not_read]
    if unread:
        raise UnusableSeriesError(
            f"no record can be read, although these look numbered: {some(unread)}",
            f"floodmark reads {', '.join(formats.SUFFIXES)}, and folders with a spec, README or index in one of those",
        )
