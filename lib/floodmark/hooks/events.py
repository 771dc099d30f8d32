"""Coding agents' hook events, and the writes in them. This runs before every write, so it imports almost nothing."""

import json
import os
import re

from floodmark.support.errors import UsageError

_FILE = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_MOVE = re.compile(r"^\*\*\* Move to: (.+)$", re.MULTILINE)
_HUNK = re.compile(r"^@@.*$", re.MULTILINE)

MAX_BYTES = 64 * 1024 * 1024  # room for the largest record, with every character escaped
# Claude Code's, Codex's, Gemini CLI's, Copilot CLI's and VS Code's.
_WRITE_TOOLS = ("Write", "Edit", "MultiEdit", "apply_patch", "write_file", "replace", "create", "edit", "create_file",
                "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file")  # fmt: skip
_EDITOR = "str_replace_editor"


TextEdit = tuple[str, str, bool]
"""The old text, the new, and whether every occurrence is meant."""


class Write:
    """New `content`, or `edits` to the text that is at `source`; with neither, the file goes.

    `source` is `path` unless the file also moves.
    """

    def __init__(
        self, path: str, *, content: str | None = None, edits: list[TextEdit] | None = None, source: str = ""
    ) -> None:
        self.path, self.content, self.edits, self.source = path, content, edits, source or path
        self.is_deletion = content is None and edits is None

    @property
    def may_be_a_record(self) -> bool:
        # A record's number is in its own name, or in that of its folder.
        tail = "/".join(self.path.replace(os.sep, "/").split("/")[-2:])
        if not any(map(str.isdigit, tail)):
            return False
        from floodmark.records import layouts  # most writes never pay for this import

        return layouts.split(tail) is not None

    def applied_to(self, text: str) -> str | None:
        """The file's text afterwards. None if an edit does not apply, in which case it will fail by itself."""
        if self.content is not None:
            return self.content
        for old, new, everywhere in self.edits or []:
            # Codex, Gemini CLI and VS Code pass over spacing, and the kind of a dash or a quote.
            loosely = r"\s*".join(word if word.isalnum() else r"[\W_]" for word in re.findall(r"[^\W_]+|\S", old))
            if old in text:
                text = text.replace(old, new, -1 if everywhere else 1)
            elif match := re.search(loosely, text):
                text = text.replace(match[0], new.strip(), -1 if everywhere else 1)
            else:
                return None
        return text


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
            target = os.path.join(cwd, move[1].strip()) if (move := _MOVE.search(body)) else path
            # A hunk that only adds goes at the end, where it changes neither the fields nor the title.
            edits = [(old, _side(hunk, " +"), False) for hunk in _HUNK.split(body) if (old := _side(hunk, " -"))]
            writes.append(Write(target, edits=edits, source=path))
    return writes


def _side(hunk: str, signs: str) -> str:
    """The text before or after. A line of context that is empty may have lost its space."""
    lines = hunk.strip("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in signs)


class Event:
    def __init__(self, data: bytes) -> None:
        self._fields = _object_in(data)

    @property
    def cwd(self) -> str | None:
        return _text(self._fields, "cwd")

    @property
    def wants_json(self) -> bool:
        """Gemini CLI and Copilot CLI drop plain text. They alone stamp their events."""
        return "timestamp" in self._fields

    @property
    def is_copilots(self) -> bool:
        """It also runs the hooks in Claude Code's settings, so only the event can tell."""
        return self.wants_json and "transcript_path" not in self._fields

    def writes(self) -> list[Write]:
        """None for a tool that does not write."""
        tool = _text(self._fields, "tool_name", "toolName")
        given = self._fields.get("tool_input", self._fields.get("toolArgs"))
        if isinstance(given, str):  # Copilot CLI sends them as JSON in a string, or a patch as it is
            given = _object_in(given) or {"command": given}
        if not self._fields:
            raise UsageError("the hook event on stdin is not a JSON object")
        writes = self._writes_in(given) if isinstance(given, dict) and tool in (*_WRITE_TOOLS, _EDITOR) else []
        if tool in _WRITE_TOOLS and not writes:  # the editor also views
            raise UsageError(f"the {tool} event is in a form that floodmark does not know")
        return writes

    def _writes_in(self, given: dict[str, object]) -> list[Write]:
        path = _text(given, "file_path", "path", "filePath")
        if isinstance(several := given.get("replacements"), list):
            return [write for one in several if isinstance(one, dict) for write in self._writes_in(one)]
        if path is None:
            return writes_in(_text(given, "command", "input", "patch") or "", self.cwd or "")
        path = os.path.join(self.cwd or "", path)
        content = _text(given, "content", "file_text")
        if content is not None:
            return [Write(path, content=content)]
        if (edits := _replacements(given)) or "code" in given:  # where that goes, only a model knows
            return [Write(path, edits=edits)]
        return []


def _object_in(data: bytes | str) -> dict[str, object]:
    """Empty if it is none. A session is briefed even without an event."""
    try:
        return {**json.loads(data)}
    except (ValueError, TypeError, RecursionError):
        return {}


def _text(fields: dict[str, object], *keys: str) -> str | None:
    """The text under the first of these keys that has any. Each agent has its own name for the same thing."""
    return next((value for value in map(fields.get, keys) if isinstance(value, str)), None)


def _replacements(given: dict[str, object]) -> list[TextEdit]:
    steps = given.get("edits")
    found = []
    for step in steps if isinstance(steps, list) else [given]:
        if not isinstance(step, dict):
            continue
        old = _text(step, "old_string", "old_str", "oldString")
        new = _text(step, "new_string", "new_str", "newString")
        is_many = step.get("replace_all") or step.get("allow_multiple") or step.get("expected_replacements", 1) != 1
        if old is not None and new is not None:
            found.append((old.replace("\r\n", "\n"), new, bool(is_many and old)))
    return found
