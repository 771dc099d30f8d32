"""What git's history says of a series: every record that it has had, and every folder that it has been in."""

import functools
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from floodmark.numbering.survey import Tips
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.records.trees import ARCHIVES
from floodmark.support import cache, git, progress
from floodmark.support.errors import GitError

_RECORDS_LOOKED_FOR = 3


class FolderMove(NamedTuple):
    came_from: list[str]
    """The folders that records were brought from. Only their own history can tell whether they were emptied."""
    went_to: list[str]
    """The folder that the series left for, if it did."""


def possible_moves(series: Series, changes: Iterable[git.Change]) -> set[str]:
    """The commits that might be moves: those that brought the first records or many, or took away or rewrote some."""
    found = set()
    arrivals: dict[int, list[str]] = {}
    for change in changes:
        added = len(series.members(change.added))
        removed = len(series.members(change.removed))
        if added:
            arrivals.setdefault(change.committed, []).append(change.commit)
        if added > 1 or removed > added or len(change.modified) > 1:
            found.add(change.commit)
    return found.union(arrivals[min(arrivals)]) if arrivals else found


def examine_moves(repo: git.Repo, series: Series, commits: Collection[str]) -> dict[str, FolderMove]:
    found = dict.fromkeys(commits, FolderMove([], []))
    for change in git.whole_changes(repo, commits):
        came_from = _came_from(series, change) or _copied_from(repo, series, change)
        found[change.commit] = FolderMove(came_from, _left_for(repo, series, change))
    return found


def counterparts(series: Series, ours: Iterable[str], others: Iterable[str]) -> Counter[str]:
    """The other folders in which `others` has these records of ours, by number and slug, and how many each has."""
    base = _with_slash(series.key)
    subfolders = {}
    for place in layouts.places(ours):
        if _with_slash(place.folder).startswith(base):
            subfolders[place.name.key, place.name.slug] = _with_slash(place.folder).removeprefix(base)
    found: Counter[str] = Counter()
    if not subfolders:
        return found
    for place in layouts.places(others):
        subfolder = subfolders.get((place.name.key, place.name.slug))
        folder = f"/{_with_slash(place.folder)}"
        if subfolder is not None and folder.endswith(f"/{subfolder}"):
            found[folder.removesuffix(subfolder).strip("/")] += 1
    del found[series.key]
    return found


def _came_from(series: Series, change: git.Change) -> list[str]:
    """The folders that a commit moved records from, unless it gathered them from a folder each."""
    origins = counterparts(series, series.members(change.added), change.removed)
    return sorted(folder for folder, count in origins.items() if count > 1 or len(origins) == 1)


def _copied_from(repo: git.Repo, series: Series, change: git.Change) -> list[str]:
    """The folders that a commit copied the series from. The deletion may come in a later commit."""
    brought = series.members(change.added)
    if len(brought) < 2 or series.members_at(repo, f"{change.commit}^"):
        return []
    return sorted(_copies(repo, series, brought, change.commit))


def _copies(repo: git.Repo, series: Series, ours: Collection[str], commit: str) -> Counter[str]:
    """The other folders that have most of these records in a commit. One is too few: many series begin alike."""
    everything = filter(layouts.may_hold_number, git.files_in(repo, commit, [""]))
    found = counterparts(series, ours, everything)
    return Counter({folder: count for folder, count in found.items() if count > 1 and 2 * count > len(ours)})


def _left_for(repo: git.Repo, series: Series, change: git.Change) -> list[str]:
    """The folder that the series moved to, if the commit emptied it and most of its records are there."""

    def left() -> set[str]:
        return series.members_at(repo, change.commit).keys() - taken.keys()

    taken = series.members([*change.removed, *change.modified])  # forwarding stubs may be left
    destinations = counterparts(series, taken, change.added)
    if not destinations and len(taken) > 1 and not left():
        destinations = _copies(repo, series, taken, change.commit)
    if not destinations:
        return []
    ((folder, count),) = destinations.most_common(1)
    is_archived = folder in (posixpath.join(series.key, archive) for archive in ARCHIVES)
    if is_archived or 2 * count <= destinations.total():
        return []
    # The destination may lie within the old folder, and so may other series.
    own_folders = {*series.folders, *(place.folder for place in layouts.places(taken))} - {folder}
    return [folder] if own_folders.isdisjoint(place.folder for place in layouts.places(left())) else []


def _with_slash(folder: str) -> str:
    return f"{folder}/" if folder else ""


class FolderLog(NamedTuple):
    """Its paths are from git's top level."""

    changes: list[git.Change]
    """The newest first."""
    came_from: set[str]
    went_to: set[str]


