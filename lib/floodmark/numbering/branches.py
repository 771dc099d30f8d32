"""The base, and which of a series' files the tip of each other ref holds."""

import os
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from floodmark.numbering.sources.history import short_ref
from floodmark.numbering.survey import Survey
from floodmark.records import layouts
from floodmark.records.names import Name
from floodmark.support import git, progress

_USUAL_BASES = ("refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master",
                "refs/heads/main", "refs/heads/master")  # fmt: skip
# Nobody will merge these.
_NOT_LINES_OF_WORK = ("refs/stash", "refs/notes/", "refs/replace/", "refs/original/", "refs/bisect/", "refs/prefetch/")
_SEARCHED_ONE_BY_ONE = 20
_RECORD_MODES = (b"100644", b"100755", b"40000")  # a symlink only points at a record


class Base(NamedTuple):
    name: str
    commit: str


class Branches:
    """What git says about one series. Paths are from the root."""

    def __init__(self, survey: Survey, repo: git.Repo, base: str | None = None) -> None:
        self.survey, self.repo = survey, repo
        self.wanted_base = base or survey.project.config.base
        self.base = self._find_base()
        self._prefix = survey.project.git_prefix

    def _find_base(self) -> Base | None:
        tips = self.survey.tips
        if self.wanted_base:
            commit = git.commit_of(self.repo, self.wanted_base)
            return Base(short_ref(self.wanted_base), commit) if commit else None
        for usual in _USUAL_BASES:
            ref = tips.symbolic.get(usual, usual)
            if ref in tips.refs:
                return Base(short_ref(ref), tips.refs[ref])
        return None

    @cached_property
    def current_ref(self) -> str | None:
        return git.current_branch(self.repo)

    @property
    def here(self) -> str:
        return short_ref(self.current_ref or "HEAD")

    @cached_property
    def heads(self) -> list[str]:
        """This branch's commits: HEAD, and during a merge the other parent."""
        merging = git.commit_of(self.repo, "MERGE_HEAD") if (self.repo.git_dir / "MERGE_HEAD").exists() else None
        return [commit for commit in (self.survey.tips.head, merging) if commit]

    @cached_property
    def settled(self) -> list[str]:
        """The commits whose records are not "added": the base's tip and the merge base. With no base, HEAD."""
        head = self.survey.tips.head
        if self.base is None:
            return [head] if head else []
        if head is None or head == self.base.commit:
            return [self.base.commit]
        return list(dict.fromkeys([self.base.commit, *git.merge_bases(self.repo, self.base.commit, head)]))

    @cached_property
    def on_base(self) -> dict[str, Name]:
        return self.files_at(self.settled[0]) if self.settled else {}

    @cached_property
    def settled_filenames(self) -> set[str]:
        """By filename, so that moving a record to archive/ does not add it."""
        trees = (self.on_base, *map(self.files_at, self.settled[1:]))
        return {name.filename for held in trees for name in held.values()}

    @cached_property
    def arrivals(self) -> dict[str, int]:
        """For each committed filename, its place in the order in which files reached this branch."""
        log = git.additions(self.repo, self.heads[:1], self.survey.series.pathspecs, first_parent=True)
        oldest_first = list(log)[::-1]
        order: dict[str, int] = {}
        for _, _, paths in oldest_first:
            place = len(order)
            for path in paths:
                order.setdefault(layouts.identity(path), place)
        return order

    def files_at(self, commit: str) -> dict[str, Name]:
        return self.survey.series.members_at(self.repo, commit, self.survey.tree)

    @cached_property
    def others(self) -> dict[str, str]:
        """Every other ref, by short name, with the base first."""
        patterns = self.survey.project.config.ignore_refs
        refs = {
            name: oid
            for name, oid in self.survey.tips.refs.items()
            if name != self.current_ref and not name.startswith(_NOT_LINES_OF_WORK)
        }
        kept = {short_ref(name): oid for name, oid in refs.items() if not _matches(name, patterns)}
        if len(kept) < len(refs):
            self.survey.project.note(f"{len(refs) - len(kept)} ref(s) were not compared, as ignore_refs asks")
        if self.base and self.base.name != self.here:
            return {self.base.name: self.base.commit, **kept}
        return kept

    def holders(self, paths: Collection[str]) -> dict[str, list[str]]:
        """For each record's path, the other refs whose tip has it. Two git processes a folder, however many refs."""
        found: dict[str, list[str]] = {path: [] for path in paths}
        for folder, wanted in _by_folder(paths).items():
            at_tip = self._entries_at_tips(folder, wanted)
            for ref, tip in self.others.items():
                for entry in at_tip.get(tip, ()):
                    found[wanted[entry]].append(ref)
        return found

    def _entries_at_tips(self, folder: str, wanted: Collection[bytes]) -> dict[str, list[bytes]]:
        """Which of the wanted entries each tip has in a folder. Most tips share a tree, which is read once."""
        tips = list(dict.fromkeys(self.others.values()))
        place = (self._prefix + folder).rstrip("/")
        trees = git.inspect(self.repo, [f"{tip}:{place}" for tip in tips])
        with progress.stage("comparing refs"):
            contents = git.contents(self.repo, dict(filter(None, trees)))
            in_tree = {oid: _present(wanted, data, len(oid) // 2) for oid, data in contents}
        return {tip: in_tree[tree[0]] for tip, tree in zip(tips, trees, strict=True) if tree}

    def ever_had(self, commits: Iterable[str], paths: Collection[str]) -> set[str]:
        """The identities, of these records' paths, that the history of these commits ever held."""
        if not paths:
            return set()
        wanted = paths if len(paths) <= _SEARCHED_ONE_BY_ONE else _by_folder(paths)
        specs = [git.literal((self._prefix + path).rstrip("/")) for path in wanted]
        added = {path for _, _, found in git.additions(self.repo, commits, specs) for path in found}
        return {layouts.identity(path) for path in paths if self._prefix + path in added}


def _by_folder(paths: Iterable[str]) -> dict[str, dict[bytes, str]]:
    """Records' paths, by their folder and then by their entry's name as a tree object spells it."""
    found: dict[str, dict[bytes, str]] = {}
    for path in paths:
        if place := layouts.split(path):
            found.setdefault(place.folder, {})[os.fsencode(place.name.filename)] = path
    return found


def _matches(ref: str, patterns: Iterable[str]) -> bool:
    spellings = (ref, ref.removeprefix("refs/"), short_ref(ref), ref.removeprefix("refs/tags/"))
    return any(fnmatchcase(spelling, pattern) for pattern in patterns for spelling in spellings)


def _present(wanted: Collection[bytes], tree: bytes, id_bytes: int) -> list[bytes]:
    """Which of these files and folders a raw tree object lists. Each entry is `mode name NUL id`."""
    if len(wanted) <= _SEARCHED_ONE_BY_ONE:
        return [name for name in wanted if any(b"%s %s\0" % (mode, name) in tree for mode in _RECORD_MODES)]
    entries = re.findall(rb"([0-7]+) ([^\0]+)\0.{%d}" % id_bytes, tree, re.DOTALL)
    return [name for mode, name in entries if name in wanted and mode in _RECORD_MODES]
