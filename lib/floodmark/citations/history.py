"""What git knows of a citation: who wrote its line, and how the records that share its number arrived."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from floodmark.citations.subject import Cited, Subject
from floodmark.citations.texts import Text
from floodmark.records import layouts, names
from floodmark.records.layouts import split_draft
from floodmark.records.names import Name
from floodmark.support import git, progress
from floodmark.support.encoding import plain
from floodmark.support.tally import grouped

UNCOMMITTED = ""
_COMMITS_READ_FOR_EACH_FILE = 20

_ONE_REBASE_SECONDS = 10

_MOST_ENTRIES = 300
_MOST_VERSIONS = 20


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
    wrote = git.blame(history.repo, path, numbers if has_our_lines else (), since)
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
    repo, latest = history.repo, dict[str, str]()
    oldest_read = head = history.heads[0]
    in_head = git.read(repo, {file: f"{head}:{history.git_path(file.path)}" for file in files})
    unchanged = [file.path for file, data in in_head if data in (file.data, file.data.replace(b"\r\n", b"\n"))]
    for oldest_read, _, _, *paths in git.latest_changes(repo, head, _COMMITS_READ_FOR_EACH_FILE * len(files)):
        for path in chain(*paths):
            latest.setdefault(path, oldest_read)
    return {path: latest.get(repo.prefix + path, oldest_read) for path in unchanged}


class Seen(Enum):
    """Which records a commit's tree has at the number."""

    OURS = "only this record existed"
    RIVAL = "only the other record existed"
    BOTH = "both records existed when it was written"
    NEITHER = "neither record existed when it was written"


class Arrival(NamedTuple):
    birth: git.Commit | None
    """The commit that added the record. None if it is not committed yet."""
    landing: git.Commit | None
    """The commit that brought it to the base: its birth, or a merge. None if it is not there yet."""
    commits: frozenset[str]
    """Those of the branch that brought it."""

    def includes(self, commit: git.Commit | None) -> bool:
        if commit is None:
            return UNCOMMITTED in self.commits
        return commit.commit in self.commits or self._was_rebased_with(commit)

    def _was_rebased_with(self, commit: git.Commit) -> bool:
        """A rebase merge leaves no trace of the branch, but that one author's commits were all renewed at once."""
        birth = self.birth
        if birth is None or commit.author != birth.author or not (was_replayed(commit) and was_replayed(birth)):
            return False
        return abs(commit.committed - birth.committed) <= _ONE_REBASE_SECONDS

    def came_after(self, commit: git.Commit, *, or_at_once: bool) -> bool:
        """Whether the commit was first written when this record was not yet to be seen."""
        if self.birth is None:
            return True
        arrived = self.landing if self.landing and was_replayed(commit) else self.birth
        return commit.written < arrived.committed + or_at_once


def was_replayed(commit: git.Commit) -> bool:
    """Rebased, picked or amended: its tree is not the one that its author saw."""
    return commit.committed - commit.written > _ONE_REBASE_SECONDS


