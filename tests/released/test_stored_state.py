"""What the release stored opens whole; and what the two releases share stays readable by the older."""

import json
import os
import subprocess
import sys

import pytest

from helpers import Repo, posix_only
from released import calls
from released.world import pinned

STATE = pinned("state-26da1a8")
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

[{table}series.adr]
dir = "docs/adr"
scheme = "numbered"
prefix = ""
padding = 4
template = "README.md"
claim_ref = "refs/floodmark/claims/adr"
ignore_numbers = [9999]

[[{table}accept]]
rule = "duplicate-number"
number = 2
paths = ["docs/adr/0002-rival.md", "docs/adr/0002-second.md"]
reason = "Both are cited elsewhere."
"""


def ledger(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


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


def test_claims_keep_their_numbers_spent(shop):
    shop.write({"docs/adr/0008-moved.md": None})
    assert shop.ok("allocate", "new", "--series", "adr") == "0009-new"


def test_a_reservation_is_held_and_can_be_taken_up(shop):
    outstanding = shop.json("next", "--series", "adr")["outstanding"]
    assert [held["number"] for held in outstanding if held["reserved"]] == [6]
    assert shop.ok("renumber", "docs/adr/0002-second.md", "--to", "6") == "0006-second"


def test_a_renumber_is_remembered(shop):
    done = shop.run("hook", "pre-write", stdin=calls.write_event(shop.path / "docs/adr/0007-moved.md", shop.path))
    assert done.code == 2
    assert "0008-moved" in done.err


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


def test_a_new_clone_goes_on_from_the_claim_chain_in_a_way_that_the_release_can_read(world):
    origin = Repo(world / "origin.git")
    clone = origin.clone(world / "clone")
    assert clone.ok("allocate", "new", "--remote", "origin") == "0009-new"
    assert origin.git("rev-list", "--count", STATE["claim_ref"]) == "4"
    subject, _, body = origin.git("log", "-1", "--format=%B", STATE["claim_ref"]).partition("\n\n")
    claim = json.loads(body)
    assert subject == "floodmark claim 0009-new"
    assert claim["version"] == 1
    assert claim["number"] == 9
    assert {"id", "by", "at"} <= set(claim)


def test_a_killed_renumber_is_finished(world):
    halted = Repo(world / "halted")
    assert halted.ok("renumber") == "0002-first"
    assert halted.read("A.md") == "See [it](docs/adr/0002-first.md).\n"
    assert halted.read("B.md") == "See [it](docs/adr/0002-first.md).\n"
    assert halted.read("docs/adr/0002-first.md").startswith("# 2. first\n")
    assert not (halted.path / "docs/adr/0001-first.md").exists()
    assert halted.findings() == []


def test_what_was_seen_or_put_to_sleep_still_is(shop):
    status = shop.json("status")
    unseen = {item["id"][:8]: item["unseen"] for item in status["waiting"]}
    assert unseen["PROP-001"] is False
    assert unseen["MP-20260"] is True
    assert [item["id"][:8] for item in status["woken"]] == ["PROP-002"]


def test_each_project_is_listed_once(world, shop):
    shop.ok("allocate", "new")
    projects = shop.json("status", "--all")["projects"]
    assert sorted(one["root"] for one in projects) == [str(world / name) for name in ("desk", "halted", "shop")]
    assert [one["problem"] for one in projects if one["problem"]] == []


def test_mail_is_pending_done_or_delivered_as_it_was(world, shop):
    delivery = shop.json("mail", "read")
    assert [message["text"] for message in delivery["messages"]] == ["Please rebase.", "The base has moved."]
    assert delivery["warnings"] == []
    assert Repo(world / "halted").json("mail", "read")["messages"] == []


@pytest.mark.parametrize(
    ("name", "folder", "answer"), [("shop", ".git/floodmark", "later"), ("desk", ".hermit/state", "yes")]
)
def test_asks_can_be_answered_and_the_ledger_goes_on(world, name, folder, answer):
    project, path = Repo(world / name), world / name / folder / "proposal-metrics.jsonl"
    before = ledger(path)
    project.ok("ask", "answer", "MP-20260131-0", answer)
    assert project.ok("ask", "add", "And next?") == "MP-20260131-1"
    assert ledger(path)[:-2] == before
    assert [row["type"] for row in ledger(path)[-2:]] == ["micro-resolved", "micro-queued"]


def test_a_remembered_dismissal_still_suppresses(shop):
    assert shop.json("triage", stdin=calls.REFUSED)["verdicts"][0]["code"] == "covered-by-memory"


@posix_only
def test_the_installed_git_hook_refuses_a_taken_number(shop):
    shop.commit()
    shop.write(calls.RIVAL)
    shop.git("add", "-A")
    refused = shop.try_git("commit", "-m", "Add a rival")
    assert refused.code == 1
    assert "0002-rival.md" in refused.err


@posix_only
def test_the_installed_agent_hook_blocks_a_taken_number(shop):
    (group,) = json.loads(shop.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    event = calls.write_event(shop.path / "docs/adr/0002-mine.md", shop.path)
    done = subprocess.run(
        group["hooks"][0]["command"], shell=True, cwd=shop.path, input=event, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "0002-mine.md" in done.stderr


def test_init_knows_the_installed_hooks_for_its_own(shop):
    shop.ok("init", "--git-hook", "--claude")
    settings = "".join(shop.read(f".claude/{name}") for name in os.listdir(shop.path / ".claude"))
    assert shop.read(".git/hooks/pre-commit").count("-m floodmark doctor") == 1
    assert "hook pre-write" in settings
    assert shop.read("CLAUDE.md").count("## Numbered records") <= 1


def test_the_noxfile_has_a_session_for_every_released_verb(shop):
    nox = [sys.executable, "-m", "nox"]
    listed = json.loads(shop.spawn("--list", "--json", "-s", *pinned("command_lines"), command=nox).out)
    assert {session["session"] for session in listed} == set(pinned("command_lines"))
    assert shop.spawn("-s", "allocate", "--", "new", "--series", "adr", command=nox).out == "0009-new\n"
