import pytest

from floodmark.markup import ids
from floodmark.records import names


@pytest.mark.parametrize(
    ("filename", "key"),
    [
        ("0012-slug.md", (12, "")),
        ("012-slug.MD", (12, "")),
        ("ADR-012-slug.md", (12, "")),
        ("adr-012-some_slug.md", (12, "")),
        ("ADR012.md", (12, "")),
        ("eip-12.md", (12, "")),
        ("task-12 - A title, (too).md", (12, "")),
        ("0012-größe.md", (12, "")),
        ("0034a-options.md", (34, "a")),
        ("12.1-detail.md", (12, ".1")),
        ("0012-3d-printing.md", (12, "")),
        ("0007-email-template.md", (7, "")),
        ("PROP-2026-10-things-120000.md", (2026, "")),
        ("0000-use-madr.md", (0, "")),
    ],
)
def test_a_filename_gives_its_number(filename, key):
    assert names.parse(filename).key == key


@pytest.mark.parametrize(
    "filename",
    ["README.md", "0000-template.md", "adr-000-template.md", "2026-08-18-notes.md", "20260818-notes.md",
     "notes-2026-08-18.md", "2026-08.md", "0012-slug.png", "2fa.md", "v2.md", "١٢-slug.md"],
)  # fmt: skip
def test_other_files_hold_no_number(filename):
    assert names.parse(filename) is None


@pytest.mark.parametrize("written", ["0012", "12", "adr-0012", "TASK-12", "0012-slug", "adr/0012-slug", "adrs-adr012"])
def test_an_id_names_its_number(written):
    assert ids.key_of(written) == (12, "")


@pytest.mark.parametrize(
    ("heading", "digits"),
    [("12. T", "12"), ("ADR-012: T", "012"), ("ADR 0012: T", "0012"), ("0012 — T", "0012"), ("0012 T", "0012"),
     ("Proposal: PROP-012-a-b-101010 — T", "012"), ("Proposal: PROP-012 — T", "012"), ("2019 Roadmap", None),
     ("2019: a plan", None), ("128-bit integers", None), ("3.5 migration", None), ("ADR 5 revisited", None)],
)  # fmt: skip
def test_a_heading_is_numbered_only_on_purpose(heading, digits):
    found = ids.in_heading(heading)[0]
    assert (found and found.digits) == digits
