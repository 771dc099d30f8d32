import pytest

from helpers import Repo

ROWS = {
    "a linked title": (
        "| # | Decision | Status |\n|---|---|---|\n",
        "| 000{n} | [Use {slug}](000{n}-{slug}.md) | Accepted |\n",
    ),
    "tight, with fields": (
        "|ADR|Tags|Date|Description|\n|-|-|-|-|\n",
        "|[ADR-{n}](./000{n}-{slug}.md)|t{n}|2026-01-0{n}|Use {slug}|\n",
    ),
    "padded": ("| state    | ADR                              |\n| -------- | --- |\n", "| accepted | {cell:<32} |\n"),
    "no outer pipes": (
        "ADR | Title | Status\n--- | --- | ---\n",
        "[000{n}](000{n}-{slug}) | Use {slug} | ✅ Accepted\n",
    ),
    "no links": ("| No | Title | Replaces |\n|---|---|---|\n", "| ADR-000{n} | Use {slug} | — |\n"),
    "adr-tools": ("# Architecture Decision Records\n\n", "* [{n}. Use {slug}](000{n}-{slug}.md)\n"),
    "adr-log": ("<!-- adrlog -->\n", "- [ADR-000{n}](000{n}-{slug}.md) - Use {slug}\n"),
    "a loose list": ("", "- **[Use {slug}](/docs/adr/000{n}-{slug}.md)** (accepted)\n\n"),
    "filenames": ("", "- [000{n}-{slug}.md](https://example.invalid/o/r/blob/main/docs/adr/000{n}-{slug}.md)\n"),
    "nested": ("- Pottery\n", '  - <a href="000{n}-{slug}.html">Use {slug}</a>\n'),
}
RECORDS = [(1, "clay"), (2, "glaze"), (3, "kilns")]


def rows(form, records=RECORDS):
    return [form.format(n=n, slug=slug, cell=f"[ADR {n} Use {slug}](000{n}-{slug}.md)") for n, slug in records]


@pytest.mark.parametrize("style", ROWS)
def test_a_deleted_row_comes_back_as_it_was(shelf, style):
    header, form = ROWS[style]
    for order, gone in ((1, 0), (1, 2), (-1, 1)):
        every = rows(form)[::order]
        left = every[:gone] + every[gone + 1 :]
        assert (
            shelf.indexed(f"Hello.\n\n{header}{''.join(left)}\nBye.\n") == f"Hello.\n\n{header}{''.join(every)}\nBye.\n"
        )


@pytest.mark.parametrize(
    ("name", "header", "form"),
    [
        ("index.rst", "Log\n===\n\n", "- `{n}. Use {slug} <000{n}-{slug}.md>`_\n"),
        (
            "README.adoc",
            "|===\n| ADR | Title | Status\n\n",
            "| xref:000{n}-{slug}.md[000{n}] | Use {slug} | Accepted\n",
        ),
        ("README.mediawiki", "", "* [[000{n}-{slug}.md|Use {slug}]]\n"),
    ],
)
def test_other_markups(shelf, name, header, form):
    assert shelf.indexed(header + "".join(rows(form)[:2]), path=f"docs/adr/{name}") == header + "".join(rows(form))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_line_ends_and_encoding_are_kept(shelf, encoding):
    every = rows("- [{n}. Use {slug}](000{n}-{slug}.md)")
    shelf.write({"docs/adr/README.md": "\r\n".join(["Café", "", *every[:2]]).encode(encoding)})
    shelf.ok("index")
    assert (shelf.path / "docs/adr/README.md").read_bytes() == "\r\n".join(["Café", "", *every]).encode(encoding)


