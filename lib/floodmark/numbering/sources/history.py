"""Every file ever added to a series, on any ref or worktree HEAD. Only new commits are read after the first time."""

import posixpath
from collections.abc import Collection
from typing import NamedTuple

from floodmark.errors import GitError
from floodmark.project import Project
from floodmark.records import names
from floodmark.records.series import Series
from floodmark.support import cache, git, progress

OWN_REFS = "refs/floodmark/"
_Added = dict[str, tuple[int, list[str]]]


class Tips(NamedTuple):
    """Where every ref and HEAD points, read once so that each question sees the same repository."""

    refs: dict[str, str]
    symbolic: dict[str, str]
    head: str | None
    worktrees: list[git.Worktree]
    shallow: list[str]


def read_tips(repo: git.Repo) -> Tips:
    refs, symbolic = git.refs(repo)
    theirs = {name: oid for name, oid in refs.items() if not name.startswith(OWN_REFS)}
    return Tips(theirs, symbolic, git.commit_of(repo, "HEAD"), git.worktrees(repo), git.shallow_commits(repo))


def short_ref(name: str) -> str:
    return name.removeprefix("refs/heads/").removeprefix("refs/remotes/")


def ever_added(project: Project, repo: git.Repo, series: Series, tips: Tips) -> list[tuple[Series, dict[str, str]]]:
    """For the series' folder, and each that it was moved from: every path, and the oldest commit that added it."""
    found: dict[str, tuple[Series, dict[str, str]]] = {}
    while series.folder not in found:
        paths, former = _under_one_name(project, repo, series, tips)
        found[series.folder] = series, paths
        if former is not None:
            folder = former.removeprefix(project.git_prefix.rstrip("/")).lstrip("/")
            series = series._replace(folder=folder, key=former)
    return list(found.values())


def _under_one_name(project: Project, repo: git.Repo, series: Series, tips: Tips) -> tuple[dict[str, str], str | None]:
    now = {oid for oid in (*tips.refs.values(), tips.head, *(tree.head for tree in tips.worktrees)) if oid}
    store = project.cache_file("history", series.key)
    known = cache.load(store)
    usable = known.get("shallow") == tips.shallow
    before: set[str] = set(known["tips"]) if usable else set()
    added: _Added = known["added"] if usable else {}
    if before != now:
        with progress.stage("reading git history"):
            added = _brought_up_to_date(repo, series, added, before, now)
    newest_first = sorted(added, key=lambda commit: (added[commit][0], commit), reverse=True)
    # Of the commits at the earliest second, the move is the one that brought the most files.
    first = min(added, key=lambda commit: (added[commit][0], -len(added[commit][1]), commit), default=None)
    is_known = usable and known["first"] == first
    former = known["former"] if is_known else first and _moved_from(project, repo, series, first)
    if before != now:
        cache.save(
            store, {"shallow": tips.shallow, "tips": sorted(now), "added": added, "first": first, "former": former}
        )
    skip = len(project.git_prefix)
    return {path[skip:]: commit for commit in newest_first for path in added[commit][1]}, former


def _moved_from(project: Project, repo: git.Repo, series: Series, first_commit: str) -> str | None:
    """The folder, from the top level, that the series' first commit emptied of records to fill this one."""
    for old, new in git.renames(repo, first_commit):
        (was, filename), (folder, new_filename) = posixpath.split(old), posixpath.split(new)
        if (
            folder == series.key
            and filename == new_filename
            and old.startswith(project.git_prefix)
            and names.parse(filename)
        ):
            left = git.folder_listing(repo, first_commit, [f"{was}/" if was else ""])
            return None if any(names.parse(names.filename_of(path)) for path in left) else was
    return None


def _brought_up_to_date(repo: git.Repo, series: Series, added: _Added, before: set[str], now: set[str]) -> _Added:
    if before:
        try:
            gone, new = before - now, now - before
            # Usually a few tips moved forward, and git then need not load the thousands that did not.
            if gone and len(new) <= len(gone) and not git.commits(repo, [*gone, *_excluding(new)], most=1):
                return added | _additions(repo, series, [*new, *_excluding(gone)])
            # If commits that added records have left every ref, only a full survey gives the uncached answer.
            if added.keys().isdisjoint(git.commits(repo, [*gone, *_excluding(now)]) if gone else ()):
                return added | _additions(repo, series, [*new, *_excluding(before)] if new else [])
        except GitError:
            pass  # an old tip has been pruned; a real failure will show again below
    return _additions(repo, series, now)


def _excluding(tips: Collection[str]) -> list[str]:
    return [f"^{tip}" for tip in tips]


def _additions(repo: git.Repo, series: Series, revisions: Collection[str]) -> _Added:
    found = git.additions(repo, revisions, series.pathspecs)
    return {
        commit: (when, kept)
        for commit, when, paths in found
        if (kept := [path for path in paths if path[-3:].lower() == ".md"])
    }
