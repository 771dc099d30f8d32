"""What the benchmarks share: a scratch folder, generated repositories, and whole-process timing."""

import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
CORPORA = Path(os.environ.get("FLOODMARK_CORPORA", CHECKOUT.parent / "shared" / "corpora"))
# What the installed `floodmark` command does.
FLOODMARK = [sys.executable, "-c", "import sys; from floodmark.cli import main; sys.exit(main())"]
# A child's peak memory starts at its parent's, so a small process stands between us and the one measured.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
NOUNS = ("cache", "token", "queue", "index", "store", "lock")
WORDS = [f"{a}{noun}{b}" for a in ("re", "un", "pre", "de", "") for noun in NOUNS for b in ("", "s", "ing", "ed")]


class Timing(NamedTuple):
    seconds: float
    mebibytes: float


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        os.environ.update(
            PYTHONPATH=str(CHECKOUT / "lib"),
            PYTHONPYCACHEPREFIX=f"{folder}/bytecode",
            FLOODMARK_DATA_DIR=f"{folder}/data",
            GIT_CONFIG_GLOBAL=os.devnull,
        )
        yield Path(folder)


def git(repo, *args, stdin=None):
    subprocess.run(["git", *map(str, args)], cwd=repo, input=stdin, check=True, stdout=subprocess.DEVNULL)


def once(command, cwd, stdin=""):
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = [sys.executable, "-S", "-c", STOPWATCH, figures.name, *map(str, command)]
        done = subprocess.run(timed, cwd=cwd, input=stdin, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} exited {done.returncode}: {done.stderr}")
        seconds, peak = map(float, figures.read().split())
    return Timing(seconds, peak / (1024 * 1024 if sys.platform == "darwin" else 1024))


def medians(work, runs):
    """Each entry of `work` times one run. They take turns, so that a slow moment is shared among them."""
    rounds = [{name: measure() for name, measure in work.items()} for _ in range(runs + 1)][1:]
    return {
        name: Timing(statistics.median(r[name].seconds for r in rounds), max(r[name].mebibytes for r in rounds))
        for name in work
    }


def record(number, slug="topic"):
    """A path, and a proposal of 3 KB with every field, some code and a link."""
    chance, stem = random.Random(number), f"PROP-{number:03}-{slug}-{number}-101010"
    before = max(number - 1, 1)
    head = (
        f'---\nid: {stem}\ntitle: "Topic {number}: {" ".join(chance.choices(WORDS, k=4))}"\nstatus: proposed\n'
        "source: manual\nsession: null\ncreated: 2026-01-02T10:10:10+00:00\naccepted_date: null\nresolved_date: null\n"
        'related_sessions: []\ncategory: improvement\ntags: ["cost", "cache"]\nresponded: false\nself_eval_key: null\n'
        f"accepted_in_session: null\nsuccess_signal: null\n---\n# Proposal: {stem} — Topic {number}\n\n"
        f"Follows [the last one](PROP-{before:03}-topic-{before}-101010.md), in `cache.py`.\n"
    )
    sections = (
        f"\n## {name}\n{' '.join(chance.choices(WORDS, k=70))}\n"
        for name in ("Context", "Problem", "Proposed Solution", "Impact")
    )
    return f"proposals/{stem}.md", head + "".join(sections)


def build(repo, commits):
    """A repository from (ref, parent's position or None, {path: text}) rows, with main checked out."""
    repo.mkdir()
    git(repo, "init", "-qb", "main")
    stream = []
    for mark, (ref, parent, contents) in enumerate(commits, 1):
        stream.append(
            f"commit {ref}\nmark :{mark}\ncommitter bench <bench@invalid> {1_700_000_000 + mark} +0000\ndata 0\n"
        )
        stream += [f"from :{parent + 1}\n"] if parent is not None else []
        stream += [f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in contents.items()]
    git(repo, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(repo, "pack-refs", "--all")
    git(repo, "reset", "-q", "--hard")
    time.sleep(2.1)  # files newer than this are never cached
    return repo


def series(folder, size):
    return build(folder / f"series-{size}", [("refs/heads/main", None, dict(map(record, range(1, size + 1))))])


def phoenix(folder):
    bundle = CORPORA / "phoenix.bundle"
    if not bundle.exists():
        print(f"phoenix is skipped: there is no {bundle}\n")
        return None
    git(folder, "clone", "-qb", "main", bundle, "phoenix")
    git(folder / "phoenix", "remote", "set-head", "origin", "main")
    git(folder / "phoenix", "fetch", "-q", "origin", "refs/pull/*:refs/pull/*")
    return folder / "phoenix"
