"""The gate judges what a merge would hold, says who keeps a number, and gives fixes that work."""

import random
from collections import Counter

import pytest

from checks.hosts import Host
from checks.pasting import commit_on, fixes, paste
from helpers import Repo, posix_only, prose

HOOK = ("doctor", "--staged", "--new-only")


def records(repo):
    return sorted(path for path in repo.snapshot() if path.startswith("docs/adr/"))


def doubled(repo):
    return {number for number, count in Counter(int(path[9:13]) for path in records(repo)).items() if count > 1}


def random_change(repo, chance, name):
    """Add, retitle, renumber or delete a record, and leave no duplicate in this tree."""
    here = records(repo)
    free = chance.choice([number for number in range(1, len(here) + 3) if all(int(p[9:13]) != number for p in here)])
    old, kind = chance.choice(here), chance.choice(["add", "add", "add", "retitle", "renumber", "delete"])
    if kind == "add" or len(here) < 3:
        repo.write(repo.adr(free, name, prose(name)))
    elif kind == "delete":
        repo.git("rm", "-q", old)
    else:
        repo.git("mv", old, f"{old[:14]}{name}.md" if kind == "retitle" else f"docs/adr/{free:04}{old[13:]}")
    repo.commit()


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_is_that_of_a_real_merge(adrs, seed):
    chance, compared = random.Random(seed), 0
    adrs.git("branch", "side")
    for step in range(14):
        branch, other = chance.sample(["main", "side"], 2)
        adrs.git("switch", "-q", branch)
        random_change(adrs, chance, f"n{step}")
        if chance.random() < 0.25:
            before, verb = adrs.git("rev-parse", "HEAD"), ["rebase"] if branch == "side" else ["merge", "--squash"]
            if adrs.try_git(*verb, other).code or doubled(adrs):
                adrs.try_git("rebase", "--abort")
                adrs.git("reset", "-q", "--hard", before)
            adrs.commit()
        adrs.git("switch", "-q", "side")
        said = {finding["number"] for finding in adrs.json("doctor")["findings"] if finding["severity"] == "error"}
        stale = {number for rule, number in adrs.findings() if rule == "stale-copy"}
        if not adrs.try_git("merge", "--no-commit", "--no-ff", "main").code:
            merged = {number for rule, number in adrs.findings() if rule == "duplicate-number"}
            assert merged <= said <= merged | stale
            compared += 1
        adrs.git("reset", "-q", "--hard")
    assert compared


def test_with_no_slug_two_additions_collide_by_their_titles(repo):
    repo.commit({"peps/pep-0001.md": "# One\n", "peps/pep-0002.md": "# Two\n"})
    commit_on(repo, "theirs", {"peps/pep-0003.md": "# Theirs\n"}, day=1)
    commit_on(repo, "ours", {"peps/pep-0003.md": "# Theirs\n\nPicked, and edited.\n"}, day=2)
    assert repo.findings() == []
    repo.write({"peps/pep-0003.md": "# Ours\n"})
    assert fixes(repo) == ["floodmark renumber peps/pep-0003.md"]
    repo.git("branch", "-f", "main", "theirs")
    assert repo.run("doctor").code == 1
    assert repo.ok("renumber", "--all") == "pep-0004"


@pytest.mark.parametrize("ref", ["refs/jj/keep/1", "refs/remotes/pull/4/merge"])
def test_a_tools_leftover_ref_is_no_branch(adrs, ref):
    adrs.branch("old", adrs.adr(3, "draft"))
    adrs.git("update-ref", ref, "old")
    adrs.git("branch", "-D", "old")
    adrs.write(adrs.adr(3, "final"))
    assert adrs.findings() == []


def test_a_record_that_was_retitled_by_amending_is_no_rival_of_its_pushed_self(adrs, tmp_path):
    clone = adrs.clone(tmp_path / "clone")
    commit_on(clone, "mine", clone.adr(3, "draft", prose(1)), day=1)
    clone.git("push", "-q", "origin", "mine")
    clone.git("mv", "docs/adr/0003-draft.md", "docs/adr/0003-final.md")
    clone.git("commit", "-q", "--amend", "--no-edit")
    assert clone.findings() == []


