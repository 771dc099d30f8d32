import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from floodmark.numbering.sources.board import is_loopback
from helpers import posix_only


@pytest.fixture
def server(adrs, tmp_path):
    return adrs.clone(tmp_path / "server.git", "--bare")


def hook(repo, path, script):
    repo.write({path: f"#!/bin/sh\n{script}\n"})
    (repo.path / path).chmod(0o755)


def test_8_clones_allocating_5_times_at_once_get_40_numbers(server, tmp_path):
    clones = [server.clone(tmp_path / f"clone{n}") for n in range(8)]
    with ThreadPoolExecutor(40) as pool:
        results = list(pool.map(lambda clone: clone.spawn("allocate", "same", "--remote", "origin"), clones * 5))
    assert [result.err for result in results] == [""] * 40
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
