import pytest

from helpers import proposal

# For each way of writing a status: the suffix, a record, and what superseding makes of record 1 and of record 2.
STYLES = {
    "frontmatter": (
        ".md",
        "---\nstatus: {status}  # ours\ntags: [a,  b]\n---\n# {n}. T{n}\n{remark}\n## Context\n\nProposed often.\n",
        {"status": "superseded", "remark": "\nSuperseded by [2. T2](0002-b.md)\n"},
        {"remark": "\nSupersedes [1. T1](0001-a.md)\n"},
    ),
    "line": (
        ".md",
        "# {n}. T{n}\n\n* **Status:** {Status}\n* **Date:** 2026-01-01\n{remark}\nProposed often.\n",
        {"Status": "Superseded by [2. T2](0002-b.md)"},
        {"remark": "\nSupersedes [1. T1](0001-a.md)\n"},
    ),
    "section": (
        ".md",
        "# {n}. T{n}\n\nDate: 2026-01-01\n\n## Status\n\n{Status}\n{remark}\n## Context\n\nProposed often.\n",
        {"Status": "Superseded by [2. T2](0002-b.md)"},
        {"remark": "\nSupersedes [1. T1](0001-a.md)\n"},
    ),
    "table": (
        ".md",
        "# Topic\n\n| Key | Value |\n|---|---|\n| Status | {Status} |\n{remark}\n## Context\n",
        {"Status": "Superseded by [0002: Topic](0002-b.md)"},
        {"remark": "\nSupersedes [0001: Topic](0001-a.md)\n"},
    ),
    "rst section": (
        ".rst",
        "{n}. T{n}\n=====\n\nStatus\n------\n\n{Status}\n{remark}\nContext\n-------\n\nProposed often.\n",
        {"Status": "Superseded by `2. T2 <0002-b.rst>`_"},
        {"remark": "\nSupersedes `1. T1 <0001-a.rst>`_\n"},
    ),
    "rst preamble": (
        ".rst",
        "Title: T{n}\nStatus: {Status}\nType: Process\n{remark}\nAbstract\n========\n",
        {"Status": "Superseded", "remark": "\nSuperseded by `0002: T2 <0002-b.rst>`_\n"},
        {"remark": "\nSupersedes `0001: T1 <0001-a.rst>`_\n"},
    ),
    "adoc attribute": (
        ".adoc",
        "= {n}. T{n}\n:status: {status}\n{remark}\n== Context\n",
        {"status": "superseded", "remark": "\nSuperseded by link:0002-b.adoc[2. T2]\n"},
        {"remark": "\nSupersedes link:0001-a.adoc[1. T1]\n"},
    ),
    "adoc section": (
        ".adoc",
        "= {n}. T{n}\n\n== Status\n\n{Status}\n{remark}\n== Context\n",
        {"Status": "Superseded by link:0002-b.adoc[2. T2]"},
        {"remark": "\nSupersedes link:0001-a.adoc[1. T1]\n"},
    ),
}
A, B, C = "docs/adr/0001-a.md", "docs/adr/0002-b.md", "docs/adr/0003-c.md"


def filled(form, n, word="proposed", newline="\n", **parts):
    return form.format(**{"n": n, "status": word, "Status": word.title(), "remark": "", **parts}).replace("\n", newline)


def adr(n, status):
    return filled(STYLES["section"][1], n, Status=status)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("style", STYLES)
def test_accepting_and_superseding_change_nothing_else(repo, style, newline):
    suffix, form, old_parts, new_parts = STYLES[style]
    old, new = f"docs/adr/0001-a{suffix}", f"docs/adr/0002-b{suffix}"
    repo.write({old: filled(form, 1, newline=newline), new: filled(form, 2, newline=newline)})
    assert repo.ok("act", "accept", "2") == "OK|0002-b"
    assert repo.read(new) == filled(form, 2, "accepted", newline)
    assert repo.json("act", "supersede", "1", "--by", "2")["changed"] == [old, new]
    assert repo.read(old) == filled(form, 1, newline=newline, **old_parts)
    assert repo.read(new) == filled(form, 2, "accepted", newline, **new_parts)
    assert repo.json("act", "supersede", "1", "--by", "2")["changed"] == []


