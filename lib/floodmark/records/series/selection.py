"""A project's series, and which of them a verb works on."""

from collections import Counter
from typing import NamedTuple

from floodmark.config import FILENAME, SeriesConfig, suggestion
from floodmark.errors import GitError, UsageError
from floodmark.project import Project
from floodmark.records import layouts, markups
from floodmark.records.series import discovery, entries, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.sequences import Sequence
from floodmark.records.snapshots import InGit, OnDisk, Snapshot
from floodmark.support import git

_MAIN_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


class NoSeriesError(UsageError):
    """The project has no numbered records that floodmark can read."""


class Found(NamedTuple):
    series: list[Series]
    defaults: list[Series]
    """Those that a verb which needs one series takes unasked, if there is exactly one."""
    dated: list[Series]


def find(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """Every series of the project, whatever --series says. It may be none."""
    return look(project, snapshot or OnDisk(project)).series


def look(project: Project, snapshot: Snapshot, *, thorough: bool = False) -> Found:
    """`thorough` is for when finding nothing has consequences: it then walks the whole disk, ignored files too."""
    if project.only_folder is not None:
        found = _in_the_named_folder(project, project.only_folder, snapshot)
        return _settled(found, found[:1])
    if project.config.series:
        found = _configured(project, snapshot)
        return _settled(found, found)
    usual = discovery.in_usual_folders(project, snapshot) or discovery.in_the_root(project, snapshot)
    defaults = [group[0] for group in usual]
    found = [*defaults, *(one for group in usual for one in group[1:])]
    found += discovery.elsewhere(project, snapshot, found)
    if thorough and not found:
        found = discovery.elsewhere(project, snapshot, [], thorough=True)
    return _settled(found, _likeliest(project, found, defaults))


def selected(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """The series that a reading verb covers."""
    snapshot = snapshot or OnDisk(project)
    found = look(project, snapshot, thorough=True)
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
    if not wanted and (obvious := _obvious(project, snapshot)):
        return obvious
    found = look(project, snapshot, thorough=True)
    if not (found.series or found.dated):
        found = _on_the_main_branch(project)
    chosen = _chosen(project, found, wanted)
    if chosen.is_dated:
        raise _named_by_date([chosen])
    return _with_prefix_from_history(project, chosen, snapshot)


def first_series(project: Project) -> Series:
    folder = project.host.proposals or "proposals"
    return sequences.below(project, SeriesConfig(folder), OnDisk(project))[0].series


def _obvious(project: Project, snapshot: Snapshot) -> Series | None:
    """One usual folder with records is the default whatever else there is, so allocate need not look further."""
    if project.only_folder is not None or project.config.series:
        return None
    usual = discovery.in_usual_folders(project, snapshot)
    if len(usual) != 1 or not usual[0][0].entries:
        return None
    return _settled(usual[0], []).series[0]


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


def _likeliest(project: Project, found: list[Sequence], usual: list[Sequence]) -> list[Sequence]:
    """A usual folder that is still empty is no default beside a series that has records."""
    filled = [one for one in found if one.entries]
    if len(usual) > 1 or not filled:
        return usual
    if usual and (usual[0].entries or usual[0].series.is_dated or usual[0].series.folder == project.host.proposals):
        return usual
    by_a_tool = [one for one in found if one.series.branches_hold_numbers or folder_names.is_backlog(one.series.folder)]
    by_name = [one for one in filled if folder_names.is_for_records(sequences.short_name(one.series.folder))]
    return by_a_tool or by_name or filled


def _configured(project: Project, snapshot: Snapshot) -> list[Sequence]:
    found = []
    for name, options in project.config.series:
        series, members = sequences.below(project, options, snapshot)[0]
        inside = f"{options.dir}/"
        nested = [other.dir.removeprefix(inside) for _, other in project.config.series if other.dir.startswith(inside)]
        others = tuple(folder for folder in series.subfolders if folder not in nested)
        found.append(Sequence(series._replace(name=name, subfolders=others, apart=(*series.apart, *nested)), members))
    return found


def _in_the_named_folder(project: Project, folder: str, snapshot: Snapshot) -> list[Sequence]:
    """A folder that shares its sequence with others brings them along, or a taken number would look free."""
    configured = _configured(project, snapshot)
    if exact := [one for one in configured if one.series.options.dir == folder]:
        return exact
    main, *others = sequences.below(project, SeriesConfig(folder), snapshot)
    home = folder_names.home_of(folder)
    around = sequences.below(project, SeriesConfig(home), snapshot) if home != folder else []
    for outer in (*configured, *around):
        shares = folder in outer.series.folders or (not main.entries and outer.series.covers(f"{folder}/new"))
        if shares and outer.entries and (not main.entries or outer.series.admits(main.entries[0].name)):
            return [outer._replace(series=outer.series._replace(chosen_folder=folder))]
    return [main, *discovery.further(project, folder, others, snapshot)]


def _settled(found: list[Sequence], defaults: list[Sequence]) -> Found:
    """Give each series a name of its own, and tell it which others share its folder."""
    names = _distinct_names([one.series for one in found], [one.series for one in defaults])
    settled = {}
    for (series, _), name in zip(found, names, strict=True):
        siblings = {other.series.prefix for other in found if other.series.folder == series.folder} - {series.prefix}
        settled[series] = series._replace(name=name, siblings=frozenset(siblings))
    return Found(
        [series for series in settled.values() if not series.is_dated],
        [settled[one.series] for one in defaults],
        [series for series in settled.values() if series.is_dated],
    )


def _distinct_names(every: list[Series], defaults: list[Series]) -> list[str]:
    """A default keeps its short name when more series turn up. The rest go by their folder, or their prefix."""
    among_all = Counter(series.name for series in every)
    among_defaults = Counter(series.name for series in defaults)
    found: list[str] = []
    seen = set()
    for series in every:
        is_unique = (among_defaults if series in defaults else among_all)[series.name] == 1
        if is_unique or (series.folder and series.folder not in seen):
            found.append(series.name if is_unique else series.folder)
        else:
            found.append(
                series.prefix if series.prefix and series.prefix not in found else f"{series.folder}:{series.prefix}"
            )
        seen.add(series.folder)
    return found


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
                return look(project, InGit(project, project.repo, commit))
    return Found([], [], [])


def _with_prefix_from_history(project: Project, series: Series, snapshot: Snapshot) -> Series:
    """A folder that is empty here may have had records, whose numbers count only under their prefix."""
    is_fixed = series.options.prefix or series.options.scheme == "proposal" or series.folder == project.host.proposals
    if project.repo is None or is_fixed or not series.key or series.members(series.listing(snapshot)):
        return series
    try:
        paths = [path.removeprefix(project.git_prefix) for path in git.files_ever_in(project.repo, series.key)]
    except GitError:
        return series  # the survey will say so
    former = [entry for entry in entries.below(series.folder, paths) if entry.is_readable]
    return sequences.with_prefix(series, former) if former and not series.siblings else series


def _check_configured_folders(project: Project, chosen: list[Series], snapshot: Snapshot) -> None:
    configured = dict(project.config.series).values()
    absent = [one.folder for one in chosen if one.options in configured and _is_absent(one, snapshot)]
    if len(absent) == len(chosen):
        hint = "correct `dir` in the config, or start the series: floodmark allocate SLUG"
        raise NoSeriesError(f"no numbered records under {project.root}; looked in {', '.join(absent)}", hint)
    if absent and isinstance(snapshot, OnDisk):
        project.note(f"configured, but not there: {', '.join(absent)}")


def _is_absent(series: Series, snapshot: Snapshot) -> bool:
    return snapshot.files_under(series.folder) is None and not series.listing(snapshot)


def _nothing_found(project: Project, found: Found) -> NoSeriesError:
    if found.dated:
        return _named_by_date(found.dated)
    looked = ", ".join(discovery.usual_folders(project))
    hint = f"pass --dir PATH, name the folder in {FILENAME}, or start one: floodmark allocate SLUG"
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
