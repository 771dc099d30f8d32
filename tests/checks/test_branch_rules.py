import pytest

from helpers import Repo, prose

COLLISION = [("branch-collision", 3)]


@pytest.fixture
def feature(adrs):
    """On a branch of its own, while `rival` holds number 3."""
    adrs.branch("rival", adrs.adr(3, "theirs", prose(1)))
    adrs.git("checkout", "-q", "-b", "feature")
    return adrs


def test_a_rival_on_another_ref_is_an_error_committed_or_not(feature):
    feature.write(feature.adr(3, "ours", prose(2)))
    assert feature.findings() == COLLISION
    feature.commit()
    done = feature.run("doctor")
    assert done.code == 1
    assert "0003-ours.md on feature has the same number as 0003-theirs.md on rival" in done.err
    assert "floodmark renumber docs/adr/0003-ours.md" in done.err
    feature.git("checkout", "-q", "--detach")
    assert feature.findings() == COLLISION


def test_the_base_is_a_rival_too_and_a_ci_merge_commit_fails(feature):
    feature.commit(feature.adr(3, "ours"))
    feature.git("branch", "-f", "main", "rival")
    feature.git("branch", "-D", "rival")
    assert feature.json("doctor")["findings"][0]["refs"] == ["feature", "main"]
    feature.git("checkout", "-q", "--detach", "main")
    feature.git("merge", "-q", "feature", "-m", "Merge")
    assert feature.findings("--new-only") == [*COLLISION, ("duplicate-number", 3)]


def test_the_same_path_is_an_edit(feature):
    feature.commit(feature.adr(3, "theirs", prose(2)))
    assert feature.findings("--all-refs") == []


def test_a_record_that_this_branch_renamed_is_no_rival(feature):
    feature.write({"docs/adr/0002-second.md": None} | feature.adr(2, "retitled"))
    assert feature.findings("--all-refs") == []


def test_a_record_that_the_base_removed_is_no_rival(feature):
    feature.git("checkout", "-q", "main")
    feature.git("merge", "-q", "rival")
    feature.commit({"docs/adr/0003-theirs.md": None})
    feature.git("checkout", "-q", "feature")
    feature.commit(feature.adr(3, "ours"))
    assert feature.findings("--all-refs") == []


def test_a_ref_that_replaced_our_record_is_no_rival(adrs):
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit(adrs.adr(3, "ours"))
    adrs.branch("review", {"docs/adr/0003-ours.md": None} | adrs.adr(3, "better-name"), start="feature")
    assert adrs.findings("--all-refs") == []
    adrs.git("checkout", "-q", "main")
    assert adrs.findings("--all-refs") == []


def test_a_slug_that_the_base_has_renumbered_is_no_rival_but_a_stale_copy_there(feature):
    feature.commit(feature.adr(3, "ours"))
    feature.git("checkout", "-q", "main")
    feature.commit(feature.adr(4, "theirs", prose(1)))
    feature.git("checkout", "-q", "feature")
    assert feature.findings("--all-refs") == []
    feature.git("checkout", "-q", "rival")
    feature.git("branch", "-D", "feature")
    assert feature.findings() == [("stale-copy", 3)]


def test_a_branch_that_renumbers_a_record_of_the_base_is_no_stale_copy(adrs):
    adrs.commit(adrs.adr(3, "moved", prose(1)))
    adrs.git("checkout", "-q", "-b", "feature")
    adrs.commit({"docs/adr/0003-moved.md": None} | adrs.adr(4, "moved", prose(1)))
    assert adrs.findings() == []


def test_shared_text_is_one_record_and_is_mentioned(feature):
    feature.write(feature.adr(3, "retitled", prose(1) + " " + prose(2, 20)))
    done = feature.run("doctor", "--strict")
    assert done.code == 0
    assert "share most of their text" in done.err


def test_two_stubs_from_one_long_template_are_rivals(adrs):
    adrs.commit({"docs/adr/template.md": f"# Title\n\n{prose(1)}\n"})
    adrs.branch("rival", adrs.adr(3, "theirs", prose(1)))
    adrs.write(adrs.adr(3, "ours", prose(1)))
    assert adrs.findings() == COLLISION


