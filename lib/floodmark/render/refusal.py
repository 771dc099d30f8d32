"""A refusal or an error, as text and as JSON."""

from floodmark.errors import FloodmarkError, describe
from floodmark.render import lines
from floodmark.render.reply import Reply


def as_reply(message: str, hint: str, code: int) -> Reply:
    return Reply([], as_json(message, hint), code=code, remarks=as_text(message, hint), refresh=False)


def as_error_line(error: FloodmarkError | OSError) -> Reply:
    """For the verbs that print `OK|...`, whose callers read the reason from stdout too."""
    reason = " ".join(describe(error).split())
    hint = getattr(error, "hint", "")
    return Reply([f"ERROR|{reason}"], as_json(reason, hint), code=1, remarks=[hint] if hint else [], refresh=False)


def added_to(reply: Reply, messages: list[str], hint: str, *, code: int) -> Reply:
    """For a verb that has a result although parts of its work failed. With no messages, the reply is as it was."""
    if messages:
        reply.code = code
        reply.data = {**(reply.data or {}), **as_json("; ".join(messages), hint)}
        reply.remarks = [line for message in messages for line in as_text(message, hint)] + reply.remarks
    return reply


def as_text(message: str, hint: str = "") -> list[str]:
    text: list[str] = [lines.joined(lines.coloured("error", lines.RED), f": {message}")]
    if hint:
        text.append(f"  {hint}")
    return text


def as_json(message: str, hint: str = "") -> dict[str, object]:
    return {"ok": False, "error": message, "hint": hint}
