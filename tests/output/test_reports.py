import json
import re
from urllib.parse import unquote

import pytest

from floodmark.project import REPORTS
from helpers import posix_only, proposal


def headings(text):
    return re.findall("^## (.*)", text, re.MULTILINE)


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
    assert adrs.git("status", "--short") == ""


def test_reports_on_ignored_records_are_ignored_and_their_text_stays_text(hermit):
    hermit.write({".hermit/proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010", id='"a|b <i>"')})
    hermit.ok("report")
    assert hermit.git("status", "--short") == ""
    assert "a\\|b &lt;i&gt;" in hermit.read("reports/integrity.md")
    assert "not on the base" not in hermit.read("reports/integrity.md")


def test_a_record_that_is_only_uncommitted_is_not_on_the_base(adrs):
    adrs.write(adrs.adr(3, "new"))
    adrs.ok("report")
    assert "| 3 | this tree |" in adrs.read("reports/integrity.md")


def test_someone_elses_file_at_a_report_path_is_kept(adrs):
    adrs.write({"reports/integrity.md": "mine"})
    assert "kept in" in adrs.run("report").err
    assert [path.read_text() for path in (adrs.path / ".git/floodmark/replaced").iterdir()] == ["mine"]


def test_a_refresh_leaves_someone_elses_file_alone(adrs):
    adrs.ok("report")
    adrs.write({"reports/integrity.md": "mine"})
    adrs.ok("status")
    assert adrs.read("reports/integrity.md") == "mine"


@posix_only
@pytest.mark.parametrize("target", [".git/config", "README.md", "../outside"])
def test_no_report_is_written_through_a_symlink_to_something_else(adrs, target):
    adrs.write({"../outside": "theirs", "reports/.keep": ""})
    before = adrs.read(target)
    (adrs.path / "reports/dashboard.md").symlink_to(f"../{target}")
    assert adrs.run("report").code == 1
    assert adrs.read(target) == before
    assert not (adrs.path / "reports/integrity.md").exists()


def test_two_branches_that_collide_come_first_everywhere(adrs):
    adrs.commit(adrs.adr(3, "linking", "[gone](0001-gone.md)"))
    adrs.branch("one", adrs.adr(4, "ours", "Queues."))
    adrs.branch("two", adrs.adr(4, "theirs", "Caches."))
    adrs.ok("report")
    for name in ("integrity.md", "dashboard.md"):
        text = adrs.read(f"reports/{name}")
        assert headings(text)[0] == "Collisions"
        assert "### 0004" in text
        assert "| docs/adr/0004-ours.md | keeps the number, on one |" in text
        assert "| docs/adr/0004-theirs.md | moves, on two |" in text
    headline = "1 collision, 1 number held elsewhere"
    assert headline in adrs.read("reports/dashboard.md")
    assert adrs.ok("status").splitlines()[0] == f"project: {headline}"


def test_a_fix_for_another_worktree_keeps_every_step_and_names_no_folder_of_this_machine(adrs, tmp_path):
    adrs.branch("one", adrs.adr(4, "ours", "Queues."))
    adrs.branch("ahead", adrs.adr(4, "theirs", "Caches."))
    adrs.git("remote", "add", "origin", tmp_path / "nowhere")
    adrs.git("update-ref", "refs/remotes/origin/two", "ahead")
    adrs.git("branch", "-D", "ahead")
    adrs.git("worktree", "add", "-q", "-b", "two", tmp_path / "two", "main")
    adrs.ok("report")
    text = adrs.read("reports/integrity.md")
    assert "`cd ../two && git merge origin/two && floodmark renumber docs/adr/0004-theirs.md`" in text
    assert str(tmp_path) not in text


def test_an_outlier_is_called_one_and_no_next_number_is_promised(adrs):
    adrs.branch("slip", adrs.adr(9999, "slip"))
    adrs.ok("report")
    text = adrs.read("reports/dashboard.md")
    assert headings(text)[0] == "Outliers"
    assert "`floodmark allocate <SLUG> --accept-jump` (replace &lt;SLUG&gt;)" in text
    assert "10000" not in text + adrs.read("reports/dashboard.html")
    assert "| spent |" not in text
    assert "3–9998: skipped by an outlier" in adrs.read("reports/dashboard.html")
    assert adrs.ok("status").startswith("project: 1 outlier")


