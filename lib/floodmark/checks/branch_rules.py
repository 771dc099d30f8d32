"""The rules that compare this tree with other refs, worktrees and reservations: one function and one row each."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.checks import precedence, remedies
from floodmark.checks.findings import Finding, advice, command, shell
from floodmark.checks.rule import Rule
from floodmark.numbering import worktree_rivals
from floodmark.numbering.branches import FETCH_BRANCHES, Branches
from floodmark.numbering.claims_file import describe_claim
from floodmark.numbering.collisions import Holding, Rivalry
from floodmark.numbering.sources.history import SHALLOW, UNSHALLOW
from floodmark.numbering.sources.source import some
from floodmark.numbering.survey import Survey
from floodmark.numbering.worktree_rivals import InWorktree
from floodmark.records.store import Inventory, Record

_TRY_AGAIN = "mend that, then run this again"
_MOST_IN_A_MESSAGE = 4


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
    for _, own, rivals in rivalry.contests:
        reported.add(own.name.key)
        yield _collision_here(rule, rivalry.branches, own, rivals)
    if comparison.all_refs:
        for group in rivalry.anywhere(reported):
            yield _collision_anywhere(rule, rivalry.branches, group)


def _collision_here(rule: Rule, branches: Branches, own: Holding, rivals: list[Holding]) -> Finding:
    holders = precedence.across_refs(branches, [own, *rivals])
    theirs = _listed([f"{rival.name.filename} on {some(list(rival.refs), 2)}" for rival in rivals])
    message = f"{own.name.filename} on {branches.here} has the same number as {theirs}"
    if sum(not holder.idle for holder in holders) < 2:
        rule = rule._replace(severity="warning")
        message += f" ({', '.join(sorted({holder.idle for holder in holders if holder.idle}))})"
    paths = [held.path for held in (own, *rivals)]
    refs = [branches.here, *(ref for rival in rivals for ref in rival.refs)]
    finding = rule.finding(own.name.number, paths, message, remedies.renumbering(branches, holders))
    return finding._replace(refs=tuple(dict.fromkeys(refs)), holders=holders)


def _collision_anywhere(rule: Rule, branches: Branches, group: list[Holding]) -> Finding:
    holders = precedence.across_refs(branches, group)
    whereabouts, refs = [], []
    for held in group:
        its_refs = [branches.here, *held.refs] if held.is_here else list(held.refs)
        whereabouts.append(f"{held.name.filename} on {some(its_refs, 2)}")
        refs += its_refs
    message = f"one number is held by {_listed(whereabouts)}"
    paths = [held.path for held in group]
    finding = rule.finding(group[0].name.number, paths, message, remedies.renumbering(branches, holders))
    return finding._replace(severity="warning", refs=tuple(dict.fromkeys(refs)), holders=holders)


def _listed(whereabouts: list[str]) -> str:
    shown = whereabouts[:_MOST_IN_A_MESSAGE]
    if len(shown) < len(whereabouts):
        shown.append(f"and {len(whereabouts) - len(shown)} more")
    return "; ".join(shown)


def stale_copy(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    if comparison.rivalry is None:
        return
    branches, copies = comparison.rivalry.branches, comparison.rivalry.stale_copies()
    base = branches.base.name if branches.base else "HEAD"
    for (record, original, _), fix in zip(copies, remedies.removals(branches, copies), strict=True):
        message = f"{base} already has {record.name.filename}, renumbered, as {original}"
        yield rule.finding(record.name.number, (record.path, original), message, fix)._replace(refs=(base,))


def claim_conflict(rule: Rule, comparison: Comparison) -> Iterator[Finding]:
    if comparison.failure:  # there is no telling which records are added
        return
    survey = comparison.survey
    reserved = {(claim.number, ""): claim for claim in survey.reservations()}
    in_worktrees = worktree_rivals.find(survey, comparison.rivalry, comparison.added)
    for record in comparison.added:
        rivals = in_worktrees.get(record.path, [])
        holders = [f"{rival.path} in the worktree {rival.root}" for rival in rivals]
        if claim := reserved.get(record.name.key):
            holders.insert(0, describe_claim(claim))
        if holders:
            fix = _one_side_moves(comparison, record, [] if claim else rivals)
            yield rule.about(record, f"its number is also held by {some(holders)}", fix)


def _one_side_moves(comparison: Comparison, record: Record, rivals: list[InWorktree]) -> str:
    project, rivalry = comparison.survey.project, comparison.rivalry
    if rivals and rivalry and precedence.comes_first(rivalry.branches, record.name, [one.name for one in rivals]):
        return remedies.renumbering_in(project, rivals[-1].root, rivals[-1].path)
    return command(project, "renumber", record.path)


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
    for remote, reason in survey.fetched.items():
        if reason:
            yield f"could not fetch {remote}, so it may have records that were not compared: {reason}", _TRY_AGAIN
    if comparison.rivalry is None:
        return
    branches = comparison.rivalry.branches
    if branches.is_cut_short:
        yield SHALLOW, shell(UNSHALLOW)
    # In a repository with no commit there is nothing that a base would have shown.
    if branches.base is None and survey.tips.commits:
        missing = f"the base '{branches.wanted_base}' does not exist" if branches.wanted_base else "no base was found"
        fix = advice("name the base with --base REF or `base` in the config, or fetch it", shell(FETCH_BRANCHES))
        yield f"{missing}, so only uncommitted records were compared with other refs", fix


RULES = (
    Rule("branch-collision", "error", "another ref has a different record at an added number", branch_collision),
    Rule("stale-copy", "error", "the base has an added record under another number", stale_copy),
    Rule("claim-conflict", "warning", "a worktree or a reservation has the number", claim_conflict, decides=False),
    Rule("survey-incomplete", "warning", "something that might hold a number could not be read", survey_incomplete),
)
