"""Numbers that are asked for, and numbers that are far from the rest."""

import pytest

ELSEWHERE = {"floodmark.toml": '[series.adr]\ndir = "docs/adr"\nsequential = false\n'}
SHARED = ("--remote", "origin")


@pytest.fixture
def gapped(adrs):
    """Nothing has ever had 3 to 9."""
    adrs.commit(adrs.adr(10, "tenth"))
    return adrs


@pytest.fixture
def specs(repo):
    template = {".specify/templates/spec-template.md": "# Feature Specification: [FEATURE NAME]\n"}
    repo.commit(
        template | {f"specs/{name}/spec.md": f"# Feature Specification: {name}\n" for name in ("001-a", "002-b")}
    )
    return repo


def outliers(repo, *options):
    return [outlier["number"] for outlier in repo.json("next", *options)["outliers"]]


def test_a_number_above_the_mark_needs_no_flag(adrs):
    assert adrs.run("allocate", "x", "--number", "57") == (0, "0057-x\n", "")
    assert adrs.ok("allocate", "y") == "0058-y"
    assert "far above the mark" in adrs.run("allocate", "z", "--number", "900").err


def test_a_number_below_the_mark_needs_the_flag(gapped):
    done = gapped.run("allocate", "x", "--number", "5")
    assert done.code == 1
    assert "--below-mark" in done.err
    assert gapped.ok("allocate", "x", "--number", "5", "--below-mark") == "0005-x"
    assert gapped.ok("allocate", "y") == "0011-y"


@pytest.mark.parametrize("use", ["tree", "worktree", "history", "claim", "reservation", "citation", "ignored"])
def test_a_number_that_was_ever_used_is_refused_even_with_the_flag(gapped, use):
    if use == "tree":
        gapped.write(gapped.adr(5, "theirs"))
    elif use == "worktree":
        gapped.worktree("other").write(gapped.adr(5, "theirs"))
    elif use == "history":
        gapped.commit(gapped.adr(5, "theirs"))
        gapped.commit({"docs/adr/0005-theirs.md": None})
    elif use == "claim":
        gapped.write({gapped.json("allocate", "theirs", "--number", "5", "--below-mark")["path"]: None})
    elif use == "reservation":
        gapped.ok("allocate", "theirs", "--number", "5", "--below-mark", "--reserve")
        gapped.git("config", "user.name", "another")
    elif use == "citation":
        gapped.write({"theirs.py": "# See ADR 5.\n"})
    else:
        gapped.write({"floodmark.toml": "ignore_numbers = [5]\n"})
    done = gapped.run("allocate", "x", "--number", "5", "--below-mark")
    assert done.code == 1
    assert ("ignore_numbers" if use == "ignored" else "theirs") in done.err


@pytest.mark.parametrize(
    ("options", "code"),
    [(["--number", "0", "--below-mark"], 1), (["--number", "-4"], 1), (["--number", 10**9], 1), (["--below-mark"], 2)],
)
def test_a_number_that_cannot_be_one_spends_nothing(adrs, options, code):
    assert adrs.run("allocate", "x", *options).code == code
    assert adrs.json("next")["next"] == 3


def test_ones_own_reservation_needs_no_flag(adrs):
    adrs.ok("allocate", "held", "--reserve")
    adrs.ok("allocate", "later")
    assert adrs.ok("allocate", "renamed", "--number", "3") == "0003-renamed"
    assert [held["reserved"] for held in adrs.json("next")["outstanding"]] == [False, False]


