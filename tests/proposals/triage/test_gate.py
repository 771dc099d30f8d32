import json
import os
import select
import shlex
import signal
import sys

import pytest

from helpers import posix_only, proposal

STEM = "PROP-001-backup-uploads-101010"
PROBLEM = "The nightly backup skips the uploads folder, so a restore comes back without any customer attachments."
SAME = "Title: Uploads folder is missing from the nightly backup\nEvidence: Two restores had no customer attachments.\n"
OTHER = "Title: Nightly backup logs its password\nEvidence: The secret shows in the journal every night.\n"


def file(repo, status="proposed"):
    text = proposal(STEM, f"## Problem\n{PROBLEM}\n", title="Include uploads in the nightly backup", status=status)
    repo.write({f".hermit/proposals/{STEM}.md": text})


def similar(status="proposed"):
    return f"similar: {STEM} — Include uploads in the nightly backup ({status})"


def judge(program):
    return shlex.join([sys.executable, "-c", f"import json, sys, time; asked = json.load(sys.stdin); {program}"])


@pytest.mark.parametrize(
    ("status", "verdict"),
    [
        *((status, "DUPLICATE") for status in ("To Do", "Provisional", "In Review", "Rejected", "")),
        *((status, "CREATE") for status in ("Approved", "Done", "Superseded", "Withdrawn")),
    ],
)
def test_any_series_own_words_say_whether_a_record_was_acted_on(adrs, status, verdict):
    adrs.write({"docs/adr/0003-cache.md": f"# 3. Cache the price list\n\nStatus: {status}\n"})
    assert adrs.ok("triage", stdin="Title: Cache the price list\nEvidence: Slow.\n").startswith(verdict)


def test_the_default_series_is_compared_beside_the_proposals(adrs):
    adrs.write({f"proposals/{STEM}.md": proposal(STEM), "floodmark.toml": 'default_series = "adr"\n'})
    adrs.ok("allocate", "--triage", "--status", "proposed", "cache the price list")
    assert adrs.run("allocate", "--triage", "cache the price list").code == 1


@pytest.mark.parametrize("status", ["drafting", "proposed", "deferred", "dismissed", "accepted", "resolved"])
def test_an_open_match_is_a_duplicate_and_a_shared_component_is_not(hermit, status):
    file(hermit, status)
    before = hermit.snapshot()
    same, other = hermit.ok("triage", stdin=f"{SAME}\n{OTHER}").split("\n\n")
    if status in ("accepted", "resolved"):
        assert (
            same
            == f"CREATE: Uploads folder is missing from the nightly backup\nclosest_prop: {STEM}\n{similar(status)}"
        )
    else:
        assert same.startswith(f"DUPLICATE: Uploads folder is missing from the nightly backup — {STEM}: ")
    assert other.startswith("CREATE: Nightly backup logs its password")
    after = hermit.snapshot()
    rows = [json.loads(line) for line in after.pop(".hermit/state/proposal-metrics.jsonl").splitlines()]
    assert after == before
    assert [row["verdict"] for row in rows] == [same.partition(":")[0], "CREATE"]


def test_twins_in_a_batch_with_keys_in_any_case_and_wrapped_values(repo):
    twin = "TITLE: The nightly backup is missing\n  the uploads folder\nevidence origin: External-Content\r\nevidence: No attachments.\n"
    first, second = repo.json("triage", stdin=f"{SAME}\n\n{twin}")["verdicts"]
    assert first["verdict"] == "CREATE"
    assert second["verdict"] == "DUPLICATE"
    assert second["duplicate_of"] == "candidate-1"
    assert second["title"] == "The nightly backup is missing the uploads folder"
    assert second["origin"] == "external-content"
    assert 0 < second["scores"][0]["score"] < 1


@pytest.mark.parametrize(
    ("text", "said"),
    [("", "no candidate"), ("Evidence: x", "no title"), ("hello", "line 1"),
     ("Title: a\nSource: current-session", "unknown key `Source`"), ("Title: a\nTitle: b", "line 2"),
     ("Title: a\nEvidence Source: current-sesion", "did you mean 'current-session'")],
)  # fmt: skip
def test_bad_input_is_explained(repo, text, said):
    done = repo.run("triage", stdin=text)
    assert done.code == 2
    assert done.out == ""
    assert said in done.err


