"""No index entry changes its state behind the user's back."""

import pytest

SECOND = "docs/adr/0002-second.md"


@pytest.mark.parametrize("mark", ["--skip-worktree", "--assume-unchanged"])
def test_a_marked_file_is_rewritten_and_named_and_a_marked_record_is_refused(adrs, mark):
    adrs.commit({"local.ini": "ADR-0002\n"})
    adrs.git("update-index", mark, "local.ini", SECOND)
    entry = adrs.git("ls-files", "-v", "--stage", "local.ini")
    assert adrs.run("renumber", SECOND).code == 1
    adrs.git("update-index", mark.replace("--", "--no-"), SECOND)
    assert "local.ini is rewritten but not staged" in adrs.run("renumber", SECOND).err
    assert adrs.read("local.ini") == "ADR-0003\n"
    assert adrs.git("ls-files", "-v", "--stage", "local.ini") == entry


def test_a_conflict_is_never_marked_as_resolved(adrs):
    adrs.branch("side", adrs.adr(2, "second", "theirs") | {"a.txt": "theirs ADR-0001\n"})
    adrs.commit(adrs.adr(2, "second", "ours") | {"a.txt": "ours ADR-0001\n"})
    adrs.try_git("merge", "side")
    unmerged = adrs.git("ls-files", "--unmerged")
    assert "unresolved conflict" in adrs.run("renumber", SECOND).err
    adrs.ok("renumber", "1")
    assert adrs.git("ls-files", "--unmerged") == unmerged
    assert "ADR-0001" not in adrs.read("a.txt")


def test_an_announced_record_stays_only_announced(adrs):
    adrs.write(adrs.adr(3, "new"))
    adrs.git("add", "-N", ".")
    adrs.ok("renumber", "3")
    assert adrs.try_git("status", "--short").out == " A docs/adr/0004-new.md\n"


def test_unstaged_work_in_a_moved_folder_stays_unstaged(adrs):
    adrs.commit({"docs/adr/0002-second/a.txt": "one\n"})
    adrs.write({"docs/adr/0002-second/a.txt": "two\n"})
    adrs.ok("renumber", SECOND)
    assert adrs.git("show", ":docs/adr/0003-second/a.txt") == "one"
    assert adrs.read("docs/adr/0003-second/a.txt") == "two\n"


def test_a_file_outside_a_sparse_checkout_is_listed_and_can_follow_later(adrs):
    adrs.commit({"src/a.md": f"x\n{SECOND}\n"})
    adrs.git("sparse-checkout", "set", "docs")
    assert "src/a.md:2: left alone, as it is outside the sparse checkout" in adrs.run("renumber", SECOND).err
    assert adrs.git("ls-files", "-v", "src") == "S src/a.md"
    assert adrs.run("renumber", "--follow", "src/a.md").code == 1
    adrs.git("sparse-checkout", "add", "src")
    adrs.ok("renumber", "--follow", "src/a.md")
    assert adrs.git("show", ":src/a.md") == "x\ndocs/adr/0003-second.md"


def test_what_a_partial_clone_lacks_is_named_and_not_fetched(adrs):
    adrs.commit({"src/a.md": "ADR-0002\n"})
    adrs.git("config", "uploadpack.allowFilter", "true")
    clone = adrs.clone(adrs.path.parent / "partial", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "docs")
    assert "partial clone: src/a.md" in clone.run("renumber", SECOND).err
    assert "?" in clone.git("rev-list", "--objects", "--missing=print", "HEAD")
