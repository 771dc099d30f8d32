"""The records in the repository's other checkouts, as they stand on disk."""

from functools import partial

from floodmark.numbering.sources.source import NO_GIT, Evidence, Holder, Reading, numbers_of, records_at


def read(evidence: Evidence) -> Reading:
    project, series = evidence.project, evidence.series
    if project.repo is None:
        return Reading(reachable=False, reason=NO_GIT)
    own = project.locate(series.folder)
    for checkout in evidence.tips.worktrees:
        root = checkout.path / project.git_prefix
        if root / series.folder != own:
            evidence.siblings[root] = series.members_under(root)
    numbers = numbers_of(name for held in evidence.siblings.values() for name in held.values())
    return Reading(numbers, partial(_holders, evidence), reason=_gone(evidence))


def _gone(evidence: Evidence) -> str | None:
    gone = [str(checkout.path) for checkout in evidence.tips.worktrees if not checkout.path.is_dir()]
    return f"no longer on disk: {', '.join(gone)}" if gone else None


def _holders(evidence: Evidence, number: int) -> list[Holder]:
    found = []
    for root, held in evidence.siblings.items():
        for path, name in records_at(number, held):
            if path not in evidence.tree:
                found.append(Holder(name.stem, f"{path} in the worktree {root}"))
    return found
