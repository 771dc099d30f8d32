import shutil

import pytest

from helpers import killed_at_each_step, posix_only, proposal

OLD_STYLE = (
    "# Proposal: PROP-003 — Old ways\n\n**Status:** Accepted\n**Created:** 2026-01-02\n**Tags:** a, b\n\nText.\n"
)
MESSY = {
    "proposals/PROP-001-short-101010.md": proposal("PROP-001-short-101010", "[it](PROP-012.md#why)\n", id="PROP-001"),
    "proposals/PROP-003-old-101010.md": OLD_STYLE,
    "proposals/PROP-004-colon-101010.md": proposal("PROP-004-colon-101010", id="PROP-004", title='Fix: "it" #2'),
    "proposals/PROP-008-103800.md": proposal("PROP-008-103800", title="Token report"),
    "proposals/PROP-012.md": proposal("PROP-012", title="Retry budget", created="2026-05-01T09:14:07+00:00"),
    "notes.md": "[a](proposals/PROP-008-103800.md), PROP-008-103800, PROP-008 and [b](proposals/PROP-012.md).\n",
}
TOKENS, RETRIES = "PROP-008-token-report-103800", "PROP-012-retry-budget-091407"


@pytest.fixture
def messy(repo):
    repo.commit(MESSY)
    return repo


def test_a_messy_folder_is_clean_after_one_run_and_a_second_does_nothing(messy):
    moved = messy.json("migrate", "--rename")["moved"]
    assert list(moved.values()) == [f"proposals/{TOKENS}.md", f"proposals/{RETRIES}.md"]
    assert messy.ok("doctor", "--strict") == "5 records in proposals: no findings"
    assert (
        messy.read("notes.md") == f"[a](proposals/{TOKENS}.md), {TOKENS}, PROP-008 and [b](proposals/{RETRIES}.md).\n"
    )
    assert f"[it]({RETRIES}.md#why)" in messy.read("proposals/PROP-001-short-101010.md")
    assert """title: 'Fix: "it" #2'\n""" in messy.read("proposals/PROP-004-colon-101010.md")
    assert messy.git("diff") == ""
    assert messy.run("migrate", "--rename", "--check") == (0, "", "0 files to rewrite, 0 to rename\n")


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_added_frontmatter_says_what_the_lines_do_and_the_text_stays(repo, newline, encoding):
    path = "proposals/PROP-003-old-101010.md"
    head = '---\nid: PROP-003-old-101010\ntitle: "Old ways"\nstatus: accepted\ncreated: 2026-01-02\ntags: ["a", "b"]\n---\n'
    repo.write({path: OLD_STYLE.replace("\n", newline).encode(encoding)})
    repo.ok("migrate", "--rename")
    assert repo.snapshot()[path] == (head + OLD_STYLE).replace("\n", newline).encode(encoding)


def test_no_status_is_made_up(repo):
    repo.write({"proposals/PROP-003.md": "# Just words\n"})
    repo.ok("migrate", "--rename")
    assert "status" not in repo.read("proposals/PROP-003-just-words-000000.md")
    assert repo.findings() == [("bad-field", 3)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("PROP-7-a-101010.md", "PROP-007-a-101010.md"),
        ("prop-007-a-101010.md", "PROP-007-a-101010.md"),
        ("PROP-007-a-101010.MD", "PROP-007-a-101010.md"),
        ("PROP-007-Größe_Zwei.md", "PROP-007-grosse-zwei-000000.md"),
        ("PROP-7.md", "PROP-007-a-title-000000.md"),
        ("archive/PROP-007-101010b.md", "archive/PROP-007-a-title-101010b.md"),
    ],
)
def test_a_misnamed_proposal_gets_its_name_and_its_links_follow(repo, old, new):
    repo.write({f"proposals/{old}": proposal("PROP-007"), "proposals/README.md": f"[x]({old})\n"})
    repo.write({"proposals/PROP-001-b-101010.md": proposal("PROP-001-b-101010")})
    assert repo.json("migrate", "--rename")["moved"] == {f"proposals/{old}": f"proposals/{new}"}
    assert repo.read("proposals/README.md") == f"[x]({new})\n"
    assert repo.findings() == []


def test_twins_keep_apart_and_stay_a_collision(repo):
    repo.write({"proposals/PROP-007.md": proposal("PROP-007"), "proposals/PROP-7.md": proposal("PROP-7")})
    moved = repo.json("migrate", "--rename")["moved"]
    assert sorted(moved.values()) == [f"proposals/PROP-007-a-title-000000{letter}.md" for letter in ("", "a")]
    assert repo.findings() == [("duplicate-number", 7)]


def test_a_preview_writes_nothing(messy):
    before = messy.snapshot()
    assert f"rename to proposals/{RETRIES}.md" in messy.ok("migrate", "--rename", "--dry-run")
    assert messy.run("migrate", "--rename", "--check").code == 1
    assert messy.snapshot() == before
    assert messy.git("status", "--porcelain") == ""


def test_a_preview_names_each_rename_once(repo):
    repo.commit({"proposals/PROP-007-a-101010.MD": proposal("PROP-007-a-101010")})
    assert repo.ok("migrate", "--rename", "--dry-run").splitlines() == [
        "rename from proposals/PROP-007-a-101010.MD",
        "rename to proposals/PROP-007-a-101010.md",
    ]


@pytest.mark.parametrize(
    "text", [proposal("PROP-020", id="PROP-021"), "---\nid: PROP-020\n", "---\na: [b\n---\n", "\0"]
)
def test_what_cannot_be_mended_is_left_whole_and_named(messy, text):
    messy.write({"proposals/PROP-020.md": text})
    done = messy.run("migrate", "--rename")
    assert done.code == 1
    assert "left proposals/PROP-020.md as it is" in done.err
    assert messy.read("proposals/PROP-020.md") == text
    assert {number for _, number in messy.findings()} == {20}


def test_nothing_changes_if_a_citing_file_cannot(messy):
    messy.write({"torn.md": "[a](proposals/PROP-012.md)\n".encode("utf-16") + b"x"})
    before = messy.snapshot()
    assert "torn.md" in messy.run("migrate", "--rename").err
    assert messy.snapshot() == before


def test_a_renamed_proposal_is_no_rival_of_itself_elsewhere(messy):
    messy.worktree("sibling")
    messy.git("checkout", "-qb", "tidy")
    messy.ok("migrate", "--rename")
    assert messy.findings("--all-refs") == []


@posix_only
def test_after_a_kill_running_it_again_gives_the_same_result(messy, tmp_path):
    whole = type(messy)(shutil.copytree(messy.path, tmp_path / "whole"))
    whole.ok("migrate", "--rename")
    for killed in killed_at_each_step(messy, "migrate", "--rename", stride=9):
        killed.ok("migrate", "--rename")
        assert killed.snapshot() == whole.snapshot()
        assert killed.git("status", "--porcelain") == whole.git("status", "--porcelain")
