"""A change set is all or nothing, and its journal is applied only where it fits."""

import json

import pytest

from floodmark import RefusalError, UsageError, open_project
from floodmark.edits import ChangeSet, apply_changes, journal, plan_edit, plan_file
from floodmark.edits.apply import prepare_changes
from helpers import killed_at_each_step, posix_only

SECOND = "docs/adr/0002-second.md"


def of_every_kind(project):
    edit = plan_edit(project, "docs/adr/0001-first.md", lambda old: old.spliced(0, len(old.text), old.text.upper()))
    return ChangeSet(
        "shuffle",
        [edit, plan_file(project, project.root / "made/here.txt", None, b"x")],
        {"docs/adr": "new/place"},
        stage=True,
    )


def test_moves_edits_and_new_files_are_all_made_or_none(adrs):
    project, before = open_project(adrs.path), adrs.snapshot()
    adrs.write({".git/index.lock": ""})
    with pytest.raises(UsageError, match="the shuffle was rolled back"):
        apply_changes(project, of_every_kind(project))
    assert adrs.snapshot() == before
    assert not (adrs.path / "made").exists()
    adrs.write({".git/index.lock": None})
    apply_changes(project, of_every_kind(project))
    assert adrs.git("show", ":new/place/0001-first.md").startswith("# 1. FIRST")
    assert (adrs.git("ls-files", "docs"), adrs.read("made/here.txt")) == ("", "x")


def test_renumber_finishes_any_verbs_journal_and_nothing_starts_before(adrs):
    project = open_project(adrs.path)
    journal.save(project, prepare_changes(project, of_every_kind(project)))
    with pytest.raises(RefusalError, match="pending"):
        apply_changes(project, ChangeSet("other", stage=True))
    assert "finished the interrupted shuffle" in adrs.run("renumber").err
    assert adrs.read("made/here.txt") == "x"


@posix_only
@pytest.mark.parametrize("target", ["README.md", "link/x", ".git/x"])
def test_a_target_that_is_taken_or_out_of_bounds_is_refused(adrs, tmp_path, target):
    (adrs.path / "link").symlink_to(tmp_path)
    with pytest.raises(RefusalError):
        apply_changes(open_project(adrs.path), ChangeSet("move", moves={SECOND: target}))
    assert (adrs.path / SECOND).exists()


@posix_only
def test_abort_after_a_kill_at_any_step_leaves_no_trace(adrs):
    adrs.commit({"notes.md": "ADR-0002\n", "docs/adr/0002-second/a.txt": "ADR-0002\n"})
    before, aborted = adrs.snapshot(), 0
    for copy in killed_at_each_step(adrs, "renumber", SECOND, stride=3):
        aborted += copy.run("renumber", "--abort").code == 0
        assert copy.snapshot() == before
        assert copy.git("status", "--short") == ""
    assert aborted > 2


@pytest.fixture
def interrupted(adrs, monkeypatch):
    """On a branch, everything but the last step is done."""
    adrs.commit({"notes.md": "# Notes\n"})
    adrs.branch("other", adrs.adr(3, "theirs") | {"notes.md": "# Notes\nOther.\nADR-0003\n"})
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit(adrs.adr(3, "ours") | {"notes.md": "# Notes\nADR-0003\n"})
    saved = []
    with monkeypatch.context() as patch:
        save = journal.save
        patch.setattr(journal, "save", lambda *args: (saved.append(args), save(*args)))
        adrs.ok("renumber", "3")
    journal.save(*saved[0])
    adrs.journal = saved[0][0].journal
    return adrs


@pytest.mark.parametrize("then", [("checkout", "-q", "other"), ("reset", "-q", "--hard", "other")], ids=" ".join)
def test_a_journal_that_was_thrown_away_is_not_replayed_elsewhere(interrupted, then):
    interrupted.git("reset", "-q", "--hard")
    interrupted.git(*then)
    refused = interrupted.run("renumber")
    assert refused.code == 1
    assert "renumber --abort" in refused.err
    interrupted.ok("renumber", "--abort")
    assert interrupted.git("status", "--short") == ""
    assert not interrupted.journal.exists()


def test_a_journal_that_is_dropped_takes_its_temporary_files_along(interrupted):
    interrupted.git("reset", "-q", "--hard")
    interrupted.write({"docs/adr/.floodmark-tmp-9c16059b50aa": "Half of a file"})
    interrupted.ok("renumber", "--all")
    assert not any(".floodmark-tmp" in path for path in interrupted.snapshot())


def test_a_journal_that_was_thrown_away_is_not_finished_unasked(interrupted):
    interrupted.git("reset", "-q", "--hard")
    assert "dropped the interrupted renumber" in interrupted.run("renumber", "1").err
    assert interrupted.read("notes.md") == "# Notes\nADR-0003\n"


def test_no_journal_gives_a_traceback(interrupted):
    stored = json.loads(interrupted.journal.read_text())
    first = {
        "version": 1,
        "old_id": "a",
        "new_id": "b",
        "number": 4,
        "moves": {},
        "edits": [],
        "staged": [],
        "ambiguous": [],
    }
    odd = (None, 7, "x\0", [7], [["a", "\0", "", ""]], {"../x": "y"}, {"records": [[1, 2, 3]]})
    texts = [json.dumps(whole | {key: value}) for whole in (stored, first) for key in whole for value in odd]
    for text in ("", "[]", "[" * 100_000, *texts):
        interrupted.journal.write_text(text)
        assert interrupted.run("renumber").code in (0, 1, 2)
    interrupted.journal.write_text("{")
    interrupted.ok("renumber", "--abort")
    assert not interrupted.journal.exists()
