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
    feature.git("commit", "-q", "--amend", "--no-edit", "--date", "2099-01-01T00:00:00Z")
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
    feature.git("mv", "docs/adr/0002-second.md", "docs/adr/0002-retitled.md")
    assert feature.findings("--all-refs") == []
    feature.write({"docs/adr/0002-retitled.md": "# 2. Another matter\n"})
    assert feature.findings("--all-refs") == [("reused-number", 2)]


def test_a_record_that_the_base_removed_is_no_rival(feature):
    feature.git("checkout", "-q", "main")
    feature.git("merge", "-q", "rival")
    feature.commit({"docs/adr/0003-theirs.md": None})
    feature.git("checkout", "-q", "feature")
    feature.commit(feature.adr(3, "ours"))
    assert feature.findings("--all-refs") == [("reused-number", 3)]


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


def test_shared_text_under_another_title_is_still_a_rival(feature):
    feature.write(feature.adr(3, "retitled", prose(1)))
    assert feature.findings() == COLLISION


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
    summary = "3 records in docs/adr: nothing new, 1 error already on the base (duplicate-number 0002)"
    assert adrs.ok("doctor", "--new-only") == summary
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


@pytest.mark.parametrize(("config", "flags"), [("", ("--base", "origin/nope")), ('base = "origin/nope"', ())])
def test_a_named_base_that_is_missing_is_refused(adrs, config, flags):
    adrs.write({"floodmark.toml": config})
    done = adrs.run("doctor", "--new-only", *flags)
    assert done.code == 2
    assert "the base 'origin/nope' does not exist" in done.err


def test_a_named_base_is_refused_when_git_fails(adrs):
    adrs.write({".git/refs/heads/broken": "nonsense\n"})
    done = adrs.run("doctor", "--base", "main")
    assert done.code == 2
    assert "the base 'main' was not read" in done.err


def test_a_named_base_may_be_origins_branch_of_that_name(feature, tmp_path):
    clone = feature.clone(tmp_path / "clone", "-b", "feature")
    assert clone.findings("--base", "main") == []


def test_nothing_is_credited_to_a_base_that_was_not_found(adrs):
    adrs.commit(adrs.adr(2, "twin"))
    adrs.git("branch", "-m", "trunk")
    answer = adrs.json("doctor", "--new-only")
    assert not answer["ok"]
    assert answer["preexisting"] == 0


def test_a_rival_whose_text_cannot_be_fetched_is_still_a_rival(feature, tmp_path):
    feature.git("config", "uploadpack.allowFilter", "true")
    clone = feature.clone(tmp_path / "blobless", "--filter=blob:none", "-b", "feature")
    clone.git("remote", "set-url", "origin", tmp_path / "gone")
    clone.write(clone.adr(3, "ours", prose(1)))
    done = clone.run("doctor")
    assert done.code == 1
    assert "compared by name alone" in done.err


def test_a_tag_raises_the_mark_but_is_no_rival(feature):
    feature.git("tag", "v1", "rival")
    feature.git("branch", "-D", "rival")
    assert feature.json("next")["next"] == 4
    feature.commit(feature.adr(3, "ours"))
    assert feature.findings("--all-refs") == []


@pytest.mark.parametrize("request_ref", ["pull/7", "pull/upstream/7", "merge-requests/7", "remotes/origin/pull/7"])
def test_a_pull_request_with_no_merge_ref_only_warns(feature, request_ref):
    feature.git("update-ref", f"refs/{request_ref}/head", "rival")
    feature.git("branch", "-D", "rival")
    feature.write(feature.adr(3, "ours"))
    done = feature.run("doctor")
    assert done.code == 0
    assert "warning [branch-collision]" in done.err
    assert "probably closed" in done.err
    feature.git("update-ref", f"refs/{request_ref}/merge", f"refs/{request_ref}/head")
    assert feature.run("doctor").code == 1


@pytest.mark.parametrize(
    ("config", "severity"), [("", "warning"), ("dormant_days = 101", "error"), ("dormant_days = 0", "error")]
)
def test_a_branch_long_behind_the_base_only_warns(adrs, monkeypatch, config, severity):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2030-01-01T00:00:00Z")
    adrs.branch("old", adrs.adr(3, "theirs"))
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2030-04-11T00:00:00Z")  # 100 days on
    adrs.commit({"floodmark.toml": config})
    adrs.write(adrs.adr(3, "ours"))
    (finding,) = adrs.json("doctor")["findings"]
    assert finding["severity"] == severity


