"""triage's verdicts: one block a candidate, or JSON with the scores."""

from floodmark.render import lines, refusal
from floodmark.render.reply import Reply
from floodmark.triage.run import Outcome


def reply(outcomes: list[Outcome]) -> Reply:
    text = lines.paragraphs([_block(outcome) for outcome in outcomes])
    data: dict[str, object] = {"verdicts": [_as_json(outcome) for outcome in outcomes]}
    failures = [_no_verdict(outcome) for outcome in outcomes if outcome.verdict == "ERROR"]
    return refusal.added_to(Reply(text, data), failures, "", code=2)


def filed(outcome: Outcome, answer: Reply | None) -> Reply:
    """allocate's answer, if triage let it go on. The verdict goes to stderr, so that stdout is the id or nothing."""
    block = _block(outcome)
    if answer is None:
        stopped = refusal.as_json(block[0], "no number was spent; to file it anyway, leave out the triage options")
        answer = Reply([], stopped, code=2 if outcome.verdict == "ERROR" else 1, refresh=False)
    answer.data = {**(answer.data or {}), "triage": _as_json(outcome)}
    answer.details = block
    return answer


def _as_json(outcome: Outcome) -> dict[str, object]:
    data: dict[str, object] = {"title": outcome.candidate.title, "verdict": outcome.verdict}
    for key in ("code", "reason", "excerpt", "duplicate_of"):
        if value := getattr(outcome, key):
            data[key] = value
    scores = [
        {"id": one.id, "status": one.status, "score": one.match.score, "same": one.match.is_same}
        for one in outcome.neighbours
    ]
    similar = [{"id": one.id, "title": one.problem.title, "status": one.status} for one in outcome.similar]
    return {**data, **outcome.details, "similar": similar, "scores": scores}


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
    for one in outcome.similar:
        block.append(f"similar: {one.id} — {one.problem.title} ({one.status})")
    return block


def _no_verdict(outcome: Outcome) -> str:
    return f"no verdict on '{outcome.candidate.title}': {outcome.reason}"
