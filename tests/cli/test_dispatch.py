"""What every door gets from one run of a verb."""

import io
import sys

import pytest

from floodmark.cli import dispatch
from helpers import proposal

STEM = "PROP-001-a-101010"


@pytest.fixture
def reported(repo):
    """A proposal with a short id and its twin, and reports that show both faults."""
    twin = "PROP-001-twin-101010"
    repo.commit({f"proposals/{STEM}.md": proposal(STEM, id="PROP-001"), f"proposals/{twin}.md": proposal(twin)})
    repo.ok("report")
    return repo


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["act", "accept", "77"], 1),
        (["patch", "77", "--set", "a=b"], 1),
        (["signal", "--validate", "nonsense"], 1),
        (["doctor", "--dir", "nope"], 2),
        (["doctor", "--nope"], 2),
        (["act"], 2),
        (["docter"], 2),
    ],
)
def test_a_refusal_or_an_error_is_json_too(adrs, words, code):
    done = adrs.run(*words, "--format=json")
    assert done.code == code
    assert list(done.json) == ["schema", "ok", "error", "hint"]
    assert done.json["ok"] is False
    assert done.json["error"]


def test_a_result_that_is_partly_a_refusal_keeps_its_keys(repo):
    repo.write({f"proposals/{STEM}.md": proposal(STEM, id="PROP-009")})
    data = repo.json("migrate")
    assert data["ok"] is False
    assert STEM in data["error"]
    assert data["skipped"][0]["path"] == f"proposals/{STEM}.md"


def test_format_json_among_the_words_of_a_slug_is_no_option(adrs):
    assert adrs.run("allocate", "--nope", "--", "--format", "json").out == ""


@pytest.mark.parametrize("words", [["doctor"], ["doctor", "--help"], ["doctor", "--nope"], ["docter"], []])
def test_a_run_prints_nothing_by_itself(adrs, capsys, monkeypatch, words):
    monkeypatch.chdir(adrs.path)
    reply = dispatch.answer(words, io.BytesIO(), print)
    assert reply.lines or reply.remarks
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "words",
    [["migrate"], ["renumber", "PROP-001-twin"], ["act", "accept", STEM], ["patch", STEM, "--set", "title=New"]],
)
def test_a_change_refreshes_the_reports_unless_it_is_a_preview_or_told_not_to(reported, words):
    before = reported.read("reports/dashboard.md")
    reported.ok(*words, "--dry-run")
    reported.ok(*words, "--no-artifacts")
    assert reported.read("reports/dashboard.md") == before
    reported.git("reset", "--hard")
    reported.ok(*words)
    assert reported.read("reports/dashboard.md") != before


@pytest.mark.parametrize("verb", ["doctor", "list", "next"])
def test_a_verb_that_only_reads_leaves_the_reports_alone(reported, verb):
    reported.write({f"proposals/{STEM}.md": None})
    before = reported.snapshot()
    reported.ok(verb)
    assert reported.snapshot() == before


@pytest.mark.parametrize("verb", ["migrate", "allocate", "renumber", "act", "patch", "signal"])
def test_every_verb_that_changes_records_takes_no_artifacts(repo, verb):
    assert "--no-artifacts" in repo.ok(verb, "--help")


def test_the_write_hook_imports_nothing_heavy_for_an_unrelated_file(repo):
    (repo.path / "event").write_text('{"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": ""}}')
    script = (
        "import sys; old = set(sys.modules); from floodmark.cli import main; main(); print(*set(sys.modules) - old)"
    )
    with (repo.path / "event").open() as event:
        imported = repo.spawn("hook", "pre-write", command=[sys.executable, "-c", script], stdin=event).out.split()
    assert "floodmark.scripts.hook" in imported
    assert not {"typing", "subprocess", "floodmark.project"}.intersection(imported)