@pytest.mark.parametrize("is_in_one_tree", [True, False])
def test_one_text_under_two_names_is_removed_and_not_renumbered(adrs, is_in_one_tree):
    text = "# Kiln\n\nWe buy one.\n"
    commit_on(adrs, "first", {"docs/adr/0003-kiln.md": text}, day=1)
    commit_on(adrs, "second", {"docs/adr/0003-buy.md": text}, day=2, start="first" if is_in_one_tree else "main")
    assert adrs.run("doctor").code == 1
    assert fixes(adrs)[0].endswith(": git rm -f docs/adr/0003-buy.md")
    assert adrs.ok("renumber", "--all") == ""


def test_a_corrected_slug_changes_neither_the_keeper_nor_what_is_new(adrs):
    adrs.commit(adrs.adr(2, "later"))
    adrs.git("switch", "-qc", "typo")
    adrs.git("mv", "docs/adr/0002-second.md", "docs/adr/0002-zecond.md")
    assert adrs.run(*HOOK).code == 0
    for _ in range(2):
        assert fixes(adrs) == ["floodmark renumber docs/adr/0002-later.md"]
        adrs.commit()
        adrs.git("branch", "-f", "main")


def test_merging_one_series_into_another_is_blamed_for_the_duplicates(adrs):
    adrs.commit({f"shop/adr/000{n}-shop{n}.md": f"# Shop {n}\n" for n in (1, 2)})
    adrs.git("switch", "-qc", "side")
    adrs.git("mv", "shop/adr/0001-shop1.md", "shop/adr/0002-shop2.md", "docs/adr")
    adrs.commit()
    assert adrs.findings("--new-only") == [("duplicate-number", 1), ("duplicate-number", 2)]


@pytest.mark.parametrize(("pushed", "holders_code"), [("2031-01-01T00:00:00Z", 0), ("2020-01-01T00:00:00Z", 1)])
def test_a_claims_holder_passes_if_the_rivals_check_must_have_seen_the_claim(
    adrs, tmp_path, monkeypatch, pushed, holders_code
):
    host = Host(adrs, tmp_path)
    holder, typist = (host.bare.clone(tmp_path / name) for name in ("holder", "typist"))
    holder.ok("allocate", "wood", "--remote", "origin")
    commit_on(holder, "wood", {}, day=9)
    holder.git("mv", "docs/adr/0003-wood.md", "docs/adr/0003-burn-wood.md")
    holder.commit()
    monkeypatch.setenv("GIT_COMMITTER_DATE", pushed)
    commit_on(typist, "clay", typist.adr(3, "clay"), day=1)
    host.bare.git("update-ref", "refs/heads/main", adrs.git("rev-parse", "main"))
    typist.git("push", "-q", "origin", "clay")
    assert "has claimed, for 0003-wood" in host.pull_request("clay").doctor().err
    holder.git("push", "-q", "origin", "wood")
    holder.git("fetch", "-q")
    holder.write({"floodmark.toml": "dormant_days = 0\n"})
    assert "0003-burn-wood.md:1: keeps the number" in holder.run("doctor").err
    holder.commit()
    holder.git("push", "-q", "origin", "wood")
    done = host.pull_request("wood").doctor()
    assert done.code == holders_code
    assert ("or else: floodmark renumber docs/adr/0003-burn-wood.md" in done.err) == bool(holders_code)


def test_one_record_gets_one_new_number(adrs):
    commit_on(adrs, "other", adrs.adr(3, "cache"), day=1)
    commit_on(adrs, "lower", adrs.adr(3, "retry"), day=2)
    adrs.branch("upper", {"x.py": "# ADR-0003\n"}, start="lower")
    for branch in ("lower", "upper"):
        adrs.git("switch", "-q", branch)
        assert adrs.ok("renumber", "0003-retry") == "0004-retry"
        adrs.commit()


