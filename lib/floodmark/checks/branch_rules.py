"""The rules that compare this tree with other refs, worktrees and reservations: one function and one row each."""

import posixpath
from collections.abc import Iterable, Iterator

from floodmark.checks import precedence
from floodmark.checks.fix_commands import removal, removal_of_a_twin, renumber_fix
from floodmark.checks.fixes import Fix, command, shell
from floodmark.checks.rule import Context, Finding, Holder, Rule
from floodmark.numbering import collisions
from floodmark.numbering.branches import FETCH_BRANCHES, Branches
from floodmark.numbering.claims_file import describe_claim
from floodmark.numbering.collisions import Holding, InWorktree
from floodmark.numbering.local import SHALLOW, UNSHALLOW
from floodmark.records import layouts
from floodmark.records.store import Record
from floodmark.support import clock
from floodmark.support.words import at_most, some

_TRY_AGAIN = "fix that, then run this again"
_MOST_IN_A_MESSAGE = 4


def branch_collision(rule: Rule, context: Context) -> Iterator[Finding]:
    finder = context.collision_finder
    if finder is None:
        return
    reported = set()
    texts = finder.texts([held for _, own, rivals in finder.collisions if not own.written for held in (own, *rivals)])
    for record, own, rivals in finder.collisions:
        if [one for one in (own, *rivals) if precedence.is_on_the_base(finder.branches, one)] == [own]:
            continue
        reported.add(own.name.key)
        finding = _collision_here(rule, finder.branches, own, rivals)
        keeper = finding.holders[0]
        if not own.written and keeper.path != own.path and texts[own.path].gist == texts[keeper.path].gist != ():
            finding = finding._replace(holders=(), remedy=removal_of_a_twin(context.project, record, keeper.path))
        yield finding
    for record in finder.added:
        claims = finder.branches.shared_claims.get(record.number)
        if claims and not record.name.sub and record.key not in reported and not finder.branches.claim_of(record.name):
            message = f"{record.name.filename} has a number that {claims[0].by} has claimed, for {claims[0].id}"
            words = "if it is that record, commit it under that name first; else"
            holders = (Holder(record.path, (finder.branches.here,), is_here=True, moves=True),)
            yield rule.about(
                record, message, command(context.project, "renumber", record.path, words=words), holders=holders
            )
    if context.all_refs:
        for group in finder.anywhere(reported):
            yield _collision_anywhere(rule, finder.branches, group)


def _collision_here(rule: Rule, branches: Branches, own: Holding, rivals: list[Holding]) -> Finding:
    holders = precedence.across_refs(branches, [own, *rivals])
    theirs = "; ".join(
        at_most([f"{rival.name.filename} on {some(rival.refs, 2)}" for rival in rivals], _MOST_IN_A_MESSAGE)
    )
    message = f"{own.name.filename} on {branches.here} has the same number as {theirs}"
    if sum(not holder.idle for holder in holders) < 2:
        rule = rule._replace(severity="warning")
        message += f" ({', '.join(sorted({holder.idle for holder in holders if holder.idle}))})"
    fix = renumber_fix(branches, holders)
    claim = branches.claim_of(own.name)
    if holders[0].is_here and holders[0].path == own.path and rule.severity == "error":
        if branches.survey.options.is_ci and not (claim and _have_all_seen(branches, claim.at, holders[1:])):
            words = "the other's check may have passed already, so have that one renumbered, or else"
            fix = command(branches.survey.project, "renumber", own.path, words=words)
        else:
            rule = rule._replace(severity="warning")
    elif not claim and own.name.number in branches.shared_claims:  # whoever has it now, it was typed over a claim
        rule = rule._replace(severity="error")
    paths = [held.path for held in (own, *rivals)]
    refs = [branches.here, *(ref for rival in rivals for ref in rival.refs)]
    finding = rule.finding(own.name.number, paths, message, fix)
    return finding._replace(refs=tuple(dict.fromkeys(refs)), holders=holders)


def _have_all_seen(branches: Branches, claimed_at: str, rivals: Iterable[Holder]) -> bool:
    """Whether each live rival was last pushed after the claim, so that its own check has failed on that."""
    claimed = clock.parse(claimed_at)
    tips = [
        branches.others[ref]
        for rival in rivals
        for ref in rival.refs
        if ref in branches.others and not branches.idleness(ref)
    ]
    return claimed is not None and all(branches.committed(tip) >= claimed.timestamp() for tip in tips)


def reused_number(rule: Rule, context: Context) -> Iterator[Finding]:
    for record, former in context.collision_finder.reusing() if context.collision_finder else ():
        fix = command(context.project, "renumber", record.path, words="unless it is that record under a new name")
        yield rule.about(record, f"its number was that of {former}, which may still be cited", fix, former)


