import shutil
import subprocess

import pytest

from helpers import killed_at_each_step, posix_only, proposal

OLD, NEW = "docs/adr/0001-first.md", "docs/adr/0003-third.md"


def test_both_records_link_to_each_other(adrs):
    assert adrs.ok("allocate", "third", "--supersedes", "1", "--status", "accepted") == "0003-third"
    assert "Status: Superseded by [3. third](0003-third.md)\n" in adrs.read(OLD)
    assert "\nSupersedes [1. first](0001-first.md)\n" in adrs.read(NEW)
    assert adrs.findings() == []


@pytest.mark.parametrize(
    "extra", [["9"], [""], ["2", "--status", "accepted"], ["PROP-7"], ["1", "--reserve"], ["1", "--status", "Rejected"]]
)
def test_a_refusal_spends_no_number(adrs, extra):
    adrs.ok("act", "supersede", "2", "--by", "1")
    adrs.write({"proposals/PROP-007-a-101010.md": proposal("PROP-007-a-101010")})
    before = adrs.snapshot()
    assert adrs.run("allocate", "third", "--series", "adr", "--supersedes", *extra).code in (1, 2)
    assert adrs.snapshot() == before
    assert adrs.json("next", "--series", "adr")["next"] == 3


def test_a_dry_run_writes_neither(adrs):
    before = adrs.snapshot()
    assert adrs.ok("allocate", "third", "--supersedes", "1", "--dry-run") == "0003-third"
    assert adrs.snapshot() == before


@posix_only
def test_a_killed_run_leaves_both_records_or_neither(adrs):
    for copy in killed_at_each_step(adrs, "allocate", "third", "--supersedes", "1", "--status", "accepted", stride=2):
        if ("pending-renumber", None) in copy.findings():
            copy.ok("renumber")
        assert ("Superseded by" in copy.read(OLD)) == (copy.path / NEW).exists()


@pytest.mark.skipif(not shutil.which("adr"), reason="needs adr-tools")
def test_adr_tools_reads_the_series_afterwards(repo):
    def adr(*words):
        return subprocess.run(["adr", *words], cwd=repo.path, capture_output=True, text=True, check=True).stdout

    adr("init")
    adr("new", "Use MySQL")
    repo.ok("allocate", "--title", "Use Postgres", "--supersedes", "2")
    assert '_3 -> _2 [label="Supersedes"' in adr("generate", "graph")
    assert "* [3. Use Postgres](0003-use-postgres.md)" in adr("generate", "toc")


@pytest.mark.parametrize(("action", "status"), [("accept", "superseded"), ("reject", "accepted")])
def test_a_record_is_in_force_until_its_successor_is_accepted(adrs, action, status):
    done = adrs.run("allocate", "third", "--supersedes", "1", "--supersedes", "2")
    assert "0001-first stays in force until 0003-third is accepted" in done.err
    assert adrs.git("status", "--porcelain") == f"?? {NEW}"
    assert adrs.findings() == []
    adrs.ok("act", action, "3")
    assert [adrs.json("show", number)["status"] for number in "12"] == [status, status]
    assert adrs.findings() == []


def in_a_table(number):
    table = f"| Date | Status | Owner |\n|---|---|---|\n| 2024-01-0{number} | Approved | ops |\n"
    return {f"docs/adr/000{number}-x.md": f"# {number}. X\n\n{table}"}


def in_a_file(number):
    return {f"rfcs/000{number}-x/README.md": "# X\n", f"rfcs/000{number}-x/metadata.yaml": "status: approved\n"}


@pytest.mark.parametrize("record", [in_a_table, in_a_file])
def test_wherever_the_status_is_kept_the_successor_starts_open(repo, record):
    repo.commit(record(1) | record(2) | record(3))
    repo.ok("allocate", "new", "--supersedes", "1")
    assert [one["status"] for one in repo.json("list")["records"]] == [*["approved"] * 3, "proposed"]
    repo.ok("act", "accept", "4")
    assert [one["status"] for one in repo.json("list")["records"]] == ["superseded", *["approved"] * 3]


def test_a_rejected_successor_supersedes_nothing(adrs):
    adrs.ok("allocate", "third", "--supersedes", "1")
    adrs.ok("act", "reject", "3")
    assert adrs.json("show", "1")["superseded_by"] == []


def test_accepting_says_that_a_partly_superseded_record_stays_so(adrs):
    adrs.write({OLD: (text := "# 1. first\n\nStatus: Partly superseded by ADR-2\n")})
    adrs.ok("allocate", "third", "--supersedes", "1")
    assert "0001-first is partly superseded, and stays so" in adrs.run("act", "accept", "3").err
    assert adrs.read(OLD) == text
