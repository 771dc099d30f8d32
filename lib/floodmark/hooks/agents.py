"""The coding agents: where each keeps its hooks, and which instructions it reads. One row an agent."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.hooks import launcher
from floodmark.hooks.agent_settings import Hook, Settings
from floodmark.hooks.wire import Wire
from floodmark.project import Project
from floodmark.support import files
from floodmark.support.encoding import plain

_SHARED = "AGENTS.md"
_GEMINI_SETTINGS = ".gemini/settings.json"


def _grouped(name: str) -> dict[str, object]:
    return {"hooks": [{"type": "command", "command": launcher.agent_command(name)}]}


def _for_each_shell(name: str) -> dict[str, object]:
    return {"type": "command", "bash": launcher.agent_sh(name), "powershell": launcher.agent_powershell(name)}


def _shared_only(project: Project) -> list[str]:
    return [_SHARED]


def _read_by_claude(project: Project) -> list[str]:
    """It reads AGENTS.md only while there is no CLAUDE.md, or that imports it."""
    own = project.root / "CLAUDE.md"
    if not os.path.lexists(own) and os.path.lexists(project.root / _SHARED):
        return ["CLAUDE.md"] if (project.root / ".claude" / own.name).exists() else [_SHARED]
    text = plain(project.read_optional(own) or b"") if project.may_read(own) else ""
    if re.search(r"(?<!\S)@(?:\./)?AGENTS\.md\b", text):
        return [_SHARED, "CLAUDE.md"]
    return ["CLAUDE.md"]


def _read_by_gemini(project: Project) -> list[str]:
    settings = project.root / _GEMINI_SETTINGS
    try:
        context = files.parse_object(project.read_optional(settings) or b"{}", settings).get("context")
    except (UsageError, OSError):  # wiring it is refused anyway, and unwiring the others need not be
        context = None
    named = context.get("fileName") if isinstance(context, dict) else None
    if not isinstance(named, list):
        named = [named]
    documents = [name for name in named if isinstance(name, str) and re.fullmatch(r"[\w.-]+\.md", name)]
    return sorted(documents, key=lambda name: name != _SHARED) or ["GEMINI.md"]


class Agent(NamedTuple):
    settings: str
    write_event: str
    write_tools: str
    instructions: Callable[[Project], list[str]]
    """The files that it reads in this project, the one for a new note first."""
    start_event: str = "SessionStart"
    entry: Callable[[str], dict[str, object]] = _grouped
    blank: str = "{}\n"
    advice: str = ""

    def hooks(self, place: Path) -> Wire:
        before_a_write = Hook(self.write_event, "pre-write", {"matcher": self.write_tools, **self.entry("pre-write")})
        at_the_start = Hook(self.start_event, "session-start", self.entry("session-start"))
        return Settings(place, [before_a_write, at_the_start], self.blank).wire(self.advice)


AGENTS = {
    "claude": Agent(".claude/settings.json", "PreToolUse", "Write|Edit", _read_by_claude),
    "codex": Agent(
        ".codex/hooks.json",
        "PreToolUse",
        "apply_patch",
        _shared_only,
        advice="Codex skips new hooks until you trust them, with /hooks",
    ),
    "gemini": Agent(_GEMINI_SETTINGS, "BeforeTool", "^(write_file|replace)$", _read_by_gemini),
    "copilot": Agent(
        ".github/hooks/floodmark.json",
        "preToolUse",
        "create|edit|str_replace_editor|apply_patch",
        _shared_only,
        start_event="sessionStart",
        entry=_for_each_shell,
        blank='{\n  "version": 1\n}\n',
    ),
}
