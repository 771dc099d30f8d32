"""A week's work on proposals in two worktrees, through nox alone."""

import json
import re
import shlex
import sys

from helpers import posix_only, proposal
from hooks.search_paths import path_without_floodmark

NOX = [sys.executable, "-m", "nox"]
ROUTINE = {"id": "digest", "schedule": "30 9 * * 1-5", "skill": "digest", "enabled": True}
BACKUP, DIGEST, LOGS = "PROP-001-backup-101010", "PROP-002-digest-101010", "PROP-003-logs-101010"
CACHE, RETRY = "PROP-004-cache-101010", "PROP-004-retry-111111"


def filed(stem, title, body="", **fields):
    text = proposal(stem, f"## Problem\n{title}, as we saw twice.\n\n{body}", title=title, **fields)
    return {f".hermit/proposals/{stem}.md": text}


def nox(repo, session, *arguments, code=0):
    done = repo.spawn("-s", session, "--", *arguments, command=NOX)
    assert done.code == code, done
    assert not re.search(r"\bfloodmark (?!:)[a-z]+", done.out + done.err), done
    return done


def paste(repo, command):
    program, *arguments = shlex.split(command)
    done = repo.spawn(*arguments, command=NOX)
    assert (program, done.code) == ("nox", 0), done


@posix_only
def test_a_week(repo, monkeypatch):
    monkeypatch.setenv("PATH", path_without_floodmark())
    repo.write({".gitignore": ".hermit/state/\n__pycache__/\n", ".hermit/config.json": '{"routines": []}\n'})
    repo.write(filed(BACKUP, "The nightly backup skips uploads", id="PROP-001"))
    repo.write(filed(DIGEST, "Nobody reads the alerts", f"## Config\n{json.dumps(ROUTINE)}\n", category="routine"))
    repo.write(filed(LOGS, "Logs fill the disk", id="PROP-003"))
    repo.ok("init")
    repo.commit()

    # Short ids get their full form.
    assert "nox -s migrate" in nox(repo, "doctor", "--strict", code=1).err
    nox(repo, "migrate")
    assert f"id: {LOGS}\n" in repo.read(f".hermit/proposals/{LOGS}.md")
    repo.commit()

    # Two people take one number by hand, and one of the two is accepted before anyone notices.
    other = repo.worktree("other")
    repo.commit(filed(CACHE, "The price list is slow"))
    other.commit(filed(RETRY, "Webhooks are dropped"))
    repo.git("merge", "-q", "--no-edit", "other")
    nox(repo, "act", "accept", RETRY)
    findings = json.loads(nox(repo, "doctor", "--format", "json", code=1).out)["findings"]
    assert [finding["rule"] for finding in findings] == ["duplicate-number"]
    paste(repo, findings[0]["fix"])
    moved = RETRY.replace("004", "005")
    nox(repo, "act", "dismiss", "4", "--note", "Not now")
    repo.commit()
    other.git("merge", "-q", "main")

    # The other worktree files the next one, once triage has turned a repeat away.
    candidates = other.path.parent / "candidates.txt"
    candidates.write_text("Title: Logs fill the disk\nEvidence: Twice.\n\nTitle: Fonts load late\nEvidence: Twice.\n")
    verdicts = json.loads(nox(other, "triage", candidates, "--format", "json").out)["verdicts"]
    assert [one["verdict"] for one in verdicts] == ["DUPLICATE", "CREATE"]
    fonts = nox(other, "allocate", "fonts").out.strip()
    assert fonts.startswith("PROP-006-")
    nox(other, "act", "defer", "6", "--until", "2w")
    other.commit()
    repo.git("merge", "-q", "other")

    # The rest are decided, with the commands that status gives.
    assert "nox -s act -- " in nox(repo, "status").out
    waiting = json.loads(nox(repo, "status", "--format", "json").out)["waiting"]
    assert sorted(item["id"] for item in waiting) == [BACKUP, DIGEST, LOGS]
    for item in waiting:
        paste(repo, item["actions"][0]["command"])
    assert "is now disabled" in nox(repo, "act", "dismiss", "2").out
    assert json.loads(repo.read(".hermit/config.json"))["routines"] == [ROUTINE | {"enabled": False}]
    nox(repo, "act", "resolve", "1")
    repo.commit()

    nox(repo, "report")
    assert "nox -s act -- resolve" in repo.read("reports/dashboard.html")
    nox(repo, "doctor", "--strict")
    assert moved in nox(repo, "show", "5").out
    records = json.loads(nox(repo, "list", "--all", "--format", "json").out)["records"]
    assert {record["id"]: record["status"] for record in records} == {
        BACKUP: "resolved",
        DIGEST: "dismissed",
        LOGS: "accepted",
        CACHE: "dismissed",
        moved: "accepted",
        fonts: "deferred",
    }
    # The ledger has each proposal's first answer, under the id that it had then.
    rows = list(map(json.loads, repo.read(".hermit/state/proposal-metrics.jsonl").splitlines()))
    answers = [(row["proposal_full_id"], row["action"]) for row in rows if row["type"] == "responded"]
    assert sorted(answers) == [
        (BACKUP, "accept"),
        (DIGEST, "accept"),
        (LOGS, "accept"),
        (CACHE, "dismiss"),
        (RETRY, "accept"),
        (fonts, "defer"),
    ]
    assert [(row["proposal_id"], row["proposal_full_id"]) for row in rows if row["type"] == "resolved"] == [
        ("PROP-001", BACKUP)
    ]
