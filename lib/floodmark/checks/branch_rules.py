"""The rules that compare this tree with other refs, worktrees and reservations: one function and one row each."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from floodmark.checks.findings import Finding, Holder, command
from floodmark.checks.rule import Rule
from floodmark.numbering.collisions import Holding, Rivalry
from floodmark.numbering.survey import SHALLOW, UNSHALLOW, Survey, describe_claim, some
from floodmark.records import names
from floodmark.records.names import Key, Name
from floodmark.records.store import Inventory, Record

_TRY_AGAIN = "mend that, then run this again"


class Comparison(NamedTuple):
    """What these rules look at."""

    inventory: Inventory
    survey: Survey
    rivalry: Rivalry | None
    """None without git, or when git failed."""
    all_refs: bool = False
    failure: str = ""
    """Why the other refs could not be compared."""

    @property
    def added(self) -> list[Record]:
        return self.rivalry.added if self.rivalry else self.inventory.records


def branch_collision(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    rivalry = comparison.rivalry
    if rivalry is None:
        return
    reported = set()
    for record, rivals in rivalry.of(rivalry.added):
        reported.add(record.name.key)
        yield _collision_here(rule, rivalry, record, rivals)
    if comparison.all_refs:
        for group in rivalry.anywhere(reported):
            yield _collision_anywhere(rule._replace(severity="warning"), rivalry, group)


def _collision_here(rule: Rule, rivalry: Rivalry, record: Record, rivals: list[Holding]) -> Finding:
    here = rivalry.branches.here
    own = Holder(record.path, (here,), is_here=True, moves=True)
    others = [Holder(rival.path, rival.refs, rival.is_here, moves=False) for rival in rivals]
    theirs = "; ".join(f"{rival.name.filename} on {some(list(rival.refs), 2)}" for rival in rivals)
    message = f"{record.name.filename} on {here} has the same number as {theirs}"
    fix = command(rivalry.branches.survey.project, "renumber", record.path)
    finding = rule.finding(record.name.number, [holder.path for holder in (own, *others)], message, fix)
    return finding._replace(refs=_all_refs([own, *others]), holders=(*others, own))


def _collision_anywhere(rule: Rule, rivalry: Rivalry, group: list[Holding]) -> Finding:
    branches = rivalry.branches
    later = min(group, key=lambda held: (held.path in branches.on_base, held.is_here, len(held.refs)))
    holders, whereabouts = [], []
    for held in group:
        refs = (branches.here, *held.refs) if held.is_here else held.refs
        holders.append(Holder(held.path, refs, held.is_here, moves=held is later))
        whereabouts.append(f"{held.name.filename} on {some(list(refs), 2)}")
    fix = command(branches.survey.project, "renumber", later.path)
    if not later.is_here:
        fix = f"on {later.refs[0]}, run: {fix}"
    message = f"one number is held by {'; '.join(whereabouts)}"
    finding = rule.finding(later.name.number, [held.path for held in group], message, fix)
    return finding._replace(refs=_all_refs(holders), holders=tuple(sorted(holders, key=lambda holder: holder.moves)))


def _all_refs(holders: list[Holder]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ref for holder in holders for ref in holder.refs))


def stale_copy(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    rivalry = comparison.rivalry
    if rivalry is None:
        return
    base = rivalry.branches.base.name if rivalry.branches.base else "HEAD"
    for record, path in rivalry.stale_copies():
        message = f"{base} already has {record.name.filename}, renumbered, as {path}"
        fix = f"move any new text into {path}, then remove the copy: git rm -f {shlex.quote(record.path)}"
        yield rule.finding(record.name.number, (record.path, path), message, fix)._replace(refs=(base,))


class _InWorktree(NamedTuple):
    root: Path
    path: str
    name: Name


def claim_conflict(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    if comparison.failure:  # there is no telling which records are added
        return
    survey = comparison.survey
    reserved = {claim.number: claim for claim in survey.reservations()}
    elsewhere = _only_in_other_worktrees(survey, comparison.rivalry, comparison.added)
    for record in comparison.added:
        name = record.name
        holders = []
        if name.number in reserved and not name.sub:
            holders.append(describe_claim(reserved[name.number]))
        if name.key in elsewhere:
            holders += _describe_rivals(name, elsewhere[name.key])
        if holders:
            fix = command(survey.project, "renumber", record.path)
            yield rule.about(record, f"its number is also held by {some(holders)}", fix)


def _only_in_other_worktrees(
    survey: Survey, rivalry: Rivalry | None, added: list[Record]
) -> dict[Key, list[_InWorktree]]:
    """The files at the added records' numbers that this tree neither has nor has done away with."""
    wanted = {record.name.key for record in added if record.name.number}
    here = {name.filename for name in survey.tree.values()}
    files = []
    for root, held in survey.siblings.items():
        files += [_InWorktree(root, path, name) for path, name in held.items() if name.filename not in here]
    return _by_key([file for file in files if file.name.key in wanted], rivalry)


def _by_key(files: list[_InWorktree], rivalry: Rivalry | None) -> dict[Key, list[_InWorktree]]:
    retired = rivalry.retired([file.path for file in files]) if rivalry else set()
    found: dict[Key, list[_InWorktree]] = {}
    for file in files:
        if file.name.filename not in retired:
            found.setdefault(file.name.key, []).append(file)
    return found


def _describe_rivals(name: Name, files: list[_InWorktree]) -> list[str]:
    beside = names.companions([name, *(file.name for file in files)])
    if name in beside:
        return []
    return [f"{file.path} in the worktree {file.root}" for file in files if file.name not in beside]


def survey_incomplete(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    for message, fix in _blind_spots(comparison):
        yield rule.finding(None, (), message, fix, subject=message)


def _blind_spots(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """What could not be looked at, each with its fix."""
    survey = comparison.survey
    if comparison.failure:
        yield f"other refs were not compared: {comparison.failure}", _TRY_AGAIN
    for source in survey.failures:
        yield f"could not survey the {source.name}: {source.reason}", _TRY_AGAIN
    if comparison.rivalry is None:
        return
    if survey.tips.shallow:
        yield SHALLOW, UNSHALLOW
    branches = comparison.rivalry.branches
    # In a repository with no commit there is nothing that a base would have shown.
    if branches.base is None and (branches.wanted_base or survey.tips.head):
        missing = f"the base '{branches.wanted_base}' does not exist" if branches.wanted_base else "no base was found"
        fetch = "git fetch origin '+refs/heads/*:refs/remotes/origin/*'"
        fix = f"{fetch}, or name the base with --base REF or `base` in the config"
        yield f"{missing}, so only uncommitted records were compared with other refs", fix


RULES = (
    Rule("branch-collision", "error", "another ref has a different record at an added number", branch_collision),
    Rule("stale-copy", "error", "the base has an added record under another number", stale_copy),
    Rule("claim-conflict", "warning", "a worktree or a reservation has the number", claim_conflict, decides=False),
    Rule("survey-incomplete", "warning", "something that might hold a number could not be read", survey_incomplete),
)