def test_peoples_words_are_kept_and_not_copied(shelf):
    table = "| ADR | Title | Owner |\n|---|---|---|\n| [1](0001-clay.md) | Mud | Ops |\n| [2](0002-glaze.md) | Gloss | Ops |\n"
    assert shelf.indexed(table) == table + "| [3](0003-kilns.md) | Use kilns |  |\n"
    assert "fill in its owner" in shelf.last.out
    items = (
        "1. [ADR 1: Mud](0001-clay.md) — it is\n   cheap\n2. [ADR 2: Gloss](0002-glaze.md) — it shines\n   - a lot\n"
    )
    assert shelf.indexed(items) == items + "3. [ADR 3: Use kilns](0003-kilns.md)\n"


def test_a_title_cannot_break_the_table(shelf):
    shelf.write({"docs/adr/0004-a (b).md": "# 4. Either a|b <!-- or\n", "docs/adr/0005-e.md": "# 5. A list] of x\n"})
    assert shelf.indexed("| ADR | Title |\n|---|---|\n").endswith(
        "| [0004](0004-a%20%28b%29.md) | Either a\\|b &lt;!-- or |\n| [0005](0005-e.md) | A list\\] of x |\n"
    )


def test_a_title_that_repeats_its_id_is_given_it_once(shelf):
    shelf.write({"docs/adr/0003-kilns.md": "# ADR 3 Use kilns\n", "docs/adr/0004-phase.md": "# Phase 4 begins\n"})
    every = rows("- [ADR {n} Use {slug}](000{n}-{slug}.md)\n")
    assert shelf.indexed("".join(every[:2])) == "".join(every) + "- [ADR 4 Phase 4 begins](0004-phase.md)\n"


def test_records_that_are_folders(repo):
    repo.write({f"specs/00{n}-{slug}/spec.md": f"# Use {slug}\n" for n, slug in RECORDS})
    every = rows("- [Use {slug}](specs/00{n}-{slug}/)\n")
    repo.write({"README.md": "".join(every[:2])})
    repo.ok("index", "--file", "README.md")
    assert repo.read("README.md") == "".join(every)


def test_a_row_goes_under_its_status_and_follows_it(shelf):
    a, b, c = rows("- [Use {slug}](000{n}-{slug}.md)\n")
    shelf.file(3, "kilns", "Proposed")
    assert shelf.indexed(f"## Accepted\n\n{a}\n## Proposed\n\n{b}") == f"## Accepted\n\n{a}{b}\n## Proposed\n\n{c}"


def test_a_topic_is_not_guessed(shelf):
    a, b, _ = rows("- [Use {slug}](000{n}-{slug}.md)\n")
    text = f"## Bodies\n\n{a}\n## Surfaces\n\n{b}"
    assert shelf.indexed(text, code=1) == text
    assert "0003-kilns is missing" in shelf.last.err


def test_rows_of_another_shape_are_still_rows(shelf):
    text = "| 0001 | Use clay |\n| 0002 | Use glaze |\n| 0008 | [Fire](0008-kilns.md) |\n| [1](0001-clay.md) |\n"
    assert shelf.indexed(text).count("kilns") == 1
    assert "| 0003 | [Fire](0003-kilns.md) |" in shelf.read("docs/adr/README.md")


def test_an_excerpt_stays_one(shelf):
    a, b, c = rows("- [Use {slug}](000{n}-{slug}.md)\n")
    assert shelf.indexed(f"## Start here\n\n{a}\n## All\n\n{a}{b}") == f"## Start here\n\n{a}\n## All\n\n{a}{b}{c}"
    assert shelf.indexed(f"## Start here\n\n{a}") == f"## Start here\n\n{a}"
    assert "may be a choice" in shelf.last.err
    assert shelf.indexed(f"## Start here\n\n{a}", "--file", "docs/adr/README.md") == f"## Start here\n\n{a}{b}{c}"


@pytest.mark.parametrize(
    "text",
    [
        "```\n- [1](0001-clay.md)\n```\n<!--\n| [2](0002-glaze.md) |\n-->\n",
        "- Read [the first](0001-clay.md) before you write one.\n",
        "| Step | What |\n|---|---|\n| 1 | Draft it |\n| 2 | Review it |\n",
    ],
)
def test_what_is_no_index_is_left_alone(shelf, text):
    assert shelf.indexed(text, code=1) == text
    assert "--start" in shelf.last.err


