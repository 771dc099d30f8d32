"""The base, the other lines of work, and which of a series' records each holds or has held."""

import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from floodmark.numbering.survey import Survey, short_ref
from floodmark.records import layouts
from floodmark.records.names import Name
from floodmark.support import git, progress
from floodmark.support.errors import UsageError
from floodmark.support.tally import grouped
from floodmark.support.words import to_run

if TYPE_CHECKING:
    from floodmark.numbering.remote_claims import RemoteClaim

FETCH_BRANCHES = ("git", "fetch", "origin", "+refs/heads/*:refs/remotes/origin/*")
_USUAL_BASES = (
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
)
# Nobody will merge these. They are git's and jj's bookkeeping, and the refs that jobs leave on a runner.
_NOT_LINES_OF_WORK = (
    "refs/tags/",
    "refs/stash",
    "refs/notes/",
    "refs/replace/",
    "refs/original/",
    "refs/bisect/",
    "refs/prefetch/",
    "refs/pipelines/",
    "refs/keep-around/",
    "refs/jj/",
    "refs/remotes/pull/",
)
# An entry of GitHub's merge queue also holds those ahead of it, which must not fail for its sake.
_MERGE_QUEUE = "/gh-readonly-queue/"
_PULL_REQUEST = r"refs/(?:remotes/(?:[^/]+/)?)?(?:pull|merge-requests)/(?:.+/)?([0-9]+)/(?:head|merge)"
_SECONDS_A_DAY = 24 * 60 * 60


class EverHad(NamedTuple):
    """Which arrivals of some records each commit's history holds, as one bit an arrival.

    A record that was squashed or picked has arrived twice, and a merge brings it unless both sides share the arrival.
    """

    of_record: Counter[str]
    of_commit: Counter[str]
    times: list[int]

    def __call__(self, commit: str, identity: str) -> bool:
        return bool(self.of_commit[commit] & self.of_record[identity])

    def brought(self, tip: str, identity: str, into: Iterable[str]) -> int | None:
        """When a tip's record was written, if merging the tip would bring it anew into these commits."""
        new = self.of_commit[tip] & self.of_record[identity]
        for commit in into:
            new &= ~self.of_commit[commit]
        return self.times[new.bit_length() - 1] if new else None


class Lineage:
    """The history of some tips. A record is known by its identity, whichever of the series' folders it was in."""

    def __init__(self, survey: Survey, tips: set[str]) -> None:
        self._survey, self._repo, self.tips = survey, survey.project.repo, tips

    @cached_property
    def graph(self) -> dict[str, git.Commit]:
        return git.commit_graph(self._repo, self.tips)

    @cached_property
    def _changes(self) -> list[tuple[git.Change, set[Name], set[Name]]]:
        """Each with the names that it added and removed, the newest first. One that moved the series is in two logs."""
        survey = self._survey
        # A base may be on no ref, as FETCH_HEAD is, and then the survey has not read it.
        every = [*survey.changes, *git.changes(self._repo, self.tips - survey.tips.commits, survey.pathspecs)]
        ours = sorted((one for one in every if one.commit in self.graph), key=lambda one: -one.time)
        return [
            (parts[0], self._names(one.added for one in parts), self._names(one.removed for one in parts))
            for parts in grouped(ours, lambda one: one.commit).values()
        ]

    @cached_property
    def authored(self) -> dict[str, int]:
        """When each record was first committed under its name, by the author's clock, which a rebase leaves alone."""
        return {name.filename: change.time for change, added, _ in self._changes for name in added}

    @cached_property
    def retitled(self) -> dict[str, str]:
        """Each name that took another's place at its number, and that other."""
        return dict(pair for _, added, removed in self._changes for pair in in_place_of(added, removed).items())

    def ever_had(self, identities: Collection[str]) -> EverHad:
        of_record, of_commit, times = found = EverHad(Counter(), Counter(), [])
        for change, added, removed in self._changes if identities else ():
            for identity in {name.filename for name in added - removed}.intersection(identities):
                of_record[identity] |= 1 << len(times)
                of_commit[change.commit] |= 1 << len(times)
                times.append(change.time)
        for commit in self.graph.values() if times else ():
            for parent in commit.parents:
                of_commit[commit.commit] |= of_commit[parent]
        return found

    def _names(self, git_paths: Iterable[list[str]]) -> set[Name]:
        return set(filter(None, map(self._survey.history.get, map(self._survey.root_path, chain(*git_paths)))))


def in_place_of(added: Collection[Name], removed: Collection[Name]) -> dict[str, str]:
    """For each added name, the one at its number that went in the same change; of several, the most alike."""
    from difflib import get_close_matches

    gone = grouped(set(removed).difference(added), lambda name: name.key)
    return {
        name.filename: get_close_matches(name.filename, [old.filename for old in gone[name.key]], 1, 0)[0]
        for name in set(added).difference(removed)
        if name.key in gone
    }


class Base(NamedTuple):
    name: str
    commit: str


