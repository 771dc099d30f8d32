import json
import re

import pytest

from floodmark import open_project
from floodmark.records import seen
from helpers import finish, killed_at_each_step, posix_only, proposal

STAMP = "2026-03-04T10:36:07+05:30"
ROUTINE = {"id": "digest", "schedule": "30 9 * * 1-5", "skill": "digest", "enabled": True}


@pytest.mark.parametrize(
    ("action", "sets", "line"),
    [
        ("accept", {"status": "accepted", "accepted_date": STAMP, "responded": "true"}, "Accepted"),
        ("defer", {"status": "deferred", "deferred_date": STAMP, "responded": "true"}, "Deferred"),
        (
            "dismiss",
            {"status": "dismissed", "dismissed_date": STAMP, "resolved_date": STAMP, "responded": "true"},
            "Dismissed",
        ),
        ("resolve", {"status": "resolved", "resolved_date": STAMP}, "Resolved"),
    ],
)
def test_each_action_and_its_repeat(desk, at, action, sets, line):
    before = desk.fields
    assert desk.ok("act", action, "prop-19", "--note", "why") == f"OK|{desk.stem}"
    assert desk.fields == before | sets
    assert f"<!-- later -->\n\n{line} on {STAMP}. Reason: why\n\n## Notes\n" in desk.text
    text = desk.text
    at("2026-05-01T00:00:00Z")
    desk.ok("act", action, "PROP-019", "--note", "why")
    row = {"ts": "2026-03-04T05:06:07Z", "proposal_id": "PROP-019", "proposal_full_id": desk.stem}
    expected = {**row, "type": "resolved"} if action == "resolve" else {**row, "type": "responded", "action": action}
    assert desk.text == text
    assert desk.rows("responded") + desk.rows("resolved") == [expected]
    assert (desk.state / "compact-requested.json").exists() == bool(action == "resolve" and desk.hermit)


def test_a_life_from_draft_to_reopening_logs_one_response(desk):
    desk.file(status="drafting")
    for action in ("propose", "defer", "accept", "dismiss"):
        desk.ok("act", action, "19")
    assert "Deferred on" not in desk.text
    assert "--force" in desk.run("act", "accept", "19").err
    desk.ok("act", "defer", "19", "--force")
    assert desk.fields["resolved_date"] == "null"
    assert desk.fields["dismissed_date"] == "null"
    assert desk.run("act", "propose", "19").code == 1
    desk.ok("renumber", "19")
    desk.ok("act", "defer", "20")
    assert [row["action"] for row in desk.rows("responded")] == ["defer"]


@pytest.mark.parametrize("desk", ["plain"], indirect=True)
def test_a_response_from_before_a_renumber_and_a_move_of_the_folder_is_not_logged_again(desk):
    desk.file()
    desk.ok("act", "defer", "19")
    desk.ok("renumber", "19")
    (desk.path / "docs").mkdir()
    desk.record.parent.rename(desk.path / "docs/proposals")
    desk.ok("act", "defer", "20", "--dir", "docs/proposals")
    assert [row["action"] for row in desk.rows("responded")] == ["defer"]


def test_16_concurrent_actions_lose_no_note_and_log_one_response(hermit):
    made = hermit.ok("allocate", "x")
    actions = [hermit.start("act", ("accept", "defer")[n % 2], made, "--note", f"note {n}") for n in range(16)]
    assert [finish(process).code for process in actions] == [0] * 16
    notes = re.findall(r"Reason: note (\d+)\n", hermit.read(f".hermit/proposals/{made}.md"))
    assert sorted(map(int, notes)) == list(range(16))
    assert hermit.read(".hermit/state/proposal-metrics.jsonl").count('"responded"') == 1


@pytest.mark.parametrize(
    "note", ['He said "no": it\'s #1 \\1\n---\nstatus: resolved\nextra: 1\n---', "a\n## Success Signal\n```\n<!-- b"]
)
def test_notes_come_back_as_typed_and_cannot_add_a_field(desk, note):
    for text in (note, note, "second"):
        desk.ok("act", "defer", "19", "--note", text)
    assert desk.text.count(note) == 1
    assert desk.text.index(note) < desk.text.index("Reason: second\n\n## Notes")
    assert list(desk.fields) == ["id", "title", "status", "responded", "deferred_date"]
    assert desk.run("act", "accept", "19").err == ""


