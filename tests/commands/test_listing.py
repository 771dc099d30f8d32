import json

import pytest

from helpers import proposal


@pytest.fixture
def filed(repo, at):
    at("2026-03-10T00:00:00Z")
    stems = {
        "PROP-001-a-101010": {"status": "accepted", "source": "auto-detected", "tags": "[cost]"},
        "PROP-002-b-101010": {"status": "deferred"},
        "PROP-003-c-101010": {"created": "2026-03-01"},
        "PROP-004-d-101010": {"created": "2026-02-01", "tags": '["Cost", "x"]'},
        "PROP-005-e-101010": {"status": "resolved"},
        "PROP-006-cost-report-103612": {"status": "dismissed"},
        "PROP-006-cost-report-103612a": {"status": "drafting"},
        "PROP-0061-f-101010": {"status": "dismissed"},
    }
    repo.write({f"proposals/{stem}.md": proposal(stem, **fields) for stem, fields in stems.items()})
    repo.write({"proposals/PROP-007-g-101010.md": "\0"})
    return repo


def numbers(repo, *options):
    return [record["number"] for record in repo.json("list", *options)["records"]]


def test_order_hiding_and_filters(filed):
    assert numbers(filed) == [1, 6, 3, 4, 2, 6, 7]
    assert filed.json("list")["hidden"] == 2
    assert len(numbers(filed, "--all")) == 9
    assert numbers(filed, "--tag", "cost") == [1, 4, 7]
    assert numbers(filed, "--status", "Resolved") == [5, 7]
    assert "did you mean 'resolved'" in filed.run("list", "--status", "resolve").err
    done = filed.run("list")
    assert done.out.splitlines()[4].split() == ["PROP-003-c-101010", "proposed", "9d", "A", "title"]
    assert done.err.count("warning:") == 3


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        (" prop-3 ", "MATCH|PROP-003-c-101010.md"),
        ("PROP-61", "MATCH|PROP-0061-f-101010.md"),
        ("PROP-006-COST-REPORT-103612", "MATCH|PROP-006-cost-report-103612.md"),
        ("PROP-6-103612a", "MATCH|PROP-006-cost-report-103612a.md"),
        ("proposals/PROP-004-d-101010.md", "MATCH|PROP-004-d-101010.md"),
        ("PROP-006-other", "NONE|no-match"),
        ("PROP-003-*", "NONE|no-match"),
        ("PROP-99", "NONE|no-match"),
        ("ADR-3", "NONE|not-a-prop-id"),
        ("the cache one", "NONE|not-a-prop-id"),
        ("", "NONE|not-a-prop-id"),
    ],
)
def test_resolve_id(filed, typed, line):
    assert filed.ok("resolve-id", typed) == line


def test_an_ambiguous_id_is_listed_and_no_verb_guesses(filed):
    verdict, _, detail = filed.ok("resolve-id", "PROP-006").partition("|")
    assert verdict == "AMBIGUOUS"
    assert [list(match) for match in json.loads(detail)] == [["file", "title"]] * 2
    assert [filed.run(*words, "PROP-6-report").code for words in (["act", "defer"], ["renumber"], ["signal"])] == [
        1
    ] * 3


@pytest.mark.parametrize(
    "text",
    ["---\nstatus: Accepted\n---\n# ADR-012: T\n", "# 12. T\n\nStatus: ACCEPTED\n", "# 0012 — T\n* **Status**: accepted, 2020\n",
     "---\nx: 1\n---\n# ADR 0012: T\n\n## Status\n\n**Accepted** on a Monday\n", "T\n===\n\n**Status:** Accepted.\r\n"],
)  # fmt: skip
def test_every_spelling_of_a_status_and_title(repo, text):
    repo.write({"docs/adr/0012-x.md": text})
    assert [(record["title"], record["status"]) for record in repo.json("list")["records"]] == [("T", "accepted")]
    assert repo.ok("resolve-id", "adr 12") == "MATCH|0012-x.md"
