"""What each release stored opens whole; and what they share with this floodmark stays readable by them."""

import json
import os
import subprocess
import sys

import pytest

from helpers import posix_only
from released import calls
from released.world import AGENTS, LATEST, PROJECTS, pinned

each_release = pytest.mark.parametrize("release", PROJECTS)
NOX_SESSIONS = {
    "26da1a8": list(pinned("command_lines")),  # its noxfile asks for every verb
    LATEST: ["doctor", "migrate", "allocate", "report", "renumber"],
}
RULES = """
duplicate-number branch-collision stale-copy claim-conflict id-mismatch id-format bad-frontmatter unreadable
merge-conflict legacy-name heading-mismatch bad-field stale-index broken-link stale-citation dangling-citation
pending-renumber unread-entry survey-incomplete
"""
EVERY_KEY = """
version = 1
base = "main"
timezone = "Europe/Paris"
default_series = "adr"
remote = "origin"
remote_timeout = 5
board = "http://127.0.0.1:1"
outlier_gap = 50
ignore_numbers = [9998]
ignore_refs = ["refs/pull/*"]
disable = ["broken-link"]
memory = "notes"
embeddings = "sentence-transformers/all-mpnet-base-v2"
stale_days = 7
max_sleep_days = 30
exclude = ["vendor"]
dormant_days = 30
fetch = ["upstream"]
pull_requests = true
renumber_exclude = ["CHANGELOG.md"]

[{table}series.adr]
dir = "docs/adr"
scheme = "numbered"
prefix = ""
padding = 4
template = "README.md"
claim_ref = "refs/floodmark/claims/adr"
ignore_numbers = [9999]
also = ["docs/old"]
index = "README.md"
sequential = false

[[{table}accept]]
rule = "duplicate-number"
number = 2
paths = ["docs/adr/0002-rival.md", "docs/adr/0002-second.md"]
reason = "Both are cited elsewhere."
"""


def ledger(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_blocks_a_taken_number(command, project):
    event = calls.write_event(project.path / "docs/adr/0002-mine.md", project.path)
    done = subprocess.run(command, shell=True, cwd=project.path, input=event, capture_output=True, text=True)
    assert done.returncode == 2
    assert "0002-mine.md" in done.stderr


@each_release
def test_the_config_and_records_are_sound(shop):
    verdict = shop.json("doctor", "--strict")
    assert verdict["findings"] == []
    assert verdict["records"] == 8
    assert shop.ok("migrate", "--check") == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("floodmark.toml", EVERY_KEY.format(table="")),
        ("pyproject.toml", "[tool.floodmark]" + EVERY_KEY.format(table="tool.floodmark.")),
    ],
    ids=["own", "pyproject"],
)
def test_every_released_config_key_is_taken(adrs, name, text):
    adrs.write({name: text})
    assert len(adrs.json("list")["records"]) == 2  # list asks neither the board nor the remote


def test_every_released_rule_can_be_named_in_the_config(adrs):
    adrs.write({"floodmark.toml": f"disable = {json.dumps(RULES.split())}\n"})
    adrs.ok("doctor")


@each_release
def test_claims_keep_their_numbers_spent(shop):
    shop.write({"docs/adr/0008-moved.md": None})
    assert shop.ok("allocate", "new", "--series", "adr") == "0009-new"


@each_release
def test_a_reservation_is_held_and_can_be_taken_up(shop):
    outstanding = shop.json("next", "--series", "adr")["outstanding"]
    assert [held["number"] for held in outstanding if held["reserved"]] == [6]
    assert shop.ok("renumber", "docs/adr/0002-second.md", "--to", "6") == "0006-second"


@each_release
def test_a_renumber_is_remembered(shop):
    done = shop.run("hook", "pre-write", stdin=calls.write_event(shop.path / "docs/adr/0007-moved.md", shop.path))
    assert done.code == 2
    assert "0008-moved" in done.err


@each_release
def test_claims_stay_whole_and_readable_by_a_worktree_on_the_release(shop):
    (stored,) = shop.path.glob(".git/floodmark/claims/docs-adr-*.json")
    before = json.loads(stored.read_bytes())
    shop.ok("allocate", "held-too", "--series", "adr", "--reserve")
    shop.ok("renumber", shop.ok("allocate", "new", "--series", "adr"))
    after = json.loads(stored.read_bytes())
    assert after["version"] == 1
    assert after["claims"][:3] == before["claims"]
    assert [row["number"] for row in after["claims"][3:]] == [9, 10, 11]
    for row in after["claims"]:  # the release refuses a row with any other key
        assert {"number", "id", "at"} <= set(row) <= {"number", "id", "at", "reserved_by", "was"}


