"""A verb as a tool: its options as a JSON schema, and a call's arguments as the words of a command line."""

import argparse
from collections.abc import Mapping
from typing import Any, NamedTuple

from floodmark.cli import parsing
from floodmark.cli.verbs import TABLE, WIRING
from floodmark.errors import UsageError

# The server runs outside the agent's sandbox, so no argument may name a program to run, another project, or a remote.
_WITHHELD = frozenset(("help", "root", "format", "judge", "judge_timeout", "forget", "remote", "fetch"))
_WITHHELD |= {"fix", "accept_existing"}  # so that a client may run `doctor` without asking
# Nor a file to read. The tool takes the text itself, under this name.
_AS_TEXT = {"body_file": ("body", "the record's text"), "file": ("candidates", "the candidates, as triage reads them")}
_JSON_TYPES: dict[str, type] = {"boolean": bool, "integer": int, "string": str}

VERBS = [name for name, verb in TABLE.items() if verb.group != WIRING and name != "mail"]
"""Mail belongs to the user, not to the project that is served."""


class Call(NamedTuple):
    words: list[str]
    stdin: bytes


class _Parameter(NamedTuple):
    name: str
    action: argparse.Action

    @property
    def kind(self) -> str:
        if self.action.nargs == 0:
            return "boolean"
        if self.action.type is int:
            return "integer"
        return "string"

    @property
    def is_list(self) -> bool:
        return self.action.nargs in ("*", "+") or isinstance(self.action, argparse._AppendAction)

    @property
    def is_required(self) -> bool:
        if self.action.option_strings:
            return self.action.required
        return self.action.nargs not in ("?", "*")

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.kind}
        if self.action.choices:
            schema["enum"] = list(self.action.choices)
        if self.is_list:
            schema = {"type": "array", "items": schema}
        if self.action.dest in _AS_TEXT:
            schema["description"] = _AS_TEXT[self.action.dest][1]
        elif self.action.help:
            schema["description"] = self.action.help
        return schema

    def checked(self, value: Any) -> list[Any]:
        """Its values. One may stand for a list of one."""
        values = value if self.is_list and isinstance(value, list) else [value]
        for item in values:
            if type(item) is not _JSON_TYPES[self.kind]:
                raise UsageError(f"`{self.name}` takes a JSON {self.kind}, not {item!r}")
        return values

    def as_options(self, values: list[Any]) -> list[str]:
        flag = _flag(self.action)
        if self.kind == "boolean":
            return [flag] if values == [True] else []
        return [f"{flag}={value}" for value in values]  # after `=`, no value can pass for an option


def schema_of(verb: str) -> dict[str, Any]:
    parameters = _parameters(verb).values()
    return {
        "type": "object",
        "properties": {parameter.name: parameter.schema() for parameter in parameters},
        "required": [parameter.name for parameter in parameters if parameter.is_required],
        "additionalProperties": False,
    }


def call_of(verb: str, arguments: Mapping[str, Any], root: str) -> Call:
    if verb not in VERBS:
        raise UsageError(f"unknown tool '{verb}'", f"the tools are {', '.join(VERBS)}")
    parameters = _parameters(verb)
    for name in arguments.keys() - parameters.keys():
        raise UsageError(f"{verb} has no argument `{name}`", f"its arguments are {', '.join(parameters)}")
    words, stdin = [verb, f"--root={root}", "--format=json"], b""
    for name, parameter in parameters.items():
        if arguments.get(name) is None:
            continue
        values = parameter.checked(arguments[name])
        if parameter.action.dest in _AS_TEXT:
            stdin, values = values[0].encode("utf-8", "replace"), ["-"]
        words += _as_words(parameter, values)
    return Call(words, stdin)


def _as_words(parameter: _Parameter, values: list[Any]) -> list[str]:
    if parameter.action.option_strings:
        return parameter.as_options(values)
    for value in map(str, values):
        if value.startswith("-") and value != "-":  # argparse would read an option, in some versions even after `--`
            raise UsageError(f"`{parameter.name}` cannot begin with '-'")
    return [str(value) for value in values]


def _parameters(verb: str) -> dict[str, _Parameter]:
    found = {}
    for action in parsing.parser_of(verb)._actions:
        if action.dest in _WITHHELD:
            continue
        name = action.dest
        if name in _AS_TEXT:
            name = _AS_TEXT[name][0]
        elif action.option_strings:
            name = _flag(action).lstrip("-").replace("-", "_")
        found[name] = _Parameter(name, action)
    return found


def _flag(action: argparse.Action) -> str:
    return next(flag for flag in action.option_strings if flag.startswith("--"))
