"""The claims from every source, and the mark that they add up to."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from floodmark.config import Config
from floodmark.numbering.claims_file import Claim
from floodmark.project import Project
from floodmark.records.names import HIGHEST, Name
from floodmark.records.series.definition import Naming, Series
from floodmark.support import git
from floodmark.support.tally import grouped

if TYPE_CHECKING:
    from floodmark.numbering.remote_claims import Chain

OWN_REFS = "refs/floodmark/"
SEEN_REFS = f"{OWN_REFS}seen/"
"""Remotes' refs as we last fetched them. Their numbers are spent, but they are no lines of work."""
_COUNTED_REFS = (SEEN_REFS, f"{OWN_REFS}kept/")
FETCH_SECONDS = 1800
"""For a CI job. A whole history takes far longer than the few refs that `remote_timeout` is meant for."""

NO_GIT = "not a git repository"
LOCAL = ("tree", "worktrees", "refs", "branches", "claims")
"""The sources on this machine's disk, nearest first. Every verb reads these; the others only to choose a number."""


class Fetched(NamedTuple):
    """What a remote answered."""

    trouble: str = ""
    tips: Mapping[str, str] = {}
    """Its branches and pull requests, under its own names. One that was not fetched has no commit."""
    head: str = ""
    is_named: bool = True
    """It was not only read by default, so a number cannot do without it."""


class Tips(NamedTuple):
    refs: Mapping[str, str] = {}
    symbolic: Mapping[str, str] = {}
    head: str | None = None
    current: str | None = None
    """The ref that is checked out, if it has a commit."""
    worktrees: Sequence[git.Worktree] = ()
    shallow: Sequence[str] = ()
    kept: Sequence[str] = ()
    """More commits whose numbers count: stashes, and what was fetched before."""
    own: Mapping[str, str] = {}
    """floodmark's refs."""

    @property
    def commits(self) -> set[str]:
        heads = (self.head, *(tree.head for tree in self.worktrees))
        return {*self.refs.values(), *filter(None, heads), *self.kept}


def read_tips(repo: git.Repo, fetched: Mapping[str, Fetched]) -> Tips:
    """What was fetched in this run stands in for the remote-tracking branches, which we never move."""
    every, symbolic, current = git.refs(repo)
    own = {name: oid for name, oid in every.items() if name.startswith(OWN_REFS)}
    users = refs = {name: oid for name, oid in every.items() if name not in own}
    for remote, answer in fetched.items():
        if not answer.trouble:
            tracking = f"refs/remotes/{remote}/"
            theirs = {tracking + name[5:].removeprefix("heads/"): oid for name, oid in answer.tips.items()}
            refs = {name: oid for name, oid in refs.items() if name in theirs or not name.startswith(tracking)}
            refs |= {name: oid for name, oid in theirs.items() if oid}
            symbolic.setdefault(f"{tracking}HEAD", tracking + answer.head.removeprefix("refs/heads/"))
    kept = [oid for name, oid in own.items() if name.startswith(_COUNTED_REFS) and "floodmark%2F" not in name]
    kept += users.values() if fetched else ()
    kept += git.reflog(repo, -1, "refs/stash") if "refs/stash" in refs else ()
    for folder in (repo.common_dir, *repo.common_dir.glob("worktrees/*")):
        autostashes = (
            folder / name for name in ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
        )
        kept += [file.read_text("ascii").strip() for file in autostashes if file.exists()]
    head = refs[current] if current else git.commit_of(repo, "HEAD")
    return Tips(refs, symbolic, head, current, git.worktrees(repo), git.shallow_commits(repo), kept, own)


def short_ref(name: str) -> str:
    if name.startswith(SEEN_REFS):
        return unquote(name.removeprefix(SEEN_REFS).replace("/heads%2F", "/"))
    return name.removeprefix("refs/heads/").removeprefix("refs/remotes/")


class RemoteOptions(NamedTuple):
    remote: str | None = None
    """The remote through which claims are shared."""
    offline: bool = False
    accept_jump: bool = False
    fetch: Sequence[str] = ()
    """Remotes that are only read."""
    pull_requests: bool = False
    is_ci: bool = False
    fetched: Mapping[str, Fetched] | None = None
    """What each remote answered, once they have been asked."""

    def with_config(self, config: Config) -> "RemoteOptions":
        remote = config.remote if self.remote is None else self.remote
        named = [*self.fetch, *config.fetch, "" if remote else config.remote]
        only_read = [name for name in dict.fromkeys(named) if name not in ("", remote)]
        return self._replace(remote=remote, fetch=only_read, pull_requests=self.pull_requests or config.pull_requests)


class Claimant(NamedTuple):
    id: str
    """The id under which it has the number. Empty if that is not known."""
    words: str


class Source(NamedTuple):
    """What one source gave, or why it gave nothing."""

    name: str
    numbers: frozenset[int] = frozenset()
    holders: Callable[[int], list[Claimant]] = lambda _: []
    vouches_for: Callable[[int], bool] = lambda _: True
    """Whether it has one of its numbers on good grounds, however far that is from the rest."""
    reachable: bool = True
    reason: str | None = None
    failed: bool = False
    """It should have answered, and did not. A project without git has no refs, which is no failure."""

    @classmethod
    def of(cls, name: str, held: Iterable[tuple[int, Claimant]]) -> "Source":
        """One that knows each number's holders at once."""
        by_number = grouped(held, lambda pair: pair[0])
        return cls(name, frozenset(by_number), lambda number: [holder for _, holder in by_number.get(number, ())])

    @property
    def highest(self) -> int | None:
        return max(self.numbers, default=None)

    def as_json(self) -> dict[str, object]:
        counts = {"count": len(self.numbers), "highest": self.highest}
        return {"name": self.name, "reachable": self.reachable, **counts, "reason": self.reason}


