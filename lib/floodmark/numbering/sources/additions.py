"""Every file ever added to a series, on any ref or worktree HEAD. Only new commits are read after the first time."""

from collections.abc import Collection

from floodmark.errors import GitError
from floodmark.numbering.tips import Tips
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.series import Series
from floodmark.support import cache, git, progress

_Added = dict[str, tuple[int, list[str]]]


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
    store = project.cache_file("history", series.key)
    known = cache.load(store)
    if known.get("shallow") != tips.shallow:
        known = {"shallow": tips.shallow, "tips": [], "added": {}, "first": None, "former": None}
    before, now = set(known["tips"]), tips.commits
    if before != now:
        with progress.stage("reading git history"):
            added = _brought_up_to_date(repo, series, known["added"], before, now)
        first = _first(added)
        if first != known["first"]:
            known["former"] = first and _moved_from(project, repo, series, first)
        known |= {"tips": sorted(now), "added": added, "first": first}
        cache.save(store, known)
    return _oldest_commits(known["added"], project.git_prefix), known["former"]


def _first(added: _Added) -> str | None:
    """Of the commits at the earliest second, the move is the one that brought the most files."""
    return min(added, key=lambda commit: (added[commit][0], -len(added[commit][1]), commit), default=None)


def _oldest_commits(added: _Added, git_prefix: str) -> dict[str, str]:
    newest_first = sorted(added, key=lambda commit: (added[commit][0], commit), reverse=True)
    return {path.removeprefix(git_prefix): commit for commit in newest_first for path in added[commit][1]}


def _moved_from(project: Project, repo: git.Repo, series: Series, first_commit: str) -> str | None:
    """The folder, from the top level, that the series' first commit emptied of records to fill this one."""
    for old, new in git.renames(repo, first_commit):
        was, now = layouts.split(old), layouts.split(new)
        if was and now and now.folder == series.key and was.name == now.name and old.startswith(project.git_prefix):
            left = git.folder_listing(repo, first_commit, [f"{was.folder}/".lstrip("/")])
            return None if any(map(layouts.split, left)) else was.folder
    return None


def _brought_up_to_date(repo: git.Repo, series: Series, added: _Added, before: set[str], now: set[str]) -> _Added:
    try:
        if before and (revisions := _news(repo, added, before, now)) is not None:
            return added | _additions(repo, series, revisions)
    except GitError:
        pass  # an old tip has been pruned; a real failure will show again below
    return _additions(repo, series, now)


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


def _additions(repo: git.Repo, series: Series, revisions: Collection[str]) -> _Added:
    found = {}
    for commit, when, paths in git.additions(repo, revisions, series.pathspecs):
        if kept := list(filter(layouts.may_hold_number, paths)):
            found[commit] = when, kept
    return found