def read_folder_log(project: Project, series: Series, tips: Tips) -> FolderLog:
    """What happened in one folder, given from git's top level. After the first time only new commits are read."""
    store = project.cache_file("history", " ".join([series.key, series.prefix, *series.pathspecs]))
    known = cache.load(store)
    if known.get("shallow") != tips.shallow:
        known = {"shallow": tips.shallow, "tips": [], "changes": [], "moves": {}}
    if set(known["tips"]) != tips.commits:
        with progress.stage("reading git history"):
            known |= _brought_up_to_date(project.repo, series, known, tips.commits)
        cache.save(store, known)
    return FolderLog(
        changes=list(map(git.Change._make, known["changes"])),
        came_from={folder for came_from, _ in known["moves"].values() for folder in came_from},
        went_to={folder for _, went_to in known["moves"].values() for folder in went_to},
    )


def _brought_up_to_date(repo: git.Repo, series: Series, known: dict[str, Any], now: set[str]) -> dict[str, Any]:
    earlier = {row[0]: git.Change(*row) for row in known["changes"]}
    changes = None
    with suppress(GitError):  # an old tip has been pruned; a real failure will show again below
        if known["tips"] and (revisions := _news(repo, earlier, set(known["tips"]), now)) is not None:
            changes = earlier | _changes(repo, series, revisions)
    if changes is None:
        changes = _changes(repo, series, now)
    if changes.keys() == earlier.keys():
        return {"tips": sorted(now)}
    suspects = possible_moves(series, changes.values())
    examined = known["moves"] | examine_moves(repo, series, suspects - known["moves"].keys())
    return {
        "tips": sorted(now),
        "changes": sorted(changes.values(), key=lambda change: (change.committed, change.commit), reverse=True),
        "moves": {commit: examined[commit] for commit in suspects},
    }


def _news(repo: git.Repo, known: Collection[str], before: set[str], now: set[str]) -> list[str] | None:
    """The revisions that are left to read. None if a known commit has left every ref, so that all must be."""
    gone, new = before - now, now - before
    # Usually a few tips moved forward, and git then need not load the thousands that did not.
    if gone and len(new) <= len(gone) and not git.commits(repo, [*gone, *_excluding(new)], most=1):
        return [*new, *_excluding(gone)]
    if gone and any(commit in known for commit in git.commits(repo, [*gone, *_excluding(now)])):
        return None
    return [*new, *_excluding(before)] if new else []


def _excluding(tips: Collection[str]) -> list[str]:
    return [f"^{tip}" for tip in tips]


def _changes(repo: git.Repo, series: Series, revisions: Collection[str]) -> dict[str, git.Change]:
    found = {}
    in_any_case = [spec.replace("(literal)", "(literal,icase)") for spec in series.pathspecs]
    for change in git.changes(repo, revisions, in_any_case, "ADM"):
        added, removed = (list(filter(layouts.may_hold_number, paths)) for paths in (change.added, change.removed))
        modified = list(series.members(change.modified))
        if added or removed or len(modified) > 1:
            found[change.commit] = change._replace(added=added, removed=removed, modified=modified[:2])
    return found


def every_folder(
    project: Project, series: Series, tips: Tips, tree: Mapping[str, Name]
) -> dict[Series, list[git.Change]]:
    """The series in each folder that it was moved from or to, its own first, with what happened there."""

    @functools.cache
    def log_of(key: str) -> FolderLog:
        return read_folder_log(project, series.moved_to(key), tips)

    # Another branch may have the folder's name in other letter case.
    added = [path for change in log_of(series.key).changes for path in change.added]
    spellings = {path[: len(series.key)] for path in added}
    keys = [series.key, *sorted(key for key in spellings - {series.key} if key.lower() == series.key.lower())]
    if tips.head and tree.keys().isdisjoint(added):
        keys += _left_since(project.repo, tips.head, series, tree)
    for key in keys:  # it grows as moves are found
        came_from = {former for former in log_of(key).came_from if key in log_of(former).went_to}
        went_to = log_of(key).went_to
        for other in sorted((came_from | went_to).difference(keys)):
            ours = tree.values()
            theirs = series.moved_to(other).members_under(project.repo.top).values()
            # A series that has been moved there and back has gone both ways, and either will do.
            if (other in came_from and not _starts_again(theirs, ours)) or (
                other in went_to and not _starts_again(ours, theirs)
            ):
                keys.append(other)
    return {series.moved_to(key): log_of(key).changes for key in keys}


def _left_since(repo: git.Repo, head: str, series: Series, here: Mapping[str, Name]) -> list[str]:
    """The folder that these records were moved from, if that is not committed yet."""
    oldest = sorted(here, key=lambda path: here[path].number)[:_RECORDS_LOOKED_FOR]
    if not oldest:
        return []
    removed = git.removed_since(repo, head, [here[path].filename for path in oldest])
    formers = counterparts(series, oldest, removed)
    return [key for key in sorted(formers) if not series.moved_to(key).members_under(repo.top)]


def _starts_again(left: Collection[Name], moved: Collection[Name]) -> bool:
    """The folder that was left counts from the first number anew. A late record from an old branch does not."""
    if not (left and moved):
        return False
    first = max(1, min(name.number for name in moved))
    return any(name.number <= first and name not in moved for name in left)
