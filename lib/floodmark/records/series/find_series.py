"""Every series of a project and its default: here, on other branches, or only possible."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.series import discovery, entries, folder_names, sequences
from floodmark.records.series.definition import OTHER_DOCUMENTS, Series
from floodmark.records.series.discovery import are_most_documents, have_statuses
from floodmark.records.series.sequences import Sequence
from floodmark.records.trees import InGit, OnDisk, Tree
from floodmark.support import git, regex

_MAIN_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
_RECENT_COMMITS, _RECENT_BRANCHES = 500, 10

_DIGIT = regex.lazy("[0-9]")
_MORE_THAN_CHAPTERS = 40


class Found(NamedTuple):
    series: list[Series]
    defaults: list[Series]
    """If there is exactly one, a verb that needs one series takes it unasked."""
    dated: list[Series]


def find_series(project: Project, snapshot: Tree, *, thorough: bool = False) -> Found:
    """Every series, and the default. `thorough` walks the whole disk, for when finding none has consequences."""
    if project.only_folder is not None:
        found = _in_the_named_folder(project, project.only_folder, snapshot)
        return _settled(found, found[:1])
    if project.config.series:
        found = _configured(project, snapshot)
        return _settled(found, found)
    groups = discovery.in_usual_folders(project, snapshot) or discovery.in_the_root(project, snapshot)
    usual = [group[0] for group in groups]
    found = [*usual, *(one for group in groups for one in group[1:])]
    found += discovery.elsewhere(project, snapshot, found)
    if thorough and not found:
        found = discovery.elsewhere(project, snapshot, [], thorough=True)
    return _settled(found, _likeliest(project, found, usual))


def obvious_default(project: Project, snapshot: Tree) -> Series | None:
    """One usual folder with records is the default whatever else there is, so allocate need not look further."""
    if project.only_folder is not None or project.config.series:
        return None
    groups = discovery.in_usual_folders(project, snapshot)
    if len(groups) != 1 or not groups[0][0].entries:
        return None
    return _settled(groups[0], groups[0][:1]).defaults[0]


def _likeliest(project: Project, found: list[Sequence], usual: list[Sequence]) -> list[Sequence]:
    filled = [one for one in found if one.entries]
    if len(usual) > 1 or not filled or (usual and _is_in_use(project, usual[0])):
        return usual
    return list(filter(_is_kept_by_a_tool, found)) or _named_for_records(filled) or filled


def _named_for_records(every: list[Sequence]) -> list[Sequence]:
    """The series in folders named for records, but not one within another, as `text/java/rfcs` is."""
    outer = tuple(f"{one.series.folder}/" for one in every)
    named = [one for one in every if folder_names.is_for_records(sequences.short_name(one.series.folder))]
    return [one for one in named if not one.series.folder.startswith(outer)]


def _is_kept_by_a_tool(sequence: Sequence) -> bool:
    return discovery.is_kept_by_a_tool(sequence.series)


def _is_in_use(project: Project, usual: Sequence) -> bool:
    """A usual folder that is merely there is no default beside a series that has records."""
    return bool(usual.entries) or usual.series.is_dated or usual.series.folder == project.host.proposals


def _configured(project: Project, snapshot: Tree) -> list[Sequence]:
    """The series that the config lists. A subfolder that is listed too is not part of its parent."""
    found = []
    for name, options in project.config.series:
        series, members = sequences.below(project, options, snapshot)[0]
        inside = f"{options.dir}/"
        nested = [other.dir.removeprefix(inside) for _, other in project.config.series if other.dir.startswith(inside)]
        subfolders = tuple(folder for folder in series.subfolders if folder not in nested)
        series = series._replace(name=name, subfolders=subfolders, apart=(*series.apart, *nested))
        found.append(Sequence(series, members))
    return found


def _in_the_named_folder(project: Project, folder: str, snapshot: Tree) -> list[Sequence]:
    """The series for --dir, with any folders that share its sequence, or a taken number would look free."""
    around = _configured(project, snapshot)
    if exact := [one for one in around if one.series.options.dir == folder]:
        return exact
    main, *others = sequences.below(project, SeriesConfig(folder), snapshot)
    home = folder_names.home_of(folder)
    if home != folder:
        around += sequences.below(project, SeriesConfig(home), snapshot)
    for outer in around:
        if _is_part_of(main, outer):
            return [outer._replace(series=outer.series._replace(chosen_folder=folder))]
    return [main, *discovery.further(project, folder, others, snapshot)]


def _is_part_of(inner: Sequence, outer: Sequence) -> bool:
    if not outer.entries:
        return False
    if not inner.entries:
        return outer.series.covers(f"{inner.series.folder}/new")
    return inner.series.folder in outer.series.folders and outer.series.admits(inner.entries[0].name)


def _settled(found: list[Sequence], defaults: list[Sequence]) -> Found:
    """Give each series a name of its own, and tell it which others share its folder."""
    every = [one.series for one in found]
    likeliest = [one.series for one in defaults]
    result = Found([], [], [])
    for series, name in zip(every, _distinct_names(every, likeliest), strict=True):
        prefixes = {other.prefix for other in every if other.folder == series.folder}
        settled = series._replace(name=name, siblings=frozenset(prefixes - {series.prefix}))
        (result.dated if series.is_dated else result.series).append(settled)
        if series in likeliest:
            result.defaults.append(settled)
    return result


def _distinct_names(every: list[Series], defaults: list[Series]) -> list[str]:
    """A different name for each series. A default keeps its short one; others use their folder or prefix."""
    among_all = Counter(series.name for series in every)
    among_defaults = Counter(series.name for series in defaults)
    found: list[str] = []
    for index, series in enumerate(every):
        rivals = among_defaults if series in defaults else among_all
        if rivals[series.name] == 1:
            found.append(series.name)
        else:
            found.append(_longer_name(series, every[:index], found))
    return found


def _longer_name(series: Series, earlier: list[Series], taken: list[str]) -> str:
    if series.folder and all(other.folder != series.folder for other in earlier):
        return series.folder
    if series.prefix and series.prefix not in taken:
        return series.prefix
    return f"{series.folder}:{series.prefix}"


def on_other_branches(project: Project) -> Found:
    """The series that another worktree or branch has, for a checkout that has none. The first place with any counts."""
    if project.repo:
        for found in _in_each_place(project, project.repo):
            if found.series or found.dated:
                return found
    return Found([], [], [])


def _in_each_place(project: Project, repo: git.Repo) -> Iterator[Found]:
    main = dict.fromkeys(filter(None, (git.commit_of(repo, branch) for branch in _MAIN_BRANCHES)))
    for commit in main:
        yield find_series(project, InGit(project, repo, commit))
    for worktree in git.worktrees(repo):
        root = worktree.path / project.git_prefix
        if root != project.root and root.is_dir() and worktree.path != repo.common_dir:
            other = Project(root, None, None, None, lambda *_: project.host)
            yield find_series(other, OnDisk(other), thorough=root == project.main_root)
    for commit in _recent_branches(repo):
        if commit not in main:
            yield find_series(project, InGit(project, repo, commit))


def _recent_branches(repo: git.Repo) -> list[str]:
    refs = git.refs(repo).direct
    tips = {commit for name, commit in refs.items() if name.startswith(("refs/heads/", "refs/remotes/"))}
    if not tips:
        return []
    return [commit for commit in git.commits(repo, tips, most=_RECENT_COMMITS) if commit in tips][:_RECENT_BRANCHES]


def possible_series(project: Project) -> list[str]:
    """The folders that may hold a series, the fullest first. Starting `proposals/` beside one would be a guess."""
    snapshot = OnDisk(project)
    counts = Counter(map(_home, _numbered_documents(project, snapshot)))
    homes = sorted((home for home in counts if home is not None), key=lambda home: (-counts[home], home))
    return [home for home in homes if _is_worth_a_look(project, home) and _may_be_a_series(project, home, snapshot)]


def _numbered_documents(project: Project, snapshot: Tree) -> list[str]:
    """Every document with a digit in its path, in any format, except those that git ignores."""
    if project.repo:
        paths = git.listed_files(project.repo, "*[0-9]*", untracked=True)
    else:
        paths = list(filter(_DIGIT.search, snapshot.documents(thorough=True)))
    return [path for path in paths if layouts.is_document(path) or path.lower().endswith(OTHER_DOCUMENTS)]


def _home(path: str) -> str | None:
    """The folder of the series that it would belong to, as a numbered file or as part of a numbered folder."""
    for entry in (path, posixpath.dirname(path)):
        folder, filename = posixpath.split(entry)
        if names.parse_stem(filename) or names.parse_loosely(filename):
            return folder_names.home_of(folder)
    return None


def _is_worth_a_look(project: Project, home: str) -> bool:
    if not discovery.belongs_to(project, home):
        return False
    is_look_alike = folder_names.is_of_other_matter(home) or folder_names.is_of_chapters(home)
    return not is_look_alike or folder_names.is_for_records(names.filename_of(home))


def _may_be_a_series(project: Project, home: str, snapshot: Tree) -> bool:
    main = sequences.below(project, SeriesConfig(home), snapshot)[0]
    held = main.series.members(main.series.listing(snapshot)).values()
    numbers = {name.number for name in held}
    if folder_names.suggests_records(names.filename_of(home)):
        return len(numbers) >= 2
    readable = {entry.name.number for entry in main.entries}
    fewest = 2 if home else 3
    if len(readable) < fewest or not are_most_documents(main, snapshot):
        return False
    if len(held) > _MORE_THAN_CHAPTERS or not all(map(entries.is_weak, held)):
        return True
    return not main.series.prefix and have_statuses(main, snapshot)


def as_config(project: Project, found: list[Series]) -> str:
    """These series as a config. It names the default, since configured series have none otherwise."""
    import tomlkit

    settings: dict[str, Any] = {"version": 1}
    defaults = find_series(project, OnDisk(project)).defaults if len(found) > 1 else []
    if len(defaults) == 1 and not defaults[0].is_dated:
        settings["default_series"] = defaults[0].name
    settings["series"] = {series.name: _table(series) for series in found}
    return tomlkit.dumps(settings)


def _table(series: Series) -> dict[str, str]:
    table = {"dir": series.folder or ".", "scheme": series.scheme.name}
    if series.prefix and not series.scheme.prefix:
        table["prefix"] = series.prefix.upper()
    return table