def test_claimants_that_move_at_once_end_up_apart(adrs, tmp_path):
    hub = adrs.clone(tmp_path / "hub", "--bare")
    clones = {name: hub.clone(tmp_path / name) for name in "abc"}
    for day, (name, clone) in enumerate(clones.items(), 1):
        commit_on(clone, name, clone.adr(3, f"{name}-one") | clone.adr(4, f"{name}-two"), day)
        clone.git("push", "-q", "origin", name)
    for clone in clones.values():
        clone.ok("renumber", "--all")
    assert sorted(int(path[9:13]) for clone in clones.values() for path in records(clone)[2:]) == [3, 4, 5, 6, 7, 8]


@posix_only
def test_a_fix_that_switches_branches_carries_nothing_along(adrs):
    commit_on(adrs, "left", adrs.adr(3, "left"), day=1)
    commit_on(adrs, "right", adrs.adr(4, "right"), day=1)
    adrs.git("switch", "-q", "main")
    adrs.commit(adrs.adr(3, "wood") | adrs.adr(4, "clay"))
    told = fixes(adrs, "--all-refs")
    adrs.write({"docs/adr/0001-first.md": "Unsaved.\n"})
    assert paste(adrs, told[0]).code
    adrs.git("restore", ".")
    assert [paste(adrs, fix).code for fix in told] == [0, 0]
    assert [adrs.git("diff", "--name-only", f"main...{branch}") for branch in ("left", "right")] == [
        "docs/adr/0005-left.md",
        "docs/adr/0006-right.md",
    ]


@posix_only
def test_pasting_the_fixes_on_curie_leaves_each_record_with_one_number(tmp_path):
    hub = Repo.corpus("curie", tmp_path)
    for ref in hub.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split():
        hub.try_git("branch", ref, f"origin/{ref}")
    curie = hub.clone(tmp_path / "hub.git", "--bare").clone(tmp_path / "work")

    def numbers_by_slug():
        refs = curie.git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
        names = {name for ref in refs for name in curie.git("ls-tree", "--name-only", f"{ref}:docs/adr").split()}
        return Counter(name[5:] for name in names if name[:4].isdigit())

    before = numbers_by_slug()
    for _ in range(30):
        curie.git("switch", "-q", "main")
        if not (told := [fix for fix in fixes(curie, "--all-refs") if "git " in fix]):
            break
        done = paste(curie, told[0].rpartition(": ")[2])
        assert done.code == 0, (told[0], done)
    assert not told
    assert all(count <= before[slug] for slug, count in numbers_by_slug().items())


def test_a_gate_that_could_not_judge_does_not_pass(adrs, tmp_path):
    adrs.git("remote", "add", "origin", tmp_path / "gone")
    assert adrs.run("doctor", "--fetch", "origin").code == 1
    adrs.write({".git/refs/heads/broken": "nonsense\n"})
    assert adrs.run(*HOOK).code == 1


def test_a_text_that_could_not_be_searched_is_a_warning(adrs):
    adrs.write({"notes.txt": "ADR-0009".encode("utf-16-le")})
    (finding,) = adrs.json("doctor", "--citations")["findings"]
    assert (finding["rule"], finding["severity"], finding["paths"]) == ("survey-incomplete", "warning", ["notes.txt"])


def test_an_accepted_finding_hides_no_later_one_in_its_file(adrs):
    adrs.commit(adrs.adr(3, "links", "[old](0007-gone.md)"))
    adrs.ok("doctor", "--strict", "--accept-existing", "old")
    adrs.write(adrs.adr(3, "links", "[old](0007-gone.md) [new](0008-typo.md)"))
    assert ["0008-typo" in finding["message"] for finding in adrs.json("doctor")["findings"]] == [True]