class Outlier(NamedTuple):
    number: int
    where: str


class Survey(NamedTuple):
    """One series' claims at one moment. `sources.survey` makes one.

    Paths are from the root. If the package round the series has moved, those in its other folders begin with `../`.
    """

    project: Project
    series: Series
    options: RemoteOptions
    tree: Mapping[str, Name] = {}
    tips: Tips = Tips()
    other_folders: Sequence[Series] = ()
    """The series in each folder that it was moved from or to. These give their paths from git's top level."""
    changes: Sequence[git.Change] = ()
    """What each commit of any ref did in each of those folders."""
    history: Mapping[str, Name] = {}
    added_by: Mapping[str, tuple[int, str]] = {}
    """When, and by which commit, each of those was first added. These paths are from git's top level."""
    siblings: Mapping[Path, Mapping[str, Name]] = {}
    claims: Sequence[Claim] = ()
    other_keys: Sequence[str] = ()
    """The other folders, from git's top level, under which the series' claims are kept."""
    chains: Mapping[str, list["Chain"]] = {}
    """For each remote, the chains as they were surveyed."""
    sources: Mapping[str, Source] = {}

    def with_source(self, source: Source, **found: Any) -> "Survey":
        """The survey with one more source, and with the fields that this has found."""
        return self._replace(sources={**self.sources, source.name: source}, **found)

    @property
    def fetched(self) -> Mapping[str, Fetched]:
        return self.options.fetched or {}

    @property
    def numbers_here(self) -> frozenset[int]:
        return self.sources["tree"].numbers

    @property
    def ignored(self) -> frozenset[int]:
        return frozenset((*self.project.config.ignore_numbers, *self.series.options.ignore_numbers))

    @property
    def failures(self) -> list[Source]:
        """The local sources that failed."""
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
        """The numbers far above the one below, that no source vouches for, nor for a higher one."""
        far = self.jumps(self.project.config.outlier_gap, above=max(self.counted("tree"), default=0))
        if not far:
            return []
        candidates = sorted((number for number in self.counted() if number >= far[0]), reverse=True)
        trusted = next(filter(self._is_vouched_for, candidates), 0)
        return [Outlier(number, self.holders(number)[0]) for number in far if number > trusted]

    def jumps(self, gap: int, *, above: int) -> list[int]:
        """The numbers that are more than `gap` above the next lower one. None, if numbers come from elsewhere."""
        if not self.series.options.sequential:
            return []
        numbers = sorted(number for number in self.counted() if number > above)
        return [number for lower, number in pairwise([above, *numbers]) if number - lower > gap]

    def _is_vouched_for(self, number: int) -> bool:
        return any(number in source.numbers and source.vouches_for(number) for source in self.sources.values())

    def reservations(self) -> list[Claim]:
        """The reserved ids that no record has fulfilled."""
        reserved = [claim for claim in self.claims if claim.reserved_by]
        if not reserved:
            return []
        places = (self.tree, self.history, *self.siblings.values())
        written = {name.stem for held in places for name in held.values()}
        return [claim for claim in reserved if claim.id not in written]

    def holders(self, number: int) -> list[str]:
        """Who has or had a number, in words, nearest first."""
        return [holder.words for holder in self.holders_in(number)]

    def holders_in(self, number: int, *source_names: str) -> list[Claimant]:
        """Who has or had a number according to these sources (or all)."""
        chosen = [source for name, source in self.sources.items() if not source_names or name in source_names]
        return [holder for source in chosen for holder in source.holders(number)]

    @property
    def pathspecs(self) -> list[str]:
        return [spec for series in (self.series, *self.other_folders) for spec in series.pathspecs]

    def members_at(self, commit: str) -> dict[str, Name]:
        """What holds the series' numbers in a commit, in whichever of its folders."""
        repo = self.project.repo
        found = self.series.members_at(repo, commit, self.tree, self.project.cache_file("commit", self.series.key))
        for other in self.other_folders:
            found |= self.from_root(other.members_at(repo, commit))
        return found

    def is_on_a_tip(self, path: str, tips: Iterable[str] = ()) -> bool:
        """Whether one of these commits, or else some ref or HEAD, has this file now, and not only in its history."""
        repo, place = self.project.repo, self.git_path(path)
        return any(git.inspect(repo, [f"{tip}:{place}" for tip in tips or self.tips.commits]))

    def git_path(self, path: str) -> str:
        """A path from the root, as one from git's top level."""
        joined = self.project.git_prefix + path
        return posixpath.normpath(joined) if path.startswith("..") else joined

    def root_path(self, git_path: str) -> str:
        prefix = self.project.git_prefix
        if git_path.startswith(prefix):
            return git_path.removeprefix(prefix)
        return posixpath.relpath(f"/{git_path}", f"/{prefix}")

    def from_root(self, held: dict[str, Name]) -> dict[str, Name]:
        return {self.root_path(path): name for path, name in held.items()} if self.project.git_prefix else held

    @property
    def naming(self) -> Naming:
        return self.series.naming(self.tree or self.history)


def numbers_of(found: Iterable[Name]) -> frozenset[int]:
    """Past the limit it is a finding, not a number."""
    return frozenset([name.number for name in found if name.number <= HIGHEST])


def records_at(number: int, held: Mapping[str, Name]) -> list[tuple[str, Name]]:
    return sorted((path, name) for path, name in held.items() if name.number == number)
