import shlex
import tomllib

import pytest

from helpers import posix_only, proposal, prose

A = "PROP-022-a-101010"


def test_it_mends_what_the_summary_counts_and_judges_the_rest(repo):
    body = "[PROP-001](PROP-001-b-111111.md#why) [gone](PROP-005-gone-111111.md)\n"
    repo.write({f"proposals/{A}.md": proposal("PROP-021-copied-090909", body, id="PROP-022")})
    repo.write({"proposals/PROP-003-b-111111.md": proposal("PROP-003-b-111111")})
    assert repo.run("doctor").out == "2 records in proposals: 1 error, 3 warnings, 3 fixable with --fix\n"
    before = repo.snapshot()
    preview = repo.run("doctor", "--diff")
    assert preview.code == 1
    assert f"+id: {A}\n" in preview.out
    assert repo.snapshot() == before
    done = repo.run("doctor", "--fix")
    assert done.code == 0
    assert done.out == "2 records in proposals: 1 warning\n"
    assert "fixed 3 findings in 1 file" in done.err
    assert repo.read(f"proposals/{A}.md") == proposal(A, body.replace("PROP-001", "PROP-003"))
    assert repo.json("doctor", "--fix")["changed"] == []


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("0010-x.md", "# 9. X\n", "# 10. X\n"),
        ("0010-x.md", "# ADR-0009: `X` 9\r\n", "# ADR-0010: `X` 9\r\n"),
        ("0010-x.rst", "9. X\n====\n", "10. X\n=====\n"),
        ("0010-x.adoc", "= ADR 9: X\n", "= ADR 10: X\n"),
        ("0010-x/README.md", "# 9. X\n", "# 10. X\n"),
    ],
)
def test_a_heading_takes_the_number_of_its_file(adrs, name, before, after):
    adrs.write({f"docs/adr/{name}": before})
    adrs.ok("doctor", "--fix", "--strict")
    assert adrs.read(f"docs/adr/{name}") == after


@pytest.mark.parametrize(
    "files",
    [
        {"docs/adr/0002-twin.md": "# 3. Twin\n"},
        {"docs/adr/0003-x.md": "---\nid: 4\n---\n# 4. X\n"},
        {"docs/adr/0003-x.md": "[it](0002-another.md)\n"},
        {"docs/adr/0003-cache.md": "Supersedes [it](0001-cache.md).\n"},
        {"docs/adr/0003-x.md": "# 4. X\n".encode("utf-16") + b"x"},
        {"docs/adr/0003-x.md": "# 4. X\n", "floodmark.toml": 'disable = ["heading-mismatch"]\n'},
    ],
)
def test_what_has_no_one_right_answer_is_neither_counted_nor_changed(adrs, files):
    adrs.write(files)
    before = adrs.snapshot()
    assert "fixable" not in adrs.run("doctor", "--fix").out
    assert adrs.snapshot() == before


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("md", "[ADR 3](./0003-cache.md#a 't') ADR 3", "[ADR 7](./0007-cache.md#a 't') ADR 3"),
        ("md", "[3 reasons](0003-cache.md) `[3](0003-cache.md)`", "[3 reasons](0007-cache.md) `[3](0003-cache.md)`"),
        ("md", "[0003-cache](</docs/adr/0003-cache.md>)", "[0007-cache](</docs/adr/0007-cache.md>)"),
        ("md", "[3. Cache](archive/0003-cache.md)", "[7. Cache](0007-cache.md)"),
        ("md", "[ADR-0003]\n\n[adr-0003]: 0003-cache.md", "[ADR-0007]\n\n[adr-0007]: 0007-cache.md"),
        ("md", "[3]\n\n[3]: 0003-cache.md\n[7]: x.md", "[3]\n\n[3]: 0007-cache.md\n[7]: x.md"),
        ("md", "[a](0004-two%20words.md)", "[a](0008-two%20words.md)"),
        ("rst", "`ADR 3 <0003-cache.md>`_", "`ADR 7 <0007-cache.md>`_"),
        ("adoc", "xref:0003-cache.md[ADR 3]", "xref:0007-cache.md[ADR 7]"),
        ("mediawiki", "[[0003-cache.md|ADR 3]]", "[[0007-cache.md|ADR 7]]"),
    ],
)
def test_a_link_follows_its_slug_and_its_label_with_it(adrs, suffix, before, after):
    path = f"docs/adr/0009-x.{suffix}"
    adrs.write(adrs.adr(3, "rival") | adrs.adr(7, "cache") | adrs.adr(8, "two words") | {path: f"Words.\n\n{before}\n"})
    adrs.ok("doctor", "--fix")
    assert ("broken-link", 9) not in adrs.findings()
    assert adrs.read(path) == f"Words.\n\n{after}\n"


def test_links_to_a_renamed_folder_are_mended_in_records_and_in_the_index(repo):
    repo.commit({f"specs/{name}/spec.md": prose(name) for name in ("001-a", "002-login", "003-b")})
    links = "[a](002-login/) [b](002-login/spec.md) [c](002-login/plan.md)\n"
    repo.commit({"specs/README.md": links, "specs/002-login/plan.md": "", "specs/003-b/spec.md": "[a](../002-login)\n"})
    repo.git("mv", "specs/002-login", "specs/004-sign-in")
    repo.ok("doctor", "--fix", "--strict")
    assert repo.read("specs/README.md") == links.replace("002-login", "004-sign-in")
    assert repo.read("specs/003-b/spec.md") == "[a](../004-sign-in)\n"


