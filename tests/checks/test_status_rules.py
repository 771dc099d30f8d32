"""What teams write their own scripts for: statuses, supersession, and links from anywhere."""

import pytest

from checks.hosts import Host

NEW, OLD = "docs/adr/0006-new.md", "docs/adr/0001-first.md"


@pytest.fixture
def five(adrs):
    adrs.commit(adrs.adr(3, "c") | adrs.adr(4, "d") | adrs.adr(5, "e"))
    return adrs


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Status: Acepted", ["unknown-status"]),
        ("Nothing.", ["unknown-status"]),
        ("Status: Partly superseded", []),
        ("| Date | Status |\n|---|---|\n| 2025 | Approved |", []),
        ("Status: Accepted\n\n## Status\n\nRejected", ["status-mismatch"]),
        ("Status: Accepted\n\n## Status\n\nApproved", []),
        ("Status: Accepted\n\n| option | status |\n|---|---|\n| queue | rejected |", []),
        ("Status: Superseded by ADR-9", ["one-way-supersession"]),
    ],
)
def test_a_status_is_judged_by_its_meaning(five, text, rules):
    five.write({NEW: f"# 6. New\n\n{text}\n"})
    assert five.findings() == [(rule, 6) for rule in rules]


def test_a_series_whose_latest_records_give_no_status_hears_nothing(five):
    for number in range(6, 12):
        five.write(five.adr(number, "x"))
    five.write({f"docs/adr/00{number}-x.md": f"# {number}. X\n" for number in (12, 13, 14)})
    assert five.findings() == []


def test_fix_writes_the_missing_half(five):
    five.write({NEW: "# 6. New\n\nStatus: Accepted\n\nSupersedes [1. first](0001-first.md)\n"})
    assert five.findings() == [("one-way-supersession", 1)]
    five.ok("doctor", "--fix", "--strict")
    assert "Status: Superseded by [6. New](0006-new.md)\n" in five.read(OLD)


@pytest.mark.parametrize(
    ("status", "said", "is_warned"),
    [
        ("Proposed", "ADR-1", False),
        ("Accepted", "ADR-1 (Approach A, partially)", False),
        ("Accepted", "ADR-1 — its storage only", False),
        ("Accepted", "ADR-1 (its storage)", True),
    ],
)
def test_what_may_be_partial_or_is_undecided_is_never_written(five, status, said, is_warned):
    five.commit({NEW: f"# 6. New\n\nStatus: {status}\n\nSupersedes: {said}\n"})
    assert bool(five.findings()) == is_warned
    five.ok("doctor", "--fix")
    assert five.git("status", "--porcelain") == ""


def test_an_old_record_may_tell_of_it_in_its_own_words(five):
    five.write({NEW: "# 6. New\n\nStatus: Accepted\n\nSupersedes ADR-1\n"})
    five.write(five.adr(1, "first", "Its storage was replaced, see ADR 6."))
    assert five.findings() == []


def test_a_number_field_has_to_be_the_filenames(five):
    five.write({NEW: "---\nnumber: 7\nstatus: accepted\n---\n# New\n"})
    assert five.findings() == [("id-mismatch", 6)]


def test_the_whole_project_is_read_on_request_and_in_ci_only_its_new_lines(five, tmp_path):
    five.ok("act", "supersede", "1", "--by", "2")
    five.commit({"old.py": "# ADR-0001\n", "both.py": "# ADR-0001, now ADR-0002\n", "CHANGELOG.md": "ADR-0001\n"})
    five.branch("topic", {"old.py": "# ADR-0001\nx = 1\n", "new.md": "ADR-0001, and [a](docs/adr/0003-gone.md)\n"})
    assert five.findings() == []
    assert [one["paths"] for one in five.json("doctor", "--citations")["findings"]] == [["old.py"]]
    job = Host(five, tmp_path).pull_request("topic")
    found = job.doctor("--format", "json").json["findings"]
    assert {(one["rule"], *one["paths"]) for one in found} == {
        ("cites-superseded", "new.md"),
        ("broken-link", "new.md"),
    }


def test_a_metadata_file_is_read_set_and_copied(repo):
    for number in (1, 2):
        folder = f"keps/{number:04}-k{number}"
        repo.write(
            {f"{folder}/README.md": f"# KEP-{number}: K\n", f"{folder}/kep.yaml": "title: K\nstatus: provisional\n"}
        )
    repo.commit({"floodmark.toml": '[series.keps]\ndir = "keps"\n'})
    repo.ok("act", "accept", "1")
    assert repo.git("diff", "--name-only") == "keps/0001-k1/kep.yaml"
    assert repo.json("show", "1")["status"] == "accepted"
    assert "status: provisional" in repo.read(f"keps/{repo.ok('allocate', 'third')}/kep.yaml")


def test_no_english_status_is_added_beside_one_in_another_language(repo):
    repo.commit({f"docs/adr/000{n}-a.md": f"# {n}. A\n\n## Statut\n\nProposé\n" for n in (1, 2)})
    assert repo.run("act", "accept", "1").code == 1
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("word", "status"), [("partly", "accepted"), ("largely", "accepted"), ("ADR", "superseded")])
def test_a_fix_ends_only_a_record_that_is_wholly_superseded(five, word, status):
    five.write(five.adr(6, "new", f"This {word} supersedes ADR-0001."))
    five.ok("doctor", "--fix")
    assert five.json("show", "1")["status"] == status


def test_a_job_does_not_take_a_renamed_files_lines_for_new_ones(five, tmp_path):
    five.commit({"a.py": "# ADR-0008\n"})
    five.branch("topic", {"a.py": None, "b.py": "# ADR-0008\n# ADR-0009\n"})
    found = Host(five, tmp_path).pull_request("topic").doctor("--format", "json").json["findings"]
    assert [(one["rule"], one["number"]) for one in found] == [("dangling-citation", 9)]
