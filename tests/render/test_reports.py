import json

from helpers import proposal


def test_the_same_state_gives_the_same_bytes_and_exit_0_despite_errors(adrs):
    adrs.branch("side", adrs.adr(5, "a"))
    adrs.branch("other", adrs.adr(5, "b"))
    adrs.commit(adrs.adr(2, "twin") | {"notes.md": "ADR-0004"})
    adrs.ok("report")
    first = adrs.snapshot()
    adrs.ok("report")
    assert adrs.snapshot() == first
    data = json.loads(first["reports/integrity.json"])
    assert data["schema"] == 1
    assert data["ok"] is False
    assert data["records"] == 3
    assert data["highest"] == 5
    assert [finding["rule"] for finding in data["findings"]] == ["duplicate-number", "branch-collision"]
    assert data["gaps"] == [{"from": 3, "to": 5, "cited_by": ["notes.md"]}]
    assert "| 3-5 | notes.md |" in adrs.read("reports/integrity.md")
    assert adrs.git("status", "--short") == "?? reports/"


def test_reports_on_ignored_records_are_ignored_and_their_text_stays_text(hermit):
    hermit.write({".hermit/proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010", id='"a|b <i>"')})
    hermit.ok("report")
    assert hermit.git("status", "--short") == ""
    assert "a\\|b &lt;i&gt;" in hermit.read("reports/integrity.md")


def test_someone_elses_file_at_a_report_path_is_kept(adrs):
    adrs.write({"reports/integrity.md": "mine"})
    assert "kept in" in adrs.run("report").err
    assert [path.read_text() for path in (adrs.path / ".git/floodmark/replaced").iterdir()] == ["mine"]
