"""Telling from a commit that a series' folder was moved. Every path here is from git's top level."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from floodmark.records import layouts
from floodmark.records.series import Series
from floodmark.records.walking import ARCHIVES
from floodmark.support import git


class Move(NamedTuple):
    came_from: list[str]
    """The folders that records were brought from. Only their own history can tell whether they were emptied."""
    went_to: list[str]
    """The folder that the series left for, if it did."""


def suspects(series: Series, changes: Iterable[git.Change]) -> set[str]:
    """The commits that might be moves: those that brought the first records or many, or that took records away."""
    found = set()
    arrivals: dict[int, list[str]] = {}
    for change in changes:
        added, removed = len(series.members(change.added)), len(series.members(change.removed))
        if added:
            arrivals.setdefault(change.time, []).append(change.commit)
        if added > 1 or removed > added:
            found.add(change.commit)
    return found.union(arrivals[min(arrivals)]) if arrivals else found


def examine(repo: git.Repo, series: Series, commits: Collection[str]) -> dict[str, Move]:
    found = dict.fromkeys(commits, Move([], []))
    for change in git.whole_changes(repo, commits):
        came_from = _came_from(series, change) or _copied_from(repo, series, change)
        found[change.commit] = Move(came_from, _left_for(repo, series, change))
    return found


def counterparts(series: Series, ours: Iterable[str], others: Iterable[str]) -> Counter[str]:
    """The other folders in which `others` has these records of ours, by number and slug, and how many each has."""
    base = _with_slash(series.key)
    subfolders = {}
    for place in filter(None, map(layouts.split, ours)):
        if _with_slash(place.folder).startswith(base):
            subfolders[place.name.key, place.name.slug] = _with_slash(place.folder).removeprefix(base)
    found: Counter[str] = Counter()
    if not subfolders:
        return found
    for place in filter(None, map(layouts.split, others)):
        subfolder = subfolders.get((place.name.key, place.name.slug))
        folder = f"/{_with_slash(place.folder)}"
        if subfolder is not None and folder.endswith(f"/{subfolder}"):
            found[folder.removesuffix(subfolder).strip("/")] += 1
    del found[series.key]
    return found


def _came_from(series: Series, change: git.Change) -> list[str]:
    """Where records were gathered from a folder each, none of those folders was the series."""
    origins = counterparts(series, series.members(change.added), change.removed)
    return sorted(folder for folder, count in origins.items() if count > 1 or len(origins) == 1)


def _copied_from(repo: git.Repo, series: Series, change: git.Change) -> list[str]:
    """A move may be a copy, which starts the series, and a deletion in some later commit."""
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
    """A series has left if the commit emptied it, and most of what it took went to one folder, or was there."""
    taken = series.members(change.removed)
    destinations = counterparts(series, taken, change.added)
    if not destinations and len(taken) > 1 and not series.members_at(repo, change.commit):
        destinations = _copies(repo, series, taken, change.commit)
    if not destinations:
        return []
    ((folder, count),) = destinations.most_common(1)
    is_archived = folder in (posixpath.join(series.key, archive) for archive in ARCHIVES)
    if is_archived or 2 * count <= destinations.total():
        return []
    # The destination may lie within the old folder, and so may other series.
    own_folders = {*series.folders, *_folders_of(taken)} - {folder}
    return [folder] if own_folders.isdisjoint(_folders_of(series.members_at(repo, change.commit))) else []


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {place.folder for place in filter(None, map(layouts.split, paths))}


def _with_slash(folder: str) -> str:
    return f"{folder}/" if folder else ""
