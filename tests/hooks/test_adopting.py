"""`init --all`, and what it wires up, with the real tools."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from helpers import COMMAND, posix_only
from hooks.search_paths import path_without_floodmark

INDEX, WORKFLOW = "docs/adr/README.md", ".github/workflows/floodmark.yml"
ROWS = "| ADR | Title |\n|---|---|\n| [0001](0001-first.md) | first |\n| [0002](0002-second.md) | second |\n"
pytestmark = posix_only


@pytest.fixture
def origin(adrs, tmp_path):
    adrs.commit({INDEX: f"Our log.\n\n{ROWS}", "AGENTS.md": "Be brief.\n", ".gemini/settings.json": "// ours\n{}\n"})
    return adrs.clone(tmp_path / "origin.git", "--bare")


@pytest.fixture
def team(origin, tmp_path):
    ours = origin.clone(tmp_path / "ours")
    ours.ok("init", "--all")
    ours.commit()
    ours.git("push", "-q")
    return ours, origin.clone(tmp_path / "theirs")


def everything(repo):
    own = (repo.path / ".git" / name for name in ("config", "info/attributes", "hooks/pre-commit"))
    return repo.snapshot(), [path.read_bytes() if path.exists() else None for path in own]


def test_a_dry_run_lists_what_a_run_writes_and_a_second_run_changes_nothing(origin, tmp_path):
    repo = origin.clone(tmp_path / "ours")
    before = everything(repo)
    steps = repo.json("init", "--all", "--dry-run")["steps"]
    assert everything(repo) == before
    assert repo.json("init", "--all")["steps"] == steps
    assert {"floodmark.toml", "AGENTS.md", ".gemini/settings.json", "noxfile.py"} < {step["path"] for step in steps}
    assert f'index = "{INDEX}"' in repo.read("floodmark.toml")
    assert {step["outcome"] for step in repo.json("init", "--all")["steps"]} == {"unchanged"}
    repo.ok("init", "--uninstall")
    repo.write({"floodmark.toml": None, "noxfile.py": None})
    assert everything(repo) == before


def test_a_teammate_gets_only_their_clones_part_and_two_rows_merge(team):
    ours, theirs = team
    theirs.ok("init", "--all")
    assert theirs.git("status", "--porcelain") == ""
    for repo, slug in ((theirs, "cache"), (ours, "queue")):
        repo.ok("allocate", slug)
        repo.commit()
    ours.git("push", "-q")
    theirs.git("pull", "-q", "--no-rebase", "--no-edit")
    assert theirs.read(INDEX).endswith("| [0003](0003-cache.md) | cache |\n| [0004](0004-queue.md) | queue |\n")
    assert theirs.findings() == []


@pytest.mark.parametrize("trouble", ["prose", "no floodmark"])
def test_what_the_driver_cannot_merge_conflicts_with_nothing_lost(team, trouble, monkeypatch):
    ours, _ = team
    added = ["A note.\n", "Another.\n"] if trouble == "prose" else ["| 3 | a |\n", "| 4 | b |\n"]
    ours.write({".git/hooks/pre-commit": None})
    ours.branch("side", {INDEX: ours.read(INDEX) + added[0]})
    ours.commit({INDEX: ours.read(INDEX) + added[1]})
    if trouble == "no floodmark":
        monkeypatch.setenv("PATH", path_without_floodmark())
        ours.write({".git/floodmark/launcher": None})
    assert ours.try_git("merge", "side").code == 1
    assert all(line in ours.read(INDEX) for line in added)


def test_it_ends_with_the_command_for_old_faults(adrs):
    adrs.commit(adrs.adr(2, "twin"))
    assert "duplicate-number" in (said := adrs.ok("init", "--all"))
    assert said.endswith("floodmark doctor --fix --accept-existing 'from before floodmark'")


@pytest.mark.parametrize(
    ("url", "code", "source"),
    [("https://a:secret@host.invalid/fm.git", 0, "https://host.invalid/fm.git@abc"), ("file:///fm", 1, "URL-OF-")],
)
def test_the_workflow_pins_where_floodmark_came_from(adrs, tmp_path, monkeypatch, url, code, source):
    installed = {"url": url, "vcs_info": {"commit_id": "abc"}}
    adrs.write({"../site/floodmark-9.dist-info/direct_url.json": json.dumps(installed), ".github/workflows/a.txt": ""})
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert [adrs.run("init", "--all").code for _ in range(2)] == [code, code]
    assert f"git+{source}" in yaml.safe_load(adrs.read(WORKFLOW))["jobs"]["records"]["steps"][1]["run"]
    if shutil.which("actionlint"):
        subprocess.run(["actionlint"], cwd=adrs.path, check=True)


def test_for_gitlab_it_prints_the_job(adrs):
    adrs.write({".gitlab-ci.yml": ""})
    assert "- floodmark doctor --ci\n" in adrs.run("init", "--all").out
    assert adrs.read(".gitlab-ci.yml") == ""


@pytest.mark.parametrize("indent", ["", "  "])
def test_the_pre_commit_tool_runs_our_entry_and_gets_its_files_back(adrs, indent):
    theirs = "- repo: local\n  hooks:\n  - {id: a, name: a, entry: 'true', language: system}\n"
    config = "repos:\n" + "".join(indent + line for line in theirs.splitlines(keepends=True))
    adrs.commit({".pre-commit-config.yaml": config})
    adrs.ok("init", "--git-hook")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=adrs.path, check=True, capture_output=True)
    assert (adrs.path / ".git/hooks/pre-commit.legacy").exists()
    adrs.ok("init", "--uninstall")
    assert adrs.read(".pre-commit-config.yaml") == config
    assert not (adrs.path / ".git/hooks/pre-commit.legacy").exists()
    adrs.ok("init", "--git-hook")
    adrs.commit()
    adrs.write(adrs.adr(2, "twin"))
    adrs.git("add", ".")
    assert "duplicate-number" in adrs.try_git("commit", "-m", "Collide").err


def test_a_lefthook_exclude_that_would_skip_us_is_named(adrs):
    adrs.write({"lefthook.yml": "pre-commit:\n  exclude: ['docs/**']\n"})
    done = adrs.run("init", "--git-hook")
    assert (done.code, "`exclude` of pre-commit" in done.out) == (1, True)


def test_notes_and_hooks_go_where_each_agent_reads_them(repo):
    repo.write({"app/floodmark.toml": "", "app/AGENTS.override.md": "Ours.\n"})
    repo.ok("init", "--root", "app", "--agent", "codex", "--agent", "copilot")
    assert "list --for" in repo.read("app/AGENTS.override.md")
    assert "hook pre-write" in repo.read(".github/hooks/floodmark.json")
    repo.ok("init", "--root", "app", "--uninstall")
    assert not any(b"floodmark" in data for data in repo.snapshot().values())


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("replace", {"file_path": "PATH", "old_string": 'title:   "A - b"', "new_string": "id: 2"}),
        ("replace_string_in_file", {"filePath": "PATH", "oldString": "title", "newString": "id: 2\ntitle"}),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "PATH", "oldString": "title", "newString": "id: 2\ntitle"}]},
        ),
        ("create_file", {"filePath": "docs/adr/0002-x.md", "content": "# 2. X\n"}),
        ("insert_edit_into_file", {"filePath": "docs/adr/0002-x.md", "code": "# 2. X\n"}),
    ],
)
def test_loose_edits_and_vs_codes_tools_are_judged(adrs, tool, given):
    adrs.commit({"docs/adr/0003-c.md": "---\ntitle: “A – b”\n---\n# 3. C\n"})
    event = json.dumps({"cwd": str(adrs.path), "tool_name": tool, "tool_input": given})
    assert adrs.run("hook", "pre-write", stdin=event.replace("PATH", "docs/adr/0003-c.md")).code == 2


def test_backlog_numbers_each_kind_apart_and_reuses_an_archived_id(repo):
    def item(folder, stem):
        return {f"backlog/{folder}/{stem}.md": f"---\nid: {stem.split()[0]}\ntitle: {stem}\n---\n"}

    repo.commit(item("tasks", "task-1 - A") | item("archive/tasks", "task-2 - B") | item("docs", "doc-1 - C"))
    repo.git("switch", "-qc", "topic")
    repo.commit(item("tasks", "task-2 - D") | item("docs", "doc-1 - E"))
    assert {number for _, number in repo.findings()} == {1}
    assert repo.ok("allocate", "x").startswith("task-3")


@pytest.mark.parametrize(
    ("line", "offered"), [("re", "renumber"), ("doctor --dr", "--drift"), ("act accept 0002", "0002-second")]
)
def test_the_shell_completes_verbs_options_and_ids(adrs, tmp_path, line, offered):
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": f"floodmark {line}", "COMP_POINT": str(10 + len(line))}
    asked["_ARGCOMPLETE_STDOUT_FILENAME"] = str(tmp_path / "out")
    subprocess.run(COMMAND, cwd=adrs.path, env=os.environ | asked, check=True)
    assert offered in (tmp_path / "out").read_text().split()


def test_a_row_that_one_side_removes_and_the_other_rewords_conflicts(team):
    ours, _ = team
    ours.write({".git/hooks/pre-commit": None, ".git/hooks/pre-merge-commit": None})
    ours.branch("side", {INDEX: ours.read(INDEX).replace("| second |", "| reworded |")})
    ours.commit({INDEX: ours.read(INDEX).partition("| [0002]")[0]})
    assert ours.try_git("merge", "side").code == 1
    assert "<<<<<<<" in ours.read(INDEX)


@pytest.mark.parametrize("words", [("allocate", "third"), ("renumber", "2"), ("act", "deprecate", "2")])
def test_an_index_that_keeps_itself_keeps_its_line_ends(team, words):
    ours, _ = team
    rows = (
        "| ADR | Status |\r\n|-|-|\r\n| [0001](0001-first.md) | Accepted |\r\n| [0002](0002-second.md) | Accepted |\r\n"
    )
    ours.commit({INDEX: rows})
    ours.ok(*words)
    assert ours.read(INDEX) != rows
    assert "\n" not in ours.read(INDEX).replace("\r\n", "")
