import importlib
import tomllib

import pytest

from helpers import CHECKOUT, Repo
from released import calls
from released.world import pinned

COMMAND_LINES, REPLIES = pinned("command_lines"), pinned("replies")


def is_understood(line, anywhere):
    """With one unknown flag at its end nothing runs, and the complaint is of that flag alone if the rest is known."""
    return "unrecognized arguments: --no-such-flag" in anywhere.run(*line.split(), "--no-such-flag").err


@pytest.mark.parametrize("verb", COMMAND_LINES)
def test_every_released_flag_and_choice_is_understood(verb, tmp_path):
    assert [line for line in COMMAND_LINES[verb] if not is_understood(line, Repo(tmp_path))] == []


@pytest.mark.parametrize("line", ["gone", "doctor --gone", "doctor --format gone", "act gone 1", "doctor --base"])
def test_a_verb_flag_or_choice_that_is_gone_would_be_noticed(line, tmp_path):
    assert not is_understood(line, Repo(tmp_path))


@pytest.mark.parametrize("name", calls.CALLS)
def test_a_reply_keeps_its_exit_code_and_keys(name, world):
    assert set(REPLIES[name]) - calls.reply_to(calls.CALLS[name], world) == set()


def test_the_integrity_report_keeps_its_keys(world):
    assert set(REPLIES["integrity.json"]) - calls.integrity_reports(world) == set()


def test_the_mcp_server_keeps_its_tools(world):
    assert set(REPLIES["mcp"]) - calls.mcp_replies(world) == {
        "allocate takes supersedes: string",  # now a list, for which one string still does
        "doctor takes pull_requests: boolean",  # these two fetch, which a tool that only reads may not
        "next only reads: True",
    }


@pytest.mark.parametrize(
    ("reply", "is_kept"),
    [
        ({"schema": 1, "rows": [{"id": "a", "why": "given", "new": 1}], "more": True}, True),
        ({"schema": 1, "rows": [{"why": None}]}, False),
        ({"schema": 1, "rows": [{"id": "a"}]}, False),
        ({"schema": 1, "rows": [{"id": 1, "why": None}]}, False),
        ({"schema": 2, "rows": [{"id": "a", "why": None}]}, False),
    ],
)
def test_a_key_may_be_added_but_not_removed_or_changed(reply, is_kept):
    released = calls.shape({"schema": 1, "rows": [{"id": "a", "why": None}]})
    assert (released <= calls.shape(reply)) == is_kept


def test_the_entry_point_that_installed_commands_import_is_still_there(capsys):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["scripts"]["floodmark"] == "floodmark.cli:main"
    assert importlib.import_module("floodmark.cli").main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("floodmark ")
