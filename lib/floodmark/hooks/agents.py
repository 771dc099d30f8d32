"""The coding agents, one row each: our hooks in their settings, and our note in their instructions."""

import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.hooks import launcher
from floodmark.hooks.managed_block import ManagedBlock
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.support import files, jsonedit, stored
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

_OBJECTS: Any = list[dict]  # type: ignore[type-arg]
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


class Settings(NamedTuple):
    path: Path
    entries: Mapping[str, Mapping[str, Any]]
    """By the agent's name for an event, what goes in its list: a handler, or a group whose `hooks` holds one."""
    blank: str
    """What the agent wants in even an empty file."""

    def add(self, text: str) -> str:
        text = text if text.strip() else self.blank
        for event, entry in self.entries.items():
            ours = entry.get("hooks", [entry])[0]
            there = self._commands(text, event)
            if not there:
                text = jsonedit.put(text, ["hooks", event, sys.maxsize], entry)
            elif _OURS.fullmatch(there[0][1]) and there[0][1] != _command_of(ours):
                for key, value in ours.items():  # other keys, such as a timeout, are the user's
                    text = jsonedit.put(text, [*there[0][0], key], value)
        return text

    def strip(self, text: str) -> str:
        stripped = text
        for event in self.entries if "floodmark" in text else ():
            for route, command, is_alone in reversed(self._commands(stripped, event)):
                if _OURS.fullmatch(command):  # with its whole group, if it is the last one in it
                    stripped = jsonedit.remove(stripped, route[:3] if is_alone else route)
        return "" if stripped != text and "".join(stripped.split()) == "".join(self.blank.split()) else stripped

    def _commands(self, text: str, event: str) -> list[tuple[Route, str, bool]]:
        """Each handler of the event that calls floodmark's hook, its command, and whether it is alone in its group."""
        found: list[tuple[Route, str, bool]] = []
        settings = files.parse_object(jsonedit.without_comments(text), self.path)
        try:
            for index, entry in enumerate(stored.typed(settings.get("hooks", {}).get(event, []), _OBJECTS)):
                group = stored.typed(entry.get("hooks", []), _OBJECTS)
                for inner, handler in [((), entry), *((("hooks", at), one) for at, one in enumerate(group))]:
                    found.append((["hooks", event, index, *inner], _command_of(handler), len(group) == 1))
        except stored.DAMAGE as error:
            raise UsageError(f"`hooks` in {self.path} is not shaped as the agent expects", "fix it first") from error
        name = "session-start" if "start" in event.lower() else "pre-write"
        return [one for one in found if "floodmark" in one[1] and f"hook {name}" in one[1]]


def _command_of(handler: Mapping[str, Any]) -> str:
    return str(handler.get("command") or handler.get("bash"))


def _grouped(name: str) -> dict[str, object]:
    return {"hooks": [{"type": "command", "command": launcher.agent_command(name)}]}


def _for_each_shell(name: str) -> dict[str, object]:
    return {"type": "command", "bash": launcher.agent_sh(name), "powershell": launcher.agent_powershell(name)}


def _read_by_codex(project: Project) -> list[str]:
    return ["AGENTS.override.md" if project.has("AGENTS.override.md") else SHARED]


def _read_by_claude(project: Project) -> list[str]:
    """The files that Claude Code reads: AGENTS.md only if there is no CLAUDE.md, or that imports it."""
    own = project.root / "CLAUDE.md"
    if not os.path.lexists(own) and os.path.lexists(project.root / SHARED):
        return ["CLAUDE.md"] if (project.root / ".claude" / own.name).exists() else [SHARED]
    text = project.text(own) if project.may_read(own) else ""
    return [SHARED, "CLAUDE.md"] if re.search(r"(?<!\S)@(?:\./)?AGENTS\.md\b", text) else ["CLAUDE.md"]


def _read_by_gemini(project: Project) -> list[str]:
    named = []
    with suppress(
        UsageError, OSError, *stored.DAMAGE
    ):  # wiring it is refused anyway, and unwiring the others need not be
        named = json.loads(jsonedit.without_comments(project.text(project.root / _GEMINI_SETTINGS)))["context"][
            "fileName"
        ]
    documents = re.findall(r'"([\w.-]+\.md)"', json.dumps(named, ensure_ascii=False))
    return sorted(documents, key=SHARED.__ne__) or ["GEMINI.md"]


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
        entries = {
            self.write_event: {"matcher": self.write_tools, **self.entry("pre-write")},
            self.start_event: self.entry("session-start"),
        }
        settings = Settings(place, entries, self.blank)
        return ManagedBlock(place, settings.add, settings.strip, self.advice)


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
        lambda _: [SHARED],
        signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
        start_event="sessionStart",
        entry=_for_each_shell,
        blank='{\n  "version": 1\n}\n',
    ),
}
