import json
import subprocess
import sys

import pytest

from helpers import LIB, Repo, posix_only, proposal
from hooks.search_paths import path_with_floodmark, path_without_floodmark

COLLIDING = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "docs/adr/0002-x.md", "content": ""}})


def write_command(repo, agent):
    if agent == "copilot":
        return json.loads(repo.read(".github/hooks/floodmark.json"))["hooks"]["preToolUse"][0]["bash"]
    return json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"][-1]["hooks"][0]["command"]


def exit_code(command, repo):
    return subprocess.run(
        command, shell=True, cwd=repo.path, input=COLLIDING, text=True, capture_output=True
    ).returncode


@pytest.mark.parametrize(
    ("agent", "settings", "events", "instructions"),
    [
        ("claude", ".claude/settings.json", ["PreToolUse", "SessionStart"], "CLAUDE.md"),
        ("codex", ".codex/hooks.json", ["PreToolUse", "SessionStart"], "AGENTS.md"),
        ("gemini", ".gemini/settings.json", ["BeforeTool", "SessionStart"], "GEMINI.md"),
        ("copilot", ".github/hooks/floodmark.json", ["preToolUse", "sessionStart"], "AGENTS.md"),
    ],
)
def test_each_agent_gets_its_hooks_and_a_note_and_no_path_of_this_machine(adrs, agent, settings, events, instructions):
    before = adrs.snapshot()
    adrs.ok("init", "--agent", agent)
    assert adrs.snapshot().keys() - before.keys() == {settings, instructions}
    assert list(json.loads(adrs.read(settings))["hooks"]) == events
    assert "floodmark allocate" in adrs.read(instructions)
    assert not any(str(path) in adrs.read(settings) for path in (LIB, sys.executable, adrs.path))


@posix_only
@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_the_committed_command_blocks_where_floodmark_is_and_passes_where_it_is_not(adrs, tmp_path, monkeypatch, agent):
    adrs.ok("init", "--agent", agent)
    adrs.commit()
    command, teammate = write_command(adrs, agent), adrs.clone(tmp_path / "team mate")
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("PATH", path_without_floodmark())
    assert exit_code(command, adrs.worktree("linked")) == 2
    assert exit_code(command, teammate) == 0
    monkeypatch.setenv("PATH", path_with_floodmark(tmp_path))
    assert exit_code(command, teammate) == 2


def test_settings_are_merged(adrs):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    start = '{\n\t"allow": ["é",   "b"],\n\t"hooks": {"PreToolUse": [' + json.dumps(theirs)
    adrs.write({".claude/settings.json": start + "]}\n}", "CLAUDE.md": "Mine."})
    adrs.ok("init", "--claude")
    assert adrs.read(".claude/settings.json").startswith(start)
    assert adrs.read("CLAUDE.md").startswith("Mine.\n\n<!-- floodmark -->")
    assert json.loads(adrs.read(".claude/settings.json"))["hooks"]["PreToolUse"][1]["matcher"] == "Write|Edit"


@pytest.mark.parametrize("settings", ["{oops", '{"hooks": []}', '{"hooks": {"PreToolUse": {"a": 1}}}'])
def test_settings_that_cannot_be_merged_stop_everything(adrs, settings):
    adrs.write({".claude/settings.json": settings})
    before = adrs.snapshot()
    assert adrs.run("init", "--agent", "codex", "--claude").code == 2
    assert adrs.snapshot() == before


@posix_only
def test_settings_behind_a_link_out_of_the_project_are_left(adrs, isolated):
    (adrs.path / ".gemini").symlink_to(isolated)
    assert adrs.run("init", "--agent", "gemini").code == 1
    assert not (isolated / "settings.json").exists()


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("claude", {"CLAUDE.md": "@AGENTS.md\n"}),
        ("gemini", {".gemini/settings.json": '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}}'}),
    ],
)
def test_the_note_goes_in_agents_md_where_that_is_read(adrs, agent, files):
    adrs.write(files)
    adrs.ok("init", "--agent", agent)
    assert [path for path, data in adrs.snapshot().items() if b"Numbered records" in data] == ["AGENTS.md"]


def test_the_briefing_is_json_for_the_agents_that_drop_text(adrs):
    adrs.write(adrs.adr(2, "twin"))
    text = adrs.ok("hook", "session-start", stdin="{}")
    gemini = adrs.run("hook", "session-start", stdin='{"timestamp": "now", "transcript_path": ""}')
    assert gemini.json == {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    assert adrs.run("hook", "session-start", stdin='{"timestamp": 1}').json["additionalContext"] == text


def test_the_briefing_leads_with_trouble_and_only_counts_drafts_and_other_projects(adrs, tmp_path):
    stems = [f"PROP-{number:03}-a-101010" for number in range(1, 15)]
    adrs.write(adrs.adr(2, "twin") | {f"proposals/{stem}.md": proposal(stem, status="drafting") for stem in stems})
    for name in "abc":
        other = Repo.init(tmp_path / name)
        other.ok("allocate", "x")
    other.ok("mail", "send", "--to", "a", "Hello")
    headline, trouble, counts = adrs.ok("hook", "session-start").splitlines()
    assert "14 waiting" in headline
    assert "0002" in trouble
    assert "3 other projects and 1 message in other mailboxes" in counts


def test_the_briefing_opens_no_other_project_and_is_not_given_for_their_sake(adrs, tmp_path):
    other = Repo.init(tmp_path / "other")
    other.ok("allocate", "x")
    other.write({"floodmark.toml": "not toml"})
    assert adrs.ok("hook", "session-start") == ""
