"""Every numbered file is accounted for, the config decides, and what is in doubt is asked."""

import posixpath
import random
import tomllib

import pytest

from checks.pasting import paste
from floodmark.support.git import index
from records.test_discovery import records

LISTED = {"floodmark.toml": '[series.adr]\ndir = "docs/adr"\n'}


def set_aside(repo):
    return {posixpath.relpath(row["path"], "docs/adr"): row["reason"] for row in repo.json("doctor")["set_aside"]}


def asked(repo, *options):
    """What allocate asks. It has spent nothing."""
    before = repo.snapshot()
    done = repo.run("allocate", "new", *options)
    assert done.code == 2, done
    assert repo.snapshot() == before
    assert not (repo.path / ".git/floodmark/claims").exists()
    return done.err


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("0002-second.de.md", "part of 0002-second.md"),
        ("0002-review.md", "part of 0002-second.md"),
        ("0002-second-amendment-1.md", "part of 0002-second.md"),
        ("0002/README.md", "part of 0002-second.md"),
        ("0002-second.pdf", "another format"),
        ("0002-flow.png", "asset"),
        ("0000-template.md", "not a record's"),
        ("2026-01-05-notes.md", "by date"),
        ("examples/0002-sample.md", "its folder"),
        ("notes/01-intro.md", "its folder"),
        ("../0007-astray.md", "beside"),
        ("SEC-004-keys.md", "another prefix"),
        ("archive/2026-01-05-0007-old.md", "its number counts"),
    ],
)
def test_what_is_set_aside_has_a_reason(adrs, path, reason):
    adrs.commit({f"docs/adr/{path}": "Words.\n"})
    assert adrs.findings() == []
    assert list(set_aside(adrs)) == [path]
    assert reason in set_aside(adrs)[path]


def test_a_pointer_is_set_aside(adrs):
    adrs.commit({"docs/adr/0003-short.md": "See [the first](0001-first.md).\n"})
    assert "points to another record" in set_aside(adrs)["0003-short.md"]


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("0002-contract-addenda.md", "duplicate-number"),
        ("0002-appendix-layout.md", "duplicate-number"),
        ("0002-second-review-board.md", "duplicate-number"),
        ("0002-2-phase-commit/README.md", "duplicate-number"),
        ("0002-hire/README.md", "duplicate-number"),
        ("0002-hire/plan.md", "unread-entry"),
        ("0002-hire.markdown", "unread-entry"),
        ("0002-hire", "unread-entry"),
        ("web/0002-hire.txt", "unread-entry"),
        ("archive/2026-01-05-0002-hire/README.md", "unread-entry"),
    ],
)
def test_another_document_at_a_taken_number_is_reported(adrs, path, rule):
    adrs.commit({f"docs/adr/{path}": "# Hire\n"})
    assert adrs.findings() == [(rule, 2)]


@pytest.mark.parametrize(
    "files",
    [
        {"archive/2026-01-05-0007-old.md": ""},
        {"archive/20260105-0007-old/README.md": ""},
        {"proposed/kiln.md": "---\nid: ADR-0007\n---\n"},
        {"kiln.md": "# ADR-7: A kiln\n"},
    ],
)
def test_a_number_counts_wherever_a_file_carries_it(adrs, files):
    adrs.write({f"docs/adr/{path}": text for path, text in files.items()})
    assert adrs.ok("allocate", "new") == "0008-new"


def test_a_figure_in_a_note_is_no_number(adrs):
    adrs.write(
        {"docs/adr/tips.md": "# 10. Tips\n", "docs/adr/2026-01-05-0930-call.md": "", "docs/adr/a.md": "# RFC 7807: a\n"}
    )
    assert adrs.ok("allocate", "new") == "0003-new"


@pytest.mark.parametrize("folder", ["safety", "research", "examples", "security-rfcs"])
def test_a_listed_series_keeps_every_subfolder_until_the_config_parts_them(adrs, folder):
    adrs.commit(LISTED | records(f"docs/adr/{folder}", [1, 2, 9]))
    assert adrs.findings() == [("duplicate-number", 1), ("duplicate-number", 2)]
    assert adrs.json("next")["next"] == 10
    adrs.ok("init", "--dir", f"docs/adr/{folder}")
    assert adrs.findings() == []
    assert adrs.json("next")["next"] == 3


