"""What a verb answers, in lines where a user's text stays text. The write hook needs this, so it imports little."""

from __future__ import annotations

import json
import re

from floodmark.support.errors import FloodmarkError, describe
from floodmark.support.words import one_line, without_controls

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

BOLD, RED, YELLOW, CYAN = "1", "1;31", "1;33", "36"

# CI runners obey `::name ...::` at the start of a line, even an indented one, and `##[` or `##vso[` anywhere in it.
_WORKFLOW_COMMAND = r"(?:^\s*:(?=:[\w-]+(?:\s.*)?::)|#(?=#(?:vso)?\[))"

BLOCK = 2
_ADVICE = "Never number a record by hand. Run `floodmark allocate <SLUG>`, and fill in the file that it creates."


class Json(str):
    """A JSON document, which its own rules have made safe. `of_json` makes one."""


class WorkflowCommand(str):
    """A line that a CI runner is meant to obey. Its maker has encoded the names in it, as that runner wants."""


class Coloured(str):
    """Plain text, which also knows its colours. `+` and f-strings drop them, so join with `joined`."""

    spans: list[tuple[str, str]]


def coloured(text: str, colour: str) -> Coloured:
    made = Coloured(text)
    made.spans = [(text, colour)]
    return made


def joined(*pieces: str) -> Coloured:
    """One line from plain and coloured pieces."""
    made = Coloured("".join(pieces))
    made.spans = [span for piece in pieces for span in spans_of(piece)]
    return made


def spans_of(line: str) -> list[tuple[str, str]]:
    return getattr(line, "spans", [(line, "")])


def of_json(value: object) -> Json:
    """JSON in ASCII has no control character. A `##` can only be in a string, where an escape means the same."""
    return Json(json.dumps(value, indent=2).replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso["))


def split_lines(text: str) -> list[str]:
    """The lines of a text whose line breaks are meant, such as a help page or a section of a record."""
    return re.split("\r?\n", text) if text else []


def as_paragraphs(blocks: list[list[str]]) -> list[str]:
    """The blocks that have any lines, with a blank line between them."""
    return [line for block in blocks if block for line in ("", *block)][1:]


def printable(line: str, *, colour: bool = False) -> str:
    """The line as it may be printed: one line, which commands neither a terminal nor a CI runner."""
    if isinstance(line, Json):
        return line
    if isinstance(line, WorkflowCommand):
        return without_controls(line)
    if not colour or re.search(_WORKFLOW_COMMAND, line):
        return _escaped(line)
    return "".join(f"\x1b[{tint}m{_escaped(text)}\x1b[0m" if tint else _escaped(text) for text, tint in spans_of(line))


def _escaped(text: str) -> str:
    text = without_controls(text)
    if "::" in text or "##" in text:
        text = re.sub(_WORKFLOW_COMMAND, lambda match: f"{match[0][:-1]}\\x{ord(match[0][-1]):x}", text)
    return text


class Reply:
    """The one value that a script returns. Text is a list of lines, so a line break inside one is never taken for ours.

    lines     the result as text, for stdout
    data      the result for `--format json`, which takes the place of `lines`. None if the verb has only text
    code      the exit code
    details   for stderr, before the result
    remarks   for stderr, after the result
    refresh   False when nothing changed that the reports show, in a verb that usually refreshes them
    in_words  what a terminal gets in place of `lines`, where those are meant for a program
    on_shown  what to do once the result has reached its reader. The entry point calls it, after flushing
    """

    def __init__(
        self,
        lines: Iterable[str] = (),
        data: Mapping[str, object] | None = None,
        *,
        code: int = 0,
        details: Iterable[str] = (),
        remarks: Iterable[str] = (),
        refresh: bool = True,
        on_shown: Callable[[], None] = lambda: None,
    ) -> None:
        self.lines = list(lines)
        self.data = data
        self.code = code
        self.details = list(details)
        self.remarks = list(remarks)
        self.refresh = refresh
        self.on_shown = on_shown
        self.in_words: list[str] = []


def as_error_line(error: FloodmarkError | OSError) -> Reply:
    """For the verbs that print `OK|...`, whose callers read the reason from stdout too."""
    reason = one_line(describe(error))
    hint = getattr(error, "hint", "")
    return Reply([f"ERROR|{reason}"], refusal_json(reason, hint), code=1, remarks=[hint] if hint else [], refresh=False)


def with_refusals(reply: Reply, messages: list[str], hint: str, *, code: int) -> Reply:
    """For a verb that has a result although parts of its work failed. With no messages, the reply is as it was."""
    if messages:
        reply.code = code
        reply.data = {**(reply.data or {}), **refusal_json("; ".join(messages), hint)}
        reply.remarks = [line for message in messages for line in refusal_text(message, hint)] + reply.remarks
    return reply


def refusal_text(message: str, hint: str = "") -> list[str]:
    return [joined(coloured("error", RED), f": {message}"), *[f"  {hint}"] * bool(hint)]


def refusal_json(message: str, hint: str = "") -> dict[str, object]:
    return {"ok": False, "error": message, "hint": hint}


def blocked_write(objections: dict[str, list[str]], *, for_copilot: bool) -> Reply:
    text = []
    for path, reasons in objections.items():
        text += [f"floodmark blocked this write to {path}:", *reasons]
    text.append(_ADVICE)
    if not for_copilot:
        return Reply(code=BLOCK, remarks=text)
    # It shows stderr to the user alone.
    decision = {"permissionDecision": "deny", "permissionDecisionReason": "\n".join(map(printable, text))}
    return Reply([of_json(decision)], code=BLOCK, remarks=text)
