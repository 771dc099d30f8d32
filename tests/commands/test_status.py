import json
import os
import shlex
import shutil
from datetime import datetime

import pytest

from helpers import Repo, proposal

A, B = "PROP-001-a-101010", "PROP-002-b-101010"


def touch(path, day):
    moment = datetime.fromisoformat(f"{day}T12:00:00Z").timestamp()
    os.utime(path, (moment, moment))


@pytest.fixture
def waiting(repo, at):
    at("2026-03-10T12:00:00Z")
    repo.write(
        {f"proposals/{A}.md": proposal(A, created="2026-03-01"), f"proposals/{B}.md": proposal(B, tags="[pinned]")}
    )
    for path in (repo.path / "proposals").iterdir():
        touch(path, "2026-03-01")
    return repo


def flagged(repo, flag, among="waiting"):
    return sorted(item["id"] for item in repo.json("status")[among] if item[flag])


def test_status_says_what_waits_and_why(waiting):
    waiting.ok("ask", "add", "Rotate the key?")
    assert waiting.ok("status").splitlines() == [
        "project: 3 waiting, 3 unseen",
        f"  {B}: A title (proposed, and not decided, pinned, unseen)",
        f"  {A}: A title (proposed, and not decided, 9d, unseen)",
        "  MP-20260310-0: Rotate the key? (a question with no answer yet, 0d, unseen)",
        "  decide with: floodmark act <ACTION> <ID> (accept, defer, dismiss)",
    ]


def test_an_archived_proposal_does_not_wait(waiting):
    waiting.write({f"proposals/{A}.md": None, f"proposals/archive/{A}.md": proposal(A)})
    assert flagged(waiting, "id") == [B]


def test_accepted_work_is_its_own_group_until_it_is_resolved(waiting):
    waiting.commit(waiting.adr(1, "final"))
    waiting.ok("act", "accept", A)
    assert flagged(waiting, "id", "accepted") == [A]
    assert f"accepted, and not done yet: {A}" in waiting.ok("status")
    waiting.ok("act", "resolve", A)
    assert flagged(waiting, "id", "accepted") == []


def test_each_action_on_offer_runs_as_it_stands(waiting):
    waiting.ok("ask", "add", "When?", "--option", "this week", "--option", "later")
    waiting.commit()
    actions = [action for item in waiting.json("status")["waiting"] if item["id"] != B for action in item["actions"]]
    assert [action["label"] for action in actions] == ["accept", "defer", "dismiss", "answer", "answer"]
    for action in actions[:4]:
        waiting.ok(*shlex.split(action["command"])[1:])


def test_an_action_names_the_path_of_a_record_whose_id_is_ambiguous(waiting):
    waiting.write({f"docs/proposals/{A}.md": proposal(A)})
    commands = {item["command"] for item in waiting.json("status")["waiting"] if item["id"] == A}
    assert commands == {f"floodmark act accept {folder}/{A}.md" for folder in ("proposals", "docs/proposals")}


def test_a_proposed_adr_is_offered_what_its_own_scheme_has(adrs):
    adrs.write({"docs/adr/0003-new.md": "# 3. New\n\nStatus: Proposed\n"})
    (item,) = adrs.json("status")["waiting"]
    assert [action["label"] for action in item["actions"]] == ["accept", "reject"]


def test_many_findings_with_one_fix_are_one_line(waiting):
    for stem in (A, B):
        waiting.write({f"proposals/{stem}.md": proposal(stem, id=stem[:8])})
    said = waiting.ok("status")
    assert said.startswith("project: 2 errors")
    assert said.count("floodmark migrate") == 1


def test_seen_is_not_done_and_counting_marks_nothing(waiting):
    for words in (["init"], ["status", "--all"], ["hook", "session-start"], ["report"]):
        waiting.ok(*words)
    assert waiting.run("status", "--seen", "1", "99").code == 1
    assert flagged(waiting, "unseen") == [A, B]
    waiting.ok("status", "--seen", "prop-1")
    assert flagged(waiting, "unseen") == [B]
    assert flagged(waiting, "id") == [A, B]


@pytest.mark.parametrize("words", ["migrate --rename", "renumber 7"])
def test_a_renamed_record_stays_seen(repo, words):
    repo.commit({"proposals/PROP-007.md": proposal("PROP-007")})
    repo.ok("status", "--seen", "7")
    repo.ok(*words.split())
    (item,) = repo.json("status")["waiting"]
    assert item["id"] != "PROP-007"
    assert not item["unseen"]


