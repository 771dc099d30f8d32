import json
import subprocess

import pytest

from helpers import Repo, posix_only


@pytest.fixture
def hooked(adrs, monkeypatch):
    adrs.branch("rival", adrs.adr(3, "theirs"))
    adrs.ok("init", "--git-hook")
    monkeypatch.delenv("PYTHONPATH")
    return adrs


@pytest.mark.parametrize("options", [(), ("--git-hook",), ("--claude",)])
def test_every_form_is_idempotent(adrs, options):
    assert "unchanged" not in adrs.ok("init", *options)
    before = adrs.snapshot()
    assert "written" not in adrs.ok("init", *options)
    assert adrs.snapshot() == before


def test_plain_init_writes_the_detected_config_and_keeps_a_noxfile(adrs):
    adrs.write({"noxfile.py": "import nox\n"})
    assert "from floodmark.sessions import register" in adrs.ok("init")
    assert adrs.read("floodmark.toml") == 'version = 1\n\n[series.adr]\ndir = "docs/adr"\nscheme = "numbered"\n'
    assert adrs.read("noxfile.py") == "import nox\n"
    assert adrs.json("doctor")["records"] == 2


def test_git_commit_refuses_a_collision_and_quietly_accepts_a_clean_record(hooked):
    other = hooked.worktree("feature")
    other.write(other.adr(3, "ours"))
    other.git("add", ".")
    done = other.try_git("commit", "-m", "Collide")
    assert done.code == 1
    assert "branch-collision" in done.err
    other.git("rm", "-qf", "docs/adr/0003-ours.md")
    other.ok("allocate", "ours")
    other.git("add", ".")
    assert other.try_git("commit", "-qm", "Clean") == (0, "", "")


@pytest.mark.parametrize("how", [("-a",), ("docs/adr/0002-second.md",)])
def test_the_hook_reads_the_temporary_index_of_a_partial_commit(hooked, how):
    hooked.write({"docs/adr/0002-second.md": "---\nid: 0001\n---\n"})
    assert "id-mismatch" in hooked.try_git("commit", "-m", "Break", *how).err


def test_git_merge_refuses_a_collision_and_accepts_a_clean_branch(hooked):
    hooked.branch("clean", hooked.adr(4, "fine"))
    hooked.write(hooked.adr(3, "ours"))
    hooked.git("add", ".")
    hooked.git("commit", "--no-verify", "-m", "Landed first")
    assert hooked.try_git("merge", "clean", "-m", "Merge").code == 0
    done = hooked.try_git("merge", "rival", "-m", "Merge")
    assert done.code == 1
    assert "duplicate-number" in done.err


def test_hooks_path_is_respected_and_someones_hook_is_left(adrs):
    adrs.git("config", "core.hooksPath", "tools/hooks")
    adrs.write({"tools/hooks/pre-commit": "#!/bin/sh\nmake lint\n"})
    done = adrs.run("init", "--git-hook")
    assert done.code == 1
    assert adrs.read("tools/hooks/pre-commit") == "#!/bin/sh\nmake lint\n"
    assert "doctor --staged --new-only" in adrs.read("tools/hooks/pre-merge-commit")
    adrs.write({"tools/hooks/pre-commit": f"#!/bin/sh\nmake lint\n{done.out.splitlines()[1]}\n"})
    adrs.ok("init", "--git-hook")


def test_a_project_below_the_top_level_is_hooked(repo):
    repo.commit({"app/floodmark.toml": "", "app/docs/adr/0001-a.md": ""})
    for root in (repo.path / "app", repo.path):
        Repo(root).ok("init", "--git-hook")
    repo.write({"app/docs/adr/0001-b.md": ""})
    repo.git("add", ".")
    assert "duplicate-number" in repo.try_git("commit", "-m", "Collide").err


@posix_only
def test_claude_settings_are_merged_and_the_command_blocks(adrs, monkeypatch):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    start = '{\n\t"allow": ["é",   "b"],\n\t"hooks": '
    adrs.write({".claude/settings.json": start + json.dumps({"PreToolUse": [theirs]}) + "\n}", "CLAUDE.md": "Mine."})
    adrs.ok("init", "--claude")
    assert adrs.read(".claude/settings.json").startswith(start)
    assert adrs.read("CLAUDE.md").startswith("Mine.\n\n<!-- floodmark -->")
    kept, ours = json.loads(adrs.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert kept == theirs
    assert ours["matcher"] == "Write|Edit"
    monkeypatch.delenv("PYTHONPATH")
    event = {"tool_name": "Write", "tool_input": {"file_path": f"{adrs.path}/docs/adr/0002-x.md", "content": ""}}
    done = subprocess.run(
        ours["hooks"][0]["command"], shell=True, input=json.dumps(event).encode(), capture_output=True
    )
    assert done.returncode == 2


@pytest.mark.parametrize("settings", ["{oops", '{"hooks": []}', '{"hooks": {"PreToolUse": {"a": 1}}}'])
def test_settings_that_cannot_be_merged_are_left(adrs, settings):
    adrs.write({".claude/settings.json": settings})
    assert adrs.run("init", "--claude").code == 2
    assert adrs.read(".claude/settings.json") == settings