def test_translations_sub_numbers_and_zero_do_not_collide_across_refs(adrs):
    adrs.branch("other", adrs.adr(0, "a") | {"docs/adr/0003-x.de.md": "", "docs/adr/0003a-y.md": ""})
    adrs.write(adrs.adr(0, "b") | adrs.adr(3, "x"))
    assert adrs.findings("--all-refs") == []


def test_all_refs_warns_once_a_number_unless_the_ref_is_ignored(adrs):
    for name in ("one", "two", "wip/three"):
        adrs.branch(name, adrs.adr(3, name[-3:]))
    assert adrs.findings() == []
    (finding,) = adrs.json("doctor", "--all-refs")["findings"]
    assert finding["severity"] == "warning"
    assert sorted(finding["refs"]) == ["one", "two", "wip/three"]
    adrs.write({"floodmark.toml": 'ignore_refs = ["wip/*", "refs/heads/two"]\n'})
    assert adrs.findings("--all-refs") == []


def test_new_only_fails_only_on_what_the_base_lacks(adrs):
    adrs.commit(adrs.adr(2, "old-twin"))
    adrs.git("checkout", "-q", "-b", "feature")
    assert adrs.findings("--all-refs") == [("duplicate-number", 2)]
    assert adrs.ok("doctor", "--new-only") == "3 records in docs/adr: no findings, 1 already on the base"
    adrs.write(adrs.adr(2, "third"))
    assert ("duplicate-number", 2) in adrs.findings("--new-only")


def test_a_worktree_warns_and_never_decides_the_verdict(adrs):
    adrs.worktree("other").write(adrs.adr(3, "theirs"))
    adrs.write(adrs.adr(3, "ours"))
    assert adrs.findings() == [("claim-conflict", 3)]
    adrs.ok("doctor", "--strict")


def test_a_shallow_clone_is_incomplete_until_the_named_fetch_is_run(feature, tmp_path):
    feature.commit(feature.adr(3, "ours"))
    feature.git("checkout", "-q", "main")
    clone = feature.clone(tmp_path / "ci", "--depth", "1", "-b", "feature")
    findings = clone.json("doctor")["findings"]
    assert [finding["rule"] for finding in findings] == ["survey-incomplete"] * 2
    fix = next(finding["fix"] for finding in findings if "shallow" in finding["message"])
    clone.git(*fix.replace("'", "").split()[1:])
    assert clone.findings() == COLLISION


def test_a_missing_base_is_named(adrs):
    (finding,) = adrs.json("doctor", "--base", "origin/nope")["findings"]
    assert finding["rule"] == "survey-incomplete"
    assert "origin/nope" in finding["message"]


def test_an_empty_repository_works(tmp_path):
    empty = Repo.init(tmp_path / "empty")
    empty.ok("allocate", "x")
    empty.ok("doctor", "--strict", "--all-refs", "--new-only")
    empty.git("add", ".")
    assert empty.json("doctor", "--staged", "--new-only")["records"] == 1


def test_staged_judges_the_index_and_not_the_disk(adrs):
    adrs.write(adrs.adr(2, "twin"))
    adrs.git("add", "-N", ".")
    adrs.ok("doctor", "--staged")
    adrs.git("add", ".")
    adrs.write({"docs/adr/0002-twin.md": None})
    assert adrs.findings("--staged") == [("duplicate-number", 2)]


def test_staged_passes_an_ignored_or_absent_series(hermit):
    hermit.write({".hermit/proposals/PROP-001-a-101010.md": "broken"})
    assert hermit.ok("doctor", "--staged") == "0 records in the index: no findings"


def test_github_annotations_are_escaped(adrs):
    adrs.write({"docs/adr/0003-a,b.md": "---\nid: 100%\n---\n"})
    first = adrs.run("doctor", "--format", "github").out.splitlines()[0]
    assert first.startswith("::error file=docs/adr/0003-a%2Cb.md,title=id-mismatch::its id '100%25' names")
