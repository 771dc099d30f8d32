"""The records in the repository's other checkouts, as they stand on disk."""

from functools import partial
from pathlib import Path

from floodmark.errors import UsageError
from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import NO_GIT, Holder, Reading, numbers_of, records_at
from floodmark.records.names import Name

_LOST = (
    "git does not know where this repository's main checkout is; "
    'run this in that checkout: git config core.worktree "$PWD"'
)


def read(evidence: Evidence) -> Reading:
    project = evidence.project
    if project.repo is None:
        return Reading(reachable=False, reason=NO_GIT)
    checkouts = [checkout.path for checkout in evidence.tips.worktrees] or [project.repo.top]
    if project.repo.common_dir in checkouts:
        raise UsageError(_LOST)
    evidence.siblings = {}
    for top in checkouts:
        if held := _records_in(evidence, top):
            evidence.siblings[top / project.git_prefix] = held
    numbers = numbers_of(name for held in evidence.siblings.values() for name in held.values())
    return Reading(numbers, partial(_holders, evidence), reason=_about_the_missing(checkouts))


def _about_the_missing(checkouts: list[Path]) -> str | None:
    gone = ", ".join(str(top) for top in checkouts if not top.is_dir())
    return f"no longer on disk: {gone}" if gone else None


def _records_in(evidence: Evidence, top: Path) -> dict[str, Name]:
    """Of this very checkout, only what was left behind in the series' other folders."""
    project, series = evidence.project, evidence.series
    root = top / project.git_prefix
    elsewhere: dict[str, Name] = {}
    for other in evidence.other_folders:
        elsewhere |= evidence.from_root(other.members_under(top))
    if root / series.folder == project.locate(series.folder):
        return {path: name for path, name in elsewhere.items() if path not in evidence.tree}
    return series.members_under(root) | elsewhere


def _holders(evidence: Evidence, number: int) -> list[Holder]:
    found = []
    for root, held in evidence.siblings.items():
        for path, name in records_at(number, held):
            if path not in evidence.tree:
                found.append(Holder(name.stem, f"{path} in the worktree {root}"))
    return found
