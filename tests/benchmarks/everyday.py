"""doctor, allocate and the write hook, at each size: `nox -s bench -- everyday`."""

import json
import shutil
import sys
from functools import partial

import rig
from rig import FLOODMARK, Row, medians, once

FLOOR = "import os\nfor entry in os.scandir('proposals'):\n    with open(entry, 'rb') as stream: stream.read().decode()"
SHORT_UP_TO = 1000


def uncached(command, repo, *words):
    shutil.rmtree(repo / ".git/floodmark/cache", ignore_errors=True)
    return once([*command, *words], repo)


def after_an_edit(command, repo):
    with open(repo / rig.record(2)[0], "a") as stream:
        stream.write("One more line.\n")
    return once([*command, "doctor"], repo)


def allocate(command, repo):
    timing = once([*command, "allocate", "one-more"], repo)
    rig.git(repo, "clean", "-fq")  # so that the series stays at its size
    return timing


def pre_write(command, repo, path, content):
    event = {"cwd": str(repo), "tool_name": "Write", "tool_input": {"file_path": path, "content": content}}
    return once([*command, "hook", "pre-write"], repo, json.dumps(event))


def work_of(command, repo, size):
    return {
        "doctor, first": partial(uncached, command, repo, "doctor"),
        "doctor, repeated": partial(once, [*command, "doctor"], repo),
        "doctor, after an edit": partial(after_an_edit, command, repo),
        "allocate": partial(allocate, command, repo),
        "write hook, an unrelated file": partial(pre_write, command, repo, "src/app.py", "x = 1\n"),
        "write hook, a record": partial(pre_write, command, repo, *rig.record(size // 2)),
        "write hook, a new record": partial(pre_write, command, repo, *rig.record(size + 500, "new")),
    }


def on_a_series(folder, size, options):
    """By work and by whose it is. Each floodmark has its own repository, or they would undo each other's caches."""
    repo = rig.series(folder, size)
    ours = work_of(FLOODMARK, repo, size)
    theirs = work_of(options.against, rig.series(folder, size, "other"), size) if options.against else {}
    work = {("floor", "ours"): partial(once, [sys.executable, "-c", FLOOR], repo)}
    for name in ours:
        work[name, "ours"] = ours[name]
        if theirs:
            work[name, "theirs"] = theirs[name]
    return medians(work, options.runs * (3 if size <= SHORT_UP_TO else 1))


def rows(size, timed):
    for (name, whose), timing in timed.items():
        if whose == "theirs":
            yield Row(f"{name}, {size:,} records", timed[name, "ours"], "the other floodmark", timing)
        elif name != "floor":
            yield Row(f"{name}, {size:,} records", timing, "floor", timed["floor", "ours"])


def measure(folder, options):
    by_size = {size: on_a_series(folder, size, options) for size in options.sizes}
    table = {}
    for timed in by_size.values():
        for (name, whose), timing in timed.items():
            if whose == "ours":
                table.setdefault(name, [name]).append(f"{timing.seconds:.3f} s, {timing.mebibytes:.0f} MiB")
    rig.show(["work", *(f"{size:,}" for size in by_size)], table.values())
    every = [row for size, timed in by_size.items() for row in rows(size, timed)]
    rig.show_ratios(sorted(every, key=lambda row: row.yardstick))


if __name__ == "__main__":
    rig.main(__doc__, measure)
