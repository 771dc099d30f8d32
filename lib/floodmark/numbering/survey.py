"""The claims from every source, and the mark that they add up to."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import FloodmarkError, describe
from floodmark.numbering.sources import claims, history
from floodmark.numbering.sources.claims import Claim
from floodmark.project import Project
from floodmark.records.names import HIGHEST, Name
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk
from floodmark.support import git

LOCAL = ("tree", "worktrees", "refs", "claims")
SHALLOW = "this is a shallow clone, so older history was not surveyed"
UNSHALLOW = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"


class Source(NamedTuple):
    name: str
    numbers: frozenset[int] = frozenset()
    reachable: bool = True
    reason: str | None = None
    failed: bool = False
    """It should have answered, and did not. A project without git has no refs, which is no failure."""

    @property
    def highest(self) -> int | None:
        return max(self.numbers, default=None)


class Outlier(NamedTuple):
    number: int
    where: str


class Survey:
    """One series' claims at one moment. The four local sources are read at once; others may be added."""

    def __init__(self, project: Project, series: Series, tree: Mapping[str, Name] | None = None) -> None:
        self.project, self.series = project, series
        self.ignored = frozenset((*project.config.ignore_numbers, *series.options.ignore_numbers))
        self.tree: Mapping[str, Name] = tree or {}
        self.siblings: dict[Path, dict[str, Name]] = {}
        self.history: dict[str, Name] = {}
        self.claims: list[Claim] = []
        self.sources: dict[str, Source] = {}
        self._added_by: dict[str, str] = {}
        self._told: dict[str, Mapping[int, str]] = {}
        self._consult("tree", self._read_tree if tree is None else lambda: _of("tree", self.tree))
        self._consult("worktrees", self._read_worktrees)
        self._consult("refs", self._read_refs)
        self._consult("claims", self._read_claims)

    @cached_property
    def tips(self) -> history.Tips:
        return history.read_tips(self.project.repo) if self.project.repo else history.Tips({}, {}, None, [], [])

    def tell(self, name: str, ask: Callable[[], Mapping[int, str]]) -> None:
        """Add a source that is not on this machine's disk. `ask` gives each number and who holds it."""

        def read() -> Source:
            self._told[name] = ask()
            return Source(name, frozenset(self._told[name]))

        self._consult(name, read)

    def read_refs_again(self) -> None:
        """After a fetch."""
        del self.tips
        self._consult("refs", self._read_refs)

    def _consult(self, name: str, read: Callable[[], Source]) -> None:
        try:
            self.sources[name] = read()
        except (OSError, FloodmarkError) as error:
            self.sources[name] = Source(name, reachable=False, reason=describe(error), failed=True)

    def _read_tree(self) -> Source:
        self.tree = self.series.members(self.series.listing(OnDisk(self.project)))
        return _of("tree", self.tree)

    def _read_worktrees(self) -> Source:
        project, series = self.project, self.series
        if project.repo is None:
            return Source("worktrees", reachable=False, reason="not a git repository")
        own = project.locate(series.folder)
        roots = [tree.path / project.git_prefix for tree in self.tips.worktrees]
        for root in roots:
            if root / series.folder != own:
                self.siblings[root] = series.members_under(root)
        gone = [str(tree.path) for tree in self.tips.worktrees if not tree.path.is_dir()]
        numbers = frozenset().union(*(_of("", held).numbers for held in self.siblings.values()))
        return Source("worktrees", numbers, reason=f"no longer on disk: {', '.join(gone)}" if gone else None)

    def _read_refs(self) -> Source:
        if self.project.repo is None:
            return Source("refs", reachable=False, reason="not a git repository")
        self.history = {}
        for named, added_by in history.ever_added(self.project, self.project.repo, self.series, self.tips):
            self._added_by |= added_by
            self.history |= named.members(added_by, self.tree)
        return _of("refs", self.history)._replace(reason=SHALLOW if self.tips.shallow else None)

    def _read_claims(self) -> Source:
        self.claims = claims.load(self.project, self.series)
        return Source("claims", frozenset(claim.number for claim in self.claims))

    @property
    def failures(self) -> list[Source]:
        return [source for source in self.sources.values() if source.failed and source.name in LOCAL]

    def counted(self, *source_names: str) -> frozenset[int]:
        """The numbers that these sources (or all) gave, less the ones that the config ignores."""
        chosen = [source for source in self.sources.values() if not source_names or source.name in source_names]
        return frozenset().union(*(source.numbers for source in chosen)) - self.ignored

    @property
    def mark(self) -> int:
        return max(self.counted(), default=0)

    @property
    def next(self) -> int:
        number = self.mark + 1
        while number in self.ignored:  # someone has it, even if it does not raise the mark
            number += 1
        return number

    def outliers(self) -> list[Outlier]:
        ours = max(self.counted("tree", "claims", "remote"), default=0)
        known_otherwise = self.counted(*(name for name in self.sources if name != "refs"))
        above = sorted(number for number in self.counted() if number > ours)
        return [
            Outlier(number, self.holders(number)[0])
            for lower, number in zip([ours, *above], above, strict=False)
            if number - lower > self.project.config.outlier_gap and number not in known_otherwise
        ]

    def reservations(self) -> list[Claim]:
        """The reserved ids that no record has fulfilled."""
        reserved = [claim for claim in self.claims if claim.reserved_by]
        places = (self.tree, self.history, *self.siblings.values()) if reserved else ()
        written = {name.stem for held in places for name in held.values()}
        return [claim for claim in reserved if claim.id not in written]

    def holders(self, number: int) -> list[str]:
        """Who has or had a number, in words, nearest first."""
        found = [f"{path} in this tree" for path in _at(number, self.tree)]
        for root, held in self.siblings.items():
            found += [f"{path} in the worktree {root}" for path in _at(number, held) if path not in self.tree]
        found += [f"{path} {self._origin(path)}" for path in _at(number, self.history) if path not in self.tree]
        found += [describe_claim(claim) for claim in self.claims if claim.number == number]
        return found + [told[number] for told in self._told.values() if number in told]

    def told(self) -> list[tuple[int, str]]:
        return [pair for told in self._told.values() for pair in told.items()]

    def _origin(self, path: str) -> str:
        commit = self._added_by[path]
        refs = git.refs_containing(self.project.repo, commit) if self.project.repo else []
        where = some([history.short_ref(ref) for ref in refs]) or "a detached HEAD"
        return f"in the history of {where} (commit {commit[:10]})"


def describe_claim(claim: Claim) -> str:
    how = f"reserved by {claim.reserved_by}" if claim.reserved_by else "handed out here"
    return f"{claim.id}, {how} at {claim.at}"


def some(items: list[str], most: int = 3) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _of(name: str, held: Mapping[str, Name]) -> Source:
    numbers = frozenset([entry.number for entry in held.values()])
    if numbers and max(numbers) > HIGHEST:  # past the limit it is a finding, not a number
        numbers = frozenset(entry.number for entry in held.values() if not entry.too_long)
    return Source(name, numbers)


def _at(number: int, held: Mapping[str, Name]) -> list[str]:
    return sorted(path for path, name in held.items() if name.number == number)
