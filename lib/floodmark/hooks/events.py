"""Claude Code's hook events. This runs before every write an agent makes, so it imports almost nothing."""

import json
import os

from floodmark.errors import UsageError


class Write:
    """A Write event has `content`; an Edit event has `edits`, each (old, new, replace all)."""

    def __init__(self, path: str, content: str | None, edits: list[tuple[str, str, bool]]) -> None:
        self.path, self.content, self.edits = path, content, edits

    @property
    def may_be_a_record(self) -> bool:
        # A record's number is in its own name, or in that of its folder.
        last_parts = self.path.replace(os.sep, "/").split("/")[-2:]
        if not any(character.isdigit() for character in "".join(last_parts)):
            return False
        from floodmark.records import layouts  # most writes never pay for this import

        return layouts.split("/".join(last_parts)) is not None

    def applied_to(self, text: str) -> str | None:
        """The file's text afterwards. None if the edit does not apply, in which case it will fail by itself."""
        for old, new, everywhere in self.edits:
            if old.replace("\r\n", "\n") not in text:
                return None
            text = text.replace(old.replace("\r\n", "\n"), new, -1 if everywhere and old else 1)
        return text if self.content is None else self.content


def parse(data: bytes) -> dict[str, object]:
    try:
        event = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the hook event on stdin is not JSON: {error}") from error
    if not isinstance(event, dict):
        raise UsageError("the hook event on stdin is not a JSON object")
    return event


def write_of(event: dict[str, object]) -> Write | None:
    given, tool = event.get("tool_input"), event.get("tool_name")
    if not isinstance(given, dict) or not isinstance(given.get("file_path"), str):
        return None
    path = os.path.join(str(event.get("cwd") or ""), given["file_path"])
    if tool == "Write" and isinstance(given.get("content"), str):
        return Write(path, given["content"], [])
    edits = []
    if tool == "Edit":
        edits = _edits([given])
    elif tool == "MultiEdit" and isinstance(given.get("edits"), list):
        edits = _edits(given["edits"])
    if not edits:
        return None
    return Write(path, None, edits)


def _edits(steps: list[object]) -> list[tuple[str, str, bool]]:
    edits = []
    for step in steps:
        if not isinstance(step, dict):
            continue
        old, new = step.get("old_string"), step.get("new_string")
        if isinstance(old, str) and isinstance(new, str):
            edits.append((old, new, bool(step.get("replace_all"))))
    return edits


def cwd_of(data: bytes) -> str | None:
    """The session's folder, if the event gives one. A session is briefed even without."""
    try:
        cwd = parse(data).get("cwd")
    except UsageError:
        return None
    return cwd if isinstance(cwd, str) else None
