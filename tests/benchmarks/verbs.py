"""Every verb, through the command, nox and MCP, and a commit through the hook: `nox -s bench -- verbs`."""

import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import time

import rig
from rig import FLOODMARK, once

# The words of each, and the same as a tool's arguments.
VERBS = {
    "doctor": {},
    "migrate": {},
    "allocate one-more": {"slug": ["one-more"]},
    "next": {},
    "list": {},
    "list cache token": {"words": ["cache", "token"]},
    "list --for cache.py": {"for": ["cache.py"]},
    "show 50": {"id": "50"},
    "resolve-id 50": {"text": ["50"]},
    "act accept 50": {"action": "accept", "id": "50"},
    "patch 50 --set category=bug": {"id": "50", "set": ["category=bug"]},
    "renumber 50 --dry-run": {"record": "50", "dry_run": True},
    "index --start --dry-run": {"start": True, "dry_run": True},
    "status": {},
    "ask list": {"action": "list"},
    "signal": {},
    "triage --dry-run": {"dry_run": True, "candidates": "Title: Cache tokens\nEvidence: It fails daily.\n"},
    "report": {},
    "mail read": None,
    "init --dry-run": None,
}


@contextlib.contextmanager
def mcp_server(repo):
    """Gives a function that times one call."""
    with subprocess.Popen(
        [*FLOODMARK, "mcp"], cwd=repo, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:

        def send(method, **rest):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **rest}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in rest else None

        def call(name, arguments):
            start = time.perf_counter()
            result = send("tools/call", id=1, params={"name": name, "arguments": arguments})
            assert not result["isError"], result
            return time.perf_counter() - start

        client = {"name": "bench", "version": "1"}
        send("initialize", id=0, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        send("notifications/initialized")
        yield call


def median(repo, runs, work, *arguments):
    found = []
    for _ in range(runs + 1):
        found.append(work(*arguments))
        rig.git(repo, "checkout", "-q", ".")
        rig.git(repo, "clean", "-fq")
        shutil.rmtree(repo / "reports", ignore_errors=True)
    return f"{statistics.median(found[1:]):.2f} s"


def on_a_series(folder, size, runs):
    repo = rig.series(folder, size)
    (repo / "cache.py").write_text("# PROP-050\n")
    once([*FLOODMARK, "init", "--git-hook"], repo)
    once([*FLOODMARK, "init"], repo)
    rig.commit(repo)

    def seconds(command, stdin=VERBS["triage --dry-run"]["candidates"]):
        return once(command, repo, stdin).seconds

    found = {}
    with mcp_server(repo) as call:
        for words, arguments in VERBS.items():
            verb, *rest = words.split()
            has_a_session = f'"{verb}"' in (repo / "noxfile.py").read_text()
            found[words] = [
                median(repo, runs, seconds, [*FLOODMARK, verb, *rest]),
                median(repo, runs, seconds, [sys.executable, "-m", "nox", "-s", verb, "--", *rest])
                if has_a_session
                else "",
                median(repo, runs, call, verb, arguments) if arguments is not None else "",
            ]
    found["the commit hook"] = [median(repo, runs, seconds, [repo / ".git/hooks/pre-commit"]), "", ""]
    found["hook session-start"] = [median(repo, runs, seconds, [*FLOODMARK, "hook", "session-start"], "{}"), "", ""]
    return found


def measure(folder, options):
    sizes = sorted({min(options.sizes), max(options.sizes)})
    timed = [on_a_series(folder, size, options.runs) for size in sizes]
    headers = [f"{door}, {size:,}" for size in sizes for door in ("command", "nox", "MCP")]
    rig.show(["work", *headers], [[work, *(cell for one in timed for cell in one[work])] for work in timed[0]])


if __name__ == "__main__":
    rig.main(__doc__, measure)
