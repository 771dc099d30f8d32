"""Titles and statuses in every markup, and new records that look like their neighbours."""

import pytest

from floodmark.records import metadata

NOW = "2026-03-04T05:06:07Z"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "# 7. Use clay\n\nStatus\n------\n\nAccepted\n"),
        (".md", "# Use clay\n\n### Status\n\n<!-- a | b -->\n✅ **Accepted** on Monday\n"),
        (".md", "# Use clay\n\n## Status: accepted\n"),
        (".md", "# Use clay\n\n> **Status:** [Accepted](https://example.invalid/1)\n"),
        (".md", "# Use clay\n\n| Key | Value |\n|---|---|\n| Status | `Accepted` |\n"),
        (".md", '# Use clay\n\n## Status\n\n<h3 class="x">Accepted</h3>\n'),
        (".md", "---\nstate: accepted\n---\n# Use clay\n"),
        (".md", "```\n  BIP: 7\n  Title: Use clay\n  Status: Accepted\n```\n"),
        (".mdx", "---\ntitle: Use clay\nstatus: Accepted\n---\nimport A from './a'\n"),
        (".rst", "PEP: 7\nTitle: Use clay\nStatus: Accepted\n\nAbstract\n========\n"),
        (".rst", "=============\n0007 Use clay\n=============\n\nStatus\n------\n\nAccepted\n"),
        (".rst", "Use clay\n########\n\n:Status: Accepted\n"),
        (".rst", "Use clay\n########\n\n.. list-table::\n\n   * - Status\n     - Accepted\n"),
        (".rst", "Use clay\n########\n\n+--------+----------+\n| Status | Accepted |\n+--------+----------+\n"),
        (".adoc", ":state: accepted\n////\n= Not this\n////\n= ADR-7: Use clay\n"),
        (".adoc", "= Use clay\n\nStatus:: accepted\n"),
        (".adoc", "= Use clay\n\n|===\n| Status\n| Accepted :lock:\n|===\n"),
        (".adoc", "= 7. Use clay\n\n== Status\n\nAccepted\n"),
        (".mediawiki", "<pre>\n  BIP: 7\n  Title: Use clay\n  Status: Accepted\n</pre>\n\n==Abstract==\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_title_and_status_are_read(suffix, text, newline):
    found = metadata.extract(text.replace("\n", newline).encode(), f"0007-clay{suffix}")
    assert found.title == "Use clay"
    assert found.status == "accepted"


@pytest.mark.parametrize(
    "said", ["- **Priority**: P2", "The engine work is not finished yet", "Not yet accepted by anyone"]
)
def test_words_that_name_no_status_give_none(said):
    assert metadata.extract(f"# T\n\n## Status\n\n{said}\n".encode()).status == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0002-b.rst", "B\n===\n\nSee `it <0009-gone.rst>`_.\n"),
        ("0002-b.adoc", "= B\n\nSee link:0009-gone.adoc[it].\n"),
        ("0002-b.mediawiki", "See [[0009-gone.mediawiki|it]].\n"),
    ],
)
def test_links_are_read(repo, name, text):
    repo.commit(repo.adr(1, "a") | {f"docs/adr/{name}": text})
    assert repo.findings() == [("broken-link", 2)]


def series_of(name, text):
    """Three records, in which {n} is the number and {w} words of each one's own."""
    words = {1: "Wedge", 2: "Glaze", 3: "Fire"}
    return {
        name.format(n=n, w=word.lower()): text.replace("{n}", str(n)).replace("{w}", word) for n, word in words.items()
    }


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "peps/pep-000{n}.rst",
            "PEP: {n}\nTitle: {w}\nAuthor: {w}\nStatus: Final\nCreated: 0{n}-Apr-2025\n\nAbstract\n========\n\n{w}.\n\nOn {w}\n========\n",
            "PEP: 4\nTitle: Use clay\nAuthor:\nStatus: Draft\nCreated: 04-Mar-2026\n\nAbstract\n========\n",
        ),
        (
            "docs/adr/000{n}-{w}.rst",
            "000{n} {w}\n##########\n\nStatus\n******\n\nAccepted\n\nContext\n*******\n\n{w}.\n",
            "0004 Use clay\n#############\n\nStatus\n******\n\nProposed\n\nContext\n*******\n",
        ),
        (
            "docs/adr/000{n}-{w}.adoc",
            ":toc: left\n:order: {n}\n:state: accepted\n\n= ADR-000{n}: {w}\n\n== Why\n\n{w}.\n",
            ":toc: left\n:order: 4\n:state: proposed\n\n= ADR-0004: Use clay\n\n== Why\n",
        ),
        (
            "bips/bip-000{n}.mediawiki",
            "<pre>\n  BIP: {n}\n  Title: {w}\n  Status: Draft\n</pre>\n\n==Abstract==\n\n{w}.\n",
            "<pre>\n  BIP: 4\n  Title: Use clay\n  Status: Draft\n</pre>\n\n==Abstract==\n",
        ),
        (
            "docs/adr/000{n}-{w}.mdx",
            '---\nadr: "000{n}"\ntitle: "{n}. {w}"\nDeciders: [{w}]\nstatus: Accepted\n---\n\n<Table />\n\n## Why\n\n{w}.\n',
            '---\nadr: "0004"\ntitle: "4. Use clay"\nDeciders: []\nstatus: Proposed\n---\n\n<Table />\n\n## Why\n',
        ),
        (
            "specs/00{n}-{w}/spec.md",
            "# Feature: {w}\n\n| Key    | Value    |\n|--------|----------|\n| Status | Draft    |\n\n## Stories\n\n{w}.\n",
            "# Feature: Use clay\n\n| Key    | Value    |\n|--------|----------|\n| Status | Draft    |\n\n## Stories\n",
        ),
        ("docs/adr/000{n}-{w}.md", "# {w}\n\nWe {w}.\n", "# Use clay\n"),
    ],
)
def test_a_new_record_has_what_most_neighbours_have_and_nothing_else(repo, at, name, text, expected):
    at(NOW)
    repo.commit(series_of(name, text))
    made = repo.json("allocate", "use-clay")["path"]
    assert made == name.format(n=4, w="use-clay")
    assert repo.read(made) == expected
    assert repo.findings() == []