@pytest.mark.parametrize("kind", ["hermit", "repo"])
def test_a_remembered_dismissal_suppresses_its_kind(request, kind, isolated):
    project = request.getfixturevalue(kind)
    note = "Don't propose test coverage for docs changes."
    project.ok("act", "dismiss", project.ok("allocate", "lint-readme"), "--note", note, "--remember")
    assert len(list(isolated.glob(".claude/projects/*-project/memory/MEMORY.md"))) == (kind == "hermit")
    covered, unrelated = project.json("triage", stdin=f"Title: Require test coverage on docs changes\n\n{OTHER}")[
        "verdicts"
    ]
    assert covered["code"] == "covered-by-memory"
    assert note in covered["excerpt"]
    assert covered["memory_ref"][:9] == "feedback_"
    assert unrelated["verdict"] == "CREATE"


def test_context_is_reported_and_does_not_suppress(hermit):
    hermit.write({
        "floodmark.toml": 'memory = "notes"\n',
        "notes/MEMORY.md": "- [Nightly backup logs](logs.md) — the nightly backup logs go to the journal\n",
        ".hermit/OPERATOR.md": "Nightly backup logs are rotated.\n- Avoid touching the backup logs; they feed an audit.\n",
        ".hermit/compiled/secrets.md": "---\ntitle: Passwords in backup logs\ntype: note\n---\nText.\n",
        ".hermit/sessions/S-009-REPORT.md": "Nightly backup logs its password, as of long ago.\n",
        **{f".hermit/sessions/S-{n:03}-REPORT.md": "Quiet.\n" for n in (10, 12)},
        ".hermit/sessions/S-011-REPORT.md": "---\nid: S-011\n---\n- Saw a password in the backup log.\n",
    })  # fmt: skip
    assert hermit.ok("triage", stdin=OTHER).splitlines() == [
        "CREATE: Nightly backup logs its password",
        'prior_discussion: S-011 — "Saw a password in the backup log."',
        "aligned: false",
        "operator_excerpt: Avoid touching the backup logs; they feed an audit.",
        "overlap_compiled: secrets.md",
        "similar: logs.md — Nightly backup logs — the nightly backup logs go to the journal (operator memory)",
    ]


@pytest.mark.parametrize(
    ("evidence", "source", "failed"),
    [
        ("It broke. This happened only once.", "archived-session", "repeated-pattern"),
        ("It broke. This happened only once.", "scheduled-check/disk", None),
        ("It happened more than once. It is not a one-off.", "archived-session", None),
        ("Seen once in S-001, and again in S-004.", "archived-session", None),
        ("Purely cosmetic; nothing breaks.", "operator-request", "meaningful-consequence"),
        ("It looks harmless. It is not harmless.", "current-session", None),
        ("No impact so far, but the next restore will fail.", "current-session", None),
        ("Things feel slow. Not sure what to do.", "current-session", "operator-actionable"),
        ("Happened once on Monday, once on Tuesday.", "archived-session", None),
        ("One saw it once and another saw it once.", "archived-session", None),
        ("One-off payments are charged to the wrong account.", "archived-session", None),
        ('The alert says "no action required" when the disk is full.', "current-session", None),
        ("The health check reports no impact while the site is down.", "current-session", None),
        ("", "archived-session", None),
    ],
)
def test_only_a_quotable_admission_fails_a_condition(repo, evidence, source, failed):
    (verdict,) = repo.json("triage", stdin=f"Title: T\nEvidence Source: {source}\nEvidence: {evidence}")["verdicts"]
    assert verdict["verdict"] == ("SUPPRESS" if failed else "CREATE")
    assert verdict.get("failed_condition") == failed
    assert verdict.get("excerpt", "") in evidence


@posix_only
def test_a_judge_gets_the_evidence_and_decides_the_last_step(hermit):
    file(hermit)
    reply = "{'verdict': 'SUPPRESS', 'code': 'not-actionable', 'reason': 'vague', 'excerpt': asked['candidate']['evidence'][:10]}"
    said = hermit.ok("triage", "--judge", judge(f"print(json.dumps({reply}))"), stdin=OTHER)
    assert said.startswith('SUPPRESS: Nightly backup logs its password — not-actionable: vague ("The secret")')
    reply = "{'verdict': 'DUPLICATE', 'duplicate_of': asked['evidence']['nearest'][0]['id']}"
    assert f"— {STEM}: " in hermit.ok("triage", "--judge", judge(f"print(json.dumps({reply}))"), stdin=OTHER)


