"""Clones race for numbers on one remote, while `next` fetches beside each: `python contention.py [TOTAL [CLONES]]`.

It fails if any number is given twice, or any allocate or next fails. Half of the clones run the command that
FLOODMARK_OLDER names, if it is set. First it shows what reading origin costs.
"""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import rig

OLDER = os.environ.get("FLOODMARK_OLDER")


def run(clone, *words):
    start = time.perf_counter()
    is_older = OLDER and int(clone.name.removeprefix("clone")) % 2
    command = [*([OLDER] if is_older else rig.FLOODMARK), *words]
    done = subprocess.run(command, cwd=clone, env=rig.environment_for(command), capture_output=True, text=True)
    return done, time.perf_counter() - start


def race(clone, allocations):
    """The results of this clone's allocations, and of the `next`s that ran meanwhile."""
    finished = threading.Event()

    def keep_reading():
        results = []
        while not finished.is_set():
            results.append(run(clone, "next", "--remote", "origin"))
        return results

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(keep_reading)
        try:
            allocated = [run(clone, "allocate", clone.name, "--remote", "origin") for _ in range(allocations)]
        finally:
            finished.set()
        return allocated, reading.result()


def make_clones(folder, count):
    rig.git(folder, "clone", "-q", "--bare", rig.series(folder, 2), "server.git")
    for index in range(count):
        rig.git(folder, "clone", "-q", "server.git", f"clone{index}")
    return [folder / f"clone{index}" for index in range(count)]


def cost_of_reading(folder, branches):
    """`next` in a clone, when origin has not changed, when one branch has, and with --offline."""
    commits = [(f"refs/heads/topic-{n}", 0, {"topic": str(n)}) for n in range(branches - 1)]
    origin = rig.build(folder / f"origin{branches}", [("refs/heads/main", None, dict([rig.record(1)])), *commits])
    clone = folder / f"clone-of-{branches}"
    rig.git(folder, "clone", "-q", origin, clone)
    ask = partial(rig.once, [*rig.FLOODMARK, "next"], clone)

    def changed():
        rig.commit(origin)
        return ask()

    offline = partial(rig.once, [*rig.FLOODMARK, "next", "--offline"], clone)
    timed = rig.medians({"changed": changed, "unchanged": ask, "offline": offline}, 7)
    for state in ("unchanged", "changed"):
        yield rig.Row(f"next, {branches:,} branches, {state}", timed[state], "--offline", timed["offline"])


def main(total=1000, clones=8):
    with rig.scratch() as folder, ThreadPoolExecutor(clones) as pool:
        rig.show_ratios([row for branches in (10, 2000) for row in cost_of_reading(folder, branches)])
        every = make_clones(folder, clones)
        versions = Counter(run(clone, "--version")[0].stdout.strip() for clone in every)
        print(", ".join(f"{count} clones on {version}" for version, count in versions.items()))
        start = time.perf_counter()
        races = list(pool.map(lambda clone: race(clone, total // clones), every))
        elapsed = time.perf_counter() - start
    allocated = [result for results, _ in races for result in results]
    read = [result for _, results in races for result in results]
    numbers = Counter(done.stdout.split("-")[1] for done, _ in allocated if done.returncode == 0)
    duplicates = numbers.total() - len(numbers)
    failures = Counter(done.stderr.strip() for done, _ in allocated + read if done.returncode)
    seconds = [seconds for _, seconds in allocated]
    print(f"{len(allocated)} allocations from {clones} clones, beside {len(read)} runs of next, in {elapsed:.0f} s")
    print(f"{duplicates} duplicates, {failures.total()} failures")
    print(f"one allocate: median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s")
    for message, count in failures.items():
        print(f"{count} times: {message}")
    return 1 if duplicates or failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
