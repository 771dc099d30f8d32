"""The answers of the verbs that change files: renumber, migrate, index, init and doctor's repairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from floodmark.edits import Edit, destination
from floodmark.output import Reply, refusal_json, split_lines, with_refusals
from floodmark.support.encoding import plain
from floodmark.support.words import counted, to_run

if TYPE_CHECKING:
    from floodmark.commands.index import Indexing
    from floodmark.commands.renumber.outcome import Plan
    from floodmark.hooks.managed_block import Step
    from floodmark.indexes.index_text import Change, Doubt
    from floodmark.proposals.migrate import Migration

_NOTHING_TO_DO = {
    "move": "no record has to move, and no draft waits for a number",
    "catch-up": "this branch has no stale citation",
    "abort": "the interrupted change is dropped",
}

_HINT = "fix it by hand, then run this again"


def as_diff(edits: Sequence[Edit], moves: Mapping[str, str] = {}) -> list[str]:
    from difflib import unified_diff

    renames = {old: [f"rename from {old}", f"rename to {new}"] for old, new in moves.items()}
    lines: list[str] = []
    for edit in edits:
        target = destination(edit.path, moves)
        lines += renames.pop(edit.path, ())
        before, after = (plain(data).removesuffix("\n").split("\n") for data in (edit.before, edit.after))
        lines += unified_diff(before, after, f"a/{edit.path}", f"b/{target}", n=1, lineterm="")
    return [*chain(*renames.values()), *lines]


def renumbered(plan: Plan, *, dry_run: bool) -> Reply:
    edited = [destination(edit.path, plan.moves) for edit in plan.edits]
    data = {
        "id": plan.new_id,
        "old_id": plan.old_id,
        "number": plan.number,
        "action": plan.action,
        "dry_run": dry_run,
        "records": [{"id": moved.new_id, "old_id": moved.old_id, "number": moved.number} for moved in plan.records],
        "moved": plan.moves,
        "changed": edited,
        "inferred": [line._asdict() for line in plan.inferred],
        "ambiguous": [line._asdict() for line in plan.ambiguous],
        "not_moved": [entry._asdict() for entry in plan.staying],
    }
    outcome = "would become" if dry_run and plan.action in ("move", "undo") else "is now"
    said = [f"{record.old_id} {outcome} {record.new_id}" for record in plan.records]
    said.append(f"changing {counted(len({*edited, *plan.moves.values()}), 'file')}")
    if len(plan.records) == 1:
        said = [", ".join(said)]
    elif not (plan.records or edited or plan.moves):
        said = [_NOTHING_TO_DO.get(plan.action, "nothing changes")]
    moved = set(plan.moves.values())
    said += [f"  moved {old} to {new}" for old, new in plan.moves.items()]
    said += [f"  edited {path}" for path in edited if path not in moved]
    said += [f"{line.path}:{line.line}: inferred, as {line.reason}: {line.text}" for line in plan.inferred]
    said += [f"{line.path}:{line.line}: left alone, as {line.reason}: {line.text}" for line in plan.ambiguous]
    said += [f"{entry.path}: not moved, though {entry.reason}" for entry in plan.staying]
    if plan.inferred or plan.ambiguous or plan.staying:
        how = "add" if dry_run else f"run: {to_run('renumber')}"
        said.append(f"to settle any of these, {how} --follow FILE[:LINE] or --keep FILE[:LINE]")
    lines = as_diff(plan.edits, plan.moves) if dry_run else [record.new_id for record in plan.records]
    return Reply(lines, data, remarks=said)


def migrated(done: Migration, *, dry_run: bool, check: bool, rename: bool) -> Reply:
    is_preview = dry_run or check
    edited = [destination(edit.path, done.moves) for edit in done.edits]
    paths = list(dict.fromkeys([*edited, *done.moves.values()]))
    skipped = [one._asdict() for one in done.skipped]
    rewritten, renamed = ("to rewrite", "to rename") if is_preview else ("rewritten", "renamed")
    said = (
        f"{counted(len(done.edits), 'file' if rename else 'id')} {rewritten}"
        + f", {len(done.moves)} {renamed}" * rename
    )
    answer = Reply(
        as_diff(done.edits, done.moves) if dry_run else paths,
        {"dry_run": is_preview, "changed": paths, "moved": dict(done.moves), "skipped": skipped},
        code=int(check and bool(paths)),
        remarks=[said, *(f"  {old} to {new}" for old, new in done.moves.items())],
        refresh=bool(paths) and not check,
    )
    reasons = [f"left {skipped.path} as it is: {skipped.reason}" for skipped in done.skipped]
    return with_refusals(answer, reasons, _HINT, code=1)


def indexed(done: Indexing, *, dry_run: bool, check: bool) -> Reply:
    is_preview = dry_run or check
    data = {
        "dry_run": is_preview,
        "indexes": done.indexes,
        "changed": [edit.path for edit in done.edits],
        "changes": [change._asdict() for change in done.changes],
        "doubts": [doubt._asdict() for doubt in done.doubts],
    }
    summary = f"{', '.join(done.indexes)}: {counted(len(done.changes), 'change')} {'to make' if is_preview else 'made'}"
    if done.doubts:
        summary += f", {len(done.doubts)} left for you"
    if not is_preview and any(change.kind == "resolved" for change in done.changes):
        summary += "; mark the conflict resolved with git add"
    changes = [f"{_place(change)}: {change.kind}: {change.message}" for change in done.changes]
    unsure = [f"note: {_place(doubt)}: {doubt.message}" for doubt in done.doubts if not doubt.is_wrong]
    wrong = [f"{_place(doubt)}: {doubt.message}" for doubt in done.doubts if doubt.is_wrong]
    answer = Reply(
        as_diff(done.edits) if dry_run else changes,
        data,
        code=1 if check and done.edits else 0,
        remarks=[*unsure, summary],
        refresh=bool(done.edits) and not check,
    )
    return with_refusals(answer, wrong, "", code=1)


def _place(remark: Change | Doubt) -> str:
    return f"{remark.path}:{remark.line}" if remark.line else remark.path


def installed(steps: list[Step], *, dry_run: bool) -> Reply:
    text = []
    for step in steps:
        advice = split_lines(step.advice)
        text += [": ".join((step.outcome, step.path, *advice[:1])), *advice[1:]]
    data: dict[str, object] = {"steps": [step._asdict() for step in steps], "dry_run": dry_run}
    left = [step for step in steps if step.outcome in ("refused", "unfinished")]
    if left:
        data |= refusal_json(f"left for you: {', '.join(step.path for step in left)}", left[0].advice)
    remarks = ["this was a dry run, so nothing was changed"] * dry_run
    return Reply(text or ["no hook or note of floodmark's is there"], data, code=int(bool(left)), remarks=remarks)
