import json
import shlex
import subprocess
import sys
import venv

import pytest

from helpers import LIB, Repo, posix_only
from hooks.search_paths import path_with_floodmark, path_without_floodmark


@pytest.fixture
def hooked(adrs, monkeypatch):
    adrs.branch("rival", adrs.adr(3, "theirs"))
    adrs.ok("init", "--git-hook")
    monkeypatch.delenv("PYTHONPATH")
    return adrs


@pytest.mark.parametrize("options", [(), ("--git-hook",), ("--claude",), ("--agent", "copilot")])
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


def test_no_noxfile(adrs):
    adrs.ok("init", "--no-noxfile")
    assert not (adrs.path / "noxfile.py").exists()


@pytest.mark.parametrize("scope", ["--global", "--local"])
def test_a_hooks_folder_that_other_repositories_may_use_is_left(adrs, isolated, scope):
    adrs.git("config", scope, "core.hooksPath", isolated / "hooks")
    done = adrs.run("init", "--git-hook")
    assert done.code == 1
    assert not (isolated / "hooks").exists()
    subprocess.run(["sh", "-c", done.out.splitlines()[1]], cwd=adrs.path, check=True)
    adrs.ok("init", "--git-hook")
    assert (adrs.path / ".git/hooks/pre-commit").exists()


@posix_only
def test_a_checked_in_link_does_not_lead_a_hook_out_of_the_project(adrs, isolated):
    (adrs.path / ".husky").symlink_to(isolated)
    assert adrs.run("init", "--git-hook").code == 1
    assert not (isolated / "pre-commit").exists()


@posix_only
@pytest.mark.parametrize("python", ["gone", "without floodmark"])
def test_a_hook_that_lost_its_python_tries_the_path_and_then_lets_the_commit_through(
    hooked, tmp_path, monkeypatch, python
):
    if python != "gone":
        venv.create(tmp_path / "venv", symlinks=True)
    named = f"PYTHONPATH={shlex.quote(str(LIB))} {shlex.quote(sys.executable)}"
    hooked.write(
        {".git/hooks/pre-commit": hooked.read(".git/hooks/pre-commit").replace(named, f"{tmp_path}/venv/bin/python")}
    )
    hooked.write(hooked.adr(2, "twin"))
    hooked.git("add", ".")
    monkeypatch.setenv("PATH", path_with_floodmark(tmp_path))
    refused = hooked.try_git("commit", "-m", "Collide")
    assert refused.code == 1
    assert "duplicate-number" in refused.err
    monkeypatch.setenv("PATH", path_without_floodmark())
    done = hooked.try_git("commit", "-m", "Collide")
    assert done.code == 0
    assert "To fix .git/hooks/pre-commit" in done.err


def test_init_upgrades_the_hooks_of_the_first_release(adrs):
    mark = "# floodmark: refuse a record whose number is taken. `init --git-hook` keeps the next line up to date."
    line = "if [ -x /py ]; then /py -P -m floodmark {0}; else floodmark {0}; fi"
    group = {
        "matcher": "Write|Edit",
        "hooks": [{"type": "command", "command": line.format("hook pre-write"), "timeout": 5}],
    }
    adrs.write({".git/hooks/pre-commit": f"#!/bin/sh\n{mark}\n{line.format('doctor --staged --new-only')}\n"})
    adrs.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}})})
    adrs.ok("init", "--git-hook", "--claude")
    assert "/py " not in adrs.read(".git/hooks/pre-commit")
    (upgraded,) = json.loads(adrs.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert "/py " not in upgraded["hooks"][0]["command"]
    assert upgraded["hooks"][0]["timeout"] == 5


def test_a_noxfile_that_only_mentions_floodmark_is_told_what_to_add(adrs):
    adrs.write({"noxfile.py": "import nox\n# To do: try floodmark.\n"})
    assert "add this at its end" in adrs.ok("init")


def test_init_saves_every_series_that_was_found(adrs):
    adrs.commit({f"packages/app/specs/00{number}-x/spec.md": "# X\n" for number in (1, 2, 3)})
    before = adrs.json("doctor")["records"]
    adrs.ok("init")
    assert 'dir = "packages/app/specs"' in adrs.read("floodmark.toml")
    assert adrs.json("doctor")["records"] == before == 5
    assert adrs.ok("allocate", "x") == "0003-x"