def test_a_forks_pipeline_compares_with_the_parents_merge_requests(adrs, tmp_path):
    parent = Host(adrs, tmp_path, "parent")
    adrs.branch("theirs", adrs.adr(3, "theirs"))
    adrs.git("push", "-q", parent.bare.path, "theirs:refs/merge-requests/1/head", "theirs:refs/merge-requests/1/merge")
    adrs.git("branch", "-D", "theirs")
    adrs.branch("mine", adrs.adr(3, "mine"))
    done = Host(adrs, tmp_path, "fork").merge_request("mine", into=parent).doctor("--pull-requests")
    assert (done.code, "0003-theirs" in done.err) == (1, True)


def test_a_base_that_is_on_no_ref_is_still_a_rival(adrs):
    adrs.branch("feature", adrs.adr(3, "theirs"))
    adrs.branch("squashed", adrs.adr(3, "theirs"))
    base = adrs.git("rev-parse", "squashed")
    adrs.git("branch", "-D", "squashed")
    adrs.git("checkout", "-q", "-b", "mine")
    adrs.commit(adrs.adr(3, "mine"))
    assert adrs.findings("--base", base) == [("branch-collision", 3)]
    assert adrs.run("doctor", "--base", base).code == 1


@pytest.mark.parametrize("has_landed", [False, True])
def test_one_filename_in_two_subfolders_collides(adrs, has_landed):
    commit_on(adrs, "api", {"docs/adr/api/0003-cache.md": "# 3. Cache responses\n"}, 1)
    commit_on(adrs, "db", {"docs/adr/db/0003-cache.md": "# 3. No query cache\n"}, 2)
    if has_landed:
        adrs.git("branch", "-f", "main", "api")
    assert adrs.findings() == [("branch-collision", 3)]
    assert paste(adrs, fixes(adrs)[0]).code == 0
    adrs.commit()
    adrs.git("merge", "-q", "--no-edit", "api")
    assert adrs.findings() == []


def test_a_record_that_a_later_branch_moves_and_retitles_is_not_its_own_rival(adrs):
    commit_on(adrs, "one", {"docs/adr/0003-cache.md": "# 3. Cache\n"}, 1)
    moved = {"docs/adr/0003-cache.md": None, "docs/adr/accepted/0003-cache.md": "# 3. Use Redis\n"}
    commit_on(adrs, "two", moved, 2, start="one")
    assert adrs.findings() == []
    adrs.git("checkout", "-q", "one")
    assert adrs.findings() == []


@posix_only
def test_a_fix_that_switches_branches_leaves_the_keepers_untracked_note(adrs):
    commit_on(adrs, "later", adrs.adr(3, "queue"), 2)
    commit_on(adrs, "earlier", adrs.adr(3, "cache"), 1)
    adrs.write({"notes.md": "Implements ADR-0003.\n"})
    done = paste(adrs, fixes(adrs)[0])
    assert (done.code, done.out.split("\n")[0]) == (0, "0004-queue")
    assert "notes.md:1: left alone" in done.err
    assert adrs.read("notes.md") == "Implements ADR-0003.\n"


def test_disabling_the_warning_does_not_let_a_blind_gate_pass(adrs, tmp_path):
    adrs.write({"floodmark.toml": 'disable = ["survey-incomplete"]\n'})
    adrs.git("remote", "add", "gone", tmp_path / "nowhere")
    assert adrs.run("doctor", "--fetch", "gone").code == 1


def test_a_claim_made_while_git_ignored_the_record_is_still_its_own(adrs, tmp_path):
    ours = adrs.clone(tmp_path / "server.git", "--bare").clone(tmp_path / "ours")
    ours.write({".git/info/exclude": "*secret*\n"})
    ours.git("checkout", "-q", "-b", "topic")
    ours.ok("allocate", "secret", "--remote", "origin")
    ours.write({".git/info/exclude": ""})
    ours.commit()
    assert ours.findings("--fetch", "origin") == []
