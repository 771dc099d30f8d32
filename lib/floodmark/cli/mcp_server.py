"""The verbs as tools for a coding agent, over stdio, with the official SDK. It needs the `mcp` extra."""

import argparse
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import anyio
import anyio.to_thread
from mcp import stdio_server, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server

from floodmark import __version__
from floodmark.cli import dispatch
from floodmark.cli.arguments import parser_of
from floodmark.cli.verbs import TABLE, WIRING
from floodmark.support.errors import UsageError

# The server runs outside the agent's sandbox, so no argument may name a program to run, another project, or a remote.
_WITHHELD = frozenset(("help", "root", "format", "judge", "judge_timeout", "forget", "remote", "fetch"))
_WITHHELD_FROM = {
    "status": {"all"},
    "doctor": {"fix", "accept_existing", "ci"},  # these write, and a client may run a read-only tool without asking
}
# Nor a file to read. The tool takes the text itself, under this name.
_AS_TEXT = {
    ("allocate", "body_file"): ("body", "the record's text"),
    ("triage", "file"): ("candidates", "blocks of `Title:` and `Evidence:` lines, with a blank line between blocks"),
}
_JSON_TYPES: dict[str, type] = {"boolean": bool, "integer": int, "string": str}

_INSTRUCTIONS = (
    "Never number a proposal, an ADR or any other numbered record by hand. Call allocate, and fill in the file that it"
    " creates. doctor checks the records, and renumber mends a collision."
)


class Tool(NamedTuple):
    verb: str
    summary: str
    only_reads: bool = False
    options: tuple[str, ...] = ()
    """Those that it always has."""


TOOLS = {
    name: Tool(name, verb.summary, verb.only_reads)
    for name, verb in TABLE.items()
    if verb.group != WIRING and name != "mail"  # mail belongs to the user, not to the project that is served
}
TOOLS["doctor-fix"] = Tool("doctor", "Make the repairs that have one right answer: doctor --fix.", options=("--fix",))


class Call(NamedTuple):
    words: list[str]
    stdin: bytes


class _Parameter(NamedTuple):
    name: str
    action: argparse.Action
    description: str | None
    is_stdin: bool = False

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
        if self.description:
            schema["description"] = self.description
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


def call_of(called: str, arguments: Mapping[str, Any], root: str) -> Call:
    if called not in TOOLS:
        raise UsageError(f"unknown tool '{called}'", f"the tools are {', '.join(TOOLS)}")
    tool = TOOLS[called]
    parameters = _parameters(tool.verb)
    if unknown := arguments.keys() - parameters.keys():
        raise UsageError(f"{called} has no argument `{min(unknown)}`", f"its arguments are {', '.join(parameters)}")
    words, stdin = [tool.verb, *tool.options, f"--root={root}", "--format=json"], b""
    for name, parameter in parameters.items():
        if arguments.get(name) is None:
            continue
        values = parameter.checked(arguments[name])
        if parameter.is_stdin:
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
    withheld = _WITHHELD.union(_WITHHELD_FROM.get(verb, ()))
    offered = [_parameter(verb, action) for action in parser_of(verb)._actions if action.dest not in withheld]
    return {parameter.name: parameter for parameter in offered}


def _parameter(verb: str, action: argparse.Action) -> _Parameter:
    if (verb, action.dest) in _AS_TEXT:
        name, description = _AS_TEXT[verb, action.dest]
        return _Parameter(name, action, description, is_stdin=True)
    if action.option_strings:
        return _Parameter(_flag(action).lstrip("-").replace("-", "_"), action, action.help)
    return _Parameter(action.dest, action, action.help or str(action.metavar or ""))


def _flag(action: argparse.Action) -> str:
    return next(flag for flag in action.option_strings if flag.startswith("--"))


def serve(root: Path) -> None:
    """Until the client closes the stream."""
    anyio.run(_serve, str(root))


async def _serve(root: str) -> None:
    # The verbs are not written for threads. Writers would wait for one another at the project's lock anyway.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def call_tool(_: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(_answer, call.name, call.arguments or {}, root, limiter=one_at_a_time)

    server = Server(
        "floodmark", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=_list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list_tools(_: ServerRequestContext[Any], page: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_listed(name, tool) for name, tool in TOOLS.items()])


def _listed(name: str, tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.only_reads)
    return types.Tool(name=name, description=tool.summary, input_schema=schema_of(tool.verb), annotations=hints)


def _answer(name: str, arguments: Mapping[str, Any], root: str) -> types.CallToolResult:
    notes: list[str] = []
    try:
        call = call_of(name, arguments, root)
    except UsageError as error:
        reply = dispatch.failure([name], error)
    else:
        reply = dispatch.answer(call.words, io.BytesIO(call.stdin), notes.append)
    data = {**(reply.data or {}), "exit_code": reply.code}
    if notes:
        data["notes"] = notes
    # A filename need not be valid Unicode, which the protocol must be.
    text = json.dumps(data, ensure_ascii=False).encode("utf-8", "replace").decode()
    reply.on_shown()
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=json.loads(text), is_error=bool(data.get("error"))
    )
