"""triage's verdicts: one block a candidate, or JSON with the scores."""

from floodmark.triage.run import Outcome


def as_text(outcomes: list[Outcome]) -> str:
    return "\n\n".join(map(_block, outcomes))


def as_json(outcomes: list[Outcome]) -> dict[str, object]:
    verdicts = [
        {
            "title": outcome.candidate.title,
            "verdict": outcome.verdict,
            **{
                key: getattr(outcome, key)
                for key in ("code", "reason", "excerpt", "duplicate_of")
                if getattr(outcome, key)
            },
            **outcome.details,
            "scores": [
                {"id": one.id, "status": one.status, "score": one.match.score, "same": one.match.is_same}
                for one in outcome.neighbours
            ],
        }
        for outcome in outcomes
    ]
    return {"verdicts": verdicts}


def _block(outcome: Outcome) -> str:
    why = {
        "CREATE": "",
        "SUPPRESS": f' — {outcome.code}: {outcome.reason} ("{outcome.excerpt}")',
        "DUPLICATE": f" — {outcome.duplicate_of}: {outcome.reason}",
        "ERROR": f" — {outcome.reason}",
    }[outcome.verdict]
    lines = [f"{key}: {'false' if value is False else value}" for key, value in outcome.details.items()]
    return "\n".join((f"{outcome.verdict}: {outcome.candidate.title}{why}", *lines))
