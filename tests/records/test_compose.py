import pytest

from floodmark.records.names import slugify

NOW = "2026-03-04T05:06:07Z"


@pytest.mark.parametrize(
    ("words", "slug"),
    [("keep-2-as-is", "keep-2-as-is"), ("Größe & Café Øl", "grosse-cafe-ol"), ("日本語", "ribenyu"),
     ("../../etc", "etc"), ("word " * 30, "-".join(["word"] * 12)), ("a" * 70, "a" * 70), ("A" * 70, "a" * 60)],
)  # fmt: skip
def test_slugs(words, slug):
    assert slugify(words) == slug


@pytest.mark.parametrize(
    ("old_name", "old_text", "new_name", "new_start"),
    [
        ("0012-a.md", "# 12. A\n\nDate: 2020-01-01\n\n## Status\n\nAccepted\n", "0013-new-thing.md",
         "# 13. New thing\n\nDate: 2026-03-04\n\n## Status\n\nProposed\n"),
        ("ADR-012-a.md", "# ADR-012: A\n\n- **Status**: Done\n", "ADR-013-new-thing.md",
         "# ADR-013: New thing\n\n- **Status**: To Do\n"),
        ("0012-a.md", "---\nid: 0012\ntitle: A\nstatus: ok\n---\n# 0012 — A\n", "0013-new-thing.md",
         '---\nid: 0013\ntitle: "New thing"\nstatus: proposed\n---\n\n# 0013 — New thing\n'),
        ("eip-12.md", "---\neip: 12\ntitle: A\n---\nText\n", "eip-13.md",
         '---\neip: 13\ntitle: "New thing"\n---\n'),
        ("task-12 - A (b).md", "---\nid: TASK-12\n---\n# A\n", "task-13 - new-thing.md",
         "---\nid: TASK-13\n---\n\n# New thing\n"),
        ("999-a.md", "---\nid: adr/999-a\n---\n# A\n", "1000-new-thing.md", "---\nid: adr/1000-new-thing\n"),
        ("0012-use-gas.md", "## Use gas\n\nStatus: In review\n\n## Why\n", "0013-new-thing.md",
         "## New thing\n\nStatus: In review\n\n## Why\n"),
        ("0012-use-gas.md", "## Why\n\nHeat.\n\n## How\n", "0013-new-thing.md", "## Why\n\n## How\n"),
        ("0012-a.md", "Only text.\n", "0013-new-thing.md", "# New thing\n"),
    ],
)  # fmt: skip
def test_a_numbered_record_follows_its_series(repo, at, old_name, old_text, new_name, new_start):
    at(NOW)
    repo.write({f"docs/adr/{old_name}": old_text})
    assert repo.ok("allocate", "New", "thing") == new_name[:-3]
    assert repo.read(f"docs/adr/{new_name}").startswith(new_start)
    repo.ok("doctor", "--strict")


@pytest.mark.parametrize(
    ("place", "template", "expected"),
    [
        ("templates/template.md", "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Why\n",
         "# 3. x\n\nDate: 2026-03-04\n\n## Status\n\nProposed\n\n## Why\n"),
        ("0000-template.md", "# ADR-NNNN: Title\n\n* Status: [a | by [ADR-0005](0005-example.md)]\n",
         "# ADR-0003: x\n\n* Status: Proposed\n"),
        ("template.md", "# How to\n\nStatus: see below\n\n# Your title\n\nStatus: [Exploring | Settled]\n",
         "# How to\n\nStatus: see below\n\n# 3. x\n\nStatus: Exploring\n"),
        ("template.md", "# Title\n\n## Use\n\nDate: today's\n\n## Facts\n\n- Status: Accepted / Draft\n- Date: ?\n",
         "# 3. x\n\n## Use\n\nDate: today's\n\n## Facts\n\n- Status: Draft\n- Date: 2026-03-04\n"),
        ("template.md", "## ADR-NNNN: Name\n\nStatus: In review\n\n## Why\n",
         "## ADR-0003: x\n\nStatus: In review\n\n## Why\n"),
        ("adr-template.md", "---\n# hint\nstatus: {a | b}\ndate: {when}\nowner: me\n---\n# {title}\n\nAsk.\n",
         "---\n# hint\nstatus: Proposed\ndate: 2026-03-04\nowner: me\n---\n# 3. x\n\nAsk.\n"),
    ],
)  # fmt: skip
def test_a_template_comes_first(adrs, at, place, template, expected):
    at(NOW)
    adrs.write({f"docs/adr/{place}": template})
    adrs.ok("allocate", "x")
    assert adrs.read("docs/adr/0003-x.md") == expected
    adrs.ok("doctor", "--strict")


def test_a_proposal_starts_from_hermits_template(hermit, at):
    at(NOW)
    template = (
        '---\nid: PROP-NNN\ntitle: "" # as the heading\nsession: S-NNN\ncreated: YYYY\nteam: core\n---\n# P\n\n## Why\n'
    )
    hermit.write({".hermit/templates/PROPOSAL.md.template": template})
    assert hermit.ok("allocate", "x", "--title", "A: b") == "PROP-001-x-103607"
    text = hermit.read(".hermit/proposals/PROP-001-x-103607.md")
    assert text.startswith(
        '---\nid: PROP-001-x-103607\ntitle: "A: b"\nsession: null\ncreated: 2026-03-04T10:36:07+05:30\nteam: core\n'
    )
    assert text.endswith("# Proposal: PROP-001-x-103607 — A: b\n\n## Why\n\n## Operator Decision\n")
    hermit.ok("doctor", "--strict")


def test_a_template_with_no_frontmatter_gets_that_of_the_neighbours(repo):
    neighbours = {f"docs/adr/000{number}-t.md": "---\nstatus: accepted\n---\n# T\n" for number in (1, 2)}
    repo.commit(neighbours | {"docs/adr/template.md": "# Title\n\n## Costs\n"})
    text = repo.read(repo.json("allocate", "new")["path"])
    assert text.startswith("---\nstatus: proposed\n---\n")
    assert "## Costs" in text


def test_a_number_in_a_url_is_filled_in_without_breaking_it(repo):
    text = "# T\n\nDiscussion at https://example.org/{}\n"
    repo.commit({f"docs/adr/000{number}-t.md": text.format(number) for number in (1, 2)})
    assert "https://example.org/3" in repo.read(repo.json("allocate", "new")["path"])
