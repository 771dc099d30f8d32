"""Coding agents' hook events. This runs before every write an agent makes, so it imports almost nothing."""

import json
import os

from floodmark.errors import UsageError
from floodmark.hooks.writes import TextEdit, Write

MAX_BYTES = 64 * 1024 * 1024  # room for the largest record, with every character escaped
# Claude Code's, Codex's, Gemini CLI's and Copilot CLI's.
_WRITE_TOOLS = ("Write", "Edit", "MultiEdit", "apply_patch", "write_file", "replace", "create", "edit")
_EDITOR = "str_replace_editor"


class Event:
    def __init__(self, fields: dict[str, object]) -> None:
        self._fields = fields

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
        given = self._arguments()
        if tool == _EDITOR:  # it also views
            return self._writes_in(given)
        if tool not in _WRITE_TOOLS:
            return []
        writes = self._writes_in(given)
        if not writes:
            raise UsageError(f"the {tool} event is in a form that floodmark does not know")
        return writes

    def _arguments(self) -> dict[str, object]:
        given = self._fields.get("tool_input", self._fields.get("toolArgs"))
        if isinstance(given, str):  # Copilot CLI sends them as JSON in a string, or a patch as it is
            given = _object_in(given) or {"command": given}
        if isinstance(given, dict):
            return given
        return {}

    def _writes_in(self, given: dict[str, object]) -> list[Write]:
        path = _text(given, "file_path", "path")
        if path is None:
            from floodmark.hooks import patches

            return patches.writes_in(_text(given, "command", "input", "patch") or "", self.cwd or "")
        path = os.path.join(self.cwd or "", path)
        content = _text(given, "content", "file_text")
        if content is not None:
            return [Write(path, content=content)]
        if edits := _replacements(given):
            return [Write(path, edits=edits)]
        return []


def parse(data: bytes) -> Event:
    fields = _object_in(data)
    if fields is None:
        raise UsageError("the hook event on stdin is not a JSON object")
    return Event(fields)


def parse_leniently(data: bytes) -> Event:
    """A session is briefed even without an event."""
    return Event(_object_in(data) or {})


def _object_in(data: bytes | str) -> dict[str, object] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _text(fields: dict[str, object], *keys: str) -> str | None:
    """The text under the first of these keys that has any. Each agent has its own name for the same thing."""
    for key in keys:
        value = fields.get(key)
        if isinstance(value, str):
            return value
    return None


def _replacements(given: dict[str, object]) -> list[TextEdit]:
    steps = given.get("edits")
    if not isinstance(steps, list):
        steps = [given]
    found = []
    for step in steps:
        if not isinstance(step, dict):
            continue
        old, new = _text(step, "old_string", "old_str"), _text(step, "new_string", "new_str")
        is_many = step.get("replace_all") or step.get("allow_multiple") or step.get("expected_replacements", 1) != 1
        if old is not None and new is not None:
            found.append(TextEdit(old, new, everywhere=bool(is_many)))
    return found
