"""Which commit wrote each citing line."""

import posixpath
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from floodmark.citations.subject import Cited
from floodmark.citations.texts import Text
from floodmark.support import git, progress
from floodmark.support.git import provenance
from floodmark.support.tally import grouped

UNCOMMITTED = ""
_COMMITS_READ_FOR_EACH_FILE = 20


class History(NamedTuple):
    repo: git.Repo
    heads: list[str]
    """HEAD, and during a merge the other parent."""
    base: str | None
    shallow: Sequence[str]

    def git_path(self, path: str) -> str:
        return posixpath.normpath(self.repo.prefix + path)


def commits_of(history: History, cited: Iterable[Cited]) -> dict[tuple[str, int], str]:
    """By each line's key, a commit or UNCOMMITTED. A line is left out if git cannot tell."""
    by_file = grouped(cited, lambda line: line.file.path)
    starts = _starting_points(history, [lines[0].file for lines in by_file.values()])
    found: dict[tuple[str, int], str] = {}
    for path, lines in progress.track(by_file.items(), "reading who wrote each citation"):
        file = lines[0].file
        wrote = _blame(history, file, [line.number for line in lines], starts.get(path, file.data))
        # Where a shallow clone's history stops, everything looks new.
        found |= {(path, number): commit for number, commit in wrote.items() if commit not in history.shallow}
    return found


def _blame(history: History, file: Text, numbers: list[int], since: str | bytes) -> dict[int, str]:
    if not history.heads or not file.place.is_relative_to(history.repo.top):
        return dict.fromkeys(numbers, UNCOMMITTED)
    path = file.place.relative_to(history.repo.top).as_posix()
    # git splits UTF-16 and bare CRs into other lines than we do, so such a file can only be judged whole.
    has_our_lines = not file.document.bare_cr and not file.document.encoding.startswith("utf-16")
    wrote = provenance.blame(history.repo, path, numbers if has_our_lines else (), since)
    if wrote is None:
        return {}
    if has_our_lines:
        return {number: wrote.get(number, UNCOMMITTED) for number in numbers}
    commits = {wrote.get(number, UNCOMMITTED) for number in range(1, max(file.data.count(b"\n"), 1) + 1)}
    return dict.fromkeys(numbers, commits.pop()) if len(commits) == 1 else {}


def _starting_points(history: History, files: list[Text]) -> dict[str, str]:
    """For each file that is as HEAD has it, a commit since which it has not changed.

    Blame gives the same answer from there. From HEAD, each file would walk all the commits that changed the others.
    """
    if not (history.heads and files):
        return {}
    log = provenance.latest_changes(history.repo, history.heads[0], _COMMITS_READ_FOR_EACH_FILE * len(files))
    latest = {path: commit for commit, paths in reversed(log) for path in paths}
    oldest_read = log[-1][0]
    return {file.path: latest.get(history.repo.prefix + file.path, oldest_read) for file in _as_in_head(history, files)}


def _as_in_head(history: History, files: list[Text]) -> list[Text]:
    in_head = git.read(history.repo, {file: f"{history.heads[0]}:{history.git_path(file.path)}" for file in files})
    return [file for file, data in in_head if data in (file.data, file.data.replace(b"\r\n", b"\n"))]
