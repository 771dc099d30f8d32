"""What the reports cost: `nox -s bench -- reports`."""

import itertools
from functools import partial

import rig
from rig import FLOODMARK, Row, medians, once

ACT = "act, once reports exist"


def work_of(command, repo):
    once([*command, "report"], repo)
    undecided = itertools.count(1)
    return {
        "report": lambda: once([*command, "report"], repo),
        ACT: lambda: once([*command, "act", "accept", next(undecided)], repo),
        "act --no-artifacts": lambda: once([*command, "act", "accept", next(undecided), "--no-artifacts"], repo),
        "status --seen, 50 ids": partial(once, [*command, "status", "--seen", *range(51, 101)], repo),
    }


def measure(folder, options):
    """The other floodmark is timed at the last size only."""
    *smaller, last = options.sizes
    by_size = {size: medians(work_of(FLOODMARK, rig.series(folder, size)), options.runs) for size in smaller}
    work = work_of(FLOODMARK, rig.series(folder, last))
    names = list(work)
    if options.against:
        work["theirs"] = work_of(options.against, rig.series(folder, last, "other"))[ACT]
    by_size[last] = timed = medians(work, options.runs)
    table = [(name, *(f"{column[name].seconds:.2f} s" for column in by_size.values())) for name in names]
    rig.show(["work", *(f"{size:,}" for size in by_size)], table)
    if options.against:
        rig.show_ratios([Row(f"{ACT}, {last:,} records", timed[ACT], "the other floodmark", timed["theirs"])])


if __name__ == "__main__":
    rig.main(__doc__, measure)
