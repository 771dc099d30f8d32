"""Every folder that a series has been moved from or to, on any ref. It is one series in all of them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from floodmark.numbering.sources.past import folder_log, moves
from floodmark.numbering.sources.past.folder_log import FolderLog
from floodmark.numbering.tips import Tips
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.support import git

_RECORDS_LOOKED_FOR = 3


class Home(NamedTuple):
    """The series in one of its folders. Paths are from git's top level."""

    series: Series
    added_by: dict[str, str]


def find(project: Project, repo: git.Repo, series: Series, tips: Tips, tree: Mapping[str, Name]) -> list[Home]:
    """The folder that it has in this tree comes first. The tree's paths are from git's top level."""

    @cache
    def log_of(key: str) -> FolderLog:
        return folder_log.read(project, repo, series.moved_to(key), tips)

    keys = [series.key]
    if tips.head and tree.keys().isdisjoint(log_of(series.key).added_by):
        keys += _left_since(repo, tips.head, series, tree)
    for key in keys:  # it grows as moves are found
        came_from = {former for former in log_of(key).came_from if key in log_of(former).went_to}
        for other in sorted((came_from | log_of(key).went_to).difference(keys)):
            if not _counts_by_itself(repo, series.moved_to(other), tree):
                keys.append(other)
    return [Home(series.moved_to(key), log_of(key).added_by) for key in keys]


def _left_since(repo: git.Repo, head: str, series: Series, here: Mapping[str, Name]) -> list[str]:
    """The folder that these records were moved from, if that is not committed yet."""
    oldest = sorted(here, key=lambda path: here[path].number)[:_RECORDS_LOOKED_FOR]
    if not oldest:
        return []
    removed = git.removed_since(repo, head, [here[path].filename for path in oldest])
    formers = moves.counterparts(series, oldest, removed)
    return [key for key in sorted(formers) if not series.moved_to(key).members_under(repo.top)]


def _counts_by_itself(repo: git.Repo, other: Series, tree: Mapping[str, Name]) -> bool:
    """One of the two folders has started again from the first number, so they are two series now."""
    theirs = other.members_under(repo.top).values()
    if not (theirs and tree):
        return False
    first = min(name.number for name in tree.values())
    ours = set(tree.values())
    return any(name.number <= first and name not in ours for name in theirs)
