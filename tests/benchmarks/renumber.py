"""A contested renumber, at two sizes: `nox -s bench -- renumber`. Each citation has a commit of its own."""

import shutil
from functools import partial

import rig
from rig import FLOODMARK, Row, medians, once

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


def measure(folder, options):
    timed = medians({scale: partial(renumber, contested(folder, scale)) for scale in (1, 10)}, options.runs)
    rig.show_ratios([Row("renumber, 20,000 files, 500 citing", timed[10], "a tenth of each", timed[1])])


if __name__ == "__main__":
    rig.main(__doc__, measure)
