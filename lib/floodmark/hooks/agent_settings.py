"""Our two hooks in an agent's JSON settings."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.errors import UsageError
from floodmark.hooks.wire import Wire
from floodmark.support import files, jsonedit
from floodmark.support.jsonedit import Route

# As init writes it, and as floodmark 0.1 did. A command that someone wrote by hand is theirs.
_OURS = re.compile(r"(?:exec sh -c ')?launcher=.*/floodmark/launcher.*|if \[ -x .*; else floodmark hook [a-z-]+; fi")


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

    def wire(self, advice: str) -> Wire:
        return Wire(self.path, self._add, self._strip, advice)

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
        if stripped != text and json.loads(stripped) == json.loads(self.blank):
            return ""
        return stripped

    def _with_its_group(self, text: str, hook: Hook, route: Route) -> Route:
        """A group goes with its last handler."""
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
        events = files.parse_object(text, self.path).get("hooks", {})
        if isinstance(events, dict):
            entries = events.get(hook.event, [])
            if _is_list_of_objects(entries) and all(_is_list_of_objects(one.get("hooks", [])) for one in entries):
                return list(entries)
        raise UsageError(f"`hooks` in {self.path} is not shaped as the agent expects", "mend it first")


def _command_of(handler: Mapping[str, Any]) -> str:
    return str(handler.get("command") or handler.get("bash"))


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