def test_init_writes_down_what_was_guessed(adrs):
    adrs.commit(records("docs/adr/mobile", [1, 2]) | records("docs/adr/ja", [1, 2]) | records("docs/adr/examples", [2]))
    before = adrs.ok("doctor", "--strict")
    adrs.ok("init")
    assert tomllib.loads(adrs.read("floodmark.toml"))["exclude"] == ["docs/adr/examples", "docs/adr/ja"]
    assert adrs.ok("doctor", "--strict") == before


@pytest.mark.parametrize(
    "config",
    [
        {
            "floodmark.toml": '# Ours\r\n[series.adr]\r\ndir = "docs/adr"  # here\r\n\r\n[[accept]]\r\nrule = "unreadable"\r\nnumber = 1\r\nreason = "r"\r\n'
        },
        {
            "pyproject.toml": '# Ours\n[tool.floodmark.series.adr]\ndir = "docs/adr"  # here\n\n[tool.ruff]\nfix = true\n'
        },
    ],
)
def test_a_series_that_the_config_lacks_is_checked_until_its_fix_lists_it(adrs, config):
    adrs.commit(config | records("shop/adr", [1, 2]) | {"shop/adr/0002-twin.md": "# Twin\n"})
    assert adrs.findings() == [("duplicate-number", 2), ("unlisted-series", None)]
    assert adrs.findings("--new-only") == []
    assert paste(adrs, adrs.json("doctor")["findings"][1]["fix"].rpartition(": ")[2]).code == 0
    assert adrs.findings() == [("duplicate-number", 2)]
    assert adrs.ok("allocate", "new") == "0003-new"
    (file,) = config
    assert set(config[file].splitlines(True)) <= set(adrs.read(file).splitlines(True))


def test_a_folder_that_was_moved_is_checked_and_not_started_again(adrs):
    adrs.commit(LISTED)
    adrs.git("mv", "docs/adr", "docs/decisions")
    assert adrs.findings() == [("unlisted-series", None)]
    assert "--series decisions" in asked(adrs)


def test_a_records_own_folder_is_no_series(repo):
    repo.commit(records("specs", [1, 2], "{:03}-t{}/spec.md") | records("specs/002-t2/adr", [1, 2, 3]))
    assert repo.ok("doctor") == "2 records in specs: no findings, 3 numbered files set aside"


def test_a_commit_hears_of_a_doubtful_folder_only_if_a_number_is_repeated(adrs):
    adrs.commit(records("docs/designs", [1, 2, 3], text="# T\n"))
    assert "init --dir docs/designs" in adrs.run("doctor").err
    assert adrs.run("doctor", "--staged").err == ""
    assert adrs.ok("allocate", "new") == "0003-new"
    adrs.commit({"docs/designs/0003-twin.md": "# T\n"})
    assert "docs/designs" in adrs.run("doctor", "--staged").err


def test_the_summary_says_where_it_did_not_look(adrs, monkeypatch):
    monkeypatch.setattr(index, "_SMALL_INDEX", 1)
    adrs.write(records("shop/adr", [1]))
    assert adrs.ok("doctor") == "2 records in docs/adr: no findings, untracked files not searched for other series"
    adrs.commit()
    assert adrs.json("doctor")["records"] == 3


@pytest.mark.parametrize(("also", "following"), [(["--also", "tools"], "0007-new"), ([], "0006-new")])
def test_sibling_folders_that_may_be_one_sequence_are_asked_about(repo, also, following):
    repo.commit(records("ideas", [1, 3, 5]) | records("tools", [2, 4, 6]))
    for option in ("--series", "--dir"):
        assert "init --dir ideas --also tools" in asked(repo, option, "ideas")
    assert repo.run("init").code == 2
    assert "may share one sequence" in repo.run("next", "--series", "ideas").err
    repo.ok("init", "--dir", "ideas", *also)
    assert repo.ok("allocate", "new") == following


def test_a_category_is_asked_for(repo):
    repo.commit(records("docs/adr/shop", [1, 3]) | records("docs/adr/studio", [2]))
    assert "docs/adr/shop, docs/adr/studio" in asked(repo)
    assert repo.json("next")["next"] == 4
    assert repo.json("allocate", "new", "--series", "docs/adr/studio")["path"] == "docs/adr/studio/0004-new.md"


