"""The answers of act, patch, signal, ask, mail and triage."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

from floodmark.output import Reply, as_paragraphs, refusal_json, split_lines, tables, with_refusals
from floodmark.output.changes import as_diff
from floodmark.proposals.asks import Answer, Ask, options_of
from floodmark.support.words import to_run

if TYPE_CHECKING:
    from floodmark.edits import Edit
    from floodmark.proposals.decide import Decision
    from floodmark.proposals.mail import Delivery, Message
    from floodmark.proposals.signals import Judgement
    from floodmark.proposals.triage import Outcome


def acted(decision: Decision, *, dry_run: bool) -> Reply:
    data = {
        "id": decision.id,
        "status": decision.status,
        "changed": [edit.path for edit in decision.edits],
        "message": decision.said,
        "obstacle": decision.obstacle or None,
    }
    said = split_lines(decision.said.rstrip())
    reply = Reply(as_diff(decision.edits) if dry_run else [f"OK|{decision.id}", *said], data)
    if not dry_run:
        reply.in_words = [f"{decision.id} is {'now' if decision.edits else 'already'} {decision.status}", *said]
    obstacles = [f"{decision.id} is accepted, but {decision.obstacle}"] if decision.obstacle else []
    return with_refusals(reply, obstacles, "run this again once that task is taken", code=1)


def patched(edit: Edit, *, dry_run: bool) -> Reply:
    record_id, changed = edit.place.stem, edit.is_a_change
    data = {"ok": True, "id": record_id, "changed": changed, "dry_run": dry_run}
    reply = Reply(as_diff([edit]) if dry_run else [f"OK|{record_id}"], data)
    if not dry_run:
        reply.in_words = [f"{record_id} is now updated" if changed else f"{record_id} already says that"]
    return reply


def judged(judgements: list[Judgement]) -> Reply:
    return Reply(
        [f"{one.verdict}|{one.id}|{one.reason}{'; resolved' * one.resolved}" for one in judgements],
        {"signals": [one._asdict() for one in judgements]},
        remarks=[] if judgements else ["note: no accepted proposal has a success signal"],
        refresh=any(one.resolved for one in judgements),
    )


def valid_predicate(predicate: str) -> Reply:
    return Reply([f"OK|{predicate}"], {"ok": True, "predicate": predicate}, refresh=False)


def ask_added(ask: Ask) -> Reply:
    return Reply([str(ask.get("id"))], {"id": ask.get("id"), "ask": ask})


def ask_answered(done: Answer) -> Reply:
    lines = [f"OK|{done.id}|{done.action}"]
    if done.on_resolve:
        lines.append(f"on_resolve: {done.on_resolve}")
    return Reply(lines, done._asdict())


def asks_listed(waiting: list[Ask]) -> Reply:
    rows = [
        (ask.get("id"), ask.get("tier"), ask.get("question"), " | ".join(options_of(ask)), ask.get("on_resolve"))
        for ask in waiting
    ]
    table = tables.terminal(("id", "tier", "question", "options", "on_resolve"), rows)
    return Reply(table, {"pending": waiting}, refresh=False)


def mail_delivered(delivery: Delivery, on_shown: Callable[[], None]) -> Reply:
    lines = [*mail_warnings(delivery), *chain(*map(message_text, delivery.messages))]
    data = {"messages": [_message_json(one) for one in delivery.messages], "warnings": delivery.warnings}
    return Reply(lines, data, on_shown=on_shown)


def mail_sent(message: Message, *, has_reader: bool) -> Reply:
    unread = f"note: no repository named '{message.to}' has read its mail yet; the message waits for one"
    return Reply([message.id], _message_json(message), remarks=[] if has_reader else [unread])


def mail_settled(message_id: str) -> Reply:
    return Reply([f"OK|{message_id}"], {"id": message_id})


def mail_warnings(delivery: Delivery) -> list[str]:
    return [f"warning: {text}" for text in delivery.warnings]


def message_text(message: Message) -> list[str]:
    """Indented, so that no message can pass for another, or for our own words."""
    kind = f"pending until: {to_run('mail done')} {message.id}" if message.to else "to every repository"
    heading = f"mail {message.id} from {message.sender}, {message.sent} ({kind})"
    return [heading, *(f"  {line}" for line in message.text.splitlines())]


def _message_json(message: Message) -> dict[str, object]:
    return {"id": message.id, "from": message.sender, "to": message.to, "sent": message.sent, "text": message.text}


def triaged(outcomes: list[Outcome]) -> Reply:
    text = as_paragraphs([_block(outcome) for outcome in outcomes])
    data: dict[str, object] = {"verdicts": [_as_json(outcome) for outcome in outcomes]}
    failures = [f"no verdict on '{one.candidate.title}': {one.reason}" for one in outcomes if one.verdict == "ERROR"]
    return with_refusals(Reply(text, data), failures, "", code=2)


def filed(outcome: Outcome, answer: Reply | None) -> Reply:
    """allocate's answer, if triage let it go on. The verdict goes to stderr, so that stdout is the id or nothing."""
    block = _block(outcome)
    if answer is None:
        stopped = refusal_json(block[0], "no number was spent; to file it anyway, leave out the triage options")
        answer = Reply([], stopped, code=2 if outcome.verdict == "ERROR" else 1, refresh=False)
    answer.data = {**(answer.data or {}), "triage": _as_json(outcome)}
    answer.details = block
    return answer


def _as_json(outcome: Outcome) -> dict[str, object]:
    data: dict[str, object] = {"title": outcome.candidate.title, "verdict": outcome.verdict}
    data |= {key: value for key in ("code", "reason", "excerpt", "duplicate_of") if (value := getattr(outcome, key))}
    scores = [
        {"id": one.id, "status": one.status, "score": one.match.score, "same": one.match.is_same}
        for one in outcome.neighbours
    ]
    return {**data, **outcome.details, "similar": outcome.similar, "scores": scores}


def _block(outcome: Outcome) -> list[str]:
    why = {
        "CREATE": "",
        "SUPPRESS": f' — {outcome.code}: {outcome.reason} ("{outcome.excerpt}")',
        "DUPLICATE": f" — {outcome.duplicate_of}: {outcome.reason}",
        "ERROR": f" — {outcome.reason}",
    }[outcome.verdict]
    block = [f"{outcome.verdict}: {outcome.candidate.title}{why}"]
    for key, value in outcome.details.items():
        block.append(f"{key}: {'false' if value is False else value}")
    block += [f"similar: {one['id']} — {one['title']} ({one['status']})" for one in outcome.similar]
    return block
