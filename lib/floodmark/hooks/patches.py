"""The patches that Codex, and Copilot CLI with some models, make all their changes with."""

import os
import re

from floodmark.hooks.writes import TextEdit, Write

_FILE = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_MOVE = re.compile(r"^\*\*\* Move to: (.+)$", re.MULTILINE)
_HUNK = re.compile(r"^@@.*$", re.MULTILINE)


def writes_in(patch: str, cwd: str) -> list[Write]:
    _, *parts = _FILE.split(patch.replace("\r\n", "\n"))
    writes = []
    for action, name, body in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
        path = os.path.join(cwd, name.strip())
        if action == "Add":
            writes.append(Write(path, content=_side(body, "+") + "\n"))
        elif action == "Delete":
            writes.append(Write(path))
        else:
            writes.append(_update(path, body, cwd))
    return writes


def _update(source: str, body: str, cwd: str) -> Write:
    path = source
    if move := _MOVE.search(body):
        path = os.path.join(cwd, move[1].strip())
    edits = []
    for hunk in _HUNK.split(body):
        # A hunk that only adds goes at the end, where it changes neither the fields nor the title.
        if old := _side(hunk, " -"):
            edits.append(TextEdit(old, _side(hunk, " +")))
    return Write(path, edits=edits, source=source)


def _side(hunk: str, signs: str) -> str:
    """The text before or after. A line of context that is empty may have lost its space."""
    lines = hunk.strip("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in signs)
