import json
import shutil

import pytest

from helpers import Repo, finish, proposal


def test_the_first_record_starts_a_series_and_says_so(repo, at):
    at("2026-01-02T23:57:48Z")
    done = repo.run("allocate", "token-report")
    assert done == (0, "PROP-001-token-report-235748\n", "note: started a new series in proposals/\n")
    assert "\ntitle: token-report\nstatus: drafting\n" in repo.read("proposals/PROP-001-token-report-235748.md")
    repo.ok("doctor", "--strict")


def test_a_title_and_a_body_make_it_proposed_and_logged(hermit):
    options = ("--title", 'Say "hi" é', "--body-file", "-", "--source", "auto-detected", "--category", "bug")
    made = hermit.ok("allocate", "x", *options, "--tag", "a b", "--tag", "c", stdin="## Problem\nIt hurts.\n")
    text = hermit.read(f".hermit/proposals/{made}.md")
    assert "title: 'Say \"hi\" é'\nstatus: proposed\nsource: auto-detected\n" in text
    assert 'tags: ["a b", "c"]\n' in text
    assert text.endswith("\n\n## Problem\nIt hurts.\n\n## Operator Decision\n")
    row = json.loads(hermit.read(".hermit/state/proposal-metrics.jsonl"))
    assert row["type"] == "created"
    assert row["proposal_id"] == made
    assert row["category"] == "bug"
    assert row["tags"] == ["a b", "c"]


@pytest.mark.parametrize(
    "arguments",
    [(), ("x", "--category", "bugs"), ("x", "--body-file", "nope"), ("a" * 300,), ("x", "--tag", "a\nb"),
     ("x", "--reserve", "--tag", "a"), ("x", "--dry-run")],
)  # fmt: skip
def test_bad_input_and_dry_runs_spend_no_number(hermit, arguments):
    assert (hermit.run("allocate", *arguments).code == 0) == ("--dry-run" in arguments)
    assert hermit.json("next")["next"] == 1


def test_an_invalid_timezone_warns_and_means_utc(hermit, at):
    at("2026-01-02T03:04:05Z")
    hermit.write({".hermit/config.json": '{"timezone": "Mars/Base"}'})
    done = hermit.run("allocate", "x")
    assert done.out == "PROP-001-x-030405\n"
    assert "Mars/Base" in done.err


def test_ignored_archived_and_misnamed_files_count_but_other_folders_do_not(hermit):
    hermit.write({".hermit/proposals/archive/prop_41 odd.MD": "", ".hermit/proposals/drafts/PROP-090-x-101010.md": ""})
    assert hermit.ok("allocate", "x").startswith("PROP-042-")


def test_a_number_stays_spent_after_its_file_is_deleted_uncommitted(adrs):
    adrs.write({f"docs/adr/{adrs.ok('allocate', 'gone')}.md": None})
    assert adrs.ok("allocate", "x") == "0004-x"


def test_a_sibling_worktree_counts_as_it_stands_on_disk(adrs):
    adrs.worktree("other").write(adrs.adr(7, "uncommitted"))
    assert adrs.ok("allocate", "x") == "0008-x"


def test_history_counts_on_every_ref_and_detached_head(adrs):
    adrs.branch("side", adrs.adr(5, "was-here"))
    adrs.branch("later", {"docs/adr/0005-was-here.md": None}, start="side")
    adrs.git("branch", "-D", "side")
    assert adrs.json("next")["next"] == 6
    other = adrs.worktree("other")
    other.git("checkout", "-q", "--detach")
    other.commit(adrs.adr(9, "detached"))
    shutil.rmtree(other.path)
    assert adrs.json("next")["next"] == 10


def test_a_file_that_entered_in_a_merge_counts_whatever_the_git_config(adrs):
    for key, value in {"log.showSignature": "true", "diff.renames": "copies", "color.ui": "always",
                       "log.showRoot": "false", "log.follow": "true", "core.quotePath": "true",
                       "i18n.logOutputEncoding": "UTF-16", "log.diffMerges": "separate"}.items():  # fmt: skip
        adrs.git("config", key, value)
    adrs.branch("side", {"other.txt": "x"})
    adrs.commit({"mine.txt": "y"})
    adrs.git("merge", "--no-commit", "side")
    adrs.commit(adrs.adr(8, "größe"))
    adrs.commit({"docs/adr/0008-größe.md": None})
    assert adrs.ok("allocate", "x") == "0009-x"


