"""What the reports cost: `nox -s bench -- reports [--sizes N ...] [--runs N] [--against COMMAND]`."""

import argparse
import itertools
import os
import shutil

import rig
from rig import FLOODMARK, medians, once
from tabulate import tabulate


def timings(folder, size, command, runs):
    repo = rig.series(folder, size)
    once([*command, "report"], repo)
    undecided = itertools.count(1)
    work = {
        "report": lambda: once([*command, "report"], repo),
        "act, once reports exist": lambda: once([*command, "act", "accept", next(undecided)], repo),
        "act --no-artifacts": lambda: once([*command, "act", "accept", next(undecided), "--no-artifacts"], repo),
        "status --seen, 1 id": lambda: once([*command, "status", "--seen", 51], repo),
        "status --seen, 50 ids": lambda: once([*command, "status", "--seen", *range(51, 101)], repo),
    }
    measured = medians(work, runs)
    shutil.rmtree(repo)
    return measured


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000], help="each at least 100")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", metavar="COMMAND", help="another installed floodmark, timed at the last size")
    args = parser.parse_args()
    with rig.scratch() as folder:
        columns = {f"{size:,}": timings(folder, size, FLOODMARK, args.runs) for size in args.sizes}
        if args.against:
            del os.environ["PYTHONPATH"]  # or the other one would run this checkout's code
            other = [shutil.which(args.against)]
            columns[f"the other, {args.sizes[-1]:,}"] = timings(folder, args.sizes[-1], other, args.runs)
    works = next(iter(columns.values()))
    rows = [(work, *(f"{column[work].seconds:.2f} s" for column in columns.values())) for work in works]
    print(tabulate(rows, ["work", *columns], "github"))


if __name__ == "__main__":
    main()
