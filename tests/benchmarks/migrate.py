"""Many short ids, and many legacy names: `nox -s bench -- migrate [--runs N] [--against COMMAND]`."""

import argparse

import rig
from rig import FLOODMARK, medians, once
from tabulate import tabulate


def with_a_short_id(number):
    path, text = rig.record(number)
    return path, text.replace(f"-topic-{number}-101010", "", 1)


def with_a_legacy_name(number):
    path, text = rig.record(number)
    for named in (number, number - 1):
        path, text = (part.replace(f"-topic-{named}-101010", "") for part in (path, text))
    return path, text


def migration(folder, record, size, *words):
    """What times one run, each on the files as they were committed."""
    files = dict(map(record, range(1, size + 1)))
    repo = rig.build(folder / f"{record.__name__}-{size}", [("refs/heads/main", None, files)])

    def measure(command=FLOODMARK):
        rig.git(repo, "reset", "-q", "--hard")
        return once([*command, "migrate", *words], repo)

    return measure


def targets(folder, runs, released=None):
    """Each row: the work, its timing, the yardstick's name and timing, and the most that their ratio may be."""
    work = {size: migration(folder, with_a_short_id, size) for size in (500, 5000)}
    if released:
        work["released"] = lambda: work[5000](["/usr/bin/env", "-u", "PYTHONPATH", released])
    timed = medians(work, runs)
    yield "migrate, 5,000 short ids", timed[5000], "500", timed[500], 12
    if released:
        yield "migrate, 5,000 short ids", timed[5000], "26da1a8", timed["released"], 0.5
    timed = medians({size: migration(folder, with_a_legacy_name, size, "--rename") for size in (100, 1000)}, runs)
    yield "migrate --rename, 1,000 legacy names", timed[1000], "100", timed[100], 12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", metavar="COMMAND", help="the floodmark command of an install of 26da1a8")
    args = parser.parse_args()
    with rig.scratch() as folder:
        rows = [
            (
                work,
                f"{ours.seconds:.2f} s",
                f"{name}, {theirs.seconds:.2f} s",
                f"{ours.seconds / theirs.seconds:.2f}",
                most,
            )
            for work, ours, name, theirs, most in targets(folder, args.runs, args.against)
        ]
    print(tabulate(rows, ["work", "median", "against", "ratio", "target"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
