"""Every record that was ever committed, on any ref or worktree HEAD."""

from floodmark.numbering.sources import additions
from floodmark.numbering.sources.source import NO_GIT, Evidence, Holder, Reading, numbers_of, records_at, some
from floodmark.numbering.tips import short_ref as short_ref
from floodmark.records.names import Name
from floodmark.support import git

SHALLOW = "this is a shallow clone, so older history was not surveyed"
UNSHALLOW = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"


def read(evidence: Evidence) -> Reading:
    repo = evidence.project.repo
    if repo is None:
        return Reading(reachable=False, reason=NO_GIT)
    added_by: dict[str, str] = {}
    history: dict[str, Name] = {}
    for series, added in additions.ever_added(evidence.project, repo, evidence.series, evidence.tips):
        added_by |= added
        history |= series.members(added, evidence.tree)
    evidence.history = history

    def holders(number: int) -> list[Holder]:
        elsewhere = [(path, name) for path, name in records_at(number, history) if path not in evidence.tree]
        return [Holder(name.stem, f"{path} {_origin(repo, added_by[path])}") for path, name in elsewhere]

    return Reading(numbers_of(history.values()), holders, reason=SHALLOW if evidence.tips.shallow else None)


def _origin(repo: git.Repo, commit: str) -> str:
    where = some([short_ref(ref) for ref in git.refs_containing(repo, commit)]) or "a detached HEAD"
    return f"in the history of {where} (commit {commit[:10]})"
