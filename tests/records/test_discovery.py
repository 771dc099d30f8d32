"""Finding a project's series with no config, and never being confidently wrong about one."""

import re

import pytest

from helpers import Repo, proposal


def records(folder, numbers, name="{:04}-topic{}.md", text="# A title\n\nStatus: Accepted\n"):
    return {f"{folder}/{name.format(number, number)}".lstrip("/"): text for number in numbers}


def listed(repo):
    return sorted({record["series"] for record in repo.json("list")["records"]})


@pytest.mark.parametrize(
    ("files", "made"),
    [
        (records("pkg/docs/adr", [1]), "pkg/docs/adr/0002-new.md"),
        (records("ADR", [3, 7]), "ADR/0008-new.md"),
        (records("teps", [1, 2, 3], text="# T\n"), "teps/0004-new.md"),
        (records(".agents/architecture", [1, 2], "ADR-{:03}-t{}.md"), ".agents/architecture/ADR-003-new.md"),
        (records("docs/log", [1, 2, 3, 4]), "docs/log/0005-new.md"),
        (records("text", [1, 40, 900], text="# T\n") | {"0000-template.md": "# Title\n"}, "text/0901-new.md"),
        (records("", [1, 2, 9], "bip-{:04}.mediawiki", "<pre>\n  Status: Final\n</pre>\n"), "bip-0010.mediawiki"),
        (records("adr", [1, 2], "odh-adr-model-serving-{:04}-t{}.md"), "adr/odh-adr-model-serving-0003-new.md"),
        (records("specs", [1, 2], "{:03}-t{}/spec.md"), "specs/003-new/spec.md"),
        (records("keps", [77, 169, 420], "{}-t{}/README.md"), "keps/421-new/README.md"),
        ({f"rfcs/000{n}-t/000{n}-t.md": "# T\n" for n in (1, 2)}, "rfcs/0003-new/0003-new.md"),
        ({f"000{n}-t/000{n}-t.md": "# T\n" for n in (1, 2)}, "0003-new/0003-new.md"),
        (records("oeps", [1]) | records("oeps/decisions", [2, 3]), "oeps/0004-new.md"),
        (records("papers", [1, 2, 3], "p{:04}.md"), "papers/p0004.md"),
        (records("docs/adr", [1, 2], "决策-{:03}.md"), "docs/adr/决策-003.md"),
        (records("rfd", [1, 2], "{:04}/README.adoc", "= T\n"), "rfd/0003/README.adoc"),
        (records("rfcs/accepted", [1, 3]) | records("rfcs/proposed", [2]), "rfcs/proposed/0004-new.md"),
        (
            records("docs/adr/2024", [1]) | records("docs/adr/oauth2", [2]) | records("docs/adr", [3]),
            "docs/adr/0004-new.md",
        ),
        (
            records("backlog/tasks", [2], "task-{} - t{}.md")
            | records("backlog/completed", [1], "task-{} - t{}.md")
            | records("backlog/archive/tasks", [7], "task-{} - t{}.md"),
            "backlog/tasks/task-8 - new.md",
        ),
        (
            records(".backlog/tasks", [1], "task-{}.md") | records(".backlog/completed", [2], "task-{}.md"),
            ".backlog/tasks/task-3.md",
        ),
        (records("final", [1, 5]) | records("draft", [2]) | records("withdrawn", [9]), "draft/0010-new.md"),
        (records("docs/adr", [2, 3]) | records("docs/adr-archive", [1, 4]), "docs/adr/0005-new.md"),
        (records("docs/adr", [1]) | records("docs/archive/adr", [2]), "docs/adr/0003-new.md"),
        (records("handbook/decisions", [1, 2], "{:02}-t{}.md", "# T\n"), "handbook/decisions/03-new.md"),
        (records("design/proposals", [1, 2, 3], "{}-t{}.md"), "design/proposals/4-new.md"),
        (records("apps/blog/docs/adr", [1]), "apps/blog/docs/adr/0002-new.md"),
        (
            {"docs/log/0001-a.md": "# ADR-0001: A\n", "docs/log/0002-b.md": "# ADR-0002: B\n"},
            "docs/log/0003-new.md",
        ),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_series_is_found_counted_and_continued(repo, files, made, is_committed):
    (repo.commit if is_committed else repo.write)(files)
    assert repo.json("doctor")["records"] == len(files) - ("0000-template.md" in files)
    assert repo.json("allocate", "new")["path"] == made
    assert repo.findings() == []


@pytest.mark.parametrize(
    "files",
    [
        records("book/src", range(1, 9), "{:02}-chapter{}.md", "# T\n"),
        records("docs/guide", range(1, 9), "{:03}-part{}.md", "# T\n"),
        records("docs/steps", range(1, 9), "{:03}-part{}.md", "# T\n"),
        records("db/migrations", range(1, 9)),
        records("", range(1, 6), "PHASE_{}_DONE{}.md"),
        records("", range(1, 6), "RELEASE-{}.{}.md", "# T\n"),
        records("tests/fixtures/docs/adr", range(1, 9)),
        records("src/__fixtures__/adr", range(1, 9)),
        records("vendor/lib/docs/adr", range(1, 9)),
        records("notes", range(1, 9), "2026-01-{:02}-n{}.md"),
        records("pkg/docs/adr", range(1, 9)) | {"pkg/floodmark.toml": ""},
        records("pkg/docs/adr", range(1, 9)) | {"floodmark.toml": 'exclude = ["pkg/*"]\n'},
    ],
)
def test_look_alikes_are_no_series(repo, files):
    repo.commit(files)
    done = repo.run("doctor")
    assert done.code == 2
    assert "no numbered records under" in done.err


def test_an_ignored_series_is_continued_rather_than_a_new_one_started(repo):
    repo.commit({".gitignore": "private/\n"})
    repo.write(records("private/decisions", [1, 2]))
    assert repo.json("allocate", "new")["path"] == "private/decisions/0003-new.md"


def test_a_branch_from_before_the_first_record_continues_the_series_of_main(repo):
    repo.git("branch", "early")
    repo.commit(records("handbook/adr", [1, 2], "DEC-{:03}-t{}.md"))
    repo.git("checkout", "-q", "early")
    assert repo.json("allocate", "new")["path"] == "handbook/adr/DEC-003-new.md"


def test_the_prefix_comes_from_history(repo):
    old = records("docs/decisions", [1, 2], "DEC-{:03}-t{}.md")
    repo.commit(old | {"docs/decisions/README.md": ""})
    repo.commit(dict.fromkeys(old))
    assert repo.ok("allocate", "new") == "DEC-003-new"


def test_records_outside_a_sparse_checkout_are_read_from_git(adrs):
    adrs.commit(adrs.adr(2, "twin") | {"src/a.py": ""})
    adrs.git("sparse-checkout", "set", "src")
    assert adrs.findings() == [("duplicate-number", 2)]
    assert adrs.ok("allocate", "new") == "0003-new"
    assert "Status: Proposed" in adrs.read("docs/adr/0003-new.md")


def test_the_usual_folder_stays_the_default_and_keeps_its_name_also_after_init(adrs):
    adrs.commit(records("pkg/adr", [1, 2, 3, 4]) | records("specs", [1], "{:03}-t{}/spec.md"))
    for following in ("0003-new", "0004-new"):
        assert listed(adrs) == ["adr", "pkg/adr", "specs"]
        assert adrs.ok("allocate", "new") == following
        adrs.ok("init")
    assert "[series.specs]" in adrs.read("floodmark.toml")
    assert adrs.ok("allocate", "new", "--series", "pkg/adr/") == "0005-new"


def test_with_no_likely_default_allocate_asks_which(repo):
    repo.commit(records("a/adr", [1]) | records("b/adr", [1]))
    done = repo.run("allocate", "new")
    assert done.code == 2
    assert "a/adr, b/adr" in done.err


def test_an_empty_usual_folder_is_no_default_beside_real_records(repo):
    repo.commit(records("handbook/adr", [1, 2]) | {"proposals/README.md": ""})
    assert repo.json("allocate", "new")["path"] == "handbook/adr/0003-new.md"


def test_a_subfolder_that_restarts_the_count_is_its_own_series_and_any_other_overlap_a_duplicate(adrs):
    adrs.commit(records("docs/adr/mobile", [1, 2, 9]) | records("docs/adr/web", [3]))
    assert adrs.findings() == []
    assert adrs.json("next")["next"] == 4
    assert adrs.json("next", "--series", "mobile")["next"] == 10
    adrs.write(records("docs/adr/web", [2]))
    assert ("duplicate-number", 2) in adrs.findings()


@pytest.mark.parametrize("option", ["--dir", "--series"])
def test_naming_a_subfolder_puts_the_record_there_under_the_shared_count(adrs, option):
    adrs.commit(records("docs/adr/web", [3]) | adrs.adr(4, "later"))
    assert adrs.json("allocate", "new", option, "docs/adr/web")["path"] == "docs/adr/web/0005-new.md"


def test_a_subfolder_on_another_branch_counts(adrs):
    adrs.branch("side", records("docs/adr/security", [3]))
    assert adrs.json("next")["next"] == 4
    adrs.write(adrs.adr(3, "ours"))
    assert adrs.findings() == [("branch-collision", 3)]


def test_notes_and_images_below_a_series_hold_no_number(adrs):
    adrs.commit(dict.fromkeys(["docs/adr/notes/2024-plan.md", "docs/adr/images/0040-a.png", "docs/adr/404.html"], ""))
    assert adrs.findings() == []
    assert adrs.json("next")["next"] == 3


def test_sibling_folders_share_a_count_when_the_config_says_so(repo):
    config = '[series.ideas]\ndir = "ideas/a"\nalso = ["old/ideas"]\n'
    repo.commit(records("ideas/a", [1]) | records("old/ideas", [5]) | {"floodmark.toml": config})
    assert repo.json("allocate", "new")["path"] == "ideas/a/0006-new.md"


def test_each_prefix_in_a_folder_counts_for_itself_also_after_init(repo):
    repo.commit(records("specs", [1, 2, 3], "REQ-{:03}-t{}.md") | records("specs", [1], "TASK-{:03}-t{}.md"))
    assert repo.ok("allocate", "a", "--series", "specs") == "REQ-004-a"
    assert repo.ok("allocate", "b", "--series", "task") == "TASK-002-b"
    repo.ok("init")
    assert repo.ok("allocate", "c", "--series", "task") == "TASK-003-c"
    assert repo.findings() == []


def test_folder_records_collide_in_the_tree_and_across_branches(repo):
    repo.commit(records("specs", [1, 2], "{:03}-t{}/spec.md") | {"specs/002-t2/01-research.md": ""})
    repo.branch("side", {"specs/003-theirs/spec.md": "# Theirs\n"})
    repo.write({"specs/003-ours/spec.md": "# Ours\n", "specs/002-twin/README.md": "# Twin\n"})
    assert ("duplicate-number", 2) in repo.findings()
    assert ("branch-collision", 3) in repo.findings()
    assert repo.ok("resolve-id", "specs/003-ours/") == "MATCH|003-ours"


def test_what_stands_beside_a_record_is_no_duplicate(adrs):
    beside = ["0002-second/README.md", "0002-second.rst", "0002-2-second-try.md", "reviews/0002-second-REVIEW.md"]
    adrs.commit({f"docs/adr/{path}": "Words.\n" for path in beside})
    assert adrs.ok("doctor", "--strict") == "2 records in docs/adr: no findings, 4 numbered files set aside"


@pytest.mark.parametrize(
    "path",
    [
        "_0005-kiln.md",
        "[ADR-0005] kiln.md",
        "DRAFT-0005-kiln.md",
        "0005-kiln.org",
        "0005-kiln.png",
        "5-kiln.txt",
        "0005-kiln/notes.txt",
    ],
)
def test_an_entry_that_cannot_be_read_raises_the_mark_and_is_named(adrs, path):
    adrs.commit({f"docs/adr/{path}": "x"})
    entry = f"docs/adr/{path.partition('/')[0]}"
    assert [(found["rule"], found["paths"]) for found in adrs.json("doctor")["findings"]] == [("unread-entry", [entry])]
    done = adrs.run("allocate", "new", "--dry-run")
    assert done.out == "0006-new\n"
    assert entry in done.err
    adrs.commit({f"docs/adr/{path}": None})
    assert adrs.json("next")["next"] == 6


@pytest.mark.parametrize("folder", ["docs/adr", "handbook/decisions"])
def test_no_readable_record_beside_numbered_entries_is_exit_2(repo, folder):
    repo.commit(records(folder, [1, 2], "{:04}-t{}.org") | {f"{folder}/README.md": ""})
    done = repo.run("doctor")
    assert done.code == 2
    assert f"{folder}/0001-t1.org" in done.err
    assert repo.json("allocate", "new")["path"] == f"{folder}/0003-new.md"


@pytest.mark.parametrize("words", [("doctor",), ("allocate", "new"), ("allocate", "new", "--dir", "pkg/adr")])
def test_a_series_named_by_date_is_explained_and_not_numbered(repo, words):
    repo.commit(records("pkg/adr", [1, 2], "202009{:02}-t{}.md"))
    done = repo.run(*words)
    assert done.code == 2
    assert "named by date" in done.err
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize(
    ("text", "is_pointer"),
    [
        ("Moved to [ADR 1](0001-first.md).\n", True),
        ("# Old name\n\nThis ADR was renamed after review. Please see 0001-first.md.\n", True),
        ("See [the first](0001-first.md).\n", True),
        ("# Redis\n\nWe moved the cache to Redis, for the reasons in 0001-first.md.\n", False),
        ("# Redis\n\nUse Redis.\n\nSee 0001-first.md.\n", False),
    ],
)
def test_only_what_says_where_it_went_is_a_pointer(adrs, text, is_pointer):
    adrs.commit({"docs/adr/0002-other.md": text})
    assert adrs.findings() == ([] if is_pointer else [("duplicate-number", 2)])


def test_the_commit_hook_finds_the_same_series_in_the_index(repo):
    repo.commit(records("pkg/rfd", [1, 2], "{:04}-t{}/README.adoc", "= T\n"))
    repo.write({"pkg/rfd/0002-twin/README.adoc": "= Twin\n"})
    repo.git("add", ".")
    assert ("duplicate-number", 2) in repo.findings("--staged", "--new-only")


def test_without_git_the_disk_is_searched(tmp_path):
    folder = Repo(tmp_path)
    folder.write(records("a/b/decisions", [1]) | records("node_modules/x/adr", [1]) | {"floodmark.toml": ""})
    assert folder.ok("doctor") == "1 record in a/b/decisions: no findings"


@pytest.mark.parametrize(
    "files",
    [
        records("design", [1, 2]),
        records("design", range(1, 8), text="# T\n"),
        records("design", range(1, 8), "{:02}-t{}.md"),
        records("teps", [4, 5, 6], "{:04}.txt"),
        records(".kiro/specs", [1, 2], "{:03}-t{}/requirements.md"),
        records("memory/decisions", [1, 2]),
    ],
)
def test_beside_what_may_be_a_series_none_is_started(repo, files):
    repo.commit(files)
    for words in (["doctor"], ["allocate", "new"], ["init"]):
        done = repo.run(*words)
        assert done.code == 2
        assert "cannot tell whether" in done.err
    assert repo.git("status", "--short") == ""


def test_a_doubt_is_settled_by_init_or_by_exclude(repo):
    repo.commit(records("design", [1, 2]))
    repo.ok("init", "--dir", "design")
    assert repo.ok("allocate", "new", "--dry-run") == "0003-new"
    repo.write({"floodmark.toml": 'exclude = ["design"]\n'})
    assert repo.ok("allocate", "new").startswith("PROP-001")


def test_a_doubt_is_noted_beside_an_empty_usual_folder(repo):
    repo.commit(records("design", [1, 2]) | {"docs/adr/README.md": ""})
    assert "the documents in design" in repo.run("doctor").err


def test_a_template_in_the_folder_marks_a_series(repo):
    repo.commit(records("design", [2775, 12750, 12914], "{}-t{}.md", "# T\n") | {"design/TEMPLATE.md": "# Title\n"})
    assert repo.ok("doctor") == "3 records in design: no findings"


@pytest.mark.parametrize(
    "files",
    [
        records("docs/adr", [1, 2], "2025-{:03}-t{}.md"),
        records("docs/adr", [1, 2], "ADR-2025-{:02}-t{}.md"),
        records("docs/adr", [1, 2], "2501{:02}-t{}.md"),
        records("proposals", [1, 2], "2025-01-{:02}-t{}.md"),
        records("specs", [1, 2], "202501{:02}-120000-t{}/spec.md") | {".specify/init.json": ""},
    ],
)
def test_other_names_by_date_are_not_numbered_either(repo, files):
    repo.commit(files)
    for words in (["allocate", "new"], ["init"], ["doctor", "--staged"]):
        assert "named by date" in repo.run(*words).err
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize(
    "path",
    [
        "ja/0002-second.md",
        "i18n/fr/0001-premier.md",
        "0002-second-zh-CN.md",
        "0002-second_ja.md",
        "0002-second-implementation-plan.md",
        "diagrams/0002-flow.md",
    ],
)
def test_translations_and_working_papers_are_no_duplicates(adrs, path):
    adrs.commit({f"docs/adr/{path}": "Words.\n"})
    assert adrs.ok("doctor", "--strict") == "2 records in docs/adr: no findings, 1 numbered file set aside"


def test_of_two_languages_the_fuller_is_continued(repo):
    repo.commit(records("docs/adr/en", [1, 2]) | records("docs/adr/ja", [1, 2, 3]))
    assert repo.json("allocate", "new")["path"] == "docs/adr/ja/0004-new.md"


def test_an_area_that_is_named_like_working_papers_still_counts(adrs):
    adrs.commit(records("docs/adr/research", [3, 4]))
    assert adrs.json("next")["next"] == 5


@pytest.mark.parametrize(
    "files",
    [
        records("rfcs/accepted", [1, 2]) | records("rfcs/proposed", [1], "{:04}-twin.md"),
        records("docs/adr", [1, 2]) | records("docs/adr/web", [1, 3], "{:04}-twin{}.md"),
    ],
)
def test_a_second_number_1_alone_restarts_no_count(repo, files):
    repo.commit(files)
    assert repo.findings() == [("duplicate-number", 1)]


def test_an_annex_that_counts_from_1_again_is_its_own_series(adrs):
    adrs.commit(records("docs/adr-archive", [1, 2, 3]))
    assert adrs.findings() == []
    assert adrs.json("next")["next"] == 3


def test_a_few_records_with_no_prefix_count_apart_from_many_with_one(adrs):
    adrs.commit(records("docs/adr", range(1, 9), "SEC-{:03}-t{}.md"))
    assert adrs.findings() == []
    assert adrs.ok("allocate", "new") == "0003-new"


def test_a_series_sorted_by_year_goes_on_in_this_year(repo):
    repo.commit(records("docs/adr/2019", [1, 2], "{:02}-t{}.md") | records("docs/adr/2020", [3], "{:02}-t{}.md"))
    assert repo.json("doctor")["records"] == 3
    assert re.fullmatch(r"docs/adr/20(?!19|20)\d\d/04-new.md", repo.json("allocate", "new")["path"])


def test_proposals_in_a_subfolder_keep_their_numbers(repo):
    repo.commit({"proposals/accepted/PROP-004-kiln-101010.md": proposal("PROP-004-kiln-101010")})
    assert repo.findings() == []
    assert repo.json("allocate", "new")["path"].startswith("proposals/PROP-005-new")


def test_phases_of_a_plan_are_no_duplicates(adrs):
    adrs.commit(records("docs/plans", [1, 2, 3], "PHASE-{}-plan.md") | {"docs/plans/PHASE-1-done.md": ""})
    assert adrs.findings() == []


def test_records_in_groups_that_cannot_be_read_are_no_all_clear(repo):
    repo.commit(records("docs/adr/100-core", [101, 102]))
    assert repo.run("doctor").code == 2


def test_a_series_on_another_branch_is_continued(repo):
    repo.branch("side", records("docs/adr", [1, 2]))
    assert repo.json("allocate", "new")["path"] == "docs/adr/0003-new.md"


def test_an_ignored_series_is_continued_from_another_worktree(repo):
    repo.commit({".gitignore": "private/\n"})
    repo.write(records("private/decisions", [1, 2]))
    assert repo.worktree("side").json("allocate", "new")["path"] == "private/decisions/0003-new.md"


@pytest.mark.parametrize("path", ["NNNN-title.md", "ADR-0000.md", "tools/adr-template.md.template"])
def test_a_template_is_found_under_other_names(adrs, path):
    adrs.commit({f"docs/adr/{path}": "# NNNN. Title\n\n## Costs\n"})
    assert "## Costs" in adrs.read(adrs.json("allocate", "new")["path"])


def test_a_draft_that_waits_for_its_number_is_no_template(adrs):
    adrs.commit({"docs/adr/XXXX-kiln.md": "# XXXX. Buy a kiln\n\n## Costs\n"})
    assert "## Costs" not in adrs.read(adrs.json("allocate", "new")["path"])


def test_with_no_open_stage_a_record_starts_beside_the_template(repo):
    repo.commit(records("accepted", [1]) | records("implemented", [2, 3]) | {"accepted/0000-template.md": "# T\n"})
    assert repo.json("allocate", "new")["path"] == "accepted/0004-new.md"


def test_a_series_within_another_is_not_the_default_whatever_its_name(repo):
    repo.commit(records("text", [1, 2, 3, 4]) | records("text/dependencies/rfcs", [1, 2]))
    done = repo.run("allocate", "new")
    assert done.code == 2
    assert "several series" in done.err


def test_folders_named_by_year_are_a_sign_of_a_series(repo):
    repo.commit({f"designs/{2020 + index % 3}-topic{index}/README.md": "# A title\n" for index in range(15)})
    done = repo.run("allocate", "new")
    assert done.code == 2
    assert "designs may be where this project keeps them" in done.err


@pytest.mark.parametrize(("numbers", "is_named"), [([1004, 1005, 1009], True), ([1001, 1002, 1003], False)])
def test_a_folder_beside_the_series_that_may_share_its_numbers_is_named(repo, numbers, is_named):
    name = "FS-{}-topic{}.md"
    repo.commit(records("RFCs", [1001, 1002, 1003], name) | records("release-4", numbers, name, "# T\n"))
    for verb in (["doctor"], ["allocate", "new", "--dry-run"]):
        assert ("RFCs and release-4 may share one sequence" in repo.run(*verb).err) == is_named