class Arrivals:
    def __init__(self, history: History, subject: Subject) -> None:
        self.history, self._subject = history, subject
        self.our_paths = {history.git_path(path): name for path, name in subject.own.items()}
        for head, own in product(history.heads, list(self.our_paths)):
            for place in filter(None, map(split_draft, git.former_paths(history.repo, head, own))):
                if place.name.key == subject.name.key:
                    self.our_paths[place.path] = place.name
        ours = {name.filename for name in self.our_paths.values()}
        self.rivals = {path: name for path, name in subject.others.items() if name.filename not in ours}

    def seen_in(self, commits: Collection[str]) -> dict[str, Seen]:
        known = self.our_paths | {self.history.git_path(path): name for path, name in self.rivals.items()}
        pairs = [(commit, path) for commit, path in product(commits, known) if "\n" not in path]
        held: dict[str, set[Name]] = {commit: set() for commit in commits}
        answers = git.inspect(self.history.repo, [f"{commit}:{path}" for commit, path in pairs])
        for (commit, path), answer in zip(pairs, answers, strict=True):
            if answer:
                held[commit].add(known[path])
        seen = {}
        for commit, found in held.items():
            records = found - names.companions(found).keys()
            has_ours, has_rival = (not records.isdisjoint(side.values()) for side in (self.our_paths, self.rivals))
            seen[commit] = ((Seen.NEITHER, Seen.RIVAL), (Seen.OURS, Seen.BOTH))[has_ours][has_rival]
        return seen

    @property
    def ours(self) -> Arrival:
        return self._every[0]

    @property
    def theirs(self) -> list[Arrival]:
        """Those of the rivals that are in this tree."""
        return self._every[1:]

    @cached_property
    def before_ours(self) -> str | None:
        """The latest commit whose every citation is someone else's, since this record had not come."""
        history, landing = self.history, self.ours.landing
        if landing:
            return next(iter(landing.parents), None)
        if history.base and history.heads:
            return next(iter(git.merge_bases(history.repo, history.base, history.heads[0])), None)
        return None

    @cached_property
    def unmerged(self) -> frozenset[str]:
        """This branch's own commits, and what is not committed."""
        history = self.history
        trunk = history.base or next(iter(history.heads), None)
        return frozenset((UNCOMMITTED, *git.commits(history.repo, [*history.heads, f"^{trunk}"] if trunk else ())))

    @cached_property
    def _every(self) -> list[Arrival]:
        history = self.history
        paths_of = grouped(map(history.git_path, self.rivals), layouts.identity)
        sides = [
            list(self.our_paths),
            *(paths_of[layouts.identity(path)] for path in self._subject.titles if path in self.rivals),
        ]
        births = [self.added(paths, history.heads) for paths in sides]
        off_base = [birth is None or birth.commit in self.unmerged for birth in births]
        found = []
        for paths, birth, is_off_base in zip(sides, births, off_base, strict=True):
            if not is_off_base:
                found.append(self._landed(paths, birth, [history.base] if history.base else history.heads[:1]))
            elif sum(off_base) > 1:  # they share the unmerged commits, so tell them apart by how each reached HEAD
                found.append(self._landed(paths, birth, history.heads[:1]))
            else:
                found.append(Arrival(birth, None, self.unmerged))
        return found

    def _landed(self, paths: list[str], birth: git.Commit | None, trunk: list[str]) -> Arrival:
        landing = self.added(paths, trunk, first_parent=True)
        if landing is None:
            being_merged = [*self.history.heads[1:], *(f"^{head}" for head in trunk)] if birth else []
            return Arrival(birth, None, frozenset((UNCOMMITTED, *git.commits(self.history.repo, being_merged))))
        brought = [landing.commit, *(f"^{parent}" for parent in landing.parents[:1])]
        return Arrival(birth, landing, frozenset(git.commits(self.history.repo, brought)))

    def added(self, paths: Collection[str], tips: list[str], *, first_parent: bool = False) -> git.Commit | None:
        """The oldest commit that added any of these paths, which are from git's top level."""
        repo = self.history.repo
        log = [
            change.commit for change in git.additions(repo, tips, map(git.literal, paths), first_parent=first_parent)
        ]
        return next(iter(git.commit_graph(repo, log[-1:], alone=True).values()), None)


def lines_from_before_the_rival(arrivals: Arrivals, cited: Iterable[Cited]) -> set[tuple[str, int]] | None:
    """The keys of the lines that stood in a checkout which had our record alone. None if none is remembered.

    The reflog knows what a branch held before a rebase or a squash, but only in the clone where that was done.
    """
    history = arrivals.history
    once_checked_out = git.reflog(history.repo, _MOST_ENTRIES)
    alone = [commit for commit, seen in arrivals.seen_in(once_checked_out).items() if seen is Seen.OURS]
    if not alone:
        return None
    by_file = grouped(cited, lambda line: line.file.path)
    versions = {
        (commit, path): f"{commit}:{history.git_path(path)}" for path in by_file for commit in alone[:_MOST_VERSIONS]
    }
    found = set()
    for (_, path), data in git.read(history.repo, versions):
        then, now = (Counter(plain(one).split("\n")) for one in (data, by_file[path][0].file.data))
        # If a line has been repeated since, there is no telling which is the old one.
        for line in by_file[path]:
            text = line.text.removesuffix("\r")
            if then[text] >= now[text]:
                found.add(line.key)
    return found
