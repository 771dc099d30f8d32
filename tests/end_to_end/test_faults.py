"""Kills, full disks, read-only folders, closed pipes, missing git and oversized input."""

import os
import random
import select
import signal
import sys
import time

import pytest

from floodmark.support import files
from helpers import FAULTY, finish, killed_at_each_step, posix_only, proposal

pytestmark = posix_only
A, B = "PROP-001-a-101010", "PROP-002-b-101010"
WRITERS = [
    ("allocate", "x"),
    ("migrate",),
    ("report",),
    ("renumber", "2"),
    ("patch", "1", "--set", "category=bug"),
    ("act", "accept", "1", "--how", "queue"),
    ("ask", "add", "Really?"),
    ("signal", "--resolve"),
    ("status", "--seen", "1"),
    ("init",),
    ("init", "--claude", "--git-hook"),
    ("triage", "candidate.txt"),
    ("mail", "send", "--to", "project", "hello"),
]
each_writer = pytest.mark.parametrize("words", WRITERS, ids=" ".join)


@pytest.fixture
def filled(hermit, at):
    at("2026-03-04T05:06:07Z")
    met = {
        "status": "accepted",
        "accepted_date": "2026-01-01",
        "success_signal": "avg_session_cost_usd < 1 over 1 sessions",
    }
    hermit.write({
        f".hermit/proposals/{A}.md": proposal(A, "See PROP-002.\n", id="PROP-001"),
        f".hermit/proposals/{B}.md": proposal(B, id="PROP-002", **met),
        ".hermit/sessions/S-001-REPORT.md": "---\ndate: 2026-02-01\ncost_usd: 0.5\n---\n",
        "candidate.txt": "Title: Something new\n",
        "CLAUDE.md": "Ours.\n",
    })  # fmt: skip
    return hermit


def whole_files(repo):
    return {path: data for path, data in repo.snapshot().items() if not files.is_temporary(os.path.basename(path))}


def limited(name, most):
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (most, most))


def assert_clear_failure(done):
    assert done.code in (1, 2), done
    assert "Traceback" not in done.err
    assert "error" in f"{done.out}{done.err}".lower()


@each_writer
def test_a_kill_tears_no_file_and_leaves_no_lock(filled, words):
    before, copies = filled.snapshot(), list(killed_at_each_step(filled, *words, stride=3))
    filled.ok(*words)
    after = filled.snapshot()
    for copy in copies:
        found = whole_files(copy)
        for path, data in found.items():
            known = (before.get(path), after.get(path), after.get(path.replace("002", "003")))
            same = data.replace(copy.path.name.encode(), b"project")  # the dashboard is headed by its folder's name
            assert same in known or (path.endswith(".jsonl") and data == b""), path
        assert len([path for path in found if path.endswith("-101010.md")]) == 2
        assert copy.run(*words).code == 0 or words[0] == "renumber"
        assert copy.json("next")["next"] >= 3
        assert {rule for rule, _ in copy.findings()} <= {"id-mismatch"}


def test_allocators_killed_at_random_moments_never_repeat_a_number(adrs):
    chance, printed = random.Random(1), []
    for _ in range(4):
        running = [adrs.start("allocate", "x") for _ in range(4)]
        time.sleep(chance.uniform(0.1, 0.8))
        for process in chance.sample(running, 2):
            process.send_signal(signal.SIGKILL)
        printed += [done.out for done in map(finish, running) if done.out]
    assert len(set(printed)) == len(printed) >= 8
    adrs.ok("doctor", "--strict")


@each_writer
def test_a_full_disk_is_a_clear_error_and_changes_nothing(filled, words):
    """With a file size limit, writes fail partway as they do on a full disk."""
    before = filled.snapshot()
    done = filled.spawn(
        *words, preexec_fn=limited("RLIMIT_FSIZE", 20), env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    )
    if words[0] == "triage":
        assert done.out[:7] == "CREATE:"
        assert "not logged" in done.err
    else:
        assert_clear_failure(done)
    assert {path: data for path, data in filled.snapshot().items() if data} == before
    filled.ok(*words)


def without_privilege():
    """Root may write anywhere, until it gives up the capabilities that let it."""
    if os.geteuid() == 0:
        import ctypes

        drop_from_bounding_set, override_modes, override_search = 24, 1, 2
        for capability in (override_modes, override_search):
            assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="drops Linux capabilities")