def test_a_series_that_has_turned_to_dates_is_asked_about(adrs):
    adrs.commit(records("docs/adr", [1, 2, 3, 4], "202501{:02}-t{}.md"))
    assert "named by date" in asked(adrs)
    assert "named by date" in adrs.run("next").err
    adrs.ok("allocate", "new", "--number", "3")
    adrs.commit()
    assert adrs.json("allocate", "next")["number"] == 4


@pytest.mark.parametrize(
    ("numbers", "subject", "is_asked"),
    [
        ([12, 31, 47, 88, 105], "Add", True),
        ([1, 3, 6, 8, 11], "Add (#{})", True),
        ([1, 3, 6, 8, 11], "Add (#9{})", False),
    ],
)
def test_the_numbers_of_pull_requests_are_not_counted_on(repo, numbers, subject, is_asked):
    for number in numbers:
        repo.write(records("rfcs", [number]))
        repo.git("add", ".")
        repo.git("commit", "-qm", subject.format(number))
    assert repo.json("next")["next"] == numbers[-1] + 1
    if is_asked:
        assert "--number" in asked(repo)
    assert repo.json("allocate", "new", *["--accept-jump"] * is_asked)["number"] == numbers[-1] + 1


@pytest.mark.parametrize(
    ("files", "are_deleted"),
    [
        ({"backlog/config.yml": ""}, False),
        ({"handbook/decisions/use-gas.md": ""}, False),
        (records("design", [1, 2, 3], "2025-01-{:02}-t{}.md"), False),
        (records("docs/adr", [1, 2]), True),
    ],
)
def test_proposals_are_not_started_beside_a_sign_of_another_series(repo, files, are_deleted):
    repo.commit(files)
    if are_deleted:
        repo.git("rm", "-qr", "docs")
        repo.commit()
    assert "--dir" in asked(repo)
    (repo.path / "proposals").mkdir()
    assert repo.ok("allocate", "new", "--dir", "proposals").startswith("PROP-001")


def test_a_series_with_no_records_is_never_chosen_over_one_that_has_them(repo):
    repo.ok("init")
    repo.commit(repo.adr(1, "first"))
    assert "--series adr" in asked(repo)


def test_records_that_link_to_the_pull_request_of_their_number_are_not_counted_on(repo):
    repo.commit({f"rfcs/000{n}-t.md": f"# T\n\nPR: https://example.invalid/pull/{n}\n" for n in range(1, 6)})
    assert "--number" in asked(repo)


def test_a_heading_that_every_record_has_is_no_title(repo):
    repo.commit(records("rfcs", [1, 2], text="# Meta\n\n- Name: Gas\n") | {"rfcs/template.md": "# Meta\n\n- Name: ?\n"})
    assert repo.read(repo.json("allocate", "wheel")["path"]) == "# Meta\n\n- Name: wheel\n"


def test_a_decision_about_templates_is_no_template(adrs):
    adrs.commit({"docs/adr/invoice-template.md": "# Invoice template\n\n## Context\n\nPurple, with a {logo}.\n"})
    assert "Purple" not in adrs.read(adrs.json("allocate", "new")["path"])


NAMED = ("docs/adr", "rfcs", "pkg/docs/decisions", "specs", "design/proposals", "teps")
HOMES = (*NAMED, "docs/designs", "text")
FORMS = (
    "{n:04}-{slug}.md",
    "ADR-{n:03}-{slug}.md",
    "{n:03}-{slug}/README.md",
    "{n:04}-{slug}.rst",
    "KB_{n:03}_{slug}.md",
)
SLUGS = ("kiln", "glaze-review-board", "clay-addenda", "plan-the-shelves", "use-it", "3d-printing")