def _collision_anywhere(rule: Rule, branches: Branches, group: list[Holding]) -> Finding:
    holders = precedence.across_refs(branches, group)
    places = [f"{layouts.identity(holder.path)} on {some(holder.refs, 2)}" for holder in holders]
    message = f"one number is held by {'; '.join(at_most(places, _MOST_IN_A_MESSAGE))}"
    refs = dict.fromkeys(ref for held in group for ref in (*[branches.here] * held.is_here, *held.refs))
    finding = rule.finding(
        group[0].name.number, [held.path for held in group], message, renumber_fix(branches, holders)
    )
    return finding._replace(severity="warning", refs=tuple(refs), holders=holders)


def stale_copy(rule: Rule, context: Context) -> Iterator[Finding]:
    if not (finder := context.collision_finder):
        return
    base = finder.branches.base.name if finder.branches.base else "HEAD"
    for record, original, is_identical in finder.stale_copies():
        words = "" if is_identical else f"move any new text into {original}, then remove the copy"
        if not record.name.suffix:  # only a folder's main document was compared
            words = f"move any new text or file into {posixpath.dirname(original)}, then remove the copy"
        message = f"{base} already has {record.name.filename}, renumbered, as {original}"
        fix = removal(context.project, record, words)
        yield rule.finding(record.number, (record.path, original), message, fix, refs=(base,))


def claim_conflict(rule: Rule, context: Context) -> Iterator[Finding]:
    if context.failure:  # there is no telling which records are added
        return
    survey = context.survey
    reserved = {(claim.number, ""): claim for claim in survey.reservations()}
    added = context.collision_finder.added if context.collision_finder else context.inventory.records
    in_worktrees = collisions.worktree_rivals(survey, context.collision_finder, added)
    for record in added:
        rivals = in_worktrees.get(record.path, [])
        holders = [f"{rival.path} in the worktree {context.project.way_to(rival.root)}" for rival in rivals]
        if claim := reserved.get(record.key):
            holders.insert(0, describe_claim(claim))
        if holders:
            fix = _one_side_moves(context, record, [] if claim else rivals)
            yield rule.about(record, f"its number is also held by {some(holders)}", fix)


def _one_side_moves(context: Context, record: Record, rivals: list[InWorktree]) -> Fix:
    project, finder = context.survey.project, context.collision_finder
    if rivals and finder and precedence.comes_first(finder.branches, record.name, [one.name for one in rivals]):
        root, path, _ = rivals[-1]
        return command(project, "renumber", path).after(
            ("cd", project.way_to(root)), has_noxfile=(root / "noxfile.py").exists()
        )
    return command(project, "renumber", record.path)


def survey_incomplete(rule: Rule, context: Context) -> Iterator[Finding]:
    """A gate that could not judge does not pass. What this machine alone lacks, or can fetch, only warns."""
    survey, blind = context.survey, rule._replace(severity="error")
    if context.failure:
        yield _incomplete(blind, f"other refs were not compared: {context.failure}")
    for source in survey.failures:
        yield _incomplete(
            blind if source.name == "refs" else rule, f"could not survey the {source.name}: {source.reason}"
        )
    for remote, answer in survey.fetched.items():
        if answer.trouble:
            yield _incomplete(blind, f"could not fetch {remote}, so its records were not compared: {answer.trouble}")
    for path, reason in context.unsearched.items():
        yield rule.finding(None, [path], f"it was not searched for citations: {reason}", _TRY_AGAIN)
    if context.branches is None:
        return
    branches = context.branches
    if branches.is_cut_short:
        yield _incomplete(rule, SHALLOW, shell(*UNSHALLOW))
    # In a repository with no commit there is nothing that a base would have shown.
    if branches.base is None and survey.tips.commits:
        missing = f"the base '{branches.wanted_base}' does not exist" if branches.wanted_base else "no base was found"
        fix = shell(*FETCH_BRANCHES, words="name the base with --base REF or `base` in the config, or fetch it")
        yield _incomplete(rule, f"{missing}, so only uncommitted records were compared with other refs", fix)


def _incomplete(rule: Rule, message: str, fix: Fix | str = _TRY_AGAIN) -> Finding:
    return rule.finding(None, (), message, fix, subject=message)


def pending_renumber(rule: Rule, context: Context) -> Iterator[Finding]:
    if context.project.journal.exists():
        message = "a renumber was interrupted, and its changes are pending"
        yield rule.finding(None, (), message, command(context.project, "renumber"))


RULES = (
    Rule("branch-collision", "error", "another ref has a different record at an added number", branch_collision),
    Rule("reused-number", "warning", "an added record has a number that another has had on the base", reused_number),
    Rule("stale-copy", "error", "the base has an added record under another number", stale_copy),
    Rule("claim-conflict", "warning", "a worktree or a reservation has the number", claim_conflict, decides=False),
    Rule("survey-incomplete", "warning", "something that might hold a number could not be read", survey_incomplete),
    Rule("pending-renumber", "error", "a renumber was interrupted", pending_renumber),
)
