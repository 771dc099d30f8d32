"""Three public repositories with known answers."""

import pytest

from helpers import Repo


def numbers(repo, rule, *options):
    return [number for found, number in repo.findings(*options) if found == rule]


@pytest.mark.parametrize(
    ("name", "records", "following"), [("curie", 113, 120), ("phoenix", 320, 335), ("madr", 19, 19)]
)
def test_records_next_number_and_a_fresh_record(tmp_path, name, records, following):
    repo = Repo.corpus(name, tmp_path)
    before = repo.json("doctor")
    assert before["ok"] is True
    assert before["records"] == records
    assert repo.json("next")["next"] == following
    assert repo.ok("allocate", "fresh") == f"{following:04}-fresh"
    assert repo.json("doctor")["findings"] == before["findings"]


def test_curie_collides_on_four_numbers(tmp_path):
    curie = Repo.corpus("curie", tmp_path)
    assert numbers(curie, "branch-collision", "--all-refs") == [105, 107, 114, 116]
    curie.git("checkout", "-q", "spike/tier-diff")
    assert [(f["rule"], f["number"]) for f in curie.json("doctor")["findings"] if f["severity"] == "error"] == [
        ("branch-collision", 114)
    ]


def test_phoenix_has_only_look_alikes(tmp_path):
    phoenix = Repo.corpus("phoenix", tmp_path, pulls=True)
    assert phoenix.findings("--all-refs") == sorted(
        [*(("bad-frontmatter", n) for n in (62, 87, 174, 255)), *(("unknown-status", n) for n in (34, 82, 89))],
        key=lambda finding: finding[1],
    )
    assert {163, 259} <= {gap["from"] for gap in phoenix.json("next")["gaps"]}


def test_madrs_9999_stops_allocate(tmp_path):
    done = Repo.corpus("madr", tmp_path, pulls=True).run("allocate", "x")
    assert done.code == 1
    assert "9999" in done.err
    assert "refs/pull/" in done.err