@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        ("reject", "Status: **PROPOSED**.", "Status: **REJECTED**."),
        ("deprecate", "## Status: Accepted", "## Status: Deprecated"),
        ("propose", "Status: Draft", "Status: Proposed"),
        ("accept", "Status: Approved", "Status: Approved"),
        ("accept", "Status: [proposed | rejected | accepted]", "Status: accepted"),
        ("accept", "Status:", "Status: Accepted"),
        ("accept", "## Status\n\n## Context", "## Status\n\nAccepted\n\n## Context"),
        ("accept", "Status: Draft\nState: Ohio", "Status: Accepted\nState: Ohio"),
        ("accept", "Status: draft\n\n## Status\n\nDraft", "Status: accepted\n\n## Status\n\nAccepted"),
        ("accept", "Bear in mind: words.", "Status: Accepted\n\nBear in mind: words."),
        ("accept", "Date: long\nago", "Status: Accepted\nDate: long\nago"),
        ("accept", "Words.", "Status: Accepted\n\nWords."),
    ],
)
def test_only_the_status_changes(repo, action, before, after):
    repo.write({A: f"# 1. A\n\n{before}\n"})
    assert all("is an empty stub" in line for line in repo.run("act", action, "1").err.splitlines())
    assert repo.read(A) == f"# 1. A\n\n{after}\n"


def test_the_rest_of_the_line_is_kept_and_pointed_out(repo):
    repo.write({A: adr(1, "Proposed on 2026-01-02")})
    assert "check the rest of that line" in repo.run("act", "accept", "1").err
    assert repo.read(A) == adr(1, "Accepted on 2026-01-02")


def test_a_series_keeps_its_own_words(repo):
    repo.write({A: adr(1, "Approved"), B: adr(2, "Proposed"), C: adr(3, "Superceded by [1](0001-a.md)")})
    repo.ok("act", "accept", "2")
    repo.ok("act", "supersede", "1", "--by", "2")
    assert repo.read(A) == adr(1, "Superceded by [2. T2](0002-b.md)")
    assert repo.read(B) == adr(2, "Approved\n\nSupercedes [1. T1](0001-a.md)")


@pytest.mark.parametrize(
    ("model", "after"),
    [
        ("---\nstate: draft\n---\n# A\n", "---\nstate: accepted\n---\n# B\n\n- **Date:** x\n\n## Context\n"),
        ("# A\n\n- **Status:** Draft\n", "# B\n\n- **Date:** x\n- **Status:** Accepted\n\n## Context\n"),
        ("# A\n\n## Status\n\nDraft\n", "# B\n\n- **Date:** x\n\n## Status\n\nAccepted\n\n## Context\n"),
    ],
)
def test_a_record_with_no_status_gets_one_where_the_series_has_it(repo, model, after):
    repo.write({A: model, B: "# B\n\n- **Date:** x\n\n## Context\n"})
    repo.ok("act", "accept", "2")
    assert repo.read(B) == after


@pytest.mark.parametrize(
    ("form", "model", "old", "new"),
    [
        ("---\nstatus: final\n{}---\n# T\n", 'superseded_by: ["0009"]\nsupersedes: ADR-8\n', 'superseded_by: ["0002"]\n', "supersedes: ADR-1\n"),
        ("Title: T\nStatus: Final\n{}\nWords.\n", "Superseded-By: 9\nReplaces: 8\n", "Superseded\nSuperseded-By: 2\n\nWords", "Final\nReplaces: 1\n\nWords"),
        ("# T\n\n| Status | Final |\n| Supersedes | N/A |\n| Superseded by | N/A |\n{}", "", "| Superseded by | [0002: T](0002-b.md) |\n", "| Supersedes | [0001: T](0001-a.md) |\n"),
    ],
)  # fmt: skip
def test_fields_for_a_succession_are_filled_as_the_series_fills_them(repo, form, model, old, new):
    repo.write({A: form.format(""), B: form.format(""), C: form.format(model)})
    repo.ok("act", "supersede", "1", "--by", "2")
    assert old in repo.read(A)
    assert new in repo.read(B)
    assert repo.json("act", "supersede", "1", "--by", "2")["changed"] == []


@pytest.mark.parametrize(
    ("words", "code", "reason"),
    [
        ("supersede 1", 2, "needs --by"),
        ("accept 1 --by 2", 2, "only with supersede"),
        ("accept 1 --how now", 2, "for proposals"),
        ("supersede 1 --by 1", 1, "itself"),
        ("supersede 1 --by 9", 1, "no record"),
        ("supersede 1 --by 3", 1, "is superseded itself"),
        ("supersede 3 --by 2", 1, "already superseded"),
        ("supersede 1 --by PROP-7", 1, "is a proposal"),
        ("supersede 1 --by 5", 1, "frontmatter"),
        ("reject PROP-7", 1, "its actions are"),
        ("accept 3", 1, "already superseded"),
        ("accept 2", 1, "already implemented"),
        ("propose 1", 1, "not a draft"),
        ("accept 4", 1, "boxes to tick"),
        ("accept 5", 1, "frontmatter"),
        ("accept 6", 1, "by hand"),
    ],
)
def test_a_refusal_changes_nothing(repo, words, code, reason):
    repo.write({A: adr(1, "Accepted"), B: adr(2, "Implemented"), C: adr(3, "Superseded by ADR-1")})
    repo.write(
        {
            "docs/adr/0004-d.md": adr(4, "- [x] Proposed\n- [ ] Accepted"),
            "docs/adr/0005-e.md": "---\nstatus: a: b\n---\n",
        }
    )
    repo.write(
        {
            "docs/adr/0006-f.md": adr(6, "We will see what the board says."),
            "proposals/PROP-007-a-101010.md": proposal("PROP-007-a-101010"),
        }
    )
    before = repo.snapshot()
    done = repo.run("act", *words.split())
    assert reason in done.err
    assert done.code == code
    assert repo.snapshot() == before


