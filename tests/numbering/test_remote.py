import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from floodmark import open_project
from floodmark.numbering.board import is_loopback
from floodmark.numbering.claim import ClaimRequest, claim_number
from floodmark.numbering.fetch import asked
from floodmark.numbering.remote_claims import place_of
from floodmark.numbering.survey import RemoteOptions
from floodmark.records import series
from floodmark.records.names import parse_stem
from helpers import posix_only

CHAIN = "refs/floodmark/claims/docs-adr"
SHARED = ("--remote", "origin")


def hook(repo, path, script):
    repo.write({path: f"#!/bin/sh\n{script}\n"})
    (repo.path / path).chmod(0o755)


def test_8_clones_allocating_5_times_at_once_get_40_numbers(server, tmp_path):
    clones = [server.clone(tmp_path / f"clone{n}") for n in range(8)]
    with ThreadPoolExecutor(40) as pool:
        results = list(pool.map(lambda clone: clone.spawn("allocate", "same", "--remote", "origin"), clones * 5))
    assert all("the slug 'same'" in line for result in results for line in result.err.splitlines())
    assert sorted(int(result.out[:4]) for result in results) == list(range(3, 43))


def test_it_sees_pushed_branches_runs_no_hook_and_touches_no_branch(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    one.branch("side", one.adr(5, "by-hand"))
    one.git("push", "-q", "origin", "side")
    hook(two, ".git/hooks/pre-push", "exit 1")
    two.write({"floodmark.toml": 'remote = "origin"\n[series.adr]\ndir = "docs/adr"\nclaim_ref = "refs/meta/adr"\n'})
    before = [repo.git("for-each-ref", "refs/heads") for repo in (server, two)]
    assert two.ok("allocate", "x") == "0006-x"
    assert [repo.git("for-each-ref", "refs/heads") for repo in (server, two)] == before
    assert "0006-x" in server.git("log", "--format=%s", "refs/meta/adr")
    assert two.json("next")["sources"][-1] == {
        "name": "remote",
        "reachable": True,
        "count": 1,
        "highest": 6,
        "reason": None,
    }


@pytest.mark.parametrize(
    "trouble", ["gone", "refusing", "unknown", pytest.param("silent", marks=posix_only), "a branch"]
)
def test_a_failing_remote_is_exit_2_with_no_file_unless_offline(server, tmp_path, trouble):
    clone = server.clone(tmp_path / "clone")
    if trouble == "gone":
        clone.git("remote", "set-url", "origin", tmp_path / "nowhere")
    elif trouble == "refusing":
        hook(server, "hooks/pre-receive", "exit 1")
    elif trouble == "unknown":
        clone.git("remote", "rename", "origin", "upstream")
    elif trouble == "silent":
        clone.git("config", "remote.origin.uploadpack", "sleep 600 #")
        clone.write({"floodmark.toml": "remote_timeout = 1\n"})
    else:
        clone.write({"floodmark.toml": '[series.adr]\ndir = "docs/adr"\nclaim_ref = "refs/heads/main"\n'})
    before = clone.snapshot(), server.git("for-each-ref")
    done = clone.run("allocate", "x", "--remote", "origin")
    assert done.code == 2
    assert done.out == ""
    assert (clone.snapshot(), server.git("for-each-ref")) == before
    done = clone.run("allocate", "x", "--remote", "origin", "--offline")
    assert done.out == "0003-x\n"
    assert "offline" in done.err


def test_a_claim_goes_onto_the_chain_that_was_surveyed_whatever_is_fetched_meanwhile(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")

    def make_bid(survey):
        if survey.next == 3:
            assert two.ok("allocate", "theirs", *SHARED) == "0003-theirs"
            one.ok("next", *SHARED)
        return ClaimRequest(parse_stem(f"{survey.next:04}-ours"), survey.next, "docs/adr/ours.md")

    project = open_project(one.path)
    assert claim_number(project, series.single(project), asked(project, RemoteOptions("origin")), make_bid) == 4


@posix_only
def test_a_ref_that_another_fetch_has_locked_is_waited_for(server, tmp_path):
    one, two = server.clone(tmp_path / "one"), server.clone(tmp_path / "two")
    two.ok("allocate", "theirs", *SHARED)
    lock = ".git/refs/floodmark/seen/origin/floodmark%2Fclaims%2Fdocs-adr.lock"
    one.write({lock: ""})
    script = (
        f'echo >>"{tmp_path}/n"; [ $(wc -l <"{tmp_path}/n") = 3 ] && rm "{one.path / lock}"; exec git upload-pack "$@"'
    )
    hook(one, ".git/unlocking", script)
    one.git("config", "remote.origin.uploadpack", one.path / ".git/unlocking")
    assert one.ok("allocate", "x", *SHARED) == "0004-x"


@pytest.mark.parametrize(("old", "new"), [("fix", "fix/x"), ("fix/x", "fix")])
def test_a_branch_that_has_gone_is_in_no_ones_way_and_keeps_its_numbers(adrs, server, tmp_path, old, new):
    clone = server.clone(tmp_path / "clone")
    adrs.branch("one", adrs.adr(4, "dropped"))
    adrs.branch("two", adrs.adr(3, "later"))
    adrs.git("push", "-q", server.path, f"one:refs/heads/{old}")
    clone.ok("next")
    server.git("branch", "-D", old)
    adrs.git("push", "-q", server.path, f"two:refs/heads/{new}")
    assert clone.run("allocate", "x") == (0, "0005-x\n", "")


def test_a_push_url_that_leads_elsewhere_is_refused_and_one_of_several_is_used(server, tmp_path):
    clone, fork = server.clone(tmp_path / "clone"), server.clone(tmp_path / "fork.git", "--bare")
    clone.git("remote", "set-url", "--push", "origin", fork.path)
    done = clone.run("allocate", "x", *SHARED)
    assert done.code == 2
    assert "but pushed to" in done.err
    clone.git("remote", "set-url", "--push", "--add", "origin", server.path)
    assert clone.ok("allocate", "x", *SHARED) == "0003-x"
    assert CHAIN in server.git("for-each-ref")
    assert CHAIN not in fork.git("for-each-ref")


def test_one_repository_is_one_place_by_https_and_by_ssh(repo):
    git_repo = open_project(repo.path).repo
    urls = ["https://me:secret@example.invalid/Team/shop", "git@example.invalid:team/shop.git",
            "ssh://git@EXAMPLE.invalid:2222/team/shop.git/"]  # fmt: skip
    assert {place_of(git_repo, url) for url in urls} == {("example.invalid", "team/shop")}


@pytest.mark.parametrize("ref", ["refs/tags/v9", "refs/notes/commits", "refs/heads/unpushed", "refs/heads/forged", "x"])
def test_claim_ref_is_never_a_tag_or_a_branch_with_anything_but_claims(server, tmp_path, ref):
    clone = server.clone(tmp_path / "clone")
    clone.git("branch", "unpushed")
    message = 'floodmark claim x\n\n{"version": 1, "number": 1, "id": "0001-x", "by": "", "at": ""}'
    server.git("branch", "forged", server.git("commit-tree", "-m", message, "main^{tree}"))
    clone.write({"floodmark.toml": f'[series.adr]\ndir = "docs/adr"\nclaim_ref = "{ref}"\n'})
    before = server.git("for-each-ref")
    assert clone.run("allocate", "x", *SHARED).code == 2
    assert server.git("for-each-ref") == before


def test_a_branch_of_its_own_can_hold_the_claims(server, tmp_path):
    config = {"floodmark.toml": '[series.adr]\ndir = "docs/adr"\nclaim_ref = "refs/heads/floodmark-claims"\n'}
    for name, expected in (("one", "0003-x"), ("two", "0004-x")):
        clone = server.clone(tmp_path / name)
        clone.write(config)
        assert clone.ok("allocate", "x", *SHARED) == expected


def test_a_commit_that_is_no_claim_is_refused_whatever_it_holds(server, tmp_path):
    clone = server.clone(tmp_path / "clone")
    empty = server.git("hash-object", "-t", "tree", "-w", os.devnull)
    claim = '{"version": 1, "id": "x", "by": "", "at": "", "number": %s}'
    for body in ["", "[1]", "[" * 5000, *(claim % number for number in ("Infinity", "null", '"3"', "-1", "9" * 5000))]:
        server.git("update-ref", CHAIN, server.git("commit-tree", "-m", f"floodmark claim x\n\n{body}", empty))
        done = clone.run("allocate", "x", *SHARED)
        assert done.code == 2
        assert "not a version 1 claim" in done.err


@pytest.fixture
def board(adrs):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listening.asked.append(self.path)
            self.send_response(listening.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(listening.reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        listening.asked, listening.status, listening.reply = [], 200, {}
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        adrs.write({"floodmark.toml": f'board = "http://127.0.0.1:{listening.server_port}"\n'})
        yield listening
        listening.shutdown()


@pytest.mark.parametrize(
    "peer",
    [{"claims": [{"intent": "taking ADR 0013, after bug 99", "scope": []}]},
     {"announcement": {"intent": "", "scope": ["adrs/0013-x.md", "src/77.py"]}}],
)  # fmt: skip
def test_a_boards_claims_raise_the_mark_and_the_gate_never_asks(adrs, board, peer):
    board.reply = {"peers": [{"id": "p1", **peer}]}
    adrs.ok("doctor")
    assert board.asked == []
    assert adrs.ok("allocate", "x") == "0014-x"
    assert board.asked == ["/api/v1/peers"]


@pytest.mark.parametrize(("status", "reply"), [(302, {"peers": []}), (200, [1]), (200, {"peers": 3})])
def test_a_board_that_misbehaves_is_mentioned_and_passed_over(adrs, board, status, reply):
    board.status, board.reply = status, reply
    done = adrs.run("allocate", "x")
    assert done.out == "0003-x\n"
    assert "board" in done.err
    assert len(board.asked) == 1


def test_only_loopback_hosts_are_boards():
    hosts = ["localhost", "127.0.0.1", "::1", "127.0.0.1.example.invalid", "localhost.example.invalid", "192.0.2.1"]
    assert [is_loopback(host) for host in hosts] == [True, True, True, False, False, False]
