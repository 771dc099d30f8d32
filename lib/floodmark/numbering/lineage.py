"""When each record was first authored, and whose history has held it. Two git processes, whatever is asked."""

from collections.abc import Collection
from functools import cached_property

from floodmark.numbering.survey import Survey
from floodmark.records.names import Name
from floodmark.support import git, progress


class EverHad:
    """Which of some records each commit's history has held, as one bit a record."""

    def __init__(self, bits: dict[str, int], masks: dict[str, int]) -> None:
        self._bits, self._masks = bits, masks

    def __call__(self, commit: str, identity: str) -> bool:
        return bool(self._masks.get(commit, 0) & self._bits[identity])

    def how_many(self, commit: str) -> int:
        return self._masks.get(commit, 0).bit_count()


class Lineage:
    """The history of some tips. A record is known by its identity, whichever of the series' folders it was in."""

    def __init__(self, survey: Survey, repo: git.Repo, tips: Collection[str]) -> None:
        self._survey, self._repo, self._tips = survey, repo, tips

    @cached_property
    def graph(self) -> dict[str, git.Commit]:
        return git.commit_graph(self._repo, self._tips)

    @cached_property
    def _changes(self) -> list[git.Change]:
        with progress.stage("reading git history"):
            return list(git.changes(self._repo, self._tips, self._survey.pathspecs))

    @cached_property
    def authored(self) -> dict[str, int]:
        """When each committed record took its number, by the author's clock, which a rebase leaves alone."""
        first: dict[str, int] = {}
        oldest_first = self._changes[::-1]
        for change in sorted(oldest_first, key=self._when):
            replaced = {name.key: name.filename for name in self._names(change.removed)}
            for name in self._names(change.added):
                # A record that is given a new title in its name has had its number all along.
                when = first.get(replaced.get(name.key, ""), self._when(change))
                first.setdefault(name.filename, when)
        return first

    def ever_had(self, identities: Collection[str]) -> EverHad:
        bits = {identity: 1 << place for place, identity in enumerate(identities)}
        had: dict[str, int] = {}
        for change in self._changes:
            had[change.commit] = sum({bits.get(name.filename, 0) for name in self._names(change.added)})
        for commit, facts in self.graph.items():
            mask = had.get(commit, 0)
            for parent in facts.parents:
                mask |= had[parent]
            had[commit] = mask
        return EverHad(bits, had)

    def _when(self, change: git.Change) -> int:
        return self.graph[change.commit].written

    def _names(self, git_paths: list[str]) -> list[Name]:
        known = self._survey.history
        return [known[path] for path in map(self._survey.root_path, git_paths) if path in known]