@posix_only
@pytest.mark.parametrize(
    "action", [("accept", "--how", "ask"), ("resolve",), ("dismiss", "--note", "no", "--remember")]
)
def test_a_repeat_completes_an_action_that_was_killed_at_any_step(hermit, at, action):
    at("2026-03-04T05:06:07Z")
    hermit.write({"floodmark.toml": 'memory = ".hermit/memory"\n'})
    hermit.ok("ask", "add", "Really?", "--proposal", hermit.ok("allocate", "x"))
    command = ("act", action[0], "PROP-1", *action[1:])
    outcomes = []
    for copy in killed_at_each_step(hermit, *command):
        copy.ok(*command)
        outcomes.append(copy.snapshot())
    hermit.ok(*command)
    for outcome in outcomes:
        assert {path: data for path, data in outcome.items() if ".floodmark-tmp-" not in path} == hermit.snapshot()


def test_accept_takes_the_task_and_a_valid_signal_and_only_warns_of_a_bad_one(desk):
    desk.file("## Success Signal\n<!-- e.g.\navg_session_cost_usd < 9 over 9 sessions -->\nit feels faster\n")
    done = desk.run("act", "accept", "19", "--task", "S-007")
    assert done.code == 0
    assert "ignored" in done.err
    assert "success_signal" not in desk.fields
    desk.file("## Success Signal\n<!-- x -->\n`avg_session_cost_usd <= 0.50 over 2 sessions`\n")
    desk.ok("act", "accept", "19", "--task", "S-007")
    assert desk.fields["success_signal"] == '"avg_session_cost_usd <= 0.50 over 2 sessions"'
    assert desk.fields["accepted_in_session"] == "S-007"


def test_now_prints_the_plan_and_queue_never_overwrites(desk):
    slot = (desk.hermit or desk.state) / "sessions/NEXT-TASK.md"
    assert "1. Add a cache." in desk.ok("act", "accept", "19", "--how", "now")
    for _ in range(2):
        desk.ok("act", "accept", "19", "--how", "queue")
    assert re.findall("^#.*", slot.read_text(), re.MULTILINE) == [
        "# Next Task (from PROP-019)", "## Task", "## Context", "## Suggested Plan"
    ]  # fmt: skip
    slot.write_text("# Another task\n")
    done = desk.run("act", "accept", "19", "--how", "queue")
    assert done.code == 1
    assert "occupied" in done.err
    assert slot.read_text() == "# Another task\n"


def test_ask_then_answer_resumes_with_no_second_decision(desk):
    assert desk.run("act", "accept", "19", "--answer", "manual").code == 1
    for _ in range(2):
        assert "MP-20260304-0" in desk.ok("act", "accept", "19", "--how", "ask")
    text = desk.text
    assert "1. Add a cache." in desk.ok("act", "accept", "19", "--answer", "Implement now")
    assert desk.text == text
    assert len(desk.rows("responded")) == 1
    assert desk.json("ask", "list")["pending"] == []
    assert [(row["action"], row["answer"]) for row in desk.rows("micro-resolved")] == [("answered", "implement now")]


def routine(desk, extra="", **changes):
    desk.file(f"## Config\n```json\n{json.dumps(ROUTINE | changes)}\n```\n{extra}", category="routine")


@pytest.mark.parametrize("action", ["defer", "dismiss"])
@pytest.mark.parametrize("desk", ["hermit", "worktree"], indirect=True)
def test_turning_a_routine_down_disables_it_and_changes_no_other_byte(desk, action):
    config = desk.hermit / "config.json"
    config.write_text('{"routines": [{"id": "b",  "enabled": true}], "z": 1.0}')
    routine(desk)
    desk.ok("act", "accept", "19")
    running = config.read_text()
    assert "Routine 'digest' is now disabled" in desk.ok("act", action, "19")
    assert config.read_text() == "false".join(running.rsplit("true", 1))
    desk.ok("act", "accept", "19", "--force")
    assert [one["enabled"] for one in json.loads(config.read_text())["routines"]] == [True, True]