def test_a_deferral_sleeps_and_wakes_by_itself(waiting, at):
    codes = [waiting.run("act", "defer", "1", "--until", until).code for until in ("91d", "2026-03-10", "soon", "7d")]
    assert codes == [1, 1, 2, 0]
    at("2026-03-16T23:59:59Z")
    assert flagged(waiting, "id", "woken") == []
    at("2026-03-17T00:00:00Z")
    before = waiting.snapshot()
    assert flagged(waiting, "unseen", "woken") == [A]
    assert waiting.snapshot() == before
    waiting.ok("act", "defer", "1")
    assert flagged(waiting, "id", "woken") == []


def test_stale_is_only_presentation_any_edit_clears_it_and_pinned_never_ages(waiting, at):
    at("2026-03-14T12:00:00Z")
    assert flagged(waiting, "stale") == []
    at("2026-03-15T12:00:00Z")
    assert flagged(waiting, "stale") == [A]
    assert flagged(waiting, "id") == [A, B]
    touch(waiting.path / f"proposals/{A}.md", "2026-03-14")
    assert flagged(waiting, "stale") == []
    waiting.write({"floodmark.toml": "stale_days = 1\n"})
    assert flagged(waiting, "stale") == [A]


def test_all_covers_every_project_from_anywhere_and_names_what_is_gone(waiting, tmp_path, isolated):
    waiting.ok("init")
    waiting.ok("mail", "send", "--to", "billing", "hello")
    gone, broken, only_read = (Repo.init(tmp_path / name) for name in ("gone", "broken", "only-read"))
    gone.ok("allocate", "x")
    broken.ok("init")
    only_read.ok("next")
    shutil.rmtree(gone.path)
    broken.write({"floodmark.toml": "nonsense = 1"})
    nowhere = Repo(isolated)
    lines = nowhere.ok("status", "--all").splitlines()
    assert lines[0].startswith(f"{broken.path}: cannot be read")
    assert lines[1:4] == [
        f"{gone.path}: cannot be read: it has moved, or is gone",
        f"{waiting.path}: 2 waiting, 2 unseen",
        "mail for billing: 1 message",
    ]
    assert nowhere.ok("status", "--forget") == f"forgot {gone.path}"
    nowhere.ok("status", "--forget", broken.path)
    assert [project["root"] for project in nowhere.json("status", "--all")["projects"]] == [str(waiting.path)]


def test_status_refreshes_the_dashboard_once_it_exists(waiting):
    waiting.write({"reports/dashboard.md": "someone else's"})
    waiting.ok("status")
    assert os.listdir(waiting.path / "reports") == ["dashboard.md"]
    assert waiting.read("reports/dashboard.md") == "someone else's"
    waiting.ok("report")
    waiting.ok("allocate", "newest")
    waiting.ok("status")
    assert all("newest" in waiting.read(f"reports/dashboard.{kind}") for kind in ("md", "html"))


def test_session_start_is_silent_with_nothing_to_say_and_always_exits_0(adrs, isolated):
    assert Repo(isolated).run("hook", "session-start", stdin="junk") == adrs.run("hook", "session-start") == (0, "", "")
    adrs.write({"floodmark.toml": "nonsense = 1"})
    assert "unknown key" in adrs.ok("hook", "session-start")
    assert adrs.run("hook", "session-start", "--nope").code == 0


def test_session_start_keeps_to_its_budget_and_loses_no_mail(waiting, tmp_path, isolated):
    other = Repo.init(tmp_path / "other")
    other.ok("allocate", "x")
    for n in range(3, 200):
        stem = f"PROP-{n // 2 + 3:03}-n{n}-101010"
        waiting.write({f"proposals/{stem}.md": proposal(stem, title="long " * 200)})
    for letter in "xyz":
        other.ok("mail", "send", "--all", letter * 3000)
    event = json.dumps({"cwd": str(waiting.path)})
    briefings = [Repo(isolated).ok("hook", "session-start", stdin=event) for _ in range(4)]
    assert max(map(len, briefings)) < 9000
    assert [sum(letter * 3000 in text for text in briefings) for letter in "xyz"] == [1, 1, 1]
    assert all(
        part in briefings[0] for part in (B, "more: floodmark doctor", "more: floodmark list", "1 other project")
    )