def test_a_worktree_allocates_into_the_main_checkouts_hermit_folder(hermit):
    other = hermit.worktree("other")
    other.write({".hermit/config.json": "{}"})
    made = other.ok("allocate", "x")
    assert (hermit.path / f".hermit/proposals/{made}.md").exists()
    assert [path.name for path in (other.path / ".hermit").iterdir()] == ["config.json"]
    assert other.json("doctor", "--strict")["records"] == 1


def test_tracked_hermit_proposals_are_each_worktrees_own(repo):
    repo.commit({".hermit/proposals/PROP-001-a-101010.md": proposal("PROP-001-a-101010")})
    other = repo.worktree("other")
    assert (other.path / f".hermit/proposals/{other.ok('allocate', 'x')}.md").exists()
    assert not (other.path / ".hermit/state").exists()


def test_a_reservation_holds_its_number_until_a_record_fulfils_it(adrs, at):
    at("2026-01-02T03:04:05Z")
    assert adrs.ok("allocate", "later", "--reserve") == "0003-later"
    assert adrs.json("next")["outstanding"][0]["held_by"] == ["0003-later, reserved by tester at 2026-01-02T03:04:05Z"]
    adrs.write(adrs.adr(3, "squatter"))
    assert adrs.findings() == [("claim-conflict", 3)]
    adrs.write({"docs/adr/0003-squatter.md": None} | adrs.adr(3, "later"))
    assert adrs.findings() == []


def test_an_outlier_stops_allocate_until_it_is_accepted_or_ignored(adrs):
    adrs.branch("joke", adrs.adr(9999, "test"))
    done = adrs.run("allocate", "x")
    assert done.code == 1
    assert done.out == ""
    assert all(word in done.err for word in ("9999", "joke", "--accept-jump", "ignore_numbers = [9999]"))
    adrs.write({"floodmark.toml": "ignore_numbers = [9999]\n"})
    assert adrs.ok("allocate", "x") == "0003-x"
    adrs.write({"floodmark.toml": None})
    assert adrs.ok("allocate", "y", "--accept-jump") == "10000-y"
    assert adrs.ok("allocate", "z") == "10001-z"


@pytest.mark.parametrize(("number", "outliers"), [(102, []), (103, [103])])
def test_an_outlier_is_more_than_100_above_the_claim_below(adrs, number, outliers):
    adrs.branch("far", adrs.adr(number, "far"))
    assert [outlier["number"] for outlier in adrs.json("next")["outliers"]] == outliers


@pytest.mark.parametrize("damage", ["claims", "ref", "object"])
def test_it_refuses_rather_than_undercounts(adrs, damage):
    adrs.ok("allocate", "x")
    if damage == "claims":
        next((adrs.path / ".git/floodmark/claims").iterdir()).write_text("{")
    else:
        adrs.write({".git/refs/heads/lost": "garbage\n" if damage == "ref" else "1" * 40 + "\n"})
    before = adrs.snapshot()
    done = adrs.run("allocate", "y")
    assert done.code == 2
    assert done.out == ""
    assert adrs.snapshot() == before
    assert not all(source["reachable"] for source in adrs.json("next")["sources"])
    assert ("survey-incomplete", None) in adrs.findings()


def test_a_shallow_clone_warns(adrs, tmp_path):
    done = adrs.clone(tmp_path / "shallow", "--depth", "1").run("allocate", "x")
    assert done.out == "0003-x\n"
    assert "--unshallow" in done.err


