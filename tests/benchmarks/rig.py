"""What the benchmarks share: their options, a scratch folder, generated repositories, timing and tables."""

import argparse
import contextlib
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

CHECKOUT = Path(__file__).resolve().parents[2]
CORPORA = Path(os.environ.get("FLOODMARK_CORPORA", CHECKOUT.parent / "shared" / "corpora"))
# What the installed `floodmark` command does.
FLOODMARK = [sys.executable, "-c", "import sys; sys.argv[0] = 'floodmark'; import floodmark.__main__"]
# A child's peak memory starts at its parent's, so a small process stands between us and the one measured.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
NOUNS = ("cache", "token", "queue", "index", "store", "lock")
WORDS = [f"{a}{noun}{b}" for a in ("re", "un", "pre", "de", "") for noun in NOUNS for b in ("", "s", "ing", "ed")]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Those of its git processes too."""
    mebibytes: float


class Row(NamedTuple):
    """A piece of work beside its yardstick."""

    work: str
    timing: Timing
    yardstick: str
    yardstick_timing: Timing


def main(description, *benchmarks):
    """Each benchmark is given a folder of its own and the options, and prints its tables."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runs", type=int, default=5, help="of each piece of work; short ones get three times as many")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000], help="in records, from 100 up")
    parser.add_argument("--against", type=_installed, metavar="COMMAND", help="another floodmark, to time side by side")
    parser.add_argument("--clone", type=Path, help="a clone with many refs, such as one of yamcodes/arkenv")
    options = parser.parse_args()
    if min(options.sizes) < 100 or options.runs < 1:
        parser.error("it takes at least 100 records and one run")
    with scratch() as folder:
        for benchmark in benchmarks:
            with tempfile.TemporaryDirectory(dir=folder) as own:
                benchmark(Path(own), options)


def _installed(command):
    found = shutil.which(command)
    if found is None:
        raise argparse.ArgumentTypeError(f"there is no command {command}")
    return [os.path.abspath(found)]


def show(headers, rows):
    print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)


def show_ratios(rows):
    cells = []
    for work, ours, yardstick, theirs in rows:
        ratios = (f"{ours.seconds / theirs.seconds:.2f}", f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}")
        cells.append((work, f"{ours.seconds:.3f} s", f"{yardstick}, {theirs.seconds:.3f} s", *ratios))
    show(["work", "median", "against", "ratio", "in CPU time"], cells)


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


def environment_for(command):
    """Another floodmark must not run this checkout's code."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH" or command[0] == sys.executable}


def once(command, cwd, stdin="", *, exit_code=0):
    environment = environment_for(command)
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = [sys.executable, "-S", "-c", STOPWATCH, figures.name, *map(str, command)]
        done = subprocess.run(timed, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True)
        if done.returncode != exit_code:
            raise SystemExit(f"{command} exited {done.returncode}: {done.stderr}")
        seconds, cpu_seconds, peak = map(float, figures.read().split())
    return Timing(seconds, cpu_seconds, peak / (1024 * 1024 if sys.platform == "darwin" else 1024))


def medians(work, runs):
    """Each entry of `work` times one run. They take turns, so that a slow moment is shared among them.

    A first round, which fills the caches, does not count.
    """
    rounds = [{name: measure() for name, measure in work.items()} for _ in range(runs + 1)][1:]
    found = {}
    for name in work:
        seconds, cpu_seconds, peaks = zip(*(one[name] for one in rounds), strict=True)
        found[name] = Timing(statistics.median(seconds), statistics.median(cpu_seconds), max(peaks))
    return found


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


def commit(repo):
    git(repo, "add", ".")
    who = ("-c", "user.name=bench", "-c", "user.email=bench@invalid")
    git(repo, *who, "-c", "gc.auto=0", "commit", "--allow-empty", "-qm", "More")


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


def series(folder, size, name="series"):
    return build(folder / f"{name}-{size}", [("refs/heads/main", None, dict(map(record, range(1, size + 1))))])


def phoenix(folder):
    bundle = CORPORA / "phoenix.bundle"
    if not bundle.exists():
        print(f"phoenix is skipped: there is no {bundle}\n")
        return None
    git(folder, "clone", "-qb", "main", bundle, "phoenix")
    git(folder / "phoenix", "remote", "set-head", "origin", "main")
    git(folder / "phoenix", "fetch", "-q", "origin", "refs/pull/*:refs/pull/*")
    return folder / "phoenix"