@each_release
def test_a_new_clone_goes_on_from_the_claim_chain_in_a_way_that_the_release_can_read(world):
    origin, ref = world.open("origin.git"), world.state["claim_ref"]
    clone = origin.clone(world.path / "clone")
    assert clone.ok("allocate", "new", "--remote", "origin") == "0009-new"
    assert origin.git("rev-list", "--count", ref) == "4"
    subject, _, body = origin.git("log", "-1", "--format=%B", ref).partition("\n\n")
    claim = json.loads(body)
    assert subject == "floodmark claim 0009-new"
    assert claim["version"] == 1
    assert claim["number"] == 9
    assert {"id", "by", "at"} <= set(claim)


@each_release
def test_a_killed_renumber_is_finished(world):
    halted = world.open("halted")
    assert halted.ok("renumber") == "0002-first"
    assert halted.read("A.md") == "See [it](docs/adr/0002-first.md).\n"
    assert halted.read("B.md") == "See [it](docs/adr/0002-first.md).\n"
    assert halted.read("docs/adr/0002-first.md").startswith("# 2. first\n")
    assert not (halted.path / "docs/adr/0001-first.md").exists()
    assert halted.findings() == []


@each_release
def test_a_killed_renumber_is_taken_back(world):
    halted = world.open("halted")
    assert halted.git("status", "--porcelain") != ""
    halted.ok("renumber", "--abort")
    assert halted.git("status", "--porcelain") == ""
    assert halted.findings() == []


@each_release
def test_what_was_seen_or_put_to_sleep_still_is(shop):
    status = shop.json("status")
    unseen = {item["id"][:8]: item["unseen"] for item in status["waiting"]}
    assert unseen["PROP-001"] is False
    assert unseen["MP-20260"] is True
    assert [item["id"][:8] for item in status["woken"]] == ["PROP-002"]


@each_release
def test_each_project_is_listed_once(world, shop, release):
    roots = sorted(str(world.open(name).path) for name in PROJECTS[release])
    shop.ok("allocate", "new")
    projects = shop.json("status", "--all")["projects"]
    assert sorted(one["root"] for one in projects) == roots
    assert [one["problem"] for one in projects if one["problem"]] == []


@each_release
def test_mail_is_pending_done_or_delivered_as_it_was(world, shop):
    delivery = shop.json("mail", "read")
    assert [message["text"] for message in delivery["messages"]] == ["Please rebase.", "The base has moved."]
    assert delivery["warnings"] == []
    assert world.open("halted").json("mail", "read")["messages"] == []


@pytest.mark.parametrize(
    ("name", "folder", "answer"), [("shop", ".git/floodmark", "later"), ("desk", ".hermit/state", "yes")]
)
@each_release
def test_asks_can_be_answered_and_the_ledger_goes_on(world, name, folder, answer):
    project, path = world.open(name), world.path / name / folder / "proposal-metrics.jsonl"
    before = ledger(path)
    project.ok("ask", "answer", "MP-20260131-0", answer)
    assert project.ok("ask", "add", "And next?") == "MP-20260131-1"
    assert ledger(path)[:-2] == before
    assert [row["type"] for row in ledger(path)[-2:]] == ["micro-resolved", "micro-queued"]


@each_release
def test_a_remembered_dismissal_still_suppresses(shop):
    assert shop.json("triage", stdin=calls.REFUSED)["verdicts"][0]["code"] == "covered-by-memory"


@posix_only
@each_release
def test_the_installed_git_hook_refuses_a_taken_number(shop):
    shop.commit()
    shop.write(calls.RIVAL)
    shop.git("add", "-A")
    refused = shop.try_git("commit", "-m", "Add a rival")
    assert refused.code == 1
    assert "0002-rival.md" in refused.err


