"""`doctor --staged --new-only`, which is what the installed hooks run."""

import pytest

from checks.pasting import commit_on

HOOK = ("doctor", "--staged", "--new-only")


@pytest.fixture
def mine(adrs):
    """On a branch that has committed a collision and a wrong id."""
    commit_on(adrs, "theirs", adrs.adr(3, "theirs") | adrs.adr(7, "theirs-too"), day=1)
    commit_on(adrs, "mine", adrs.adr(3, "mine") | {"docs/adr/0004-x.md": "---\nid: 9\n---\n"}, day=2)
    return adrs


def staged(repo, contents):
    repo.write(contents)
    repo.git("add", "-A")
    return repo.run(*HOOK)


def test_an_unrelated_commit_passes_and_the_old_errors_are_named(mine):
    done = staged(mine, {"app.py": "x = 1\n"})
    assert done.code == 0
    assert "nothing new, 2 errors from earlier commits (branch-collision 0003, id-mismatch 0004)" in done.out
    assert mine.run("doctor", "--new-only").code == 1


def test_editing_a_record_that_collides_passes(mine):
    assert staged(mine, mine.adr(3, "mine", "More text.")).code == 0


@pytest.mark.parametrize(
    "change",
    [
        {"docs/adr/0007-new.md": "# New\n"},
        {"docs/adr/0002-twin.md": "# Twin\n"},
        {"docs/adr/0003-mine.md": None, "docs/adr/0007-mine.md": "# Mine\n"},
        {"docs/adr/0001-first.md": "---\nid: 8\n---\n"},
    ],
    ids=["adds a rival", "adds a duplicate", "renames", "breaks"],
)
def test_a_commit_that_brings_a_fault_is_refused_for_that_alone(mine, change):
    done = staged(mine, change)
    assert done.code == 1
    assert done.err.count("  fix: ") == 1


def test_a_merge_that_brings_the_rival_in_is_refused(mine):
    mine.git("merge", "-q", "--no-commit", "theirs")
    assert mine.run(*HOOK).code == 1


def test_a_missing_base_stops_only_a_commit_that_adds_a_record(adrs):
    assert staged(adrs, {"floodmark.toml": 'base = "origin/trunk"\n'}).code == 0
    assert staged(adrs, adrs.adr(3, "new")).code == 2


def test_a_commit_does_not_fetch_what_the_config_names(adrs, tmp_path):
    adrs.git("remote", "add", "upstream", tmp_path / "gone")
    assert staged(adrs, {"floodmark.toml": 'fetch = ["upstream"]\n'}).err == ""