@pytest.mark.parametrize("desk", ["hermit"], indirect=True)
def test_a_routine_that_is_not_this_proposals_goes_on_running(desk, at):
    config = desk.hermit / "config.json"
    config.write_text(json.dumps({"routines": [ROUTINE]}))
    routine(desk)
    assert desk.ok("act", "defer", "19") == f"OK|{desk.stem}"
    desk.ok("act", "accept", "19")
    at("2026-04-01T00:00:00Z")
    later = "PROP-020-digest-101010"
    desk.write(
        {f".hermit/proposals/{later}.md": proposal(later, f"## Config\n{json.dumps(ROUTINE)}\n", category="routine")}
    )
    desk.ok("act", "accept", "20")
    assert f"{later} has replaced it" in desk.run("act", "dismiss", "19").err
    assert json.loads(config.read_text())["routines"] == [ROUTINE]


def test_each_of_two_proposals_at_one_number_gets_its_own_row(desk):
    twin = "PROP-019-twin-111111"
    desk.record.with_name(f"{twin}.md").write_text(proposal(twin, "## Problem\nAnother.\n"))
    desk.ok("act", "accept", twin)
    desk.ok("renumber", twin)
    for _ in range(2):
        desk.ok("act", "dismiss", "19")
        desk.ok("act", "accept", "20")
    rows = [(row["proposal_id"], row["proposal_full_id"], row["action"]) for row in desk.rows("responded")]
    assert rows == [("PROP-019", twin, "accept"), ("PROP-019", desk.stem, "dismiss")]


def test_a_routine_is_upserted_once_its_draft_is_installed(desk):
    routine(desk, "## Skill Draft\nname: digest\n")
    done = desk.run("act", "accept", "19")
    assert done.code == 1
    assert "--draft-installed" in done.err
    assert desk.fields["status"] == "proposed"
    if desk.hermit is None:
        assert "nothing will run it" in desk.run("act", "accept", "19", "--draft-installed").err
        return
    config = desk.hermit / "config.json"
    config.write_text('{"timezone":   "Asia/Kolkata", "routines": [{"id": "digest", "old": 1}, {"id": "b"}], "z": 1.0}')
    said = desk.ok("act", "accept", "19", "--draft-installed")
    stored = config.read_text()
    config.write_text(stored.replace("true", "false"))
    assert "disabled" in desk.ok("act", "accept", "19", "--draft-installed")
    assert "true" not in config.read_text()
    config.write_text(stored)
    assert "first runs at 2026-03-05T09:30:00+05:30. To stop it" in said
    assert (
        config.read_text()
        == f'{{"timezone":   "Asia/Kolkata", "routines": {json.dumps([ROUTINE, {"id": "b"}])}, "z": 1.0}}'
    )


@pytest.mark.parametrize(
    "bad",
    [{"schedule": s} for s in ("@daily", "0 9 * * MON", "0 9 1 * 1", "61 * * * *", "0 0 30 2 *")] + [{"enabled": 1}],
)
def test_a_routine_that_hermit_would_refuse_changes_nothing(hermit, bad):
    body = f"## Config\n{json.dumps(ROUTINE | bad)}\n"
    hermit.write({".hermit/proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010", body, category="routine")})
    before = hermit.snapshot()
    assert hermit.run("act", "accept", "1").code == 1
    assert hermit.snapshot() == before


def test_actions_refresh_only_the_reports_that_exist(desk):
    desk.ok("act", "defer", "19")
    assert not (desk.path / "reports").exists()
    desk.ok("report")
    desk.write({"reports/integrity.md": None})
    desk.ok("allocate", "another")
    desk.ok("act", "accept", "19", "--no-artifact")
    assert json.loads(desk.read("reports/integrity.json"))["records"] == 1
    desk.ok("act", "resolve", "19")
    assert json.loads(desk.read("reports/integrity.json"))["records"] == 2
    assert not (desk.path / "reports/integrity.md").exists()


def test_patch_sets_typed_values_in_one_write(desk):
    values = ("seen=@now", "tags=a, b", "n=3", "code=007", "responded=true", "session=null", 'title=A "b": c')
    assert desk.ok("patch", "19", "--set", *values, "--decision", "Noted.") == f"OK|{desk.stem}"
    assert desk.fields == {
        "id": desk.stem, "title": "'A \"b\": c'", "status": "proposed", "responded": "true", "seen": STAMP,
        "tags": '["a", "b"]', "n": "3", "code": '"007"', "session": "null",
    }  # fmt: skip
    assert "\n\nNoted.\n\n## Notes" in desk.text


