"""The gate, where a series' folder has moved."""

import pytest

from checks.pasting import fixes, paste
from helpers import Repo


@pytest.fixture
def stranded(adrs):
    """A branch from before the move has merged main, and its record has stayed in the old folder."""
    adrs.branch("side", adrs.adr(3, "ours"))
    adrs.git("mv", "docs/adr", "docs/decisions")
    adrs.commit({"docs/decisions/0003-theirs.md": "# 3. Theirs\n\nStatus: Accepted\n"})
    adrs.git("checkout", "-q", "side")
    adrs.git("-c", "merge.directoryRenames=false", "merge", "-q", "--no-edit", "main")
    return adrs


@pytest.mark.parametrize("flags", [(), ("--new-only",), ("--staged",), ("--dir", "docs/decisions")])
def test_a_record_left_in_the_old_folder_still_collides(stranded, flags):
    assert stranded.findings(*flags) == [("duplicate-number", 3)]


def test_its_fixes_bring_it_along_and_then_renumber_it(stranded):
    for _ in range(2):
        (fix,) = fixes(stranded)
        assert paste(stranded, fix.rpartition(": ")[2]).code == 0
    assert stranded.findings() == []
    assert "docs/decisions/0004-ours.md" in stranded.snapshot()


def test_once_it_is_on_the_base_it_fails_no_other_branch(stranded):
    stranded.git("branch", "-f", "main")
    stranded.commit({"notes.md": "Unrelated.\n"})
    assert stranded.findings("--new-only") == []


@pytest.mark.parametrize(("old", "new", "root"), [("app/docs/adr", "app/docs/rfcs", "app"), ("app", "shop", "shop")])
def test_a_move_is_not_blamed_for_the_duplicates_that_it_carries(repo, old, new, root):
    records = repo.adr(1, "first") | repo.adr(2, "second") | repo.adr(2, "twin")
    repo.commit({"app/floodmark.toml": "", **{f"app/{path}": text for path, text in records.items()}})
    repo.git("checkout", "-q", "-b", "side")
    repo.git("mv", old, new)
    moved = Repo(repo.path / root)
    assert moved.findings("--staged", "--new-only") == []
    repo.commit()
    assert moved.findings("--new-only") == []
    assert moved.findings() == [("duplicate-number", 2)]


def test_a_copy_and_a_later_deletion_are_a_move(adrs):
    adrs.branch("old", adrs.adr(3, "theirs"))
    records = {path: text for path, text in adrs.snapshot().items() if path.startswith("docs/adr/")}
    adrs.commit({path.replace("/adr/", "/decisions/"): text for path, text in records.items()})
    assert adrs.json("next", "--dir", "docs/decisions")["next"] == 3
    adrs.git("rm", "-qr", "docs/adr")
    adrs.commit()
    assert adrs.json("next")["next"] == 4
    adrs.commit({"docs/decisions/0003-ours.md": "# 3. Ours\n"})
    adrs.git("checkout", "-q", "old")
    assert adrs.findings() == [("branch-collision", 3)]