def varied_layout(chance):
    """Numbered files of many kinds in and around some series, and a second record at one of their numbers."""
    files, twins = {}, []
    for home in chance.sample(HOMES, chance.randint(1, 3)):
        form, count = chance.choice(FORMS), chance.randint(4, 9)
        text = chance.choice(["# T\n", "# T\n\nStatus: Accepted\n"])
        subfolders = chance.choice(
            [[""], [""], ["", "archive/"], ["", "web/"], ["shop/", "studio/"]][: 5 if home in NAMED else 4]
        )
        for number in range(1, count + 1):
            files[f"{home}/{subfolders[number % len(subfolders)]}{form.format(n=number, slug=f'topic{number}')}"] = text
        stem = form.format(n=2, slug="topic2").partition("/")[0].partition(".")[0]
        beside = f"{home}/{subfolders[0]}{stem}"
        others = [f"{beside}.de.md", f"{beside}-review.md", f"{beside}.png", f"{home}/0000-template.md"]
        others += [f"{home}/2025-03-04-notes.md", f"{home}/ja/{stem}.md", f"{home}/examples/{stem}.md"]
        others += [f"{home}/{form.format(n=count + 1, slug='x').partition('/')[0].partition('.')[0]}.org"]
        files |= dict.fromkeys(chance.sample(others, chance.randint(0, 4)), "Words.\n")
        twin = form.format(n=chance.randint(2, count), slug=chance.choice(SLUGS))
        twins.append((home, f"{home}/{chance.choice(subfolders)}{twin}", text))
    return files, chance.choice(twins)


@pytest.mark.parametrize("seed", range(40))
def test_each_numbered_file_is_in_one_group_and_no_duplicate_is_passed_in_silence(repo, seed):
    chance = random.Random(seed)
    files, (home, twin, text) = varied_layout(chance)
    repo.commit(files | repo.adr(1, "topic1") if not any(path.startswith("docs/adr/") for path in files) else files)
    if chance.random() < 0.4:
        repo.ok("init", "--no-noxfile")
    repo.commit({twin: text})
    done = repo.run("doctor", "--format", "json")
    findings = done.json["findings"]
    groups = [record["path"] for record in repo.json("list", "--all")["records"]]
    groups += [finding["paths"][0] for finding in findings if finding["rule"] == "unread-entry"]
    groups += [row["path"] for row in done.json["set_aside"]]
    assert sorted(set(groups) - {"docs/adr/0001-topic1.md"} | files.keys() & set(groups)) == sorted({*files, twin})
    assert len(groups) == len(set(groups))
    is_reported = any(finding["rule"] == "duplicate-number" and twin in finding["paths"] for finding in findings)
    assert is_reported or home in done.err


def test_a_stage_folder_beside_the_series_is_named_and_once_it_fits_is_asked_about(repo):
    repo.commit(repo.adr(1, "a") | repo.adr(3, "c") | repo.adr(5, "e") | {"docs/pending/0006-f.md": "# 6. F\n"})
    assert [one["path"] for one in repo.json("doctor")["set_aside"]] == ["docs/pending/0006-f.md"]
    repo.commit({f"docs/pending/000{number}-x.md": f"# {number}. X\n\nStatus: Proposed\n" for number in (2, 4)})
    repo.commit({"docs/pending/0006-f.md": "# 6. F\n\nStatus: Proposed\n"})
    done = repo.run("allocate", "g")
    assert done.code == 2
    assert "--dir docs/adr --also docs/pending" in done.err


def test_listing_a_moved_folder_makes_it_the_default(adrs):
    adrs.ok("init")
    adrs.git("mv", "docs/adr", "docs/decisions")
    adrs.ok("init", "--dir", "docs/decisions")
    assert adrs.json("allocate", "third")["path"] == "docs/decisions/0003-third.md"


def test_a_second_level_title_below_instructions_is_filled_in_where_it_stands(adrs):
    instructions = "# Instructions\n\nCopy this file.\n\n"
    adrs.write({"docs/adr/template.md": f"{instructions}## ADR-NNNN: Title\n\nStatus: Proposed\n"})
    adrs.ok("allocate", "kiln")
    assert adrs.read("docs/adr/0003-kiln.md").startswith(f"{instructions}## ADR-0003: kiln\n")


def test_the_choices_in_a_templates_status_cell_become_a_status(adrs):
    table = "| Status | Owner |\n|---|---|\n| {} | who |\n"
    adrs.write({"docs/adr/template.md": "# [short title]\n\n" + table.format(r"{Proposed \| Accepted}")})
    adrs.ok("allocate", "kiln")
    assert adrs.read("docs/adr/0003-kiln.md").endswith(table.format("Proposed"))
