"""Lines of output, in which a filename, a title or a ref stays text.

A renderer puts names into its lines as they are. The door passes each line through `shown`, which escapes it.
"""

import json
import re

from floodmark.support.words import without_controls

BOLD, RED, YELLOW, CYAN = "1", "1;31", "1;33", "36"

# CI runners obey `::name ...::` at the start of a line, even an indented one, and `##[` or `##vso[` anywhere in it.
_WORKFLOW_COMMAND = r"(?:^\s*:(?=:[\w-]+(?:\s.*)?::)|#(?=#(?:vso)?\[))"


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
    if isinstance(line, Coloured):
        return line.spans
    return [(line, "")]


def of_json(value: object) -> Json:
    """JSON in ASCII has no control character. A `##` can only be in a string, where an escape means the same."""
    return Json(json.dumps(value, indent=2).replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso["))


def split(text: str) -> list[str]:
    """The lines of a text whose line breaks are meant, such as a help page or a section of a record."""
    if not text:
        return []
    return text.replace("\r\n", "\n").split("\n")


def paragraphs(blocks: list[list[str]]) -> list[str]:
    """The blocks that have any lines, with a blank line between them."""
    lines: list[str] = []
    for block in blocks:
        if lines and block:
            lines.append("")
        lines += block
    return lines


def shown(line: str, *, colour: bool = False) -> str:
    """The line as it may be printed: one line, which commands neither a terminal nor a CI runner."""
    if isinstance(line, Json):
        return line
    if isinstance(line, WorkflowCommand):
        return without_controls(line)
    if not colour or re.search(_WORKFLOW_COMMAND, line):
        return _escaped(line)
    return "".join(_painted(text, tint) for text, tint in spans_of(line))


def _painted(text: str, colour: str) -> str:
    if not colour:
        return _escaped(text)
    return f"\x1b[{colour}m{_escaped(text)}\x1b[0m"


def _escaped(text: str) -> str:
    text = without_controls(text)
    if "::" in text or "##" in text:
        text = re.sub(_WORKFLOW_COMMAND, lambda match: f"{match[0][:-1]}\\x{ord(match[0][-1]):x}", text)
    return text
