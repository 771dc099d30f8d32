import pytest


@pytest.fixture
def contributor(server, tmp_path):
    """A clone of a fork of `server`. Since the fork, upstream has had 3 on a branch and 4 claimed."""
    fork = server.clone(tmp_path / "fork.git", "--bare")
    maintainer = server.clone(tmp_path / "maintainer")
    maintainer.commit(maintainer.adr(3, "pushed"))
    maintainer.git("push", "-q", "origin", "HEAD:side")
    maintainer.ok("allocate", "claimed", "--remote", "origin")
    clone = fork.clone(tmp_path / "contributor")
    clone.git("remote", "add", "upstream", server.path)
    return clone


def test_an_upstream_that_was_not_asked_is_mentioned(contributor):
    assert "--fetch upstream" in contributor.run("next").err
    assert "--fetch upstream" in contributor.run("allocate", "x", "--remote", "origin").err


def test_fetch_surveys_branches_and_claims_and_pushes_nothing(contributor, server):
    before = server.git("for-each-ref")
    assert contributor.run("allocate", "x", "--remote", "origin", "--fetch", "upstream") == (0, "0005-x\n", "")
    assert server.git("for-each-ref") == before
    contributor.write({"floodmark.toml": 'fetch = ["upstream"]\n'})
    source = contributor.json("next")["sources"][-1]
    assert source == {"name": "fetched remotes", "reachable": True, "count": 1, "highest": 4, "reason": None}


@pytest.mark.parametrize("kind", ["pull", "merge-requests"])
def test_pull_requests_count_when_asked_for_and_a_closed_one_loses_its_merge_ref(adrs, server, tmp_path, kind):
    clone = server.clone(tmp_path / "clone")
    adrs.commit(adrs.adr(3, "proposed"))
    adrs.git("push", "-q", server.path, f"HEAD:refs/{kind}/7/head", f"HEAD:refs/{kind}/7/merge")
    assert clone.json("next", "--fetch", "origin")["next"] == 3
    assert clone.json("next", "--pull-requests")["next"] == 4
    server.git("update-ref", "-d", f"refs/{kind}/7/merge")
    assert clone.ok("allocate", "x", "--fetch", "origin", "--pull-requests") == "0004-x"
    assert clone.git("for-each-ref", f"refs/{kind}") == ""
    clone.write(clone.adr(3, "ours"))
    assert "probably closed" in clone.run("doctor", "--pull-requests").err
    assert clone.findings() == []


def test_a_remote_that_cannot_be_fetched_is_exit_2_unless_offline(contributor, tmp_path):
    contributor.ok("next", "--fetch", "upstream")
    contributor.git("remote", "set-url", "upstream", tmp_path / "nowhere")
    assert contributor.run("allocate", "x", "--fetch", "upstream").code == 2
    assert contributor.run("allocate", "x", "--fetch", "misspelt").code == 2
    done = contributor.run("allocate", "x", "--fetch", "upstream", "--offline")
    assert done.out == "0005-x\n"
    assert "offline" in done.err


def test_the_config_may_name_a_remote_that_only_contributors_have(adrs):
    adrs.write({"floodmark.toml": 'fetch = ["upstream"]\n'})
    done = adrs.run("allocate", "x")
    assert done.out == "0003-x\n"
    assert "no such remote" in done.err


@pytest.mark.parametrize("option", ["--fetch", "--remote"])
def test_renumber_all_fetches_before_it_decides_what_moves(contributor, option):
    contributor.write(contributor.adr(3, "ours"))
    assert contributor.ok("renumber", "--all", option, "upstream") == "0005-ours"


def test_renumber_all_says_what_it_could_not_fetch(contributor, tmp_path):
    contributor.git("remote", "set-url", "upstream", tmp_path / "gone")
    assert "could not fetch upstream" in contributor.run("renumber", "--all", "--fetch", "upstream").err
