"""With no flag and no config, no number comes twice in silence, and the user's git is left as it was."""

import shutil
import signal
import time

import pytest

from helpers import Repo, finish, posix_only
from numbering.test_remote import CHAIN, SHARED, hook


@pytest.fixture
def stale(adrs, server, tmp_path):
    """A clone that has not seen the 3 on one of origin's branches."""
    clone = server.clone(tmp_path / "stale")
    adrs.branch("side", adrs.adr(3, "theirs"))
    adrs.git("push", "-q", server.path, "side")
    return clone


def connections(clone, before=""):
    """From now on, each is counted."""
    log = clone.path / ".git/connections"
    hook(clone, ".git/counting", f'echo >>"{log}"; {before}\nexec git upload-pack "$@"')
    clone.git("config", "remote.origin.uploadpack", clone.path / ".git/counting")
    return lambda: len(log.read_text()) if log.exists() else 0


@posix_only
def test_origin_is_read_unasked_in_one_round_trip_once_it_is_known(stale, server):
    count, theirs = connections(stale), server.git("for-each-ref")
    hook(stale, ".git/hooks/reference-transaction", "exit 1")
    assert stale.run("allocate", "x") == (0, "0004-x\n", "")
    assert (count(), server.git("for-each-ref")) == (2, theirs)
    assert "side" not in stale.git("branch", "--all")
    assert stale.json("next")["next"] == 5
    stale.ok("doctor")
    assert count() == 3


def test_what_was_fetched_always_counts_but_is_a_rival_only_in_that_run(stale):
    stale.write(stale.adr(3, "ours"))
    (finding,) = stale.json("doctor", "--fetch", "origin")["findings"]
    assert finding["refs"] == ["main", "origin/side"]
    assert stale.findings() == []
    stale.write({"docs/adr/0003-ours.md": None})
    assert stale.json("next", "--offline")["mark_from"].startswith(
        "docs/adr/0003-theirs.md in the history of origin/side"
    )


def test_renumber_judges_against_the_base_as_origin_has_it_now(stale, server):
    server.git("branch", "-f", "main", "side")
    stale.commit(stale.adr(3, "ours"))
    assert stale.ok("renumber", "--all") == "0004-ours"


@posix_only
@pytest.mark.parametrize(("config", "options"), [("fetch = []", []), ("", ["--offline"])])
def test_it_can_be_turned_off(stale, config, options):
    count = connections(stale)
    stale.write({"floodmark.toml": config})
    assert (stale.ok("allocate", "x", *options), count()) == ("0003-x", 0)


@posix_only
def test_offline_opens_no_connection_in_a_partial_clone(stale, server, tmp_path):
    server.git("config", "uploadpack.allowFilter", "true")
    clone = server.clone(tmp_path / "partial", "--filter=blob:none", "--sparse")
    count = connections(clone)
    for words in (["doctor"], ["next"], ["allocate", "x"], ["renumber", "--all"]):
        clone.run(*words, "--offline")
    assert count() == 0


def test_an_origin_that_fails_is_named_and_passed_over(stale, server):
    shutil.rmtree(server.path)
    done = stale.run("allocate", "x")
    assert done.out == "0003-x\n"
    assert "what origin has gained" in done.err


def test_a_shallow_origin_is_a_failed_fetch(adrs, tmp_path):
    clone = adrs.clone(tmp_path / "clone")
    adrs.git("checkout", "-qb", "side")
    for files in ({"a": ""}, adrs.adr(3, "theirs")):
        adrs.commit(files)
    clone.git("remote", "set-url", "origin", adrs.clone(tmp_path / "shallow", "--bare", "--depth=1").path)
    assert "did not take all" in clone.run("allocate", "x", "--fetch", "origin").err


def test_a_shallow_clone_fetches_only_the_base_and_the_claims(adrs, server, tmp_path):
    clone = server.clone(tmp_path / "shallow", "--depth=1")
    adrs.branch("side", adrs.adr(9, "theirs"))
    adrs.commit(adrs.adr(3, "merged"))
    adrs.git("push", "-q", server.path, "side", "main")
    done = clone.run("allocate", "x")
    assert done.out == "0004-x\n"
    assert "only the base was fetched" in done.err


