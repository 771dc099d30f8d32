"""The coding agents, one row each: our hooks in their settings, and our note in their instructions."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.hooks import launcher
from floodmark.hooks.managed_block import ManagedBlock
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.support import files, jsonedit
from floodmark.support.encoding import newline_of
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.jsonedit import Route

NOTE_MARK = "<!-- floodmark -->"
_NOTE_OF_0_2 = f"""{NOTE_MARK}
## Numbered records

Allocate, never number by hand. To add a proposal, an ADR or any other numbered record, run
`floodmark allocate <SLUG>`, or call floodmark's `allocate` tool if you have it. It creates the file and prints its id.
Then fill that file in.
"""
_NOTE = f"""{_NOTE_OF_0_2}
Before you change code, run `floodmark list --for <PATH>` (the `list` tool's `for`) and read the records that it names.
"""
_NOTE_OF_0_1 = f"""{NOTE_MARK}
## Numbered records

Allocate, never number by hand. To add a proposal or an ADR, run `floodmark allocate SLUG` (or
`nox -s allocate -- SLUG`): it creates the file and prints its id. Then fill that file in.
"""

# As init writes it, and as floodmark 0.1 did. A command that someone wrote by hand is theirs.
_OURS = re.compile(r"(?:exec sh -c ')?launcher=.*/floodmark/launcher.*|if \[ -x .*; else floodmark hook [a-z-]+; fi")

SHARED = "AGENTS.md"
_GEMINI_SETTINGS = ".gemini/settings.json"


def note_block(path: Path) -> ManagedBlock:
    return ManagedBlock(path, _add, _strip)


def _add(text: str) -> str:
    """The text with our note at its end. One that is there is brought up to date, unless it was reworded."""
    old, new = (note.replace("\n", newline_of(text)) for note in (_NOTE_OF_0_2, _NOTE))
    if NOTE_MARK in text:
        return text if "list --for" in text else text.replace(old, new)
    return Document("", text).with_lines(f"\n{_NOTE}" if text else _NOTE).text


def _strip(text: str) -> str:
    if NOTE_MARK not in text:
        return text
    newline = newline_of(text)
    for note in (_NOTE, _NOTE_OF_0_2, _NOTE_OF_0_1):
        above, found, below = text.partition(note.replace("\n", newline))
        if found:
            return (above.removesuffix(newline) if above.endswith(newline * 2) else above) + below
    raise RefusalError(f"the note under {NOTE_MARK} was reworded, so remove it by hand")


class Hook(NamedTuple):
    event: str
    """The agent's name for it."""
    name: str
    """Ours."""
    entry: Mapping[str, Any]
    """What goes in the event's list: a handler, or a group whose `hooks` holds one."""

    @property
    def handler(self) -> Mapping[str, Any]:
        handler: Mapping[str, Any] = self.entry.get("hooks", [self.entry])[0]
        return handler


class Settings(NamedTuple):
    path: Path
    hooks: list[Hook]
    blank: str = "{}\n"
    """What the agent wants in even an empty file."""

    def block(self, advice: str) -> ManagedBlock:
        return ManagedBlock(self.path, self._add, self._strip, advice)

    def _add(self, text: str) -> str:
        if not text.strip():
            text = self.blank
        for hook in self.hooks:
            text = self._with(text, hook)
        return text

    def _with(self, text: str, hook: Hook) -> str:
        for route, command in self._commands(text, hook):
            if _OURS.fullmatch(command) and command != _command_of(hook.handler):
                for key, value in hook.handler.items():  # other keys, such as a timeout, are the user's
                    text = jsonedit.put(text, [*route, key], value)
            return text
        return jsonedit.put(text, ["hooks", hook.event, len(self._entries(text, hook))], hook.entry)

    def _strip(self, text: str) -> str:
        if "floodmark" not in text:
            return text
        stripped = text
        for hook in self.hooks:
            for route, command in reversed(list(self._commands(stripped, hook))):
                if _OURS.fullmatch(command):
                    stripped = jsonedit.remove(stripped, self._with_its_group(stripped, hook, route))
        if stripped != text and "".join(stripped.split()) == "".join(self.blank.split()):
            return ""
        return stripped

    def _with_its_group(self, text: str, hook: Hook, route: Route) -> Route:
        """The route to remove for a handler: its whole group, if it is the last one in it."""
        entry = self._entries(text, hook)[int(route[2])]
        if len(entry.get("hooks", [])) == 1:
            return route[:3]
        return route

    def _commands(self, text: str, hook: Hook) -> Iterator[tuple[Route, str]]:
        """Each handler of the event that calls floodmark's hook, and its command."""
        for index, entry in enumerate(self._entries(text, hook)):
            route: Route = ["hooks", hook.event, index]
            handlers = [(route, entry)]
            handlers += [([*route, "hooks", inner], one) for inner, one in enumerate(entry.get("hooks", []))]
            for place, handler in handlers:
                command = _command_of(handler)
                if "floodmark" in command and f"hook {hook.name}" in command:
                    yield place, command

    def _entries(self, text: str, hook: Hook) -> list[dict[str, Any]]:
        events = files.parse_object(jsonedit.without_comments(text), self.path).get("hooks", {})
        if isinstance(events, dict):
            entries = events.get(hook.event, [])
            if _is_list_of_objects(entries) and all(_is_list_of_objects(one.get("hooks", [])) for one in entries):
                return list(entries)
        raise UsageError(f"`hooks` in {self.path} is not shaped as the agent expects", "fix it first")


def _command_of(handler: Mapping[str, Any]) -> str:
    return str(handler.get("command") or handler.get("bash"))


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _grouped(name: str) -> dict[str, object]:
    return {"hooks": [{"type": "command", "command": launcher.agent_command(name)}]}


def _for_each_shell(name: str) -> dict[str, object]:
    return {"type": "command", "bash": launcher.agent_sh(name), "powershell": launcher.agent_powershell(name)}


def _shared_only(project: Project) -> list[str]:
    return [SHARED]


def _read_by_codex(project: Project) -> list[str]:
    return ["AGENTS.override.md" if project.has("AGENTS.override.md") else SHARED]


def _read_by_claude(project: Project) -> list[str]:
    """The files that Claude Code reads: AGENTS.md only if there is no CLAUDE.md, or that imports it."""
    own = project.root / "CLAUDE.md"
    if not os.path.lexists(own) and os.path.lexists(project.root / SHARED):
        return ["CLAUDE.md"] if (project.root / ".claude" / own.name).exists() else [SHARED]
    text = project.text(own) if project.may_read(own) else ""
    if re.search(r"(?<!\S)@(?:\./)?AGENTS\.md\b", text):
        return [SHARED, "CLAUDE.md"]
    return ["CLAUDE.md"]


def _read_by_gemini(project: Project) -> list[str]:
    settings = project.root / _GEMINI_SETTINGS
    try:
        context = files.parse_object(jsonedit.without_comments(project.text(settings)) or "{}", settings).get("context")
    except (UsageError, OSError):  # wiring it is refused anyway, and unwiring the others need not be
        context = None
    named = context.get("fileName") if isinstance(context, dict) else None
    if not isinstance(named, list):
        named = [named]
    documents = [name for name in named if isinstance(name, str) and re.fullmatch(r"[\w.-]+\.md", name)]
    return sorted(documents, key=lambda name: name != SHARED) or ["GEMINI.md"]


class Agent(NamedTuple):
    settings: str
    write_event: str
    write_tools: str
    instructions: Callable[[Project], list[str]]
    """The files that it reads in this project, the one for a new note first."""
    signs: tuple[str, ...]
    """One of these is there if the project uses it."""
    start_event: str = "SessionStart"
    entry: Callable[[str], dict[str, object]] = _grouped
    blank: str = "{}\n"
    advice: str = ""

    def hooks(self, place: Path) -> ManagedBlock:
        before_a_write = Hook(self.write_event, "pre-write", {"matcher": self.write_tools, **self.entry("pre-write")})
        at_the_start = Hook(self.start_event, "session-start", self.entry("session-start"))
        return Settings(place, [before_a_write, at_the_start], self.blank).block(self.advice)


AGENTS = {
    "claude": Agent(".claude/settings.json", "PreToolUse", "Write|Edit", _read_by_claude, (".claude", "CLAUDE.md")),
    "codex": Agent(
        ".codex/hooks.json",
        "PreToolUse",
        "apply_patch",
        _read_by_codex,
        signs=(".codex", "AGENTS.override.md"),
        advice="Codex skips new hooks until you trust them, with /hooks",
    ),
    "gemini": Agent(
        _GEMINI_SETTINGS, "BeforeTool", "^(write_file|replace)$", _read_by_gemini, (".gemini", "GEMINI.md")
    ),
    "copilot": Agent(
        ".github/hooks/floodmark.json",
        "preToolUse",
        "create|edit|str_replace_editor|apply_patch",
        _shared_only,
        signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
        start_event="sessionStart",
        entry=_for_each_shell,
        blank='{\n  "version": 1\n}\n',
    ),
}
