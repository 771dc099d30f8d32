"""What reaches the streams: names stay text, tables fit, and colour is for terminals."""

import os
import re

import pytest
from wcwidth import wcswidth

from floodmark import output
from floodmark.output import RED
from helpers import finish, posix_only, proposal

FORGED = "x\n::error::forged\r\x1b[2J\u2028##[error]y"


@pytest.fixture
def odd(repo):
    """The same hostile text in a filename, a title, a question, a message and the name of a worktree."""
    stem = f"PROP-001-{FORGED}-101010"
    title = '"x\\n::error::forged\\e[2J ##[error]y"'
    repo.commit({f"proposals/{stem}.md": proposal("PROP-001", title=title)})
    repo.commit({"proposals/PROP-001-twin-101010.md": proposal("PROP-001-twin-101010")})
    repo.git("worktree", "add", "-qb", "side", repo.path.parent / FORGED)
    repo.write({f"../{FORGED}/proposals/PROP-005-there-101010.md": ""})
    repo.ok("ask", "add", FORGED)
    repo.ok("mail", "send", "--from", "other", "--to", "project", FORGED)
    return repo


@posix_only
def test_a_name_forges_no_line_and_no_workflow_command_in_any_verb(odd):
    commands = [
        "doctor", "list", "status", "status --all", "next", "migrate --dry-run", "resolve-id 1", "act accept 1",
        "renumber PROP-001-x --dry-run", "patch 1 --set a=b", "ask list", "mail read", "hook session-start",
        "list --format json",
    ]  # fmt: skip
    for command in commands:
        done = odd.run(*command.split())
        said = done.out + done.err
        assert said, command
        assert not re.search(r"^\s*::error|##\[|[\x1b\r\u2028]", said, re.MULTILINE), command


@posix_only
def test_json_keeps_such_a_name_whole(odd):
    assert f"PROP-001-{FORGED}-101010" in [record["id"] for record in odd.json("list")["records"]]


@posix_only
def test_an_error_that_quotes_a_name_is_one_line_and_its_hint(adrs):
    assert len(adrs.run("doctor", "--dir", "a\n  fix: rm -rf").err.splitlines()) == 2


def test_colour_survives_escaping_and_a_name_gets_none_of_its_own():
    line = output.joined(output.coloured("error", RED), ": \x1b[32mfine")
    assert output.printable(line, colour=True) == "\x1b[1;31merror\x1b[0m: \\x1b[32mfine"
    assert output.printable(line) == "error: \\x1b[32mfine"


@posix_only
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_told_not_to(adrs, no_color, is_coloured):
    ours, theirs = os.openpty()
    finish(adrs.start("docter", stderr=theirs, env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color}))
    said = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (b"\x1b[" in said) is is_coloured


@pytest.mark.parametrize("width", [60, 80, 130])
def test_tables_fit_the_width(repo, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for stem in (f"PROP-001-{'long-' * 12}101010", "PROP-001-b-101010"):
        repo.write({f"proposals/{stem}.md": proposal(stem, title="缓存 " * 60, source="a citation " * 30)})
    repo.ok("ask", "add", "Why? " * 60 + "Really?", "--option", "because " * 20, "--option", "no")
    listed, asked = repo.ok("list"), repo.ok("ask", "list")
    assert max(map(wcswidth, f"{listed}\n{asked}".splitlines())) <= width
    assert listed.count(" !") == 2
    assert "Really?" in asked


def test_help_groups_the_verbs_with_the_main_four_first(repo):
    assert re.findall(r"^  (\S+)", repo.ok("--help"), re.MULTILINE)[:4] == ["doctor", "migrate", "allocate", "report"]
    options = repo.ok("allocate", "--help")
    assert options.index("common options:") < options.index("triage options:")


@pytest.mark.parametrize(
    ("sessions", "fix"),
    [
        ('{"renumber": "nox -s adr-renumber"}', "nox -s adr-renumber -- docs/adr/0002-twin.md"),
        ('{"doctor": "doctor"}', "floodmark renumber docs/adr/0002-twin.md"),
        ("[1]", "floodmark renumber docs/adr/0002-twin.md"),
    ],
)
def test_a_fix_names_a_nox_session_only_if_it_exists(adrs, monkeypatch, sessions, fix):
    monkeypatch.setenv("FLOODMARK_SESSIONS", sessions)
    adrs.write(adrs.adr(2, "twin"))
    assert f"fix: {fix}" in adrs.run("doctor").err
