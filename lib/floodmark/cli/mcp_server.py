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
from mcp.server.lowlevel import Server

from floodmark import __version__
from floodmark.cli import dispatch
from floodmark.cli.arguments import parser_of
from floodmark.cli.verbs import GROUPS, TABLE
from floodmark.support.errors import UsageError

# The server runs outside the agent's sandbox, so no argument may name a program to run, another project, or a remote.
_WITHHELD = frozenset(("help", "root", "format", "judge", "judge_timeout", "forget", "remote", "fetch"))
_WITHHELD_FROM = {
    "status": {"all"},
    "doctor-fix": {"fix", "accept_existing", "ci"},
    # These write or fetch, and a client may run a read-only tool without asking.
    "doctor": {"fix", "accept_existing", "ci", "pull_requests"},
}
# Nor a file to read. The tool takes the text itself, under this name.
_AS_TEXT = {
    ("allocate", "body_file"): ("body", "the record's text"),
    ("triage", "file"): ("candidates", "blocks of `Title:` and `Evidence:` lines, with a blank line between blocks"),
}
_JSON_TYPES: dict[str, type] = {"boolean": bool, "integer": int, "string": str}

_INSTRUCTIONS = (
    "Never number a proposal, an ADR or any other numbered record by hand. Call allocate, and fill in the file that it"
    " creates. doctor checks the records, and renumber fixes a collision."
)


class Tool(NamedTuple):
    verb: str
    summary: str
    only_reads: bool = False
    options: tuple[str, ...] = ()
    """Those that it always has."""


TOOLS = {
    verb: Tool(verb, summary, verb in ("doctor", "list", "show", "resolve-id"))
    for verb, summary in TABLE.items()
    if verb not in (*GROUPS["setting up"], "mail")  # mail belongs to the user, not to the project that is served
}
TOOLS["doctor"] = TOOLS["doctor"]._replace(options=("--offline",))
TOOLS["doctor-fix"] = Tool("doctor", "Make the repairs that have one right answer: doctor --fix.", options=("--fix",))


def _parameters(tool: str) -> dict[str, argparse.Action]:
    found, verb = {}, TOOLS[tool].verb
    for action in parser_of(verb)._actions:
        name = next(iter(action.option_strings), action.dest).lstrip("-").replace("-", "_")
        name, action.help = _AS_TEXT.get((verb, action.dest), (name, action.help or str(action.metavar or name)))
        if action.dest not in (*_WITHHELD, *_WITHHELD_FROM.get(tool, ())):
            found[name] = action
    return found


def _kind(action: argparse.Action) -> str:
    return "boolean" if action.nargs == 0 else "integer" if action.type is int else "string"


def _is_list(action: argparse.Action) -> bool:
    return action.nargs in ("*", "+") or isinstance(action, argparse._AppendAction)


def schema_of(tool: str) -> dict[str, Any]:
    properties, required = {}, []
    for name, action in _parameters(tool).items():
        one = {"type": _kind(action), **({"enum": list(action.choices)} if action.choices else {})}
        properties[name] = {
            **({"type": "array", "items": one} if _is_list(action) else one),
            "description": action.help,
        }
        required += [name] * (action.required and action.nargs != "*")
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def call_of(called: str, arguments: Mapping[str, Any], root: str) -> tuple[list[str], bytes]:
    """A call as the words of a command line, and its standard input."""
    if called not in TOOLS:
        raise UsageError(f"unknown tool '{called}'", f"the tools are {', '.join(TOOLS)}")
    tool = TOOLS[called]
    parameters = _parameters(called)
    if unknown := arguments.keys() - parameters.keys():
        raise UsageError(f"{called} has no argument `{min(unknown)}`", f"its arguments are {', '.join(parameters)}")
    words, stdin = [tool.verb, *tool.options, f"--root={root}", "--format=json"], b""
    for name, action in parameters.items():
        given = arguments.get(name)
        flag = "".join(action.option_strings[:1])
        if given is None:
            continue
        for value in given if _is_list(action) and isinstance(given, list) else [given]:
            if type(value) is not _JSON_TYPES[_kind(action)]:
                raise UsageError(f"`{name}` takes a JSON {_kind(action)}, not {value!r}")
            word = str(value)
            if (tool.verb, action.dest) in _AS_TEXT:
                stdin, word = word.encode("utf-8", "replace"), "-"
            if _kind(action) == "boolean":
                words += [flag] if value else []
            elif flag:
                words.append(f"{flag}={word}")  # after `=`, no value can pass for an option
            elif word.startswith("-") and word != "-":  # argparse would read an option, even after `--`
                raise UsageError(f"`{name}` cannot begin with '-'")
            else:
                words.append(word)
    return words, stdin


def serve(root: Path) -> None:
    """Until the client closes the stream."""
    tools = [
        types.Tool(
            name=name,
            description=tool.summary,
            input_schema=schema_of(name),
            annotations=types.ToolAnnotations(read_only_hint=tool.only_reads),
        )
        for name, tool in TOOLS.items()
    ]
    # The verbs are not written for threads. Writers would wait for one another at the project's lock anyway.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(
            _answer, call.name, call.arguments or {}, str(root), limiter=one_at_a_time
        )

    async def run() -> None:
        server = Server(
            "floodmark",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


def _answer(name: str, arguments: Mapping[str, Any], root: str) -> types.CallToolResult:
    notes: list[str] = []
    try:
        words, stdin = call_of(name, arguments, root)
    except UsageError as error:
        reply = dispatch.failure([name], error)
    else:
        reply = dispatch.answer(words, io.BytesIO(stdin), notes.append)
    data = {**(reply.data or {}), "exit_code": reply.code}
    if notes:
        data["notes"] = notes
    # A filename need not be valid Unicode, which the protocol must be.
    text = json.dumps(data, ensure_ascii=False).encode("utf-8", "replace").decode()
    reply.on_shown()
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=json.loads(text), is_error=bool(data.get("error"))
    )