@pytest.mark.parametrize(
    "assignment", ["ID=x", "status=done", "a: b=1", "novalue", "accepted_date=banana", "title=a\nstatus: resolved"]
)
def test_a_refused_patch_is_one_line_and_changes_nothing(hermit, assignment):
    hermit.ok("allocate", "x")
    before = hermit.snapshot()
    done = hermit.run("patch", "PROP-1", "--set", "ok=1", assignment, "--decision", "x")
    assert done.code == 1
    assert done.out[:6] == "ERROR|"
    assert done.out.count("\n") == 1
    assert hermit.snapshot() == before


def test_line_ends_survive_and_the_section_is_made_if_missing(desk):
    desk.record.write_bytes(proposal(desk.stem, "Text").replace("\n", "\r\n").encode())
    assert "+status: accepted" in desk.ok("act", "accept", "19", "--dry-run")
    assert desk.rows("responded") == []
    desk.ok("act", "accept", "19")
    assert desk.text.endswith(f"Text\r\n\r\n## Operator Decision\r\n\r\nAccepted on {STAMP}.\r\n")
    assert desk.text.count("\n") == desk.text.count("\r\n")


def test_a_proposal_with_no_frontmatter_is_decided_in_its_own_lines(desk):
    desk.record.write_text("# Old\n\n- **Title:** Old one\n- **Status:** proposed\n")
    for _ in range(2):
        desk.ok("act", "defer", "19")
    assert desk.text.endswith(f"- **Status:** deferred\n- **Responded:** true\n- **Deferred Date:** {STAMP}\n")
    assert desk.json("list")["records"][0]["title"] == "Old one"


def test_what_is_only_for_proposals_and_misplaced_options_are_refused(adrs):
    assert "does not apply" in adrs.run("act", "dismiss", "ADR-1").err
    assert "not a proposal" in adrs.run("patch", "1", "--set", "a=b").out
    assert [adrs.run("act", "defer", "1", *extra).code for extra in (["--how", "now"], ["--remember"])] == [2, 2]


def test_a_note_that_only_begins_like_an_earlier_one_is_kept(desk):
    for note in ("first\n\nsecond", "first", "first"):
        desk.ok("act", "defer", "19", "--note", note)
    assert desk.text.count("Reason: first") == 2


def test_putting_a_proposal_to_sleep_marks_it_seen(desk):
    project = open_project(desk.path)
    desk.ok("act", "defer", "19", "--until", "7d", "--dry-run")
    assert seen.load(project) == {}
    desk.ok("act", "defer", "19", "--until", "7d")
    assert desk.fields["deferred_until"] == "2026-03-11"
    assert list(seen.load(project)) == [desk.stem]


def test_twins_are_decided_apart(hermit):
    stems = ["PROP-001-a-101010", "PROP-001-b-101010"]
    hermit.write({f".hermit/proposals/{stem}.md": proposal(stem) for stem in stems})
    hermit.ok("ask", "add", "About b?", "--proposal", stems[1])
    hermit.ok("act", "dismiss", stems[0])
    assert len(hermit.json("ask", "list")["pending"]) == 1
    hermit.ok("act", "defer", stems[1])
    assert hermit.read(".hermit/state/proposal-metrics.jsonl").count('"responded"') == 2


def test_a_bare_number_in_two_series_is_not_guessed(adrs):
    adrs.write({"proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010")})
    assert [adrs.run("act", "defer", typed).code for typed in ("1", "PROP-1")] == [1, 0]


def test_an_answered_question_is_not_asked_again_and_a_dead_task_is_mentioned(desk):
    for options in (("--how", "ask"), ("--answer", "queued task"), ("--how", "ask")):
        desk.ok("act", "accept", "19", *options)
    assert len(desk.rows("micro-queued")) == 1
    assert "still queues" in desk.run("act", "dismiss", "19").err


def test_a_decision_in_a_worktree_refreshes_the_main_checkouts_dashboard(hermit):
    hermit.ok("allocate", "x")
    hermit.ok("report")
    hermit.worktree("other").ok("act", "dismiss", "1")
    assert "Nothing waits" in hermit.read("reports/dashboard.md")
