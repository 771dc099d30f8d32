"""Whole-process medians and peak memory, against the targets: `nox -s bench -- [--sizes N ...] [--runs N]`."""

import argparse
import json
import shutil
import sys
from itertools import pairwise

import rig
from rig import FLOODMARK, medians, once
from tabulate import tabulate

FLOOR = "import os\nfor entry in os.scandir('proposals'):\n    with open(entry, 'rb') as stream: stream.read().decode()"


def uncached(repo, *words):
    shutil.rmtree(repo / ".git/floodmark/cache", ignore_errors=True)
    return once([*FLOODMARK, *words], repo)


def after_an_edit(repo):
    with open(repo / rig.record(2)[0], "a") as stream:
        stream.write("One more line.\n")
    return once([*FLOODMARK, "doctor"], repo)


def pre_write(repo, path, content):
    event = {"cwd": str(repo), "tool_name": "Write", "tool_input": {"file_path": path, "content": content}}
    return once([*FLOODMARK, "hook", "pre-write"], repo, json.dumps(event))


def on_a_series(folder, size, runs):
    repo = rig.series(folder, size)
    work = {
        "floor": lambda: once([sys.executable, "-c", FLOOR], repo),
        "doctor, first": lambda: uncached(repo, "doctor"),
        "doctor, repeated": lambda: once([*FLOODMARK, "doctor"], repo),
        "doctor, after an edit": lambda: after_an_edit(repo),
        "allocate": lambda: once([*FLOODMARK, "allocate", "one-more"], repo),
    }
    timings = medians(work, runs)
    if size == 1000:
        hooks = {
            "python -c pass": lambda: once([sys.executable, "-c", "pass"], repo),
            "unrelated": lambda: pre_write(repo, "src/app.py", "x = 1\n"),
            "existing": lambda: pre_write(repo, *rig.record(500)),
            "new": lambda: pre_write(repo, *rig.record(1100, "new")),
        }
        timings |= medians(hooks, 3 * runs)
    shutil.rmtree(repo)
    return timings


def on_a_long_history(folder, runs):
    """18,000 commits on main, one in 18 adding a record, and 2,000 branches of one commit each."""
    changes = [
        {f"src/{n % 50}.py": str(n)} | (dict([rig.record(n // 18 + 1)]) if n % 18 == 0 else {}) for n in range(18_000)
    ]
    main = [("refs/heads/main", n - 1 if n else None, change) for n, change in enumerate(changes)]
    branches = [(f"refs/heads/topic-{n}", 9 * n, {f"src/{n % 50}.py": f"topic {n}"}) for n in range(2_000)]
    repo = rig.build(folder / "history", main + branches)
    log = ["log", "--all", "--full-history", "-c", "--no-renames", "--diff-filter=A", "--name-only", "--", "proposals"]

    def after_a_commit():
        rig.git(repo, "add", ".")
        rig.git(
            repo,
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@invalid",
            "-c",
            "gc.auto=0",
            "commit",
            "--allow-empty",
            "-qm",
            "More",
        )
        return once([*FLOODMARK, "allocate", "one-more"], repo)

    work = {"log": lambda: once([shutil.which("git"), *log], repo), "uncached": lambda: uncached(repo, "allocate", "x")}
    return medians(work | {"allocate": after_a_commit}, runs)


def targets(folder, by_size, runs):
    """Each row: the work, its timing, the yardstick's name and timing, and the most that their ratio may be."""
    if big := by_size.get(10_000):
        for work, most in (
            ("doctor, first", 10),
            ("doctor, repeated", 3),
            ("doctor, after an edit", 3),
            ("allocate", 2),
        ):
            yield f"{work}, 10,000 records", big[work], "floor", big["floor"], most
    if small := by_size.get(1000):
        for key, work, most in (
            ("unrelated", "an unrelated file", 4),
            ("existing", "a record", 15),
            ("new", "a new record", 15),
        ):
            yield f"hook pre-write, {work}", small[key], "python -c pass", small["python -c pass"], most
    if repo := rig.phoenix(folder):
        both = medians(
            {flag: lambda flag=flag: once([*FLOODMARK, "doctor", *flag], repo) for flag in ((), ("--all-refs",))}, runs
        )
        yield "doctor --all-refs, phoenix", both["--all-refs",], "doctor", both[()], 5
    long = on_a_long_history(folder, runs)
    for name, key in (("allocate with a full survey", "uncached"), ("that survey's git log alone", "log")):
        yield "allocate after a commit, 20,000 commits", long["allocate"], name, long[key], 0.5
    for fewer, more in pairwise(by_size):
        for work in ("doctor, first", "doctor, repeated", "allocate") if more == 10 * fewer and fewer >= 1000 else ():
            yield f"{work}, {more:,} records", by_size[more][work], f"{fewer:,} records", by_size[fewer][work], 12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000, 100_000])
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    with rig.scratch() as folder:
        by_size = {size: on_a_series(folder, size, args.runs) for size in args.sizes}
        works = list(by_size[args.sizes[0]])[:5]
        rows = [
            (work, *(f"{t[work].seconds:.2f} s, {t[work].mebibytes:.0f} MiB" for t in by_size.values()))
            for work in works
        ]
        print(tabulate(rows, ["work", *(f"{size:,}" for size in by_size)], "github"), end="\n\n", flush=True)
        rows = []
        for work, ours, name, theirs, most in targets(folder, by_size, args.runs):
            ratio = ours.seconds / theirs.seconds
            verdict = "met" if ratio <= most else "missed"
            rows.append(
                (work, f"{ours.seconds:.2f} s", f"{name}, {theirs.seconds:.3f} s", f"{ratio:.2f}", most, verdict)
            )
        print(tabulate(rows, ["work", "median", "against", "ratio", "target", ""], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
