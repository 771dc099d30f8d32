import os

import pytest

import floodmark
from checks.pasting import commit_on, fixes, paste
from floodmark.checks.groups import distinct_findings
from helpers import Repo, posix_only, prose

MOVE_LATE = "floodmark renumber docs/adr/0003-a-late.md"
ON_LATE = f"git diff --exit-code --stat HEAD && git switch late && {MOVE_LATE} && git commit -m 'Renumber 0003-a-late'"


@pytest.fixture
def two(adrs):
    """`early` authored number 3 before `late` did, though its name sorts last and its commit is the newer."""
    commit_on(adrs, "late", adrs.adr(3, "a-late"), day=5)
    commit_on(adrs, "early", adrs.adr(3, "z-early"), day=1)
    return adrs


def movers(repo):
    errors = [one for one in floodmark.doctor(floodmark.open_project(repo.path)).findings if one.severity == "error"]
    return [
        holder.path for one in distinct_findings(errors) for holder in one.holders if holder.moves and holder.is_here
    ]


def test_only_the_side_that_moves_is_refused_and_both_name_the_same_record(two):
    assert two.run("doctor").code == 0
    assert fixes(two) == [ON_LATE]
    assert movers(two) == []
    two.git("switch", "-q", "late")
    assert two.run("doctor").code == 1
    assert fixes(two) == [MOVE_LATE]
    assert movers(two) == ["docs/adr/0003-a-late.md"]
    two.git("switch", "-q", "main")
    assert fixes(two, "--all-refs") == [ON_LATE]


def test_the_holders_say_who_keeps_the_number_and_all_their_branches(two):
    two.git("branch", "late-too", "late")
    keeper, mover = two.json("doctor")["findings"][0]["holders"]
    assert keeper == {
        "path": "docs/adr/0003-z-early.md",
        "refs": ["early"],
        "is_here": True,
        "moves": False,
        "idle": "",
    }
    assert mover["moves"]
    assert "  docs/adr/0003-a-late.md: moves, on late, late-too\n" in two.run("doctor").err


def test_a_rebase_or_a_new_title_does_not_change_who_was_first(two):
    two.git("switch", "-q", "main")
    two.commit({"other.txt": "x"})
    two.git("rebase", "-q", "main", "early")
    two.git("mv", "docs/adr/0003-z-early.md", "docs/adr/0003-z-retitled.md")
    two.commit()
    assert fixes(two) == [ON_LATE]


def test_the_base_keeps_the_number_though_it_came_later(two):
    two.git("branch", "-f", "main", "late")
    assert fixes(two) == ["floodmark renumber docs/adr/0003-z-early.md"]


def test_a_base_that_is_behind_its_remote_changes_nothing(two):
    two.git("update-ref", "refs/remotes/origin/main", "late")
    assert fixes(two, "--base", "main") == ["floodmark renumber docs/adr/0003-z-early.md"]


def test_in_a_fork_upstream_keeps_the_number_even_against_the_forks_own_main(two, tmp_path):
    upstream = two.clone(tmp_path / "upstream", "--bare")
    upstream.git("update-ref", "refs/heads/main", "late")
    two.git("update-ref", "refs/remotes/origin/main", "early")
    two.git("remote", "add", "upstream", upstream.path)
    assert fixes(two, "--fetch", "upstream") == ["floodmark renumber docs/adr/0003-z-early.md"]


def test_uncommitted_work_comes_last(two):
    two.git("switch", "-q", "main")
    two.write(two.adr(3, "0-sorts-first"))
    assert fixes(two) == ["floodmark renumber docs/adr/0003-0-sorts-first.md"]


def test_the_name_breaks_a_tie(adrs):
    commit_on(adrs, "one", adrs.adr(3, "b"), day=1)
    commit_on(adrs, "two", adrs.adr(3, "a"), day=1)
    assert "git switch one && floodmark renumber docs/adr/0003-b.md" in fixes(adrs)[0]


def test_of_stacked_branches_the_one_that_brought_the_record_is_named(two):
    two.branch("a-stacked", two.adr(4, "more"), start="late")
    assert fixes(two) == [ON_LATE]


def test_a_closed_pull_request_has_no_say_between_two_live_branches(two):
    commit_on(two, "closed", two.adr(3, "closed"), day=1)
    two.git("update-ref", "refs/pull/1/head", "HEAD")
    two.git("switch", "-q", "early")
    two.git("branch", "-D", "closed")
    assert fixes(two) == [ON_LATE]


def test_once_merged_into_one_branch_the_same_record_moves(two):
    two.git("merge", "-q", "late", "-m", "Merge")
    assert {finding["fix"] for finding in two.json("doctor")["findings"]} == {MOVE_LATE}
    assert movers(two) == ["docs/adr/0003-a-late.md"]


def test_two_worktrees_name_the_same_record_too(adrs):
    other = adrs.worktree("other")
    other.write(adrs.adr(3, "a-late"))
    adrs.commit(adrs.adr(3, "z-early"))
    adrs.git("branch", "-m", "early")
    adrs.git("branch", "main", "HEAD~")
    assert fixes(adrs) == [f"cd ../other && {MOVE_LATE}"]
    assert fixes(other) == [MOVE_LATE]


def as_a_local_branch(repo, tmp_path):
    return repo


def only_on_the_remote(repo, tmp_path):
    return repo.clone(tmp_path / "clone")


