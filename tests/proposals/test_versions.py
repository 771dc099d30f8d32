"""What claude-code-hermit and hermitd each expect."""

import json

import pytest

from helpers import proposal

STEM = "PROP-001-a-101010"
PATH = f".hermit/proposals/{STEM}.md"
ROUTINE = {"id": "digest", "schedule": "0 9 * * 1", "skill": "digest", "enabled": True}


@pytest.fixture
def hermitd(hermit):
    (hermit.path / ".hermit/tasks").mkdir()
    hermit.write({PATH: proposal(STEM)})
    return hermit


def config_section(**changes):
    return f"## Config\n{json.dumps(ROUTINE | changes)}\n"


@pytest.mark.parametrize("bad", [{"id": "weekly digest"}, {"id": "x" * 65}, {"id": "x\n"}, {"time": "09:00"}])
def test_a_routine_that_the_scheduler_would_skip_is_refused(hermit, bad):
    hermit.write({PATH: proposal(STEM, config_section(**bad), category="routine")})
    before = hermit.snapshot()
    assert hermit.run("act", "accept", "1").code == 1
    assert hermit.snapshot() == before


@pytest.mark.parametrize(
    ("body", "fields", "routines"),
    [
        ("Type: routine\n", {}, [ROUTINE]),
        ("- **Type:** routine\n", {}, [ROUTINE]),
        ("", {"type": "routine"}, [ROUTINE]),
        ("```\ntype: routine\n```\n", {}, []),
        ("Type: routine-prompt\n", {}, []),
    ],
)
def test_a_type_line_makes_a_routine(hermit, body, fields, routines):
    hermit.write({PATH: proposal(STEM, body + config_section(), **fields)})
    hermit.ok("act", "accept", "1")
    assert json.loads(hermit.read(".hermit/config.json"))["routines"] == routines


@pytest.mark.parametrize("config", ['{"routines": {}}', '{"routines": false}', "[]", "{oops"])
def test_a_config_of_the_wrong_shape_is_refused(hermit, config):
    hermit.write({PATH: proposal(STEM, config_section(), category="routine"), ".hermit/config.json": config})
    assert hermit.run("act", "accept", "1").code == 2
    assert hermit.read(".hermit/config.json") == config


def test_session_task_queues_it_and_closes_hermits_own_ask(hermit):
    ask = {
        "id": "MP-20260304-0",
        "question": "How?",
        "options": ["implement now", "session task", "manual"],
        "on_resolve": "/claude-code-hermit:proposal-act accept PROP-001 --answer {answer}",
    }
    queue = json.dumps({"pending": [ask]})
    hermit.write({PATH: proposal(STEM, status="accepted"), ".hermit/state/micro-proposals.json": queue})
    hermit.ok("act", "accept", "1", "--answer", "Session task")
    assert STEM in hermit.read(".hermit/sessions/NEXT-TASK.md")
    assert hermit.json("ask", "list")["pending"] == []
    assert '"answer":"session task"' in hermit.read(".hermit/state/proposal-metrics.jsonl")


def test_nothing_is_queued_where_hermitd_would_never_read_it(hermitd):
    before = hermitd.snapshot()
    done = hermitd.run("act", "accept", "1", "--how", "queue")
    assert done.code == 1
    assert "ask hermitd to queue PROP-001" in done.err
    assert hermitd.snapshot() == before
    hermitd.ok("act", "accept", "1", "--how", "ask")
    assert hermitd.json("ask", "list")["pending"][0]["options"] == ["implement now", "manual"]


def test_old_work_reports_do_not_judge_a_signal_for_hermitd(hermitd):
    signal = {"accepted_date": "2026-01-01", "success_signal": "avg_session_cost_usd < 2 over 1 sessions"}
    report = "---\nid: S-001\ndate: 2026-01-02\ncost_usd: 1\n---\n"
    hermitd.write({PATH: proposal(STEM, status="accepted", **signal), ".hermit/sessions/S-001-REPORT.md": report})
    assert "INSUFFICIENT_DATA" in hermitd.ok("signal")
    (hermitd.path / ".hermit/tasks").rmdir()
    assert "MET" in hermitd.ok("signal")


@pytest.mark.parametrize("seen", [[], {STEM: 3}, None])
def test_a_seen_file_of_the_wrong_shape_is_refused(hermit, seen):
    hermit.write({PATH: proposal(STEM)})
    hermit.ok("status", "--seen", "1")
    (place,) = (hermit.path / ".git/floodmark/seen").iterdir()
    place.write_text(json.dumps({"version": 1, "seen": seen}))
    assert hermit.run("act", "defer", "1", "--until", "7d").code == 2