def test_every_link_leads_to_its_file(adrs):
    adrs.write(adrs.adr(3, "odd (name) #1 100%", "[gone](0001-gone.md)"))
    adrs.ok("report")
    for name, pattern in (("dashboard.md", r"\]\((.*?)\)"), ("dashboard.html", r'href="(\.\./.*?)"')):
        targets = {unquote(url) for url in re.findall(pattern, adrs.read(f"reports/{name}"))}
        assert targets == {f"../docs/adr/{path.name}" for path in (adrs.path / "docs/adr").iterdir()}


def test_links_from_a_worktree_reach_the_main_checkouts_proposals(hermit):
    hermit.write({".hermit/proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010")})
    side = hermit.worktree("side")
    side.ok("report")
    assert "(../../project/.hermit/proposals/PROP-001-a-101010.md)" in side.read("reports/dashboard.md")


def test_the_reports_hold_no_path_of_this_machine(adrs, tmp_path):
    side, gone = adrs.worktree("side_a&b"), adrs.worktree("gone")
    side.commit(adrs.adr(3, "theirs", "Caches."))
    side.write(adrs.adr(4, "uncommitted") | adrs.adr(5, "highest"))
    adrs.commit(adrs.adr(3, "ours", "Queues."))
    adrs.write(adrs.adr(4, "mine"))
    gone.path.rename(tmp_path / "moved")
    adrs.write({".git/floodmark/micro-proposals.json": "{"})
    adrs.ok("report")
    for path in REPORTS:
        assert str(tmp_path.parent) not in adrs.read(path).replace("\\_", "_"), path
    assert "worktree ../side_a&amp;b" in adrs.read("reports/dashboard.md")
    assert "cd '../side_a&b' && floodmark renumber" in adrs.read("reports/integrity.md")


def test_a_refresh_remembers_the_base_and_the_folder(adrs):
    adrs.git("tag", "release")
    adrs.commit({"odd-->place/0007-a.md": "# 7. A\n"})
    adrs.ok("report", "--dir", "odd-->place", "--base", "release")
    adrs.write({"odd-->place/0008-b.md": "# 8. B\n"})
    adrs.ok("status")
    data = json.loads(adrs.read("reports/integrity.json"))
    assert data["made_with"] == {"base": "release", "dir": "odd-->place"}
    assert [held["number"] for held in data["outstanding"]] == [7, 8]
    assert adrs.read("reports/dashboard.md").splitlines()[0].count("-->") == 1


def test_reports_that_do_not_name_their_folder_are_refreshed_by_a_verb_that_does(repo):
    repo.write({"notes/0001-a.md": "# 1. A\n", "reports/integrity.md": "<!-- Generated by floodmark. -->"})
    repo.ok("status", "--dir", "notes")
    assert "1 record in notes" in repo.read("reports/integrity.md")


def test_a_report_whose_keys_a_formatter_has_sorted_is_still_refreshed(adrs):
    adrs.write(adrs.adr(2, "twin"))
    adrs.ok("report")
    tidied = json.dumps(json.loads(adrs.read("reports/integrity.json")), sort_keys=True, indent=8)
    adrs.write({"reports/integrity.json": tidied, "docs/adr/0002-twin.md": None})
    adrs.ok("status")
    assert json.loads(adrs.read("reports/integrity.json"))["ok"] is True


def test_a_narrowed_verb_does_not_narrow_the_reports(adrs):
    adrs.commit({"notes/0001-a.md": "# 1. A\n"})
    adrs.ok("report")
    before = adrs.snapshot()
    adrs.ok("status", "--dir", "notes")
    assert adrs.snapshot() == before


@pytest.mark.parametrize("damage", ['"made_with": [', '"made_with": 7', '"made_with": {"dir": 7, "base": "\\u0000"}'])
def test_damaged_options_in_a_report_are_taken_as_not_given(adrs, damage):
    adrs.write({"reports/integrity.md": f"<!-- Generated by floodmark. {damage} -->"})
    adrs.ok("status")
    assert "2 records in docs/adr" in adrs.read("reports/integrity.md")


def test_a_project_with_no_series_is_told_how_to_start(repo):
    done = repo.run("report")
    assert done.code == 0
    assert "looked in" in done.err
    assert headings(repo.read("reports/dashboard.md")) == ["How to start"]
    assert "floodmark allocate &lt;SLUG&gt;" in repo.read("reports/dashboard.html")
    assert json.loads(repo.read("reports/integrity.json"))["ok"] is False


def test_a_series_numbered_elsewhere_has_no_spent_numbers(repo):
    repo.commit(
        repo.adr(4, "a") | repo.adr(9, "b") | {"floodmark.toml": '[series.adr]\ndir = "docs/adr"\nsequential = false\n'}
    )
    repo.ok("report")
    assert "| spent |" not in repo.read("reports/dashboard.md")
