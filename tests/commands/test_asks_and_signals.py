import json

import pytest

from helpers import finish


def test_ids_follow_the_ledger_and_a_pending_question_is_not_queued_twice(desk, at):
    at("2026-03-04T20:00:00Z")  # already the 5th in the configured zone
    desk.state.mkdir(exist_ok=True)
    (desk.state / "proposal-metrics.jsonl").write_text('{"type":"micro-queued","micro_id":"MP-20260305-4"}')
    (desk.state / "micro-proposals.json").write_text('{"pending": [], "theirs": 1}')
    assert [desk.ok("ask", "add", text) for text in ("Rotate?", "rotate? ", "Other?")] == [
        "MP-20260305-5", "MP-20260305-5", "MP-20260305-6"
    ]  # fmt: skip
    assert desk.ok("ask", "answer", "mp-20260305-6", "yes") == "OK|MP-20260305-6|approved"
    assert desk.ok("ask", "add", "Third?") == "MP-20260305-7"
    assert json.loads((desk.state / "micro-proposals.json").read_text())["theirs"] == 1
    assert "Rotate?" in desk.ok("ask", "list")


def test_on_resolve_is_shown_and_never_executed(desk):
    made = desk.ok("ask", "add", "Which?", "--option", "a b", "--option", "c", "--on-resolve", "touch ran {answer}")
    assert desk.run("ask", "answer", made, "d").code == 1
    assert desk.ok("ask", "answer", made, "1").endswith("on_resolve: touch ran 'a b'")
    assert desk.rows("micro-queued")[0]["kind"] == "ask"
    assert not (desk.path / "ran").exists()
    assert desk.run("ask", "answer", made, "c").code == 1


def test_a_proposals_asks_follow_a_renumber_and_retire_with_it(desk):
    desk.ok("act", "accept", "19", "--how", "ask")
    desk.ok("ask", "add", "Unrelated?")
    desk.ok("renumber", "19")
    ask = desk.json("ask", "list")["pending"][0]
    assert ask["proposal_id"] == "PROP-020"
    assert "PROP-020-cache-101010" in ask["on_resolve"]
    desk.ok("act", "defer", "20")
    assert [ask["question"] for ask in desk.json("ask", "list")["pending"]] == ["Unrelated?"]
    assert [row["action"] for row in desk.rows("micro-resolved")] == ["moot"]


def test_a_corrupt_queue_is_refused_and_never_overwritten(desk):
    desk.state.mkdir(exist_ok=True)
    (desk.state / "micro-proposals.json").write_text("{oops")
    assert [desk.run(*words).code for words in (["ask", "add", "Q?"], ["act", "accept", "19", "--how", "ask"])] == [
        2,
        2,
    ]
    assert (desk.state / "micro-proposals.json").read_text() == "{oops"
    assert desk.fields["status"] == "proposed"


def test_concurrent_asks_get_distinct_ids(hermit):
    results = [finish(process) for process in [hermit.start("ask", "add", f"Question {n}?") for n in range(8)]]
    assert len({result.out for result in results}) == len(hermit.json("ask", "list")["pending"]) == 8


@pytest.mark.parametrize(
    ("predicate", "reason"),
    [("avg_session_cost_usd >= .5 over 1 session", "OK|"), ("cost < 1 over 2 sessions", "only metric"),
     ("avg_session_cost_usd == 1 over 2 sessions", "operators"), ("avg_session_cost_usd < 0 over 2 sessions", "positive"),
     ("avg_session_cost_usd < 1 over 0 sessions", "positive"), ("", "not a predicate")],
)  # fmt: skip
def test_validate(repo, predicate, reason):
    done = repo.run("signal", "--validate", predicate)
    assert done.code == (reason != "OK|")
    assert reason in done.out


def test_a_signal_is_judged_on_the_first_sessions_since_acceptance(desk):
    def report(number, day, cost):
        sessions = (desk.hermit or desk.path) / "sessions"
        sessions.mkdir(exist_ok=True)
        (sessions / f"S-{number:03}-REPORT.md").write_text(
            f"---\nid: S-{number:03}\ndate: {day}\ncost_usd: {cost}\n---\n"
        )

    desk.file("## Success Signal\navg_session_cost_usd <= 0.15 over 2 sessions\n")
    desk.ok("act", "accept", "19", "--task", "S-002")
    for arguments in [(1, "2026-03-03", 9), (2, "2026-03-05", 9), (3, "2026-03-05", 0), (4, "2026-03-04", 0.1)]:
        report(*arguments)
    assert desk.ok("signal", "--resolve").startswith("INSUFFICIENT_DATA|")
    report(6, "2026-03-09T10:00:00Z", 9)
    assert desk.ok("signal", "19", "--resolve").startswith("UNMET|")
    report(5, "2026-03-06", 0.2)
    assert desk.ok("signal")[:4] == "MET|"
    assert desk.fields["status"] == "accepted"
    desk.ok("signal", "--resolve")
    assert desk.fields["status"] == "resolved"
    assert len(desk.rows("resolved")) == 1


def test_an_odd_status_hides_no_ask_and_any_line_end_is_a_row(hermit, at):
    at("2026-03-04T05:06:07Z")
    queue = {
        "pending": [{"id": "a", "status": "Pending "}, {"id": "b", "status": None}, {"id": "c", "status": "expired"}]
    }
    rows = 'junk\r{"type":"micro-queued","micro_id":"MP-20260304-4"}\r'
    hermit.write(
        {".hermit/state/micro-proposals.json": json.dumps(queue), ".hermit/state/proposal-metrics.jsonl": rows}
    )
    hermit.ok("ask", "add", "New?")
    assert [ask["id"] for ask in hermit.json("ask", "list")["pending"]] == ["a", "b", "MP-20260304-5"]


def test_text_that_is_not_utf_8_never_reaches_the_queue(hermit):
    assert hermit.run("ask", "add", "bad \udcff").code == 2
    assert hermit.json("ask", "list")["pending"] == []
