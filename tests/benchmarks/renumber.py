"""A contested renumber, at two sizes: `nox -s bench -- renumber [--runs N]`. Each citation has a commit of its own."""

import argparse
import shutil

import rig
from rig import FLOODMARK, medians, once
from tabulate import tabulate

SIZES = {"2,000 files, 50 citing": 1, "20,000 files, 500 citing": 10}
OURS = "docs/adr/0044-ours.md"


def contested(folder, scale):
    def source(number):
        return f"src/part{number % 100}/file{number}.py"

    first = {"docs/adr/0043-earlier.md": "# 43. Earlier\n"} | {source(number): "x\n" for number in range(2000 * scale)}
    commits = [
        ("refs/heads/main", None, first),
        ("refs/heads/other", 0, {"docs/adr/0044-theirs.md": "# 44. Theirs\n"}),
        ("refs/heads/feature", 0, {OURS: "# 44. Ours\n"}),
        *(("refs/heads/feature", None, {source(number): "# see ADR-0044\n"}) for number in range(50 * scale)),
    ]
    repo = rig.build(folder / f"contested-{scale}", commits)
    rig.git(repo, "checkout", "-q", "feature")
    return repo


def renumber(repo):
    timing = once([*FLOODMARK, "renumber", OURS], repo)
    rig.git(repo, "reset", "-q", "--hard")
    shutil.rmtree(repo / ".git/floodmark")
    return timing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    with rig.scratch() as folder:
        repos = {name: contested(folder, scale) for name, scale in SIZES.items()}
        timings = medians({name: lambda repo=repo: renumber(repo) for name, repo in repos.items()}, runs)
    smallest = min(timing.seconds for timing in timings.values())
    rows = [(name, timing.seconds, timing.seconds / smallest, timing.mebibytes) for name, timing in timings.items()]
    print(tabulate(rows, ("renumber", "seconds", "× the smaller", "MiB"), tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
