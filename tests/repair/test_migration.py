import codecs

import pytest

from helpers import posix_only, proposal

STEM = "PROP-007-a-101010"
PATH = f"proposals/{STEM}.md"
SPELLINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines above": lambda text: f"\n \n{text}".encode(),
    "spaces after the fence": lambda text: text.replace("---\n", "---  \n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "ID": lambda text: text.replace("id:", "ID:").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_reads_like_the_clean_file_and_survives_outside_the_id(repo, spelling):
    save = SPELLINGS[spelling]
    repo.write({PATH: save(proposal(STEM, id="PROP-007", title="Café “x”"))})
    assert repo.findings() == [("id-mismatch", 7)]
    assert repo.ok("migrate") == PATH
    assert repo.snapshot()[PATH] == save(proposal(STEM, title="Café “x”"))
    assert repo.findings() == []


@pytest.mark.parametrize("filename", [f"{STEM}.MD", f"{STEM.lower()}.md", "PROP-007-größe-101010.md"])
def test_a_misnamed_proposal_is_migrated_and_never_renamed(repo, filename):
    repo.write({f"proposals/{filename}": proposal(STEM, id="PROP-007")})
    repo.ok("migrate")
    assert repo.read(f"proposals/{filename}") == proposal(STEM, id=filename[:-3])
    assert repo.findings() == [("id-format", 7)]


def test_a_missing_id_is_added_and_a_second_run_writes_nothing(repo):
    repo.write({PATH: proposal(STEM, id=None).replace("\n", "\r\n")})
    repo.ok("migrate")
    assert repo.read(PATH) == proposal(STEM).replace("\n", "\r\n")
    before = (repo.path / PATH).stat()
    assert repo.run("migrate") == (0, "", "0 ids rewritten\n")
    after = (repo.path / PATH).stat()
    assert after.st_ino == before.st_ino
    assert after.st_mtime_ns == before.st_mtime_ns


def test_dry_run_and_check_write_nothing(repo):
    repo.write({PATH: proposal(STEM, id="PROP-007")})
    before = repo.snapshot()
    assert f"-id: PROP-007\n+id: {STEM}\n" in repo.ok("migrate", "--dry-run")
    assert repo.run("migrate", "--check").code == 1
    assert repo.snapshot() == before
    repo.ok("migrate")
    repo.ok("migrate", "--check")


@pytest.mark.parametrize(
    "text",
    [proposal("x", id="PROP-009"), proposal("x", id="&a PROP-008"), "No frontmatter", "---\nid: PROP-008\n", "\0"],
)
def test_what_is_unsafe_is_reported_and_left_while_the_rest_proceed(repo, text):
    repo.write({PATH: proposal(STEM, id="PROP-007"), "proposals/PROP-008-b-101010.md": text})
    done = repo.run("migrate")
    assert done.code == 1
    assert "left proposals/PROP-008-b-101010.md" in done.err
    assert repo.read(PATH) == proposal(STEM)
    assert repo.read("proposals/PROP-008-b-101010.md") == text


@posix_only
def test_the_mode_is_kept_and_no_symlink_leads_a_write_out_of_the_root(repo, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("---\nid: PROP-008\n---\n")
    repo.write({PATH: proposal(STEM, id="PROP-007")})
    (repo.path / PATH).chmod(0o640)
    (repo.path / "proposals/PROP-008-b-101010.md").symlink_to(outside)
    assert repo.run("migrate").code == 1
    assert outside.read_text() == "---\nid: PROP-008\n---\n"
    assert (repo.path / PATH).stat().st_mode & 0o777 == 0o640