def test_force_reinstates_a_record_and_adds_a_second_successor(repo):
    repo.write({A: adr(1, "Superseded by [2](0002-b.md)"), B: adr(2, "Accepted"), C: adr(3, "Accepted")})
    repo.ok("act", "supersede", "1", "--by", "3", "--force")
    assert repo.read(A) == adr(1, "Superseded by [2](0002-b.md)\n\nSuperseded by [3. T3](0003-c.md)")
    repo.write({A: adr(1, "Superseded by [2](0002-b.md)")})
    assert "was superseded by" in repo.run("act", "accept", "1", "--force").err
    assert repo.read(A) == adr(1, "Accepted")


def test_a_note_is_kept_once(repo, at):
    at("2026-03-04T05:06:07Z")
    repo.write({A: adr(1, "Proposed")})
    for _ in range(2):
        repo.ok("act", "reject", "1", "--note", "Too\n## costly.")
    assert repo.read(A) == adr(1, "Rejected\n\nRejected on 2026-03-04. Reason: Too ## costly.")


def test_a_dry_run_shows_both_records_and_writes_neither(adrs):
    before = adrs.snapshot()
    assert adrs.ok("act", "supersede", "1", "--by", "2", "--dry-run").count("+++") == 2
    assert adrs.snapshot() == before


def test_status_offers_a_command_that_works(repo):
    repo.write({A: adr(1, "Proposed")})
    repo.ok(*repo.json("status")["waiting"][0]["command"].split()[1:])
    assert repo.json("status")["waiting"] == []


CONFLICT = "<<<<<<< HEAD\nAccepted\n=======\nRejected\n>>>>>>> topic"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (adr(1, CONFLICT), "merge conflict"),
        (adr(1, CONFLICT).replace("\n", "\r\n"), "merge conflict"),
        (adr(1, "- 2025-01-02 proposed\n- 2025-02-03 accepted"), "several statuses"),
        ("# 1. A\n\n| Date | Status |\n|---|---|\n| 2025 | Proposed |\n| 2026 | Accepted |\n", "not read"),
        ('+++\nstatus = "proposed"\n+++\n# 1. A\n', "not read"),
    ],
)
@pytest.mark.parametrize("words", ["deprecate 1", "supersede 1 --by 2"])
def test_a_status_that_cannot_be_set_truly_is_left(repo, text, reason, words):
    repo.write({A: text, B: adr(2, "Accepted")})
    before = repo.snapshot()
    assert reason in repo.run("act", *words.split()).err
    assert repo.snapshot() == before


@pytest.mark.parametrize("struck", ["~~Proposed~~", "<del>Proposed</del>"])
def test_what_is_struck_out_is_not_the_status(repo, struck):
    repo.write({A: adr(1, f"{struck} Accepted"), B: adr(2, "Accepted")})
    repo.ok("act", "deprecate", "1")
    assert (repo.path / A).read_text(encoding="utf-8") == adr(1, f"{struck} Deprecated")


@pytest.mark.parametrize("line", ["* Situação: Aceito", "**Стан:** Прийнято", "Durum: Kabul edildi"])
def test_no_english_status_is_added_beside_one_in_another_language(repo, line):
    repo.commit({f"docs/adr/000{number}-x.md": f"# {number}. X\n\n{line}\n" for number in (1, 2, 3)})
    before = repo.snapshot()
    assert repo.run("act", "deprecate", "1").code == 1
    assert repo.snapshot() == before


def test_a_status_badge_that_is_left_is_named(adrs):
    adrs.write(adrs.adr(3, "x", "![](https://badges.invalid/badge/status-accepted-green)"))
    assert "its status badge was left alone" in adrs.run("act", "deprecate", "3").err


def test_a_note_with_a_nul_is_refused_and_changes_nothing(adrs):
    adrs.write({"proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010")})
    before = adrs.snapshot()
    for words in (("deprecate", "0001-first"), ("dismiss", "PROP-001")):
        done = adrs.run("act", *words, "--note", "a\0b")
        assert (done.code, "NUL" in done.out + done.err) == (1, True)
    assert adrs.snapshot() == before