@pytest.mark.parametrize("folder", [".hermit/proposals", ".git"])
def test_a_read_only_folder_is_a_clear_error_and_reading_still_works(filled, folder):
    before = filled.snapshot()
    (filled.path / folder).chmod(0o555)
    try:
        for words in (WRITERS[0], WRITERS[1], *WRITERS[3:6]):
            assert_clear_failure(done := filled.spawn(*words, preexec_fn=without_privilege))
            assert "Permission denied" in done.out + done.err
        assert (
            filled.spawn("doctor", preexec_fn=without_privilege).out
            == "2 records in .hermit/proposals: 2 errors, 2 fixable with --fix\n"
        )
    finally:
        (filled.path / folder).chmod(0o755)
    assert filled.snapshot() == before


@pytest.mark.parametrize(
    "words", [("allocate", "x"), ("list",), ("doctor", "--format", "json"), ("--help",), ("next", "-h")]
)
def test_a_closed_pipe_is_a_clear_error(filled, words):
    reader, writer = os.pipe()
    os.close(reader)
    done = filled.spawn(*words, stdout=writer, env={**os.environ, "PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert done.code == 2
    assert done.err == "error: the output was closed before all of it was written\n"


def test_without_git_on_the_path_nothing_is_undercounted(filled, monkeypatch):
    before = filled.snapshot()
    monkeypatch.setenv("PATH", "")
    for words in (("allocate", "x"), ("renumber", "2"), ("doctor", "--staged"), ("report",)):
        done = filled.run(*words)
        assert done.code == 2
        assert "cannot run git" in done.err
        assert filled.snapshot() == before
    assert ("survey-incomplete", None) in filled.findings()
    for verb in ("next", "list", "status", "migrate"):
        filled.ok(verb)


@pytest.mark.parametrize("words", [WRITERS[1], WRITERS[4], WRITERS[5]])
def test_a_file_edited_between_our_read_and_our_write_is_not_overwritten(filled, words):
    path = f".hermit/proposals/{A}.md"
    before = filled.read(path)
    done = filled.spawn("edit", filled.path / path, *words, command=FAULTY)
    assert done.code == 1
    assert "changed by someone else" in done.out + done.err
    assert filled.read(path) == before + "Someone else's line.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")
@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_input_past_each_limit_is_a_finding_and_the_rest_is_still_checked(repo, options):
    merges = "a0: &a0 {x: 1}\n" + "".join(f"a{n}: &a{n} {{<<: [{f'*a{n - 1}, ' * 9}]}}\n" for n in range(1, 40))
    texts = [
        "x" * (10 * 1024 * 1024 + 1),
        f"---\na: {'é' * 140_000}\n---\n",
        f"---\na: {'[' * 32}{']' * 32}\n---\n",
        f"---\na: {'[' * 100_000}\n---\n",
        f"---\nid: PROP-005\ntitle: T\nstatus: proposed\n{merges}deep: {'[' * 31}{']' * 31}\n---\n",
        proposal("PROP-006-x-101010", "](`<!--[~~~ a.md " * 60_000),
    ]
    repo.write({f"proposals/PROP-{n:03}-x-101010.md": text for n, text in enumerate(texts, 1)})
    repo.write({"proposals/PROP-1000000000-x-101010.md": proposal("PROP-1000000000-x-101010")})
    repo.git("add", ".")
    os.truncate(repo.path / "proposals/PROP-001-x-101010.md", 4 * 1024**3)
    cap = {"preexec_fn": limited("RLIMIT_AS", 1024**3)}
    found = [
        (f["rule"], f["number"]) for f in repo.spawn("doctor", "--format", "json", *options, **cap).json["findings"]
    ]
    assert found == [*(("unreadable", n) for n in range(1, 5)), ("id-mismatch", 5), ("unreadable", 10**9)]
    assert repo.spawn("migrate", **cap).out == "proposals/PROP-005-x-101010.md\n"
    assert repo.spawn("allocate", "x", **cap).out.startswith("PROP-007-")


def test_long_work_shows_progress_on_a_terminal(adrs):
    screen, terminal = os.openpty()
    with files.lock(adrs.path / ".git/floodmark/lock"):
        waiting = adrs.start("allocate", "x", stderr=terminal)
        os.close(terminal)
        shown = b""
        while b"waiting for another floodmark" not in shown and select.select([screen], [], [], 20)[0]:
            shown += os.read(screen, 1000)
    assert finish(waiting)[:2] == (0, "0003-x\n")
    assert b"waiting for another floodmark" in shown
    os.close(screen)
