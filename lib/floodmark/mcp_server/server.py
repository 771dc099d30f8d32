"""Serving one project's tools over stdio, with the official SDK."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
from mcp import stdio_server, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server

from floodmark import __version__
from floodmark.cli import dispatch
from floodmark.errors import UsageError
from floodmark.mcp_server import tools

_INSTRUCTIONS = (
    "Never number a proposal, an ADR or any other numbered record by hand. Call allocate, and fill in the file that it"
    " creates. doctor checks the records, and renumber mends a collision."
)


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
    return types.ListToolsResult(tools=[_listed(name, tool) for name, tool in tools.TOOLS.items()])


def _listed(name: str, tool: tools.Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.only_reads)
    return types.Tool(name=name, description=tool.summary, input_schema=tools.schema_of(tool.verb), annotations=hints)


def _answer(name: str, arguments: Mapping[str, Any], root: str) -> types.CallToolResult:
    notes: list[str] = []
    try:
        call = tools.call_of(name, arguments, root)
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
