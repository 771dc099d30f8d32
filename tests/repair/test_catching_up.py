"""stale-citation, and the renumber that fixes it."""

import pytest

KILN = "docs/adr/0003-kiln.md"


@pytest.fixture
def stack(later, adrs):
    """`high` is stacked on `low`, and cites its 0003. Then main takes that number, and `low` renumbers."""
    adrs.git("checkout", "-q", "-b", "low")
    adrs.commit(adrs.adr(3, "kiln"))
    later()
    adrs.branch("high", {"n.txt": f"one\nper ADR-0003\n{KILN}\n"}, start="low")
    later()
    adrs.git("checkout", "-q", "main")
    adrs.commit(adrs.adr(3, "glaze") | {"theirs.txt": "ADR-0003\n"})
    later()
    adrs.git("checkout", "-q", "low")
    adrs.ok("renumber", KILN)
    adrs.commit()
    adrs.git("checkout", "-q", "main")
    adrs.git("merge", "-q", "--no-edit", "low")
    adrs.git("checkout", "-q", "high")
    later()
    return adrs


def stale(repo):
    found = [finding for finding in repo.json("doctor")["findings"] if finding["rule"] == "stale-citation"]
    return [(finding["paths"][0], finding["line"]) for finding in found]


@pytest.mark.parametrize("how", [("merge", "--no-edit"), ("rebase",)], ids=" ".join)
def test_a_line_about_a_record_that_has_moved_is_reported_and_mended(stack, later, how):
    stack.git(*how, "-q", "main")
    later()
    stack.commit({"since.txt": "This means the rival: ADR-0003\n"})
    assert stale(stack.clone(stack.path.parent / "fresh", "-b", "main")) == []
    assert stale(stack) == [("n.txt", 2), ("n.txt", 3)]
    assert stack.json("renumber", "--catch-up")["changed"] == ["n.txt"]
    assert stack.read("n.txt") == "one\nper ADR-0004\ndocs/adr/0004-kiln.md\n"
    assert stale(stack) == []
    assert "no stale citation" in stack.run("renumber", "--catch-up").err
    stack.git("checkout", "-q", "-b", "another")
    assert stack.run("renumber", "--undo").code == 1
    stack.git("checkout", "-q", "high")
    stack.ok("renumber", "--undo")
    assert stack.git("status", "--short") == ""


def test_a_line_that_was_kept_at_the_move_is_not_reported(rebased):
    rebased.commit({"late.txt": "ADR-0003\n"})
    rebased.ok("renumber", KILN)
    rebased.commit({"CHANGES.md": "ADR-0003 became ADR-0004\n"})
    assert stale(rebased) == []


def test_a_move_by_hand_leaves_stale_lines_too(rebased):
    rebased.git("mv", KILN, "docs/adr/0004-kiln.md")
    rebased.commit()
    assert stale(rebased) == [("first.txt", 1), ("second.txt", 1)]


def test_a_line_that_may_mean_either_is_left_to_the_user(rebased, later):
    rebased.git("checkout", "-q", "main")
    rebased.git("merge", "-q", "feature")
    rebased.branch("third", {"third.txt": "ADR-0003\n"})
    later()
    rebased.ok("renumber", KILN)
    rebased.commit()
    rebased.git("checkout", "-q", "third")
    rebased.git("merge", "-q", "--no-edit", "main")
    [finding] = rebased.json("doctor")["findings"]
    assert rebased.json("renumber", "--catch-up")["changed"] == []
    rebased.ok(*finding["fix"].split()[1:])
    assert rebased.read("third.txt") == "ADR-0004\n"