@pytest.mark.parametrize(("moved", "stayed"), [("feature", "rival"), ("rival", "feature")])
def test_a_rival_is_seen_across_a_move_of_the_folder(feature, moved, stayed):
    feature.commit(feature.adr(3, "ours", prose(2)))
    feature.git("checkout", "-q", moved)
    feature.git("mv", "docs/adr", "docs/decisions")
    feature.commit()
    assert feature.findings() == COLLISION
    feature.git("checkout", "-q", stayed)
    assert feature.findings() == COLLISION


def test_a_rival_is_seen_across_a_move_of_the_package(repo):
    def record(package, *adr):
        return {f"{package}/{path}": text for path, text in repo.adr(*adr).items()}

    repo.commit(record("old", 1, "first") | record("old", 2, "second") | {"old/floodmark.toml": ""})
    repo.branch("rival", record("old", 3, "theirs"))
    repo.git("mv", "old", "new")
    repo.commit()
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit(record("new", 3, "ours"))
    assert repo.findings("--root", "new") == COLLISION
    repo.git("checkout", "-q", "rival")
    assert repo.findings("--root", "old") == COLLISION


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("0003-ours/spec.md", "0003-theirs/spec.md"),
        ("0003-ours/spec.md", "0003-theirs/plan.md"),
        ("0003-ours.md", "0003-theirs.adoc"),
        ("0003-ours.md", "security/0003-theirs.md"),
    ],
)
def test_a_rival_may_be_in_any_layout(adrs, ours, theirs):
    adrs.branch("rival", {f"docs/adr/{theirs}": prose(1)})
    adrs.write({f"docs/adr/{ours}": prose(2)})
    assert adrs.findings() == COLLISION


def test_fetch_brings_in_upstreams_branches_and_is_suggested_until_it_is_asked_for(feature, tmp_path):
    fork = feature.clone(tmp_path / "fork", "--single-branch", "-b", "main")
    fork.git("remote", "add", "upstream", feature.path)
    fork.write(fork.adr(3, "ours"))
    blind = fork.run("doctor")
    assert blind.code == 0
    assert "--fetch upstream" in blind.err
    fork.write({"floodmark.toml": 'fetch = ["upstream"]\n'})
    assert fork.findings("--offline") == []
    assert fork.findings() == COLLISION


def test_pull_requests_are_fetched_when_asked_for(feature, tmp_path):
    for end in ("head", "merge"):
        feature.git("update-ref", f"refs/pull/7/{end}", "rival")
    feature.git("branch", "-D", "rival")
    clone = feature.clone(tmp_path / "clone")
    clone.write(clone.adr(3, "ours"))
    assert clone.run("doctor").code == 0
    assert clone.run("doctor", "--pull-requests").code == 1


def test_a_remote_that_cannot_be_fetched_is_a_finding(adrs, tmp_path):
    adrs.git("remote", "add", "upstream", tmp_path / "gone")
    assert adrs.findings("--fetch", "upstream") == [("survey-incomplete", None)]


def test_the_git_processes_do_not_grow_with_the_collisions(adrs, tmp_path, monkeypatch):
    def processes(collisions, *flags):
        numbers = range(3, 3 + collisions)
        for side in ("ours", "theirs"):
            records = {path: text for n in numbers for path, text in adrs.adr(n, f"{side}-{n}", prose(side)).items()}
            adrs.git("checkout", "-q", "-B", side, "main")
            adrs.commit(records)
        assert len(adrs.findings(*flags)) == collisions
        trace = tmp_path / f"trace-{collisions}-{flags}"
        with monkeypatch.context() as traced:
            traced.setenv("GIT_TRACE", str(trace))
            adrs.run("doctor", *flags)
        return trace.read_text().count("built-in: git")

    for flags in (["--all-refs"], ["--staged"]):
        assert processes(30, *flags) == processes(2, *flags) > 0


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
    assert first.startswith("::error file=docs/adr/0003-a%2Cb.md,line=2,title=id-mismatch::its id '100%25' names")


def test_pre_commit_run_judges_the_whole_branch_and_its_hook_only_the_commit(feature, monkeypatch):
    feature.commit(feature.adr(3, "ours"))
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert feature.findings("--staged", "--new-only") == COLLISION
    monkeypatch.setenv("GIT_INDEX_FILE", str(feature.path / ".git/index"))
    assert feature.findings("--staged", "--new-only") == []
