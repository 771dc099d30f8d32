"""--follow, --keep, --exclude and --undo."""

import json

import pytest

from helpers import Repo

KILN, SECOND = "docs/adr/0003-kiln.md", "docs/adr/0002-second.md"


@pytest.fixture
def doubtful(rebased):
    rebased.commit({"src/late.txt": "a ADR-0003\nb ADR-0003\n"})
    return rebased


@pytest.mark.parametrize("afterwards", [False, True])
def test_follow_and_keep_settle_lines_with_the_move_or_after_it(doubtful, afterwards):
    choices = ("--follow", "src/late.txt", "--keep", "src/late.txt:2", "--keep", "first.txt")
    if afterwards:
        doubtful.ok("renumber", KILN)
    answer = doubtful.json("renumber", *(() if afterwards else (KILN,)), *choices)
    assert doubtful.read("src/late.txt") == "a ADR-0004\nb ADR-0003\n"
    assert doubtful.read("first.txt") == "ADR-0003\n"
    assert answer["ambiguous"] == []
    assert doubtful.git("diff", "--name-only") == ""


def test_a_line_is_found_again_from_a_subfolder_after_others_were_added(doubtful):
    doubtful.ok("renumber", KILN)
    doubtful.commit({"src/late.txt": "new\n" + doubtful.read("src/late.txt")})
    Repo(doubtful.path / "src").ok("renumber", "--follow", "late.txt:2")
    assert doubtful.read("src/late.txt") == "new\na ADR-0003\nb ADR-0004\n"
    doubtful.write({"src/late.txt": "reworded ADR-0003\n"})
    assert "has been changed since" in doubtful.run("renumber", "--follow", "src/late.txt:1").err


def test_the_rivals_line_follows_only_if_it_is_named_exactly(doubtful):
    doubtful.ok("renumber", KILN, "--follow", ".")
    assert "ADR-0003" in doubtful.read("theirs.txt")
    doubtful.ok("renumber", "--follow", "theirs.txt:1")
    assert "ADR-0004" in doubtful.read("theirs.txt")


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ((SECOND, "--follow", "nowhere.txt"), 1),
        ((SECOND, "--keep", f"{SECOND}:99"), 1),
        ((SECOND, "--keep", "a", "--follow", "a"), 2),
        ((SECOND, "--undo"), 2),
        ((SECOND, "--base", "nowhere"), 2),
        (("--catch-up", "--base", "nowhere"), 2),
        (("--all", "--to", "9"), 2),
        (("--undo", "--keep", "a"), 2),
        (("--follow", "a"), 1),
        (("--undo",), 1),
        (("--abort",), 1),
    ],
)
def test_a_slip_is_refused_and_spends_no_number(adrs, words, code):
    assert adrs.run("renumber", *words).code == code
    assert adrs.json("next")["next"] == 3


def test_some_files_are_listed_and_not_edited(adrs):
    kept = ["CHANGELOG.md", "db/migrations/0007_pots.py", "demo.cast", "sql/V1__pots.sql", "uv.lock", "vendor/x/a.md"]
    edited = ["db/migrations/README.md", "src/migration/Runner.java"]
    adrs.commit(dict.fromkeys(kept + edited, "ADR-0002\n") | {"floodmark.toml": 'renumber_exclude = ["vendor"]'})
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit({"db/migrations/0008_new.py": "ADR-0002\n"})
    answer = adrs.json("renumber", SECOND, "--exclude", "CHANGE*.md")
    assert [line["path"] for line in answer["ambiguous"]] == kept
    assert answer["changed"][1:] == ["db/migrations/0008_new.py", *edited]
    adrs.ok("renumber", "--follow", "demo.cast")
    assert adrs.read("demo.cast") == "ADR-0003\n"


def test_undo_puts_back_the_files_and_the_index_exactly(doubtful):
    doubtful.write({KILN: doubtful.read(KILN) + "Unstaged.\n", "first.txt": "ADR-0003\nmore\n", "new.txt": KILN})
    before, index = doubtful.snapshot(), doubtful.git("ls-files", "--stage")
    doubtful.ok("renumber", KILN)
    doubtful.ok("renumber", "--follow", "src/late.txt:1")
    assert "+ADR 3" in doubtful.ok("renumber", "--undo", "--dry-run")
    assert doubtful.ok("renumber", "--undo") == "0003-kiln"
    assert doubtful.snapshot() == before
    assert doubtful.git("ls-files", "--stage") == index
    assert doubtful.run("renumber", "--undo").code == 1
    assert doubtful.json("next")["next"] == 5


def test_undo_after_a_commit_keeps_what_was_written_since(adrs):
    adrs.commit({"notes.md": "ADR-0002\n"})
    assert "has no rival and is on the base" in adrs.run("renumber", SECOND).err
    adrs.commit({"notes.md": "ADR-0003\nSince: ADR-0003\n"})
    done = adrs.run("renumber", "--undo")
    assert adrs.read("notes.md") == "ADR-0002\nSince: ADR-0003\n"
    assert "0003-second is still cited" in done.err
    assert adrs.git("diff", "--name-only") == ""


def test_undo_is_refused_on_another_branch(rebased):
    assert "is on the base" not in rebased.run("renumber", KILN).err
    rebased.commit()
    rebased.git("checkout", "-q", "main")
    assert rebased.run("renumber", "--undo").code == 1
    assert rebased.git("status", "--short") == ""


def test_a_damaged_or_newer_undo_record_is_a_clear_error(adrs):
    adrs.ok("renumber", SECOND)
    [path] = (adrs.path / ".git/floodmark/renumbered").iterdir()
    stored = json.loads(path.read_text())
    assert stored["version"] == 1
    for key in stored:
        path.write_text(json.dumps(stored | {key: [[7]]}))
        assert adrs.run("renumber", "--undo").code == 2


def test_a_lower_number_needs_the_flag_unless_it_was_the_records_own(adrs):
    adrs.ok("renumber", SECOND, "--to", "9")
    assert adrs.run("renumber", "9", "--to", "5").code == 1
    assert adrs.ok("renumber", "9", "--to", "5", "--below-mark") == "0005-second"
    assert adrs.ok("renumber", "5", "--to", "2") == "0002-second"