def on_two_remotes(repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.git("remote", "add", "-f", "mirror", repo.path)
    return clone


def ahead_of_its_local_branch(repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.git("branch", "late", "origin/main")
    return clone


def in_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "the other", "late")
    return repo


def only_in_a_pull_request(repo, tmp_path):
    repo.git("update-ref", "refs/pull/7/head", "late")
    repo.git("update-ref", "refs/pull/7/merge", "late")
    repo.git("branch", "-D", "late")
    return repo


@posix_only
@pytest.mark.parametrize(
    "arrange",
    [
        as_a_local_branch,
        only_on_the_remote,
        on_two_remotes,
        ahead_of_its_local_branch,
        in_another_worktree,
        only_in_a_pull_request,
    ],
)
def test_the_fix_for_another_branch_works_when_pasted(two, tmp_path, arrange):
    repo = arrange(two, tmp_path)
    (fix,) = fixes(repo, "--base", "main")
    done = paste(repo, f"{fix} && git symbolic-ref HEAD && ls docs/adr")
    assert done.code == 0, done
    assert "0004-a-late.md\n" in done.out


@posix_only
@pytest.mark.parametrize(
    "slug", ["q'uo\"te $(touch PWNED)", "nl\n::error::x", "e\x1b[31m##[error]", os.fsdecode(b"lat\xe9n")]
)
def test_an_odd_name_stays_text_and_its_fix_works_when_pasted(adrs, slug):
    adrs.commit({f"docs/adr/0002-{slug}.md": "# Odd\n"})
    done = adrs.run("doctor", "--format", "github")
    assert [line[:8] for line in done.out.split("\n") if line.startswith("::")] == ["::error "]
    assert len(done.err.split("\n")) == 5
    assert "\x1b" not in done.out + done.err
    assert "##[" not in done.err
    (fix,) = fixes(adrs)
    assert paste(adrs, fix).code == 0
    assert (adrs.path / f"docs/adr/0003-{slug}.md").exists()
    assert not (adrs.path / "PWNED").exists()


@posix_only
def test_a_rival_with_a_line_break_in_its_name_is_read(adrs):
    adrs.branch("rival", {"docs/adr/0003-a\nb.md": prose(1)})
    adrs.write(adrs.adr(3, "ours", prose(2)))
    assert adrs.findings() == [("branch-collision", 3)]


@pytest.fixture
def renumbered(adrs):
    """main has a short record as 4, and something else as 3."""
    adrs.commit(adrs.adr(3, "other") | adrs.adr(4, "kiln", "Short."))
    adrs.git("switch", "-q", "-c", "feature")
    return adrs


@posix_only
@pytest.mark.parametrize("settle", [Repo.write, Repo.commit])
def test_an_identical_copy_is_stale_however_short_and_is_only_told_to_go(renumbered, settle):
    settle(renumbered, renumbered.adr(3, "kiln", "Short."))
    assert renumbered.findings() == [("duplicate-number", 3), ("stale-copy", 3)]
    (fix,) = fixes(renumbered)
    assert {finding["fix"] for finding in renumbered.json("doctor")["findings"]} == {fix}
    assert movers(renumbered) == []
    assert paste(renumbered, fix).code == 0
    assert renumbered.findings() == []


def test_a_short_namesake_with_other_text_is_no_copy(renumbered):
    renumbered.write(renumbered.adr(5, "kiln", "Another."))
    assert renumbered.findings() == []


def test_switching_stale_copy_off_hides_no_collision(renumbered):
    renumbered.write(renumbered.adr(3, "kiln", "Short.") | {"floodmark.toml": 'disable = ["stale-copy"]\n'})
    assert fixes(renumbered) == ["floodmark renumber docs/adr/0003-kiln.md"]


def test_a_rival_is_no_old_name_just_because_the_base_has_its_slug(adrs):
    commit_on(adrs, "theirs", adrs.adr(3, "first", "Another matter under the same title."), day=1)
    commit_on(adrs, "ours", adrs.adr(3, "ours"), day=2)
    assert adrs.findings() == [("branch-collision", 3)]


def test_on_a_closed_pull_request_the_slug_alone_shows_an_old_name(adrs):
    commit_on(adrs, "closed", adrs.adr(3, "first", "A draft that was rewritten before it landed."), day=1)
    adrs.git("update-ref", "refs/pull/1/head", "HEAD")
    commit_on(adrs, "ours", adrs.adr(3, "ours"), day=2)
    adrs.git("branch", "-D", "closed")
    assert adrs.findings() == []


@pytest.mark.parametrize("how", [(), ("--amend",)])
def test_a_record_that_has_moved_on_the_local_branch_needs_only_a_push(adrs, tmp_path, how):
    clone = adrs.clone(tmp_path / "clone")
    commit_on(clone, "first", clone.adr(3, "early"), day=1)
    commit_on(clone, "second", clone.adr(3, "late"), day=2)
    clone.git("push", "-q", "origin", "second")
    clone.ok("renumber", "0003-late")
    clone.git("commit", "-q", "-m", "Renumber", *how)
    clone.git("checkout", "-q", "first")
    assert fixes(clone) == ["second no longer has it here, so push that: git push origin second"]


def test_a_stale_copy_that_is_a_folder_may_hold_work_that_its_document_does_not_show(repo):
    repo.commit({"specs/001-a/spec.md": "# A\n", "specs/003-kiln/spec.md": "# Kiln\n"})
    commit_on(repo, "side", {"specs/002-kiln/spec.md": "# Kiln\n", "specs/002-kiln/tasks.md": "New.\n"}, day=1)
    assert fixes(repo)[0].startswith("move any new text or file into specs/003-kiln, then")
