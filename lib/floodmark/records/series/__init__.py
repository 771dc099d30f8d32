"""Series: which of a project's series a verb works on. The modules here say what one is, and find them."""

import shlex

from floodmark.config import FILENAME, SeriesConfig, suggestion
from floodmark.markup import formats
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.series import discovery, entries, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.find_series import Found, find_series, on_other_branches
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
    return for_reading(project, snapshot or OnDisk(project)).series


def present(project: Project, snapshot: Tree | None = None) -> list[Series]:
    """The same, for the verbs to which having no series is no error."""
    return for_reading(project, snapshot or OnDisk(project), may_be_none=True).series


def for_reading(project: Project, snapshot: Tree, *, may_be_none: bool = False) -> Found:
    """Those series, and what may be others."""
    found = find_series(project, snapshot, thorough=True)
    if project.only_series and found.series:
        found = found._replace(series=[_named(found.series, project.only_series)], doubtful=[])
    absent = [one.folder for one in found.series if one.is_listed and _is_absent(one, snapshot)]
    try:
        if len(absent) == len(found.series):
            raise _nothing_found(project, found, absent)
        _insist_on_something_readable(found.series, snapshot)
    except NoSeriesError as error:
        if not may_be_none:
            raise
        if isinstance(error, UnusableSeriesError):
            project.note(error.message)
        return found._replace(series=[])
    if absent and isinstance(snapshot, OnDisk):
        project.note(f"configured, but not there: {', '.join(absent)}")
    for dated in found.dated:
        project.note(f"{dated.place} is named by date, so it has no numbers to check")
    return found


def single(project: Project) -> Series:
    """The series for a verb that needs exactly one. With none yet, the `proposals/` that allocate would start."""
    snapshot = OnDisk(project)
    wanted = project.only_series or (project.config.default_series if project.only_folder is None else "")
    found = find_series(project, snapshot, thorough=True, for_one=wanted)
    if not (found.series or found.dated or found.doubtful):
        found = on_other_branches(project)
    chosen = _chosen(project, found, wanted, snapshot)
    if chosen.is_dated:
        raise _named_by_date([chosen])
    return _with_prefix_from_history(project, chosen, snapshot)


def _chosen(project: Project, found: Found, wanted: str, snapshot: Tree) -> Series:
    every = [*found.series, *found.dated] or [_new_series(project, found, snapshot)]
    if not wanted and len(found.defaults) != 1 and len(found.series) > 1:
        raise _which(found.series, "this project has several series")
    chosen = _named(every, wanted) if wanted else (found.defaults if len(found.defaults) == 1 else every)[0]
    if project.only_series or project.only_folder is not None or chosen.has_records(snapshot):
        return chosen
    # The config's own word counts while its folder is there. If that has gone, the records may have moved.
    is_settled = chosen.is_listed and wanted and not _is_absent(chosen, snapshot)
    if not is_settled and (others := [one for one in found.series if one.has_records(snapshot)]):
        raise _which([chosen, *others], f"{chosen.place} has no records, and {others[0].place} has")
    if found.doubtful and not (chosen.is_listed or chosen.folder == project.host.proposals):
        raise _in_doubt(found.doubtful_folders)
    return chosen


def _which(choices: list[Series], reason: str) -> UsageError:
    return UsageError(
        f"{reason}: choose from {', '.join(one.name for one in choices)}",
        f"pass --series {shlex.quote(choices[-1].name)}, or another of those; or set default_series in the config",
    )


def _new_series(project: Project, found: Found, snapshot: Tree) -> Series:
    """hermit's own folder; or `proposals/`, if nothing suggests that this project keeps its records elsewhere."""
    folder = project.host.proposals or "proposals"
    if found.doubtful:
        raise _in_doubt(found.doubtful_folders)
    if not project.host.proposals and (signs := [one for one in discovery.signs(project, snapshot) if one != folder]):
        raise NoSeriesError(
            f"no numbered records here, but {some([one or '.' for one in signs])} may be where this project keeps them",
            f"to start one there or elsewhere, make its folder, and pass --dir {shlex.quote(signs[0] or '.')}",
        )
    return sequences.below(project, SeriesConfig(folder), snapshot)[0].series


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
    is_given = series.options.prefix or series.options.scheme == "proposal" or series.siblings
    # The root's history is that of everything else too.
    if is_given or series.folder in ("", project.host.proposals) or series.has_records(snapshot):
        return series
    try:
        paths = project.repo.from_root(git.files_ever_in(project.repo, series.key))
    except GitError:
        return series  # the survey will say so
    return sequences.with_prefix(series, [entry for entry in entries.below(series.folder, paths) if entry.is_readable])


def _is_absent(series: Series, snapshot: Tree) -> bool:
    return snapshot.paths(series.folder) is None and not series.listing(snapshot)


def _nothing_found(project: Project, found: Found, absent: list[str]) -> NoSeriesError:
    if found.doubtful:
        return _in_doubt(found.doubtful_folders)
    if absent:
        hint = f"correct `dir` in the config, or start the series: {to_run('allocate <SLUG>')}"
        return NoSeriesError(f"no numbered records under {project.root}; looked in {', '.join(absent)}", hint)
    if found.dated:
        return _named_by_date(found.dated)
    looked = ", ".join(discovery.usual_folders(project))
    hint = f"pass --dir PATH, name the folder in {FILENAME}, or start one: {to_run('allocate <SLUG>')}"
    return NoSeriesError(f"no numbered records under {project.root}; looked in {looked} and every other folder", hint)


def question_about(folders: list[str]) -> tuple[str, str]:
    """What to say of folders that may be series, and how to answer."""
    return (
        f"cannot tell whether the documents in {some(folders)} are a series",
        f"if they are: {to_run(f'init --dir {shlex.quote(folders[0])}')}; if not, list it in the config's `exclude`",
    )


def question_about_sharing(series: Series) -> tuple[str, str]:
    alone = f"init --dir {shlex.quote(series.folder or '.')}"
    together = " ".join([alone, *(f"--also {shlex.quote(folder)}" for folder in series.may_share)])
    return (
        f"{series.place} and {some(series.may_share)} may share one sequence, since their numbers fit together",
        f"if they do: {to_run(together)}; if not: {to_run(alone)}",
    )


def _in_doubt(folders: list[str]) -> NoSeriesError:
    question, answer = question_about(folders)
    return NoSeriesError(f"no numbered records for certain: {question}", answer)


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
