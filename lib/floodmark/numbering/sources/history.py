"""Every record that was ever committed, on any ref or worktree HEAD, in any folder that the series has had."""

from functools import cache

from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import NO_GIT, Holder, Reading, numbers_of, records_at, some
from floodmark.numbering.tips import short_ref
from floodmark.records.names import Name
from floodmark.support import git

SHALLOW = "this is a shallow clone, so older history was not surveyed"
UNSHALLOW = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"


def read(evidence: Evidence) -> Reading:
    repo = evidence.project.repo
    if repo is None:
        return Reading(reachable=False, reason=NO_GIT)
    known = evidence.tree_in_git
    added_by: dict[str, str] = {}
    history: dict[str, Name] = {}
    for home in evidence.homes:
        added_by |= home.added_by
        history |= evidence.from_root(home.series.members(home.added_by, known))
    evidence.history = history

    def holders(number: int) -> list[Holder]:
        found = []
        for path, name in records_at(number, history):
            if path not in evidence.tree:
                found.append(Holder(name.stem, f"{path} {_origin(repo, added_by[evidence.git_path(path)])}"))
        return found

    @cache
    def in_head() -> frozenset[int]:
        """With no record on disk, as outside a sparse checkout, these stand in for the tree."""
        head = evidence.tips.head
        return numbers_of(evidence.members_at(head).values() if head and not evidence.tree else ())

    return Reading(
        numbers_of(history.values()),
        holders,
        vouches_for=lambda number: number in in_head(),
        reason=SHALLOW if evidence.tips.shallow else None,
    )


def _origin(repo: git.Repo, commit: str) -> str:
    where = some([short_ref(ref) for ref in git.refs_containing(repo, commit)]) or "a detached HEAD"
    return f"in the history of {where} (commit {commit[:10]})"