TEMPLATE = "# ADR-NNNN: {title}\n\nDate: YYYY-MM-DD\n\n## Context\n\nAsk <!-- by YYYY-MM-DD -->\n"
NEIGHBOURS = series_of("docs/adr/000{n}-{w}.md", "# {n}. {w}\n\n## Context\n\n{w}.\n")


@pytest.mark.parametrize(
    "place",
    ["docs/adr-template.md", "0000-template.md", "tools/adr_template.md", "docs/adr-templates/0000-template.md"],
)
def test_the_template_is_found_wherever_it_is_kept(repo, at, place):
    at(NOW)
    repo.commit(NEIGHBOURS | {place: TEMPLATE})
    repo.ok("allocate", "Use clay")
    expected = "# ADR-0004: Use clay\n\nDate: 2026-03-04\n\n## Context\n\nAsk <!-- by YYYY-MM-DD -->\n"
    assert repo.read("docs/adr/0004-use-clay.md") == expected


@pytest.mark.parametrize(
    "files",
    [
        {"docs/release-template.md": TEMPLATE},
        {"template.md": "# Title\n\n## Steps to reproduce\n"},
        {
            "docs/adr/ADR-TEMPLATE.md": "# How to write one\n\n"
            + "".join(f"## Tip {n}\n{'words ' * 200}\n" for n in range(9))
        },
        {"docs/adr/0000-adr-template.md": "# 0. Keep records\n\nDate: 2022-06-17\n\n## Context\n\nWe must.\n"},
    ],
)
def test_what_is_only_named_like_a_template_is_passed_over(repo, files):
    repo.commit(NEIGHBOURS | files)
    repo.ok("allocate", "Use clay")
    assert repo.read("docs/adr/0004-use-clay.md") == "# 4. Use clay\n\n## Context\n"


def test_the_first_spec_of_a_spec_kit_project(repo, at):
    at(NOW)
    template = "# Spec: [FEATURE NAME]\n\n**Branch**: `[###-feature-name]`\n**Created**: [DATE]\n**Status**: Draft\n"
    repo.commit({".specify/templates/spec-template.md": template})
    assert repo.ok("allocate", "Use clay") == "001-use-clay"
    expected = "# Spec: Use clay\n\n**Branch**: `001-use-clay`\n**Created**: 2026-03-04\n**Status**: Draft\n"
    assert repo.read("specs/001-use-clay/spec.md") == expected


def test_a_body_takes_the_place_of_the_sections(adrs):
    adrs.ok("allocate", "x", "--title", "X", "--body-file", "-", stdin="## Why\n\nBecause.\n")
    assert adrs.read("docs/adr/0003-x.md") == "# 3. X\n\nStatus: Proposed\n\n## Why\n\nBecause.\n"


@pytest.mark.parametrize("text", ["# {n}. {w}\n\nStatus: Accepted\n", "# {n}. {w}\n\nWe {w}.\n"])
def test_a_status_that_was_asked_for_is_written(repo, text):
    repo.commit(series_of("docs/adr/000{n}-{w}.md", text))
    repo.ok("allocate", "x", "--status", "Rejected")
    assert repo.read("docs/adr/0004-x.md") == "# 4. x\n\nStatus: Rejected\n"


def test_another_script_is_kept_in_a_name_and_transliterated_for_a_proposal(adrs):
    assert adrs.ok("allocate", "Хранить глину в Redis") == "0003-хранить-глину-в-redis"
    assert adrs.ok("allocate", "मिट्टी, 窯の温度") == "0004-मिट्टी-窯の温度"
    (adrs.path / "proposals").mkdir()
    assert adrs.ok("allocate", "Глина", "--series", "proposals").startswith("PROP-001-glina-")
    assert adrs.findings() == []