class Branches:
    """What git says about one series. Paths are from the root, and refs have their short names."""

    def __init__(self, survey: Survey, base: str | None = None) -> None:
        self.survey, self.repo = survey, survey.project.repo
        self.wanted_base = base or survey.project.config.base
        self.base = self._named_base(self.wanted_base) if self.wanted_base else self._usual_base()

    def _named_base(self, wanted: str) -> Base | None:
        """Resolve the base that was named. A clone that never checked `main` out has only `origin/main`."""
        if upstream := self._in_upstream(wanted):
            return upstream
        refs = self.survey.tips.refs  # which may be fresher than git's own
        for revision in (wanted, f"refs/remotes/origin/{wanted}"):
            if (
                commit := refs.get(revision)
                or refs.get(f"refs/remotes/{revision}")
                or git.commit_of(self.repo, revision)
            ):
                return Base(short_ref(revision), commit)
        return None

    def _usual_base(self) -> Base | None:
        tips = self.survey.tips
        for usual in _USUAL_BASES:
            ref = tips.symbolic.get(usual, usual)
            if ref in tips.refs:
                name = short_ref(ref)
                return self._in_upstream(name.removeprefix("origin/")) or Base(name, tips.refs[ref])
        return None

    def _in_upstream(self, branch: str) -> Base | None:
        """That branch on `upstream`, if it was asked. A fork's own main is old, or holds its owner's work."""
        is_asked = "upstream" in (*self.survey.project.config.fetch, *self.survey.fetched)
        commit = self.survey.tips.refs.get(f"refs/remotes/upstream/{branch}")
        return Base(f"upstream/{branch}", commit) if is_asked and commit else None

    @property
    def mainlines(self) -> set[str]:
        """The base, and its branch on the remotes that others merge into, which may be ahead of it."""
        if self.base is None:
            return set()
        branch = self.base.name.removeprefix("origin/").removeprefix("upstream/")
        return {self.base.name, f"origin/{branch}", f"upstream/{branch}"}

    def require_base(self) -> None:
        """Refuse a base that was named and is missing. Before the first commit, there is none to miss."""
        if self.wanted_base and self.base is None and self.survey.tips.commits:
            hint = f"correct its name, or fetch it: {shlex.join(FETCH_BRANCHES)}. In CI, use: {to_run('doctor --ci')}"
            raise UsageError(f"the base '{self.wanted_base}' does not exist, so nothing was compared with it", hint)

    @property
    def here(self) -> str:
        return short_ref(self.survey.tips.current or "HEAD")

    @cached_property
    def heads(self) -> list[str]:
        """This branch's commits: HEAD, and during a merge the other parent."""
        merging = git.commit_of(self.repo, "MERGE_HEAD") if (self.repo.git_dir / "MERGE_HEAD").exists() else None
        return [commit for commit in (self.survey.tips.head, merging) if commit]

    @property
    def settled_tip(self) -> str | None:
        """The base's tip. With no base, HEAD."""
        return self.base.commit if self.base else self.survey.tips.head

    @cached_property
    def settled(self) -> list[str]:
        """The commits whose records are not "added": `settled_tip` and the merge base."""
        tip, head = self.settled_tip, self.survey.tips.head
        if tip is None:
            return []
        if head is None or head == tip:
            return [tip]
        return list(dict.fromkeys([tip, *git.merge_bases(self.repo, tip, head)]))

    @cached_property
    def on_base(self) -> dict[str, Name]:
        return self.survey.members_at(self.settled_tip) if self.settled_tip else {}

    @cached_property
    def base_identities(self) -> set[str]:
        return {name.filename for name in self.on_base.values()}

    def is_added(self, name: Name) -> bool:
        """By identity, so that moving a record to archive/ does not add it."""
        return name.filename not in self.base_identities and name.filename not in self._at_merge_bases

    @cached_property
    def _at_merge_bases(self) -> set[str]:
        return {name.filename for commit in self.settled[1:] for name in self.survey.members_at(commit).values()}

    @cached_property
    def arrivals(self) -> dict[str, tuple[int, str]]:
        """For each identity that the base has had: its place in the order in which they reached it, and the commit."""
        log = git.additions(self.repo, self.settled[:1], self.survey.pathspecs, first_parent=True)
        order: dict[str, tuple[int, str]] = {}
        for place, change in enumerate(reversed(list(log))):
            for path in change.added:
                order.setdefault(layouts.identity(path), (place, change.commit))
        return order

    def names_of(self, name: Name) -> list[str]:
        """Each filename that a record has had at its number, its own first."""
        found = [name.filename]
        while (former := self._retitled.get(found[-1])) and former not in found:
            found.append(former)
        return found

    @cached_property
    def _retitled(self) -> dict[str, str]:
        head = self.survey.tips.head
        return self.lineage.retitled | in_place_of(
            self.survey.tree.values(), self.survey.members_at(head).values() if head else ()
        )

    @cached_property
    def shared_claims(self) -> "dict[int, list[RemoteClaim]]":
        """As they were last fetched."""
        if not self.survey.tips.own:
            return {}
        from floodmark.numbering.remote_claims import with_remotes

        chains = (chain for chains in with_remotes(self.survey).chains.values() for chain in chains)
        claims = (claim for chain in chains for claim in chain.claims if self.survey.series.may_own(claim.id))
        return grouped(claims, lambda claim: claim.number)

    def claim_of(self, name: Name) -> "RemoteClaim | None":
        """The shared claim that a record holds, by its id now or before."""
        claims = () if name.sub else self.shared_claims.get(name.number, ())
        # That of a record which git ignored has no slug.
        if own := [claim for claim in claims if claim.id in (name.stem, name.short_id)]:
            return own[0]
        return next((one for one in claims if one.id in map(layouts.without_suffix, self.names_of(name))), None)

    @cached_property
    def full_names(self) -> dict[str, str]:
        """The full name of every other ref that may yet be merged."""
        tips, project = self.survey.tips, self.survey.project
        refs = [ref for ref in tips.refs if ref != tips.current and _is_line_of_work(ref)]
        kept = [ref for ref in refs if not _matches(ref, project.config.ignore_refs)]
        if len(kept) < len(refs):
            project.note(f"{len(refs) - len(kept)} ref(s) were not compared, as ignore_refs asks")
        return {short_ref(ref): ref for ref in kept}

    @cached_property
    def others(self) -> dict[str, str]:
        """The tip of each of those, with the base first."""
        tips = {name: self.survey.tips.refs[ref] for name, ref in self.full_names.items()}
        if self.base and self.base.name != self.here:
            return {self.base.name: self.base.commit, **tips}
        return tips

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.survey, {*self.others.values(), *self.heads})

    @property
    def is_cut_short(self) -> bool:
        """Whether a shallow clone lacks some of the history of this branch or the others."""
        return any(commit in self.lineage.graph for commit in self.survey.tips.shallow)

    def pull_request(self, ref: str) -> str:
        """The number of the pull or merge request that a ref stands for. Empty for any other ref."""
        match = re.fullmatch(_PULL_REQUEST, self.full_names.get(ref, ""))
        return match[1] if match else ""

    def committed(self, tip: str) -> int:
        commit = self.lineage.graph.get(tip)  # a ref may point at an annotated tag
        return commit.committed if commit else 0

    @cached_property
    def unmerged(self) -> EverHad:
        """Of the records that the base lacks. A branch stacked on another has had that one's too."""
        return self.lineage.ever_had(self.lineage.authored.keys() - self.base_identities)

    def idleness(self, ref: str) -> str:
        """Why a ref will probably never be merged. Empty if it may be."""
        if self.pull_request(ref):
            merge_ref = f"{self.full_names[ref].rpartition('/')[0]}/merge"
            if merge_ref not in self.survey.tips.refs:
                return "probably closed"
        days = self.survey.project.config.dormant_days
        if self.base and days:
            behind = self.committed(self.base.commit) - self.committed(self.others[ref])
            if behind >= days * _SECONDS_A_DAY:
                return "dormant"
        return ""

    def copies(self, paths: Collection[str]) -> dict[str, dict[str, str]]:
        """For each record's path, the other refs whose tip has it, each with git's name for its document there."""
        wanted: dict[str, dict[bytes, list[tuple[str, str]]]] = {}
        for path in paths:
            entry = layouts.entry_of(path, name) if (name := self.name_of(path)) else path
            folder, _, filename = self.survey.git_path(entry).rpartition("/")
            wanted.setdefault(folder, {}).setdefault(os.fsencode(filename), []).append((path, path[len(entry) + 1 :]))
        tips = self.others if paths else {}
        at_tip: dict[str, dict[str, str]] = defaultdict(dict)
        with progress.stage("comparing refs"):
            for commit, folder, entries in git.find_entries(self.repo, set(tips.values()), wanted):
                for found, oid in entries.items():
                    at_tip[commit] |= {path: f"{oid}:{inner}".rstrip(":") for path, inner in wanted[folder][found]}
        copies: dict[str, dict[str, str]] = {path: {} for path in paths}
        for ref, tip in tips.items():
            for path, document in at_tip[tip].items():
                copies[path][ref] = document
        return copies

    def name_of(self, path: str) -> Name | None:
        """Also for what holds a number in no layout that can be read."""
        return self.survey.history.get(path) or self.survey.tree.get(path) or layouts.name_of(path)


def _is_line_of_work(ref: str) -> bool:
    return not ref.startswith(_NOT_LINES_OF_WORK) and _MERGE_QUEUE not in ref


def _matches(ref: str, patterns: Iterable[str]) -> bool:
    spellings = (ref, ref.removeprefix("refs/"), short_ref(ref))
    return any(fnmatchcase(spelling, pattern) for pattern in patterns for spelling in spellings)
