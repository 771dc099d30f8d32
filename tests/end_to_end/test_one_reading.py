"""Every verb reads a document, an id and an encoding in the same way."""

import unicodedata

import pytest

TITLE = "# 3. Caf\u00e9\n\nStatus: Accepted\n"


def places(entries):
    return sorted((entry["path"], entry["line"]) for entry in entries)


@pytest.mark.parametrize("encoding", ["utf-32", "utf-16-le", "utf-16-be"])
def test_an_encoding_that_is_not_read_is_named_and_its_number_counts(adrs, encoding):
    adrs.write({"docs/adr/0003-cafe.md": TITLE.encode(encoding)})
    (finding,) = adrs.json("doctor")["findings"]
    assert (finding["rule"], "UTF-32" in finding["message"]) == ("unreadable", True)
    assert adrs.ok("allocate", "later") == "0004-later"


def test_a_guessed_encoding_is_noted_and_never_makes_the_index_invalid(adrs):
    adrs.write({"docs/adr/0003-kiln.md": "# 3. \u7aaf\u3092\u4f7f\u3046\n".encode("shift_jis")})
    assert "which is a guess: docs/adr/0003-kiln.md" in adrs.run("index", "--start").err
    assert "0003-kiln.md" in (adrs.path / "docs/adr/README.md").read_bytes().decode("utf-8")


def test_show_lists_the_lines_that_renumber_changes_or_lists(adrs):
    lines = ["ADR-0002", "see ADR", "  2 for why", "def test_adr_0002(): ...", "useAdr2()", "port 2002", "ADR 20"]
    adrs.commit({"app.py": "\n".join(lines) + "\n"})
    shown = places(adrs.json("show", "2")["cited_by"])
    listed = places(adrs.json("renumber", "2")["ambiguous"])
    now = adrs.read("app.py").splitlines()
    changed = [("app.py", at + 1) for at, line in enumerate(lines) if now[at] != line]
    assert (changed, listed) == ([("app.py", 1), ("app.py", 3)], [("app.py", 4), ("app.py", 5)])
    assert shown == changed + listed


def test_a_word_on_the_line_before_is_no_part_of_an_id(adrs):
    adrs.commit({"notes.md": "kiln\nADR-0002\n"})
    adrs.ok("renumber", "2")
    assert adrs.read("notes.md") == "kiln\nADR-0003\n"


def test_a_bare_number_in_another_records_frontmatter_is_listed(adrs):
    adrs.commit({"docs/adr/0003-third.md": "---\nlinks:\n- target: 2\n  kind: amends\n---\n\n# 3. Third\n"})
    assert places(adrs.json("renumber", "2")["ambiguous"]) == [("docs/adr/0003-third.md", 3)]


def test_a_citation_with_a_title_goes_with_the_record_that_has_it(adrs):
    records = {"docs/adr/0003-a.md": "# 3. Fire with wood\n", "docs/adr/0003-b.md": "# 3. Fire with gas\n"}
    adrs.commit(records | {"notes.md": "ADR 3: Fire with wood\n\nADR 3: Fire with gas\n"})
    assert adrs.json("renumber", "docs/adr/0003-b.md")["ambiguous"] == []
    assert adrs.read("notes.md") == "ADR 3: Fire with wood\n\nADR 4: Fire with gas\n"


@pytest.mark.parametrize(("on_disk", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_the_same_however_its_accents_are_encoded(adrs, on_disk, typed):
    name, cited = (unicodedata.normalize(form, "0003-caf\u00e9.md") for form in (on_disk, typed))
    adrs.commit({f"docs/adr/{name}": TITLE, "notes.md": f"[why](docs/adr/{cited})\n"})
    adrs.ok("renumber", f"docs/adr/{cited}")
    assert adrs.read("notes.md") == f"[why](docs/adr/{cited.replace('0003', '0004')})\n"
