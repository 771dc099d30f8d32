"""The branch gate where it once grew badly: `python tests/benchmarks/gate.py [--runs N] [--clone PATH]`."""

import argparse
import os
from pathlib import Path

import rig
from rig import FLOODMARK, medians, once
from tabulate import tabulate

MAIN = ("refs/heads/main", None, dict(map(rig.record, range(1, 101))))


def doctor(repo, *flags, fails=False):
    command = [*FLOODMARK, "doctor", *flags]
    if fails:  # the stopwatch stops at any exit code but 0
        command[2] = command[2].replace("sys.exit(main())", "sys.exit(main() != 1)")
    return once(command, repo)


def plain_and_all_refs(repo, runs):
    return medians({"plain": lambda: doctor(repo), "all": lambda: doctor(repo, "--all-refs")}, runs)


def on_one_number(folder, count):
    """Each branch has its own record at 101. The text is another number's, so that no two are alike."""
    branches = []
    for n in range(count):
        text = rig.record(1000 + n)[1].partition("\n## ")[2]
        branches.append((f"refs/heads/topic-{n}", 0, {rig.record(101, f"topic{n}")[0]: text}))
    return rig.build(folder / f"one-number-{count}", [MAIN, *branches])


def with_collisions(folder, count):
    numbers = range(101, 101 + count)
    ours = dict(rig.record(number, "ours") for number in numbers)
    theirs = {rig.record(number, "theirs")[0]: rig.record(number + 5000)[1] for number in numbers}
    repo = rig.build(
        folder / f"collisions-{count}", [MAIN, ("refs/heads/ours", 0, ours), ("refs/heads/theirs", 0, theirs)]
    )
    rig.git(repo, "switch", "-q", "ours")
    return repo


def git_processes(repo, *flags, fails=False):
    doctor(repo, *flags, fails=fails)  # fills the caches
    trace = repo / ".git/trace"
    os.environ["GIT_TRACE"] = str(trace)
    doctor(repo, *flags, fails=fails)
    del os.environ["GIT_TRACE"]
    count = trace.read_text().count("built-in: git")
    trace.unlink()
    return count


def targets(folder, runs, clone=None):
    """Each row: the work, its timing, the yardstick's name and timing, and the most that their ratio may be."""
    hundred, thousand = (plain_and_all_refs(on_one_number(folder, count), runs) for count in (100, 1000))
    yield "doctor --all-refs, 100 branches on one number", hundred["all"], "doctor", hundred["plain"], 10
    yield "doctor --all-refs, 1,000 branches on one number", thousand["all"], "100 branches", hundred["all"], 10
    if clone:
        both = plain_and_all_refs(clone, runs)
        yield f"doctor --all-refs, {clone.name}", both["all"], "doctor", both["plain"], 5


def processes(folder):
    """Each row: the work, and how many git processes it took."""
    yield "doctor, on the base", git_processes(rig.build(folder / "plain", [MAIN]))
    for count in (10, 1000):
        repo = with_collisions(folder, count)
        yield f"doctor, {count:,} branch collisions", git_processes(repo, fails=True)
        yield f"doctor --staged, {count:,} branch collisions", git_processes(repo, "--staged", fails=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--clone", type=Path, help="a clone with many refs, such as one of yamcodes/arkenv")
    args = parser.parse_args()
    with rig.scratch() as folder:
        rows = [
            (
                work,
                f"{ours.seconds:.2f} s",
                f"{name}, {theirs.seconds:.2f} s",
                f"{ours.seconds / theirs.seconds:.1f}",
                most,
            )
            for work, ours, name, theirs, most in targets(folder, args.runs, args.clone)
        ]
        print(
            tabulate(rows, ["work", "median", "against", "ratio", "target"], "github", disable_numparse=True),
            end="\n\n",
        )
        print(tabulate(processes(folder), ["work", "git processes"], "github"))


if __name__ == "__main__":
    main()