def test_two_clones_cannot_both_have_one_issues_number(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    one.ok("allocate", "same", "--number", "57", *SHARED)
    done = two.run("allocate", "same", "--number", "57", "--below-mark", *SHARED)
    assert done.code == 1
    assert "claimed on origin" in done.err


def test_a_series_that_is_not_sequential_needs_a_number_and_has_no_gaps(gapped):
    gapped.commit(ELSEWHERE)
    gapped.branch("far", gapped.adr(4000, "far"))
    done = gapped.run("allocate", "x")
    assert done.code == 2
    assert "--number" in done.err
    assert gapped.run("allocate", "x", "--number", "5") == (0, "0005-x\n", "")
    assert gapped.run("allocate", "y", "--number", "4000").code == 1
    answer = gapped.json("next")
    assert answer["gaps"] == []
    assert answer["outliers"] == []
    assert answer["sequential"] is False


def test_a_spec_kit_branch_holds_its_number_for_whoever_is_on_it(specs):
    for name in ("003-wheel", "20260102-101010-by-time", "2026-01-02-by-date"):
        specs.git("branch", name)
    assert specs.json("next")["outstanding"] == [{"number": 3, "held_by": ["the branch 003-wheel"], "reserved": False}]
    assert specs.run("allocate", "wheel", "--number", "3", "--below-mark").code == 1
    specs.git("checkout", "-q", "003-wheel")
    done = specs.run("allocate", "slip")
    assert done.out == "004-slip\n"
    assert "--number 3" in done.err
    assert specs.json("allocate", "wheel", "--number", "3")["path"] == "specs/003-wheel/spec.md"
    assert specs.run("allocate", "again", "--number", "3").code == 1
    specs.git("checkout", "-q", "-b", "005-kiln")
    assert specs.ok("allocate", "005-kiln") == "005-kiln"


def test_elsewhere_a_branchs_name_holds_nothing(adrs):
    adrs.git("branch", "003-wheel")
    assert adrs.ok("allocate", "x") == "0003-x"


def test_a_smaller_jump_is_noted_once(adrs):
    adrs.branch("old", adrs.adr(99, "stray"))
    assert "jumps from 2 to 100" in adrs.run("next").err
    done = adrs.run("allocate", "x")
    assert done.out == "0100-x\n"
    assert "0099-stray.md in the history of old" in done.err
    assert adrs.run("allocate", "y").err == ""


def test_next_says_first_that_an_outlier_would_stop_allocate(adrs):
    adrs.branch("joke", adrs.adr(9999, "test"))
    assert adrs.ok("next").splitlines()[1].startswith("but 9999 is an outlier")


@pytest.mark.parametrize("undo", ["reset", "revert"])
def test_a_mistyped_number_that_was_undone_is_an_outlier(adrs, undo):
    adrs.ok("allocate", "x", "--number", "1230")
    adrs.commit()
    adrs.git(*(["reset", "-q", "--hard", "HEAD~"] if undo == "reset" else ["revert", "--no-edit", "HEAD"]))
    done = adrs.run("allocate", "x")
    assert done.code == 1
    assert "ignore_numbers = [1230]" in done.err
    adrs.write({"floodmark.toml": "ignore_numbers = [1230]\n"})
    assert adrs.ok("allocate", "x") == "0003-x"


def test_a_far_claim_with_a_reservation_or_a_branch_behind_it_is_none(adrs):
    adrs.ok("allocate", "far", "--number", "1230", "--reserve")
    assert outliers(adrs) == []
    adrs.git("checkout", "-q", "-b", "side")
    adrs.ok("allocate", "1230-far")
    adrs.commit()
    adrs.git("checkout", "-q", "main")
    assert outliers(adrs) == []


def test_other_clones_doubt_a_far_number_until_someone_goes_on_from_it(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    one.ok("allocate", "x", "--number", "1230", *SHARED)
    assert outliers(two, *SHARED) == [1230]
    one.ok("allocate", "y", *SHARED)
    assert two.ok("allocate", "z", *SHARED) == "1232-z"


def test_a_record_may_go_back_to_its_former_number_unless_a_rival_has_it(adrs):
    adrs.branch("side", adrs.adr(4, "rival"))
    adrs.write(adrs.adr(3, "mine") | adrs.adr(4, "clashing"))
    adrs.ok("renumber", "0003-mine")
    adrs.ok("renumber", "0004-clashing")
    adrs.ok("renumber", "0005-mine", "--to", "3")
    assert (adrs.path / "docs/adr/0003-mine.md").exists()
    done = adrs.run("renumber", "0006-clashing", "--to", "4")
    assert done.code == 1
    assert "0004-rival" in done.err


def test_the_numbers_below_an_outlier_are_not_spent(adrs):
    adrs.branch("near", adrs.adr(3, "near"))
    adrs.branch("far", adrs.adr(9999, "far"))
    assert adrs.json("next")["gaps"] == [{"from": 3, "to": 3, "cited_by": []}]
