"""The MCP door, through the SDK's own client."""

import asyncio
import json
import os
import sys

import pytest

from floodmark.cli.mcp_server import TOOLS, _parameters, call_of
from floodmark.support.errors import UsageError

mcp = pytest.importorskip("mcp")


def talk(repo, conversation):
    async def run():
        arguments = ["-m", "floodmark", "mcp"]
        server = mcp.StdioServerParameters(command=sys.executable, args=arguments, cwd=repo.path, env=dict(os.environ))
        async with mcp.Client(mcp.stdio_client(server, errlog=sys.__stderr__)) as client:
            await conversation(client)

    asyncio.run(run())


def test_the_tools_answer_as_the_command_does(adrs):
    async def conversation(client):
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        reading = {name for name, tool in listed.items() if tool.annotations.read_only_hint}
        assert {"doctor", "list", "show", "resolve-id"} == reading
        assert {"allocate", "renumber", "act", "index", "doctor-fix"} <= listed.keys() - reading
        assert not {"init", "hook", "mcp"} & listed.keys()

        made = await client.call_tool("allocate", {"slug": "cache", "title": "--Café", "body": "## Context\n\nSlow.\n"})
        assert made.structured_content["id"] == "0003-cache"
        assert json.loads(made.content[0].text) == made.structured_content
        assert "--Café" in adrs.read("docs/adr/0003-cache.md")
        assert "Slow." in adrs.read("docs/adr/0003-cache.md")

        shown = await client.call_tool("show", {"id": "3"})
        assert "Slow." in shown.content[0].text

        adrs.write({"DECISIONS.md": "# Decisions\n"})
        await client.call_tool("index", {"file": "DECISIONS.md", "start": True})
        assert "0003-cache.md" in adrs.read("DECISIONS.md")

        adrs.write({"docs/adr/0004-slip.md": "# 9. Slip\n"})
        await client.call_tool("doctor-fix", {})
        assert adrs.read("docs/adr/0004-slip.md") == "# 4. Slip\n"

        adrs.write(adrs.adr(3, "twin"))
        checked = await client.call_tool("doctor", {"strict": True})
        assert not checked.is_error
        assert checked.structured_content == adrs.json("doctor", "--strict") | {"exit_code": 1}

        for name, arguments in (("renumber", {"record": "77"}), ("doctor", {"dir": ".."}), ("init", {})):
            refused = await client.call_tool(name, arguments)
            assert refused.is_error
            assert refused.structured_content["ok"] is False

    talk(adrs, conversation)


def test_calls_at_once_beside_the_command_get_distinct_numbers(adrs):
    async def conversation(client):
        outside = [adrs.start("allocate", f"outside-{n}") for n in range(2)]
        calls = [client.call_tool("allocate", {"slug": [f"inside-{n}"]}) for n in range(10)]
        results = await asyncio.gather(*calls, client.call_tool("doctor", {}))
        numbers = [result.structured_content["number"] for result in results[:-1]]
        numbers += [int(process.communicate()[0][:4]) for process in outside]
        assert sorted(numbers) == list(range(3, 15))

    talk(adrs, conversation)


@pytest.mark.parametrize(
    "arguments",
    [
        {"judge": "touch ran"},
        {"root": "/"},
        {"body_file": "notes.txt"},
        {"slug": ["x", "--triage", "--judge=touch ran"]},
        {"reserve": "yes"},
        {"title": ["a", "b"]},
    ],
)
def test_no_argument_runs_a_program_or_reaches_outside_the_project(arguments):
    with pytest.raises(UsageError):
        call_of("allocate", arguments, "project")


@pytest.mark.parametrize("arguments", [{"fix": True}, {"accept_existing": "old"}, {"ci": True}])
def test_the_read_only_doctor_cannot_be_made_to_write(arguments):
    with pytest.raises(UsageError):
        call_of("doctor", arguments, "project")


def test_status_does_not_show_other_projects():
    with pytest.raises(UsageError):
        call_of("status", {"all": True}, "project")


@pytest.mark.parametrize("verb", sorted({tool.verb for tool in TOOLS.values()}))
def test_every_option_that_names_a_file_or_a_program_is_withheld(verb):
    for name, action in _parameters(verb).items():
        if action.metavar in ("FILE", "COMMAND", "DIR", "URL"):
            assert name in ("body", "candidates")


def test_without_the_extra_it_says_what_to_install(adrs):
    hidden = "import sys; sys.modules['mcp'] = None; from floodmark.cli import main; sys.exit(main())"
    done = adrs.spawn("mcp", command=[sys.executable, "-c", hidden])
    assert done.code == 2
    assert '".[mcp]"' in done.err