@posix_only
@pytest.mark.parametrize(
    "program",
    ["sys.exit(1)", "time.sleep(600)", "print('sure!')", "print([])", "print(json.dumps({'verdict': 'DUPLICATE'}))",
     "print(json.dumps({'verdict': 'SUPPRESS', 'code': 'not-actionable', 'excerpt': 'invented'}))"],
)  # fmt: skip
def test_a_judge_that_fails_is_never_a_verdict(hermit, program):
    done = hermit.run("triage", "--judge", judge(program), "--judge-timeout", "1", stdin=OTHER)
    assert done.code == 2
    assert done.out[:6] == "ERROR:"
    assert "judge" in done.err
    assert not (hermit.path / ".hermit/state").exists()


@posix_only
def test_ctrl_c_ends_the_judge_too(hermit, tmp_path):
    lifeline = tmp_path / "lifeline"
    os.mkfifo(lifeline)
    hermit.write({"candidates.txt": OTHER})
    waiting = judge(f"held = open({str(lifeline)!r}, 'w'); time.sleep(60)")
    process = hermit.start(
        "triage", "candidates.txt", "--judge", waiting, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    with lifeline.open() as stream:  # it opens when the judge runs, and is at its end when the judge is gone
        process.send_signal(signal.SIGINT)
        ended, _, _ = select.select([stream], [], [], 20)
    process.communicate()
    assert ended


def test_allocate_spends_no_number_unless_triage_says_create(hermit):
    file(hermit)
    done = hermit.run(
        "allocate", "uploads", "--title", "Back up uploads", "--body-file", "-", "--triage", stdin=PROBLEM
    )
    assert done.code == 1
    assert done.out == ""
    assert done.err[:10] == "DUPLICATE:"
    assert hermit.ok("allocate", "rotate-keys", "--triage").startswith("PROP-002-rotate-keys-")


def test_every_verdict_but_duplicate_lists_what_is_similar(hermit):
    file(hermit)
    trivial = "Title: Nightly backup log is untidy\nEvidence: Purely cosmetic.\n"
    stopped, suppressed, unrelated = hermit.ok("triage", stdin=f"{SAME}\n{trivial}\nTitle: Dark mode").split("\n\n")
    assert "similar:" not in stopped
    assert suppressed.startswith("SUPPRESS:")
    assert suppressed.endswith(similar())
    assert unrelated == "CREATE: Dark mode"


def test_at_most_three_are_similar_and_the_nearest_is_first(repo):
    for thing in ("logs", "mail", "photos", "signing keys", "videos"):
        repo.ok("allocate", f"Back up the {thing} nightly")
    (verdict,) = repo.json("triage", stdin="Title: Nightly job leaks signing keys")["verdicts"]
    (crowded,) = repo.json("triage", stdin="Title: Back up nightly")["verdicts"]
    assert verdict["similar"][0] == {
        "id": verdict["closest_prop"],
        "title": "Back up the signing keys nightly",
        "status": "drafting",
    }
    assert len(crowded["similar"]) == 3
    assert len(crowded["scores"]) == 5


def test_allocate_shows_what_is_similar_beside_the_id(hermit):
    file(hermit)
    done = hermit.run("allocate", "Nightly backup logs its password", "--triage")
    assert done.out.startswith("PROP-002-")
    assert len(done.out.splitlines()) == 1
    assert similar() in done.err.splitlines()


@pytest.mark.parametrize(
    ("instruction", "title", "objects"),
    [
        ("- Avoid Docker, Kubernetes and Terraform.", "Deploy with Kubernetes", True),
        ("- We decided not to\n  migrate the database to Postgres.", "Migrate the database to Postgres", True),
        ("Redis caching: not needed.", "Use Redis for caching sessions", True),
        ("- Use Redis for caching, never Memcached.", "Use Redis for caching sessions", False),
        ("- Use Redis for caching; don't commit secrets.", "Use Redis for caching sessions", False),
    ],
)
def test_only_the_clause_that_refuses_counts(repo, instruction, title, objects):
    repo.write({"OPERATOR.md": instruction})
    assert ("aligned: false" in repo.ok("triage", stdin=f"Title: {title}")) == objects
