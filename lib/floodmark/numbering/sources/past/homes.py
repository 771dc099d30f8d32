"""Every folder that a series has been moved from or to, on any ref. It is one series in all of them."""

from collections.abc import Collection, Mapping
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
        went_to = log_of(key).went_to
        for other in sorted((came_from | went_to).difference(keys)):
            theirs = series.moved_to(other).members_under(repo.top).values()
            if _are_one(tree.values(), theirs, came_from=other in came_from, went_to=other in went_to):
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


def _are_one(ours: Collection[Name], theirs: Collection[Name], *, came_from: bool, went_to: bool) -> bool:
    """A series that has been moved there and back has gone both ways, and either will do."""
    return (came_from and not _starts_again(theirs, ours)) or (went_to and not _starts_again(ours, theirs))


def _starts_again(left: Collection[Name], moved: Collection[Name]) -> bool:
    """The folder that was left counts from the first number anew. A late record from an old branch does not."""
    if not (left and moved):
        return False
    first = max(1, min(name.number for name in moved))
    return any(name.number <= first and name not in moved for name in left)
