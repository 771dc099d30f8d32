import os

import pytest

from helpers import posix_only, proposal

A, B = "PROP-022-a-101010", "PROP-022-b-111111"


def test_the_incident_names_each_file_the_reason_and_the_fix(repo):
    repo.write({f"proposals/{A}.md": proposal(A), f"proposals/{B}.md": proposal(B, id="PROP-022")})
    done = repo.run("doctor")
    assert done.code == 1
    assert done.out == "2 records in proposals: 2 errors, 1 fixable with --fix\n"
    assert done.err.splitlines() == [
        "error [duplicate-number] 2 records share the number PROP-022",
        f"  proposals/{A}.md:1: keeps the number, on main",
        f"  proposals/{B}.md:1: moves, on main",
        f"  fix: floodmark renumber proposals/{B}.md",
        "error [id-mismatch] a record's id does not agree with its name",
        f"  proposals/{B}.md:2: its id is 'PROP-022', but must be the filename's {B}",
        "  fix: floodmark migrate",
    ]


@pytest.mark.parametrize(
    ("filename", "text", "expected"),
    [
        (A, proposal(A, id=None), ["error id-mismatch"]),
        (A, proposal(A, id="PROP-023"), ["error id-mismatch"]),
        (A, proposal(A, id="banana"), ["error id-format", "error id-mismatch"]),
        ("PROP-22-a-101010", proposal("PROP-22-a-101010"), ["error id-format"]),
        ("prop-022-a-101010", proposal(A), ["error id-format"]),
        ("PROP-022-größe-101010", proposal("PROP-022-größe-101010"), ["error id-format"]),
        (A, "# Old\n\n**Status:** proposed\n", ["error bad-frontmatter"]),
        (A, f"---\nid: {A}\n# No end\n", ["error bad-frontmatter"]),
        (A, proposal(A, title="a: b"), ["error bad-frontmatter"]),
        (A, proposal(A, ID=A), ["error bad-frontmatter"]),
        (A, "---\n- a list\n---\n", ["error bad-frontmatter"]),
        (A, "\x89PNG\0\0\0", ["error unreadable"]),
        ("PROP-012", proposal("PROP-012"), ["warning legacy-name"]),
        ("PROP-008-103800", proposal("PROP-008-103800"), ["warning legacy-name"]),
        (A, proposal("PROP-021", id=A), ["warning heading-mismatch"]),
        (A, proposal(A, title=None, status="done", created="soon"), ["warning bad-field"] * 3),
        (A, proposal(A, "[x](PROP-001-gone-101010.md#top)"), ["warning broken-link"]),
        (
            A,
            proposal(A, "`[x](PROP-001.md)` <!-- [x](PROP-001.md) -->\n```\n[x](PROP-001.md)\n```\n[y](../a-1.md)"),
            [],
        ),
    ],
)
def test_each_proposal_rule(repo, filename, text, expected):
    repo.write({f"proposals/{filename}.md": text})
    answer = repo.json("doctor")
    assert [f"{finding['severity']} {finding['rule']}" for finding in answer["findings"]] == expected
    assert answer["ok"] == (not any("error" in finding for finding in expected))
    assert repo.run("doctor", "--strict").code == (1 if expected else 0)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"archive/2-old.md": "# Old\n"}, [("duplicate-number", 2)]),
        ({"ADR-0002-prefixed.md": "# Other\n"}, [("duplicate-number", 2)]),
        ({"0002-amendment-process.md": "# How we amend\n"}, [("duplicate-number", 2)]),
        ({"0002-short.md": "# Short\n\nSuperseded by [1](0001-first.md).\n"}, [("duplicate-number", 2)]),
        ({"0002a-x.md": "", "0002a-y.md": ""}, [("duplicate-number", 2)]),
        ({"0003-x.md": "---\nid: adr-0002\n---\n"}, [("duplicate-number", 2), ("id-mismatch", 3)]),
        ({"0003-x.md": "---\ntitle: a: b\n---\n"}, [("bad-frontmatter", 3)]),
        ({"0003-x.md": "<!--\n# 3. Hidden\n-->\n# ADR 0004: X\n"}, [("heading-mismatch", 3)]),
        ({"1234567890-x.md": ""}, [("unreadable", 1234567890)]),
    ],
)
def test_each_numbered_rule(adrs, files, expected):
    adrs.commit({f"docs/adr/{name}": text for name, text in files.items()})
    assert adrs.findings() == expected


def test_ordinary_files_are_no_finding(adrs):
    ordinary = {
        "README.md": "", "index.md": "", "0000-template.md": "---\nid: NNNN\n---\n", "0002-second.png": "",
        "0002-assets/a.png": "", "0002a-options.md": "# 0002a — O\n", "2.1-detail.md": "", "0002-addendum.md": "",
        "0002-second-amendment-1.md": "", "0002-second.de.md": "# 2. Zwei\n", "2026-08-18-notes.md": "",
        "0001-old-name.md": "# Moved\n\nThis is now [ADR 1](0001-first.md).\n", "0000-a.md": "", "0000-b.md": "",
        "0007-parts.md": "# 1. Context\n\n# 2. Decision\n",
        "0003-plan.md": "# 2019 Roadmap\n", "0004-ints.md": "# 128-bit integers\n", "0005-x.md": "# RFC 7807: errors\n",
        "0006-meta.md": "# Meta\n\n```\n---\nid: 0001\n---\n```\n", "0010-ten.md": "---\nid: 0010\n---\n",
    }  # fmt: skip
    adrs.write({f"docs/adr/{name}": text for name, text in ordinary.items()})
    assert adrs.findings("--all-refs") == []
    assert adrs.json("next")["next"] == 11


@posix_only
def test_special_files_are_not_opened_and_still_hold_their_number(adrs):
    os.mkfifo(adrs.path / "docs/adr/0003-pipe.md")
    (adrs.path / "docs/adr/0004-dangling.md").symlink_to("nowhere")
    (adrs.path / "docs/adr/0001-alias.md").symlink_to("0001-first.md")
    assert adrs.findings() == [("unreadable", 3), ("unreadable", 4)]
    assert adrs.ok("allocate", "x") == "0005-x"


def test_config_switches_a_rule_off_or_accepts_one_finding(adrs):
    adrs.commit(adrs.adr(2, "twin", "[gone](0009-gone.md)"))
    paths = '["docs/adr/0002-second.md", "docs/adr/0002-twin.md"]'
    config = f'disable = ["broken-link"]\n[[accept]]\nrule = "duplicate-number"\npaths = {paths}\nreason = "old"\n'
    adrs.write({"floodmark.toml": config})
    assert adrs.ok("doctor", "--strict") == "3 records in docs/adr: no findings, 1 accepted in the config"
    adrs.commit(adrs.adr(2, "third"))
    assert adrs.findings() == [("duplicate-number", 2)]


def test_the_fix_names_the_record_that_arrived_later(adrs):
    adrs.branch("side", adrs.adr(3, "a-written-first"))
    adrs.commit(adrs.adr(3, "z-landed-first"))
    adrs.git("merge", "-q", "side", "-m", "Merge")
    assert adrs.json("doctor")["findings"][0]["fix"] == "floodmark renumber docs/adr/0003-a-written-first.md"


def test_a_records_text_cannot_repaint_the_terminal(repo):
    repo.write({f"proposals/{A}.md": proposal(A, id='"\\e[2Jx"')})
    said = repo.run("doctor").err
    assert "\x1b" not in said
    assert "\\x1b[2J" in said