@pytest.mark.parametrize("name", ["README.md", "index.rst", "index.adoc"])
def test_a_started_index_follows_the_records(shelf, name):
    path = f"docs/adr/{name}"
    started = shelf.indexed("- [Read this first](0002-glaze.md)? No.\n- a\n- b", "--start", path=path)
    assert started.startswith("- [Read this first](0002-glaze.md)? No.\n- a\n- b\n\n")
    assert started.count("Use ") == 3
    shelf.file(3, "kilns", "Rejected")
    assert shelf.indexed(started, path=path) == "Rejected".join(started.rsplit("Accepted", 1))


def test_starting_makes_the_file_and_its_rows_go_with_their_records(shelf):
    shelf.ok("index", "--start")
    shelf.write({"docs/adr/0001-clay.md": None, "docs/adr/0002-glaze.md": None})
    assert shelf.indexed(shelf.read("docs/adr/README.md"), "--start") == (
        "# Index\n\n<!-- floodmark index start adr -->\n\n| Number | Title | Status |\n|---|---|---|\n"
        "| [0003](0003-kilns.md) | Use kilns | Accepted |\n\n<!-- floodmark index end adr -->\n"
    )


def test_two_series_share_a_document(shelf):
    shelf.write({"docs/rfcs/0001-x.md": "# X\n", "docs/rfcs/0002-y.md": "# Y\n"})
    shelf.write(
        {"floodmark.toml": "".join(f'[series.{s}]\ndir = "docs/{s}"\nindex = "docs/log.md"\n' for s in ("adr", "rfcs"))}
    )
    every = rows("- [Use {slug}](adr/000{n}-{slug}.md)\n")
    rfcs = "\n# RFCs\n\n- [X](rfcs/0001-x.md)\n"
    assert shelf.indexed(every[0] + rfcs, path="docs/log.md") == "".join(every) + rfcs + "- [Y](rfcs/0002-y.md)\n"


@pytest.mark.parametrize("file", ["../README.md", "docs/adr/0001-clay.md", "notes.txt"])
def test_a_file_that_cannot_be_the_index(shelf, file):
    assert shelf.run("index", "--start", "--file", file).code == 2


def test_checking_writes_nothing_and_an_index_claims_no_number(shelf):
    shelf.write({"docs/adr/README.md": "".join(rows("- [{n}](000{n}-{slug}.md)\n", [*RECORDS[:2], (9, "far")]))})
    before = shelf.snapshot()
    assert shelf.run("index", "--check").code == 1
    assert "+- [3](0003-kilns.md)" in shelf.run("index", "--dry-run").out
    assert shelf.snapshot() == before
    assert shelf.ok("allocate", "next") == "0004-next"
    assert shelf.snapshot()["docs/adr/README.md"] == before["docs/adr/README.md"]


def test_curie_is_right_as_it_is_and_gets_its_rows_back(tmp_path):
    curie = Repo.corpus("curie", tmp_path)
    whole = curie.read("docs/adr/README.md")
    assert curie.ok("index", "--check") == ""
    curie.write(
        {"docs/adr/README.md": "".join(line for line in whole.splitlines(True) if not line.startswith("| 005"))}
    )
    curie.ok("index")
    assert curie.read("docs/adr/README.md") == whole


def test_a_number_is_padded_as_the_rows_are_and_not_as_the_filenames(shelf):
    rows = "| No | Title |\n|-|-|\n| 001 | [Use clay](0001-clay.md) |\n| 002 | [Use glaze](0002-glaze.md) |\n"
    assert shelf.indexed(rows) == rows + "| 003 | [Use kilns](0003-kilns.md) |\n"