@posix_only
@each_release
def test_the_installed_agent_hook_blocks_a_taken_number(shop):
    (group,) = json.loads(shop.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert_blocks_a_taken_number(group["hooks"][0]["command"], shop)


@each_release
def test_init_knows_the_installed_hooks_for_its_own(shop):
    shop.ok("init", "--git-hook", "--claude")
    settings = "".join(shop.read(f".claude/{name}") for name in os.listdir(shop.path / ".claude"))
    assert shop.read(".git/hooks/pre-commit").count("-m floodmark doctor") == 1
    assert "hook pre-write" in settings
    assert shop.read("CLAUDE.md").count("## Numbered records") <= 1


@each_release
def test_uninstall_removes_the_installed_hooks_and_note(shop):
    shop.ok("init", "--uninstall")
    installed = (".git/hooks/pre-commit", ".git/hooks/pre-merge-commit", ".claude/settings.json", "CLAUDE.md")
    assert [name for name in installed if (shop.path / name).exists()] == []


@each_release
def test_the_noxfile_has_its_sessions(shop, release):
    nox = [sys.executable, "-m", "nox"]
    listed = json.loads(shop.spawn("--list", "--json", "-s", *NOX_SESSIONS[release], command=nox).out)
    assert {session["session"] for session in listed} == set(NOX_SESSIONS[release])
    assert shop.spawn("-s", "allocate", "--", "new", "--series", "adr", command=nox).out == "0009-new\n"


# What 26da1a8 did not store.


@pytest.fixture
def moved(world):
    """With the move staged, as the release left it."""
    project = world.open("moved")
    project.git("add", "-A")
    return project


def test_the_last_move_is_undone(moved):
    assert moved.git("status", "--porcelain") != ""
    moved.ok("renumber", "--undo")
    assert moved.git("status", "--porcelain") == ""


def test_a_line_that_the_last_move_listed_follows(moved):
    assert moved.read("C.md") == "See ADR-0001.\n"
    moved.ok("renumber", "--follow", "C.md:1")
    assert moved.read("C.md") == "See ADR-0002.\n"


def test_finishing_a_killed_renumber_makes_it_the_last_move(world):
    halted = world.open("halted")
    halted.ok("renumber")
    halted.ok("renumber", "--undo")
    assert halted.git("status", "--porcelain") == ""


@posix_only
def test_the_husky_hook_refuses_a_taken_number(kiosk):
    kiosk.write(calls.RIVAL)
    kiosk.git("add", *calls.RIVAL)
    refused = kiosk.spawn(".husky/pre-commit", command=["sh", "-e"])  # as husky runs it
    assert refused.code == 1
    assert "0002-rival.md" in refused.err


@posix_only
@pytest.mark.parametrize(
    ("name", "event"),
    [
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
        (".github/hooks/floodmark.json", "preToolUse"),
    ],
)
def test_another_agents_hook_blocks_a_taken_number(kiosk, name, event):
    (entry,) = json.loads(kiosk.read(name))["hooks"][event]
    assert_blocks_a_taken_number(entry.get("bash") or entry["hooks"][0]["command"], kiosk)


def test_init_adds_no_second_hook_or_note(kiosk):
    kiosk.ok("init", "--git-hook", *(f"--agent={name}" for name in AGENTS))
    assert kiosk.read(".husky/pre-commit").count("# floodmark") == 1
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        assert kiosk.read(name).count("<!-- floodmark -->") == 1
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".github/hooks/floodmark.json"):
        assert [len(entries) for entries in json.loads(kiosk.read(name))["hooks"].values()] == [1, 1]


def test_uninstall_restores_the_originals(kiosk):
    kiosk.ok("init", "--uninstall")
    hooks_and_notes = ("*.md", ".claude", ".codex", ".gemini", ".github", ".husky", ":!docs", ":!reports")
    assert kiosk.git("status", "--porcelain", "--", *hooks_and_notes) == ""


def test_the_index_is_kept_between_its_markers(kiosk):
    before = kiosk.read("docs/adr/README.md")
    kiosk.ok("index", "--series", "adr", "--check")
    kiosk.write(calls.THIRD | {"docs/adr/0004-fourth.md": None})
    kiosk.ok("index", "--series", "adr")  # only from a table of its own does it remove a row
    assert kiosk.read("docs/adr/README.md") == before.replace("0004", "0003").replace("fourth", "third")


def test_the_reports_are_refreshed_with_the_options_that_made_them(kiosk):
    kiosk.write(calls.RIVAL)
    kiosk.run("status")
    report = json.loads(kiosk.read("reports/integrity.json"))
    assert report["made_with"] == {"base": "main", "series": "adr"}
    assert report["records"] == 4  # without the RFC
    for name in ("integrity.md", "dashboard.md", "dashboard.html"):
        assert "0002-rival" in kiosk.read(f"reports/{name}")
