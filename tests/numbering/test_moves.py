"""A series stays one series when its folder moves."""

import json
import shutil

import pytest

from helpers import Repo

SHARED = ("--remote", "origin")


def move(repo, old="docs/adr", new="docs/decisions", *, commit=True):
    (repo.path / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    if commit:
        repo.commit()


def claims_files(repo):
    stored = [json.loads(path.read_text()) for path in (repo.path / ".git/floodmark/claims").iterdir()]
    return {one["series"]: [claim["number"] for claim in one["claims"]] for one in stored}


@pytest.mark.parametrize("how", ["committed", "staged", "on disk"])
def test_history_and_reservations_follow_a_move(adrs, how):
    adrs.branch("side", adrs.adr(3, "theirs"))
    assert adrs.ok("allocate", "held", "--reserve") == "0004-held"
    if how == "on disk":
        (adrs.path / "docs/adr").rename(adrs.path / "docs/decisions")
    else:
        move(adrs, commit=how == "committed")
    assert adrs.json("next")["sources"][2]["highest"] == 3
    assert adrs.ok("allocate", "x") == "0005-x"
    assert adrs.json("allocate", "0004-held")["path"] == "docs/decisions/0004-held.md"


def test_each_folders_file_gets_every_claim_since_the_release_before_reads_only_one(adrs):
    adrs.ok("allocate", "before", "--reserve")
    move(adrs)
    adrs.ok("allocate", "after")
    assert claims_files(adrs) == {"docs/adr": [3, 4], "docs/decisions": [3, 4]}


def test_worktrees_on_either_side_of_a_move_see_each_others_files(adrs):
    before = adrs.worktree("before")
    move(adrs)
    adrs.write({"docs/decisions/0003-by-hand.md": ""})
    assert before.ok("allocate", "x") == "0004-x"
    before.write(before.adr(5, "by-hand"))
    assert adrs.ok("allocate", "y") == "0006-y"


def test_a_branch_from_before_two_moves_counts_what_came_after(adrs):
    adrs.git("branch", "old")
    move(adrs)
    move(adrs, "docs/decisions", "doc/adr")
    adrs.commit({"doc/adr/0003-later.md": ""})
    adrs.git("checkout", "-q", "old")
    assert adrs.ok("allocate", "x") == "0004-x"


def test_a_move_in_two_commits_is_followed_both_ways(adrs):
    adrs.branch("old", adrs.adr(3, "theirs"))
    move(adrs, "docs/adr/0001-first.md", "docs/decisions/0001-first.md")
    move(adrs, "docs/adr/0002-second.md", "docs/decisions/0002-second.md")
    adrs.git("clean", "-qfd")
    assert adrs.json("next")["next"] == 4
    adrs.commit({"docs/decisions/0004-later.md": ""})
    adrs.git("checkout", "-q", "old")
    assert adrs.json("next")["next"] == 5


def test_the_package_round_a_series_may_move(repo):
    records = {f"apps/shop/{path}": text for path, text in (repo.adr(1, "a") | repo.adr(2, "b")).items()}
    repo.commit({"apps/shop/floodmark.toml": "", **records})
    before = Repo(repo.worktree("before").path / "apps/shop")
    before.commit(before.adr(3, "theirs"))
    move(repo, "apps/shop", "services/store")
    after = Repo(repo.path / "services/store")
    assert after.json("next")["mark_from"].startswith("../../apps/shop/docs/adr/0003-theirs.md")
    after.commit(after.adr(4, "ours"))
    assert before.ok("allocate", "x") == "0005-x"
    assert after.ok("allocate", "y") == "0006-y"


def test_a_folder_that_git_ignores_keeps_its_claims_when_it_moves(repo):
    repo.commit({".gitignore": "proposals/\n"})
    repo.ok("allocate", "first")
    repo.ok("allocate", "held", "--reserve")
    (repo.path / "docs").mkdir()
    shutil.move(repo.path / "proposals", repo.path / "docs/proposals")
    assert repo.ok("allocate", "x").startswith("PROP-003-")


def test_one_record_that_moves_to_another_series_does_not_join_them(adrs):
    adrs.commit(adrs.adr(40, "late"))
    move(adrs, "docs/adr/0001-first.md", "rfcs/0001-first.md")
    assert adrs.ok("allocate", "x", "--dir", "rfcs") == "0002-x"


def test_a_folder_that_starts_again_is_a_series_of_its_own(adrs):
    move(adrs, new="docs/v1")
    adrs.commit(adrs.adr(1, "anew") | adrs.adr(9, "later"))
    assert adrs.ok("allocate", "x", "--dir", "docs/v1") == "0003-x"


def test_clones_on_either_side_of_a_move_exclude_each_other(server, tmp_path):
    before, after = server.clone(tmp_path / "before"), server.clone(tmp_path / "after")
    assert before.ok("allocate", "a", *SHARED) == "0003-a"
    move(after)
    assert after.ok("allocate", "b", *SHARED) == "0004-b"
    assert before.ok("allocate", "c", *SHARED) == "0005-c"
    after.git("push", "-q", "origin", "main")
    assert before.ok("allocate", "d", *SHARED) == "0006-d"
    # The release before reads and writes only the chain of the folder that it has.
    assert "0006-d" in server.git("log", "--format=%s", "refs/floodmark/claims/docs-adr")
    assert "0006-d" in server.git("log", "--format=%s", "refs/floodmark/claims/docs-decisions")


def test_a_host_without_atomic_pushes_still_gets_both_claims(server, tmp_path):
    server.git("config", "receive.advertiseAtomic", "false")
    clone = server.clone(tmp_path / "clone")
    move(clone)
    assert clone.ok("allocate", "x", *SHARED) == "0003-x"
    assert len(server.git("for-each-ref", "refs/floodmark").splitlines()) == 2


def test_records_that_were_gathered_from_a_folder_each_need_only_one_claims_file(repo):
    repo.commit({"one/0001-a.md": "# 1. A\n", "two/0002-b.md": "# 2. B\n"})
    move(repo, "one/0001-a.md", "docs/adr/0001-a.md", commit=False)
    move(repo, "two/0002-b.md", "docs/adr/0002-b.md")
    repo.ok("allocate", "x")
    assert claims_files(repo) == {"docs/adr": [3]}


def test_records_that_are_folders_move_too(repo):
    repo.commit({f"keps/000{number}-x/README.adoc": f"= {number}. X\n" for number in (1, 2, 3)})
    repo.branch("side", {"keps/0004-theirs/README.adoc": "= 4. Theirs\n"})
    assert repo.ok("allocate", "held", "--reserve") == "0005-held"
    move(repo, "keps", "docs/keps")
    assert repo.json("allocate", "0005-held")["path"] == "docs/keps/0005-held/README.adoc"
    assert repo.json("next")["sources"][2]["highest"] == 4


def test_a_move_into_a_subfolder_brings_none_of_the_old_folders_other_series(repo):
    repo.commit({"docs/0001-a.md": "# 1. A\n", "docs/0002-b.md": "# 2. B\n", "docs/rfcs/0200-other.md": "# 200\n"})
    repo.branch("side", {"docs/0003-theirs.md": "# 3. Theirs\n"})
    move(repo, "docs/0001-a.md", "docs/adr/0001-a.md", commit=False)
    move(repo, "docs/0002-b.md", "docs/adr/0002-b.md")
    assert repo.ok("allocate", "x", "--dir", "docs/adr") == "0004-x"


def test_the_gate_sees_a_collision_from_before_the_move(adrs):
    before = adrs.worktree("before")
    move(adrs)
    adrs.commit({"docs/decisions/0003-theirs.md": "# 3. Theirs\n"})
    assert before.findings() == []
    before.commit(before.adr(3, "ours"))
    assert before.findings() == [("branch-collision", 3)]


def test_two_packages_whose_first_records_have_one_name_stay_two_series(repo, at):
    for folder, day in (("a", 1), ("b", 2)):
        at(f"2026-01-0{day}T00:00:00Z")
        (repo.path / folder).mkdir()
        repo.ok("allocate", "init", "--dir", folder)
    repo.ok("allocate", "more", "--dir", "a")
    shutil.rmtree(repo.path / "a")
    assert repo.ok("allocate", "x", "--dir", "b") == "0002-x"


def test_a_record_that_an_old_branch_left_behind_starts_no_series(adrs):
    move(adrs)
    adrs.commit(adrs.adr(3, "late") | {"docs/decisions/0004-later.md": "# 4. Later\n"})
    assert adrs.ok("allocate", "x", "--dir", "docs/adr") == "0005-x"


def test_a_move_of_one_record_is_known_though_a_later_commit_was_written_before_it(repo, monkeypatch):
    repo.commit(repo.adr(1, "first"))
    repo.branch("side", repo.adr(3, "theirs"))
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-02-01T00:00:00Z")
    move(repo)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-02-02T00:00:00Z")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-01-05T00:00:00Z")  # as after a rebase
    repo.commit({"docs/decisions/0002-rebased.md": "# 2. Rebased\n"})
    assert repo.ok("allocate", "x") == "0004-x"
