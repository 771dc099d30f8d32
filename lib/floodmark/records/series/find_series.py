"""Every series of a project and its default: those that the config lists and the rest, here or on other branches."""

import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records.series import discovery, entries, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.discovery import Candidate
from floodmark.records.series.sequences import Sequence
from floodmark.records.trees import InGit, OnDisk, Tree
from floodmark.support import git

_MAIN_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
_RECENT_COMMITS, _RECENT_BRANCHES = 500, 10


class Found(NamedTuple):
    series: list[Series]
    defaults: list[Series]
    """If there is exactly one, a verb that needs one series takes it unasked."""
    dated: list[Series]
    doubtful: list[Sequence]
    """What may be a series. It is named, and not checked."""

    @property
    def doubtful_folders(self) -> list[str]:
        """The fullest first."""
        fullest = sorted(self.doubtful, key=lambda one: -len(one.entries))
        return list(dict.fromkeys(one.series.folder or "." for one in fullest))


def find_series(project: Project, snapshot: Tree, *, thorough: bool = False, for_one: str | None = None) -> Found:
    """Every series, and the default. `thorough` walks the whole disk, for when finding none has consequences.

    A verb that needs one series gives its name, or none, as `for_one`. If the config settles that, we look no further.
    """
    listed = [sequences.below(project, options, snapshot, listed_as=name)[0] for name, options in project.config.series]
    if project.only_folder is not None:
        return _in_the_named_folder(project, project.only_folder, listed, snapshot)
    homes = [one.series.folder for one in listed]
    if not any(one.entries and for_one in ("", one.series.name) for one in listed):
        homes += [folder for folder in discovery.usual_folders(project) if snapshot.paths(folder) is not None]
        homes += ["specs"] if (project.root / ".specify").is_dir() else []
        homes += snapshot.about_documents(discovery.likely_homes)
    found = discovery.candidates(project, snapshot, homes, listed)
    if thorough and not (listed or any(one.is_certain for one in found)):
        homes += discovery.likely_homes(filter(entries.is_any_document, snapshot.every_document()), thorough=True)
        found = discovery.candidates(project, snapshot, homes, [])
    # Beside a config, an empty folder is nothing to tell of.
    certain = [one for one in found if one.is_certain and (one.is_in_use or not listed)]
    if for_one == "" and len(certain) > 1:
        certain = [one for one in certain if not one.has_moved] or certain
    doubtful = [one.sequence for one in found if not one.is_certain]
    return _settled([*listed, *(one.sequence for one in certain)], listed or _likeliest(certain), doubtful)


def _likeliest(found: list[Candidate]) -> list[Sequence]:
    """The usual folder, or else a tool's. One with no records never comes before one that has them."""
    in_use = [one for one in found if one.is_in_use] or found
    usual = [one for one in in_use if one.is_usual]
    # hermit's skills expect a proposal, so a first one is not made a record of another kind unasked.
    usual += [one for one in found if one.is_the_hosts and one not in usual]
    by_a_tool = [one for one in in_use if discovery.is_kept_by_a_tool(one.series)]
    by_a_tool = [one for one in by_a_tool if not folder_names.is_backlog(one.series.folder, ("decisions", "docs"))]
    numbered = [one for one in in_use if not one.series.is_dated]
    return [one.sequence for one in usual or by_a_tool or [one for one in numbered if one.is_main] or in_use]


def _in_the_named_folder(project: Project, folder: str, around: list[Sequence], snapshot: Tree) -> Found:
    """The series for --dir, with any folders that share its sequence, or a taken number would look free."""
    if exact := [one for one in around if one.series.options.dir == folder]:
        return _settled(exact, exact[:1])
    main = sequences.below(project, SeriesConfig(folder), snapshot)[0]
    home = folder_names.home_of(folder)
    if home != folder:
        around += sequences.below(project, SeriesConfig(home), snapshot)
    for outer in around:
        if _is_part_of(main, outer):
            whole = [outer._replace(series=outer.series._replace(chosen_folder=folder))]
            return _settled(whole, whole)
    inner = [one.sequence for one in discovery.candidates(project, snapshot, [folder], [main]) if one.is_certain]
    homes = snapshot.about_documents(discovery.likely_homes)
    near = [home for home in homes if home != folder and posixpath.dirname(home) == posixpath.dirname(folder)]
    beside = [one.sequence for one in discovery.candidates(project, snapshot, near, [main])]
    return _settled([main, *inner], [main, *inner] if main.is_inner else [main], beside)._replace(doubtful=[])


def _is_part_of(inner: Sequence, outer: Sequence) -> bool:
    if not outer.entries:
        return False
    if not inner.entries:
        return outer.series.covers(f"{inner.series.folder}/new")
    return inner.series.folder in outer.series.folders and outer.series.admits(inner.entries[0].name)


def _settled(found: list[Sequence], defaults: list[Sequence], doubtful: Collection[Sequence] = ()) -> Found:
    """Give each series a name of its own, and tell it which others share its folder."""
    every = [one.series for one in found]
    likeliest = [one.series for one in defaults]
    result = Found([], [], [], list(doubtful))
    for one, name in zip(found, _distinct_names(every, likeliest), strict=True):
        series = one.series
        prefixes = {other.prefix for other in every if other.folder == series.folder}
        sharing = [other for other in (*found, *doubtful) if one.may_share_with(other)]
        folders = {posixpath.commonpath([entry.folder for entry in other.entries]) for other in sharing}
        may_share = tuple(sorted(folders - {""}))
        settled = series._replace(name=name, siblings=frozenset(prefixes - {series.prefix}), may_share=may_share)
        (result.dated if series.is_dated else result.series).append(settled)
        if series in likeliest:
            result.defaults.append(settled)
    return result


def _distinct_names(every: list[Series], defaults: list[Series]) -> list[str]:
    """A different name for each series. A default keeps its short one; others use their folder or prefix."""
    found: list[str] = []
    for index, series in enumerate(every):
        if [other.name for other in (defaults if series in defaults else every)].count(series.name) == 1:
            found.append(series.name)
        elif series.folder and all(other.folder != series.folder for other in every[:index]):
            found.append(series.folder)
        else:
            found.append(series.prefix if series.prefix not in ("", *found) else f"{series.folder}:{series.prefix}")
    return found


def on_other_branches(project: Project) -> Found:
    """The series that another worktree or branch has, for a checkout that has none. The first place with any counts."""
    return next((found for found in _in_each_place(project) if found.series or found.dated), _settled([], []))


def _in_each_place(project: Project) -> Iterator[Found]:
    repo = project.repo
    main = dict.fromkeys(filter(None, (git.commit_of(repo, branch) for branch in _MAIN_BRANCHES)))
    for commit in main:
        yield find_series(project, InGit(project, commit))
    for worktree in git.worktrees(repo):
        root = worktree.path / project.git_prefix
        if root != project.root and root.is_dir() and worktree.path != repo.common_dir:
            other = Project(root, None, None, None, lambda *_: project.host)
            yield find_series(other, OnDisk(other), thorough=root == project.main_root)
    for commit in _recent_branches(repo):
        if commit not in main:
            yield find_series(project, InGit(project, commit))


def _recent_branches(repo: git.Repo) -> list[str]:
    refs = git.refs(repo).direct
    tips = {commit for name, commit in refs.items() if name.startswith(("refs/heads/", "refs/remotes/"))}
    return [commit for commit in git.commits(repo, tips, most=_RECENT_COMMITS) if commit in tips][:_RECENT_BRANCHES]
