"""renumber's answer."""

from floodmark.changes.changeset import destination
from floodmark.render import diff
from floodmark.render.reply import Reply
from floodmark.render.wording import counted
from floodmark.repair.outcome import Plan
from floodmark.support.commands import to_run

_NOTHING_TO_DO = {
    "move": "no record has to move, and no draft waits for a number",
    "catch-up": "this branch has no stale citation",
    "abort": "the interrupted change is dropped",
}


def reply(plan: Plan, *, dry_run: bool) -> Reply:
    lines = diff.of(plan.edits, plan.moves) if dry_run else [record.new_id for record in plan.records]
    remarks = [*_headlines(plan, dry_run), *_changed_files(plan), *_to_check(plan, dry_run)]
    return Reply(lines, _as_json(plan, dry_run), remarks=remarks, refresh=not dry_run)


def _as_json(plan: Plan, dry_run: bool) -> dict[str, object]:
    return {
        "id": plan.new_id,
        "old_id": plan.old_id,
        "number": plan.number,
        "action": plan.action,
        "dry_run": dry_run,
        "records": [{"id": moved.new_id, "old_id": moved.old_id, "number": moved.number} for moved in plan.records],
        "moved": plan.moves,
        "changed": _edited(plan),
        "inferred": [line._asdict() for line in plan.inferred],
        "ambiguous": [line._asdict() for line in plan.ambiguous],
        "not_moved": [entry._asdict() for entry in plan.staying],
    }


def _edited(plan: Plan) -> list[str]:
    return [destination(edit.path, plan.moves) for edit in plan.edits]


def _headlines(plan: Plan, dry_run: bool) -> list[str]:
    changing = f"changing {counted(len(plan.edits), 'file')}"
    if not (plan.records or plan.edits or plan.moves):
        return [_NOTHING_TO_DO.get(plan.action, "nothing changes")]
    outcome = "would become" if dry_run and plan.action in ("move", "undo") else "is now"
    lines = [f"{record.old_id} {outcome} {record.new_id}" for record in plan.records]
    return [f"{lines[0]}, {changing}"] if len(lines) == 1 else [*lines, changing]


def _changed_files(plan: Plan) -> list[str]:
    moved = [f"  moved {old} to {new}" for old, new in plan.moves.items()]
    targets = set(plan.moves.values())
    return moved + [f"  edited {path}" for path in _edited(plan) if path not in targets]


def _to_check(plan: Plan, dry_run: bool) -> list[str]:
    lines = [f"{line.path}:{line.line}: inferred, as {line.reason}: {line.text}" for line in plan.inferred]
    lines += [f"{line.path}:{line.line}: left alone, as {line.reason}: {line.text}" for line in plan.ambiguous]
    lines += [f"{entry.path}: not moved, though {entry.reason}" for entry in plan.staying]
    if not lines:
        return []
    how = "add" if dry_run else f"run: {to_run('renumber')}"
    return [*lines, f"to settle any of these, {how} --follow FILE[:LINE] or --keep FILE[:LINE]"]
