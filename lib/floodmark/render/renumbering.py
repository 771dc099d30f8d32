"""renumber's answer."""

from floodmark.render import diff
from floodmark.render.reply import Reply
from floodmark.render.wording import counted
from floodmark.repair.journal import Plan


def reply(plan: Plan, *, dry_run: bool) -> Reply:
    lines = diff.of(plan.edits, plan.moves) if dry_run else [plan.new_id]
    return Reply(lines, _as_json(plan, dry_run), remarks=_remarks(plan, dry_run))


def _as_json(plan: Plan, dry_run: bool) -> dict[str, object]:
    return {
        "id": plan.new_id,
        "old_id": plan.old_id,
        "number": plan.number,
        "dry_run": dry_run,
        "moved": plan.moves,
        "changed": [plan.moves.get(edit.path, edit.path) for edit in plan.edits],
        "ambiguous": [doubt._asdict() for doubt in plan.ambiguous],
    }


def _remarks(plan: Plan, dry_run: bool) -> list[str]:
    outcome = "would become" if dry_run else "is now"
    lines = [f"{plan.old_id} {outcome} {plan.new_id}, changing {counted(len(plan.edits), 'file')}"]
    for doubt in plan.ambiguous:
        lines.append(f"{doubt.path}:{doubt.line}: left alone, as {doubt.reason}: {doubt.text}")
    return lines