def test_a_project_without_git_works_and_says_what_it_could_not_survey(tmp_path):
    folder = Repo(tmp_path)
    folder.write({"floodmark.toml": ""})
    done = folder.run("allocate", "x")
    assert done.code == 0
    assert "not a git repository" in done.err
    folder.ok("doctor", "--strict")
    folder.write({f"proposals/{done.out.strip()}.md": None})
    assert folder.ok("allocate", "x").startswith("PROP-002-")


def test_next_explains_itself_and_claims_nothing(adrs):
    adrs.branch("side", adrs.adr(6, "elsewhere"))
    adrs.commit({"docs/audit.md": "See ADR-0004.\n", "src/a.py": "# ADR 5, 40004\n", "b.txt": "4 and ADR-0041\n"})
    adrs.write({"reports/integrity.md": "ADR-0004"})
    for _ in range(2):
        answer = adrs.json("next")
        assert answer["next"] == 7
        assert answer["highest"] == 6
        assert "side" in answer["mark_from"]
    assert [(s["name"], s["highest"]) for s in answer["sources"]] == [
        ("tree", 2), ("worktrees", None), ("refs", 6), ("claims", None)
    ]  # fmt: skip
    assert answer["gaps"] == [{"from": 3, "to": 6, "cited_by": ["docs/audit.md", "src/a.py"]}]
    assert [(held["number"], held["held_by"]) for held in answer["outstanding"]] == [(6, ["side"])]


def test_64_processes_in_two_worktrees_get_64_numbers(adrs):
    trees = [adrs, adrs.worktree("other")]
    results = [finish(process) for process in [trees[n % 2].start("allocate", "same") for n in range(64)]]
    assert [result.code for result in results] == [0] * 64
    assert sorted(int(result.out[:4]) for result in results) == list(range(3, 67))


def test_history_follows_a_folder_that_was_moved(adrs):
    adrs.branch("side", adrs.adr(3, "theirs"))
    adrs.git("mv", "docs/adr", "docs/decisions")
    adrs.commit()
    assert [adrs.json("next")["next"] for _ in range(2)] == [4, 4]
    adrs.write({"docs/decisions/0003-ours.md": ""})
    assert adrs.findings("--all-refs") == [("branch-collision", 3)]


@pytest.mark.parametrize("kind", ["submodule", "separate"])
def test_a_linked_worktree_surveys_a_main_checkout_that_is_apart_from_its_git_folder(adrs, tmp_path, kind):
    if kind == "submodule":
        outer = Repo.init(tmp_path / "outer")
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", adrs.path, "inner")
        main = Repo(outer.path / "inner")
    else:
        main = adrs.clone(tmp_path / "main", f"--separate-git-dir={tmp_path / 'store.git'}")
    main.git("worktree", "add", "-q", tmp_path / "linked")
    main.write(main.adr(3, "by-hand"))
    assert Repo(tmp_path / "linked").ok("allocate", "x") == "0004-x"
    assert main.json("next")["sources"][1]["reachable"]


def test_a_main_checkout_that_cannot_be_found_is_refused_until_git_is_told(adrs, tmp_path):
    (tmp_path / "far").mkdir()
    main = adrs.clone(tmp_path / "far/main", f"--separate-git-dir={tmp_path / 'store.git'}")
    main.git("worktree", "add", "-q", tmp_path / "linked")
    main.write(main.adr(3, "by-hand"))
    done = Repo(tmp_path / "linked").run("allocate", "x")
    assert done.code == 2
    assert "core.worktree" in done.err
    main.git("config", "core.worktree", main.path)
    assert Repo(tmp_path / "linked").ok("allocate", "x") == "0004-x"


def test_records_that_git_ignores_are_not_waiting_to_reach_the_base(hermit):
    hermit.ok("allocate", "x")
    assert hermit.json("next")["outstanding"] == []
    assert hermit.worktree("other").json("next")["outstanding"] == []


def test_a_new_record_can_be_given_its_status(adrs):
    assert "Status: Rejected\n" in adrs.read(adrs.json("allocate", "x", "--status", "Rejected")["path"])


def test_next_refuses_a_base_that_is_not_there(adrs):
    done = adrs.run("next", "--base", "origin/trunk")
    assert done.code == 2
    assert "origin/trunk" in done.err
