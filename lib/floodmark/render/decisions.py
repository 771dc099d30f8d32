"""The answers of the verbs that decide on a record: act, patch and signal."""

from floodmark.changes.changeset import Edit
from floodmark.lifecycle.decisions import Decision
from floodmark.lifecycle.signals import Judgement
from floodmark.render import diff, lines, refusal
from floodmark.render.reply import Reply


def acted(decision: Decision, *, dry_run: bool) -> Reply:
    text = diff.of(decision.edits) if dry_run else [f"OK|{decision.id}", *lines.split(decision.said.rstrip())]
    data: dict[str, object] = {
        "id": decision.id,
        "status": decision.status,
        "changed": [edit.path for edit in decision.edits],
        "message": decision.said,
        "obstacle": decision.obstacle or None,
    }
    if not decision.obstacle:
        return Reply(text, data)
    message = f"{decision.id} is accepted, but {decision.obstacle}"
    return refusal.added_to(Reply(text, data), [message], "run this again once that task is taken", code=1)


def patched(edit: Edit, *, dry_run: bool) -> Reply:
    record_id = edit.place.stem
    text = diff.of([edit]) if dry_run else [f"OK|{record_id}"]
    return Reply(text, {"ok": True, "id": record_id, "changed": edit.before != edit.after, "dry_run": dry_run})


def judged(judgements: list[Judgement]) -> Reply:
    return Reply(
        [_judgement(one) for one in judgements],
        {"signals": [one._asdict() for one in judgements]},
        remarks=[] if judgements else ["note: no accepted proposal has a success signal"],
        refresh=any(one.resolved for one in judgements),
    )


def valid_predicate(predicate: str) -> Reply:
    return Reply([f"OK|{predicate}"], {"ok": True, "predicate": predicate}, refresh=False)


def _judgement(one: Judgement) -> str:
    line = f"{one.verdict}|{one.id}|{one.reason}"
    if one.resolved:
        return f"{line}; resolved"
    return line