@posix_only
def test_a_record_that_leads_out_of_the_project_is_not_fixable(adrs, tmp_path):
    (tmp_path / "outside.md").write_text("# 4. X\n")
    (adrs.path / "docs/adr/0003-x.md").symlink_to(tmp_path / "outside.md")
    assert "fixable" not in adrs.run("doctor", "--fix").out
    assert (tmp_path / "outside.md").read_text() == "# 4. X\n"


@pytest.mark.parametrize(
    "flags", ["--fix --staged", "--fix --ci", "--diff --accept-existing old", "--accept-existing="]
)
def test_flags_that_do_not_go_together(adrs, flags):
    assert adrs.run("doctor", *flags.split()).code == 2


FAULTS = {
    "duplicate-number": [{A: proposal(A), "PROP-022-b-111111": proposal("PROP-022-b-111111")}],
    "id-mismatch": [
        {A: proposal(A, id="PROP-022")},
        {A: proposal(A, id=None)},
        {A: proposal(A, id="22", title="a: b")},
    ],
    "id-format": [{"PROP-22-A": proposal("PROP-22-A")}, {"PROP-022a-b-101010": proposal("PROP-022a-b-101010")}],
    "bad-frontmatter": [{A: proposal(A, title="Ends in:")}, {A: "# A\n\n**Status:** proposed\n"}],
    "unreadable": [{"PROP-1234567890-a-101010": proposal("PROP-1234567890-a-101010")}],
    "legacy-name": [{"PROP-022": proposal("PROP-022")}],
    "bad-field": [
        {A: proposal(A, title=None)},
        {A: proposal(A, status="done")},
        {A: proposal(A, created="soon")},
        {"PROP-022": proposal("PROP-022", title=None), A: proposal(A)},
    ],
}


@pytest.mark.parametrize(("rule", "files"), [(rule, files) for rule in FAULTS for files in FAULTS[rule]])
def test_a_printed_command_mends_its_finding(repo, rule, files):
    repo.commit({f"proposals/{stem}.md": text for stem, text in files.items()})
    (fix,) = [finding["fix"] for finding in repo.json("doctor")["findings"] if finding["rule"] == rule]
    for blank, value in {"<TEXT>": "Words", "<STATUS>": "proposed", "<DATE>": "2026-01-02"}.items():
        fix = fix.replace(blank, value)
    repo.ok(*shlex.split(fix.partition("floodmark ")[2]))
    assert rule not in dict(repo.findings())


@pytest.mark.parametrize(
    "files",
    [
        {f"{A}.md": proposal(A, id="&a PROP-022")},
        {f"{A}.md": proposal(A, id="PROP-022", tags="[a")},
        {f"{A}.md": proposal(A, status="&a done")},
        {f"{A}.md": "---\nid: PROP-022\n"},
        {f"{A}.md": proposal(A, id="PROP-022").encode("utf-16") + b"x"},
        {"PROP-22.md": proposal("PROP-22", id="PROP-023")},
        {f"{A}.rst": "Status: proposed\n"},
    ],
)
def test_no_command_is_printed_that_would_refuse_the_file(repo, files):
    repo.write({f"proposals/{name}": text for name, text in files.items()})
    fixes = [finding["fix"] for finding in repo.json("doctor")["findings"]]
    assert fixes
    assert [fix for fix in fixes if "floodmark" in fix] == []


ROW = 'rule = "duplicate-number"\npaths = ["docs/adr/0002-second.md", "docs/adr/0002-twin.md"]\nreason = "C:\\\\ \\"é\\""\n'
INLINE = "{" + ",".join(ROW.splitlines()) + "}"
OLD_ROW = '{rule = "unreadable", number = 9, reason = "old"}'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("floodmark.toml", f"# Ours.\nversion = 1  # one\n|\n[[accept]]\n{ROW}|"),
        (
            "floodmark.toml",
            f"\ufeff# Ours.\n[series.adr]\ndir = 'docs/adr'|\n\n[[accept]]\n{ROW}|".replace("\n", "\r\n"),
        ),
        ("floodmark.toml", f"# accept = [\naccept = [{OLD_ROW}|, {INLINE}|]  # kept\n"),
        (
            "pyproject.toml",
            f"[tool.floodmark]\nversion = 1\n\n# Lint.\n[tool.ruff]\n|\n[[tool.floodmark.accept]]\n{ROW}|",
        ),
        ("pyproject.toml", f"[tool]\nfloodmark.version = 1\n|\n[[tool.floodmark.accept]]\n{ROW}|"),
    ],
)
def test_accepting_adds_to_the_config_and_keeps_every_byte(adrs, name, text):
    before, added, after = text.split("|")
    adrs.commit(adrs.adr(2, "twin") | {name: before + after})
    assert adrs.ok("doctor", "--accept-existing", 'C:\\ "é"').endswith("no findings, 1 accepted in the config")
    assert adrs.read(name) == before + added + after


def test_accepting_makes_a_config_once_and_covers_no_later_fault(adrs):
    adrs.commit(adrs.adr(2, "twin", "[a](0009-gone.md)") | {"pyproject.toml": "[tool.ruff]\n"})
    for flags, rules in (([], ["duplicate-number"]), (["--strict"], ["duplicate-number", "broken-link"])):
        adrs.ok("doctor", "--accept-existing", "old", *flags)
        assert [row["rule"] for row in tomllib.loads(adrs.read("floodmark.toml"))["accept"]] == rules
    adrs.commit(adrs.adr(2, "third"))
    assert adrs.findings() == [("duplicate-number", 2)]


def test_a_config_that_cannot_be_added_to_is_left(adrs):
    adrs.commit(adrs.adr(2, "twin") | {"pyproject.toml": "[tool]\nfloodmark = {version = 1}\n"})
    assert "cannot be added to" in adrs.run("doctor", "--accept-existing", "old").err
    assert adrs.git("status", "--porcelain") == ""
