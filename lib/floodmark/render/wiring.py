"""init's answer."""

from floodmark.hooks.wire import Step
from floodmark.render import lines, refusal
from floodmark.render.reply import Reply


def reply(steps: list[Step]) -> Reply:
    text = [line for step in steps for line in _step(step)] or ["no hook or note of floodmark's is there"]
    data: dict[str, object] = {"steps": [step._asdict() for step in steps]}
    refused = [step for step in steps if step.outcome == "refused"]
    if not refused:
        return Reply(text, data)
    message = f"left alone: {', '.join(step.path for step in refused)}"
    return Reply(text, data | refusal.as_json(message, refused[0].advice), code=1)


def _step(step: Step) -> list[str]:
    if not step.advice:
        return [f"{step.outcome}: {step.path}"]
    first, *rest = lines.split(step.advice)
    return [f"{step.outcome}: {step.path}: {first}", *rest]
