"""What happened in one folder, on any ref or worktree HEAD. Only new commits are read after the first time."""

from collections.abc import Collection
from typing import Any, NamedTuple

from floodmark.errors import GitError
from floodmark.numbering.sources.past import moves
from floodmark.numbering.tips import Tips
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.series import Series
from floodmark.support import cache, git, progress

_Changes = dict[str, git.Change]


class FolderLog(NamedTuple):
    """Its paths are from git's top level."""

    added_by: dict[str, str]
    """Every path, and the oldest commit that added it."""
    came_from: set[str]
    went_to: set[str]


def read(project: Project, repo: git.Repo, series: Series, tips: Tips) -> FolderLog:
    """`series` is one whose folder is given from git's top level."""
    store = project.cache_file("history", " ".join([series.key, series.prefix, *series.pathspecs]))
    known = cache.load(store)
    if known.get("shallow") != tips.shallow:
        known = {"shallow": tips.shallow, "tips": [], "changes": [], "moves": {}}
    if set(known["tips"]) != tips.commits:
        with progress.stage("reading git history"):
            known |= _brought_up_to_date(repo, series, known, tips.commits)
        cache.save(store, known)
    return FolderLog(
        added_by={path: commit for commit, _, added, _ in known["changes"] for path in added},
        came_from={folder for came_from, _ in known["moves"].values() for folder in came_from},
        went_to={folder for _, went_to in known["moves"].values() for folder in went_to},
    )


def _brought_up_to_date(repo: git.Repo, series: Series, known: dict[str, Any], now: set[str]) -> dict[str, Any]:
    earlier = {row[0]: git.Change(*row) for row in known["changes"]}
    changes = _all_changes(repo, series, earlier, set(known["tips"]), now)
    if changes.keys() == earlier.keys():
        return {"tips": sorted(now)}
    suspects = moves.suspects(series, changes.values())
    examined = known["moves"] | moves.examine(repo, series, suspects - known["moves"].keys())
    return {
        "tips": sorted(now),
        "changes": sorted(changes.values(), key=lambda change: (change.time, change.commit), reverse=True),
        "moves": {commit: examined[commit] for commit in suspects},
    }


def _all_changes(repo: git.Repo, series: Series, earlier: _Changes, before: set[str], now: set[str]) -> _Changes:
    try:
        if before and (revisions := _news(repo, earlier, before, now)) is not None:
            return earlier | _changes(repo, series, revisions)
    except GitError:
        pass  # an old tip has been pruned; a real failure will show again below
    return _changes(repo, series, now)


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


def _changes(repo: git.Repo, series: Series, revisions: Collection[str]) -> _Changes:
    found = {}
    for change in git.changes(repo, revisions, series.pathspecs):
        added = list(filter(layouts.may_hold_number, change.added))
        removed = list(filter(layouts.may_hold_number, change.removed))
        if added or removed:
            found[change.commit] = git.Change(change.commit, change.time, added, removed)
    return found