@posix_only
@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_fetch_that_is_stopped_leaves_nothing_behind(stale, is_interrupted):
    marker, late = stale.path / ".git/objects/pack/tmp_pack_half", stale.path / ".git/late"
    count = connections(
        stale, f'[ $(wc -l <"{stale.path}/.git/connections") = 1 ] || {{ touch "{marker}"; sleep 2; touch "{late}"; }}'
    )
    stale.write({"floodmark.toml": "" if is_interrupted else "remote_timeout = 1\n"})
    process = stale.start("next", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    while is_interrupted and not marker.exists():
        time.sleep(0.01)
    if is_interrupted:
        process.send_signal(signal.SIGINT)
    assert (finish(process).code == 0) != is_interrupted
    time.sleep(2)
    assert (count(), marker.exists(), late.exists()) == (2, False, False)


@pytest.mark.parametrize("is_started_again", [False, True])
def test_claims_that_have_vanished_still_count_and_are_carried_back(server, tmp_path, is_started_again):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    for _ in range(2):
        one.ok("allocate", "x", "--reserve", *SHARED)
    two.ok("next")
    server.git("update-ref", "-d", CHAIN)
    if is_started_again:
        assert server.clone(tmp_path / "three").ok("allocate", "y", *SHARED) == "0003-y"
    done = two.run("allocate", "z", *SHARED)
    assert done.out == "0005-z\n"
    assert "gone from origin" in done.err
    assert server.clone(tmp_path / "four").run("next", "--format", "json").json["next"] == 6


def test_init_shares_claims_through_origin_unless_the_records_are_ignored(server, tmp_path):
    clone, private = server.clone(tmp_path / "clone"), server.clone(tmp_path / "private")
    assert "will push a small claim" in clone.run("init").err
    clone.ok("allocate", "public")
    private.write({".gitignore": "docs/adr/\n"})
    private.ok("init")
    assert "remote" not in private.read("floodmark.toml")
    private.ok("allocate", "secret", *SHARED)
    assert server.git("log", "--format=%s", CHAIN).split("\n") == [
        "floodmark claim 0004",
        "floodmark claim 0003-public",
    ]
    assert "secret" not in server.git("log", CHAIN)


@posix_only
def test_someone_who_may_not_push_is_given_a_way_on(stale, server):
    hook(server, "hooks/pre-receive", "exit 1")
    stale.ok("init")
    assert "pass --remote= " in stale.run("allocate", "x").err
    assert stale.ok("allocate", "x", "--remote=") == "0004-x"


def test_an_older_stash_counts(adrs):
    for files in (adrs.adr(3, "stashed"), {"other": ""}):
        adrs.write(files)
        adrs.git("stash", "-u")
    assert adrs.json("next")["next"] == 4


def test_an_autostash_counts(adrs):
    adrs.branch("side", {"a": "theirs"})
    adrs.commit({"a": "ours"})
    adrs.write(adrs.adr(3, "stashed"))
    adrs.git("add", ".")
    assert adrs.try_git("rebase", "--autostash", "side").code
    assert adrs.json("next")["next"] == 4


def test_a_worktree_that_is_away_is_named(adrs):
    shutil.rmtree(adrs.worktree("away").path)
    assert "../away" in adrs.run("allocate", "x").err


def test_a_series_in_a_submodule_is_numbered_only_there(adrs, tmp_path):
    top = Repo.init(tmp_path / "top")
    top.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", adrs.path.as_uri(), "handbook")
    top.commit({"floodmark.toml": '[series.adr]\ndir = "handbook/docs/adr"\n'})
    for repo in (top, top.clone(tmp_path / "without")):
        assert "--root handbook" in repo.run("allocate", "x").err
        assert repo.run("doctor", "--strict").code
    assert top.ok("allocate", "x", "--root", "handbook") == "0003-x"


def test_a_folder_that_left_stubs_has_moved_as_seen_from_either_side(adrs):
    adrs.branch("old", adrs.adr(3, "late"))
    moved = {path.replace("docs/adr", "decisions"): text for path, text in adrs.snapshot().items() if "adr/" in path}
    adrs.commit(moved | {path.replace("decisions", "docs/adr"): f"Moved to ../../{path}\n" for path in moved})
    assert adrs.json("allocate", "x")["path"] == "decisions/0004-x.md"
    adrs.commit({"decisions/0005-by-hand.md": "# 5. By hand\n"})
    adrs.git("checkout", "-q", "old")
    assert adrs.ok("allocate", "y") == "0006-y"


def test_a_folder_in_other_letter_case_on_another_branch_counts(adrs):
    adrs.branch("side", {"docs/ADR/0003-theirs.md": "# 3. Theirs\n"})
    assert adrs.json("next")["next"] == 4


@pytest.mark.parametrize("words", [("allocate", "x"), ("renumber", "2")])
def test_files_that_cite_the_new_number_are_named(adrs, words):
    adrs.write({"vent.py": "# As ADR-0003 says\n", "count.py": "x = 3\n"})
    done = adrs.run(*words)
    assert done.out.startswith("0003-")
    assert "cited already, perhaps for another record, by vent.py\n" in done.err


def test_a_clone_from_before_the_series_starts_no_other(repo, tmp_path):
    repo.commit({"README.md": "Hello.\n"})
    stale = repo.clone(tmp_path / "stale")
    repo.commit(repo.adr(1, "first"))
    done = stale.run("allocate", "second")
    assert (done.code, list(stale.snapshot())) == (2, ["README.md"])
    assert "docs/adr" in done.err
