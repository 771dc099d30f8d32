"""A small series in a repository with many files, or many commits: `nox -s bench -- large`."""

import shutil
import time
from functools import partial

import everyday
import rig
from rig import FLOODMARK, Row, medians, once

RECORDS = dict(map(rig.record, range(1, 101)))
LETTERS = str.maketrans("0123456789", "abcdefghij")


def other_file(number):
    """One in twenty is a document."""
    if number % 20:
        return f"pkg{number % 200}/src/mod{number % 2000}/file{number}.py"
    return f"pkg{number % 200}/docs/page-{str(number).translate(LETTERS)}.md"


def doctor(repo, *, after_staging=False):
    if after_staging:
        with open(repo / other_file(1), "a") as stream:
            stream.write("x\n")
        rig.git(repo, "add", other_file(1))
    return once([*FLOODMARK, "doctor"], repo)


def among_many_files(folder, runs):
    files = RECORDS | dict.fromkeys(map(other_file, range(100_000 - len(RECORDS))), "x\n")
    repo = rig.build(folder / "many-files", [("refs/heads/main", None, files)])
    alone = partial(doctor, rig.series(folder, len(RECORDS)))
    time.sleep(2)  # a fresher index is not cached
    for name, is_staged in (("doctor, 100,000 files", False), ("the same, just after git add", True)):
        timed = medians({"many": partial(doctor, repo, after_staging=is_staged), "alone": alone}, runs)
        yield Row(name, timed["many"], "no other files", timed["alone"])


def on_a_long_history(folder, runs):
    """18,000 commits on main, one in 18 adding a record, and 2,000 branches of one commit each."""
    changes = [{f"src/{n % 50}.py": str(n)} for n in range(18_000)]
    for number, change in enumerate(changes[::18], 1):
        change.update([rig.record(number)])
    main = [("refs/heads/main", n - 1 if n else None, change) for n, change in enumerate(changes)]
    branches = [(f"refs/heads/topic-{n}", 9 * n, {f"src/{n % 50}.py": f"topic {n}"}) for n in range(2_000)]
    repo = rig.build(folder / "history", main + branches)
    log = ["log", "--all", "--full-history", "-c", "--no-renames", "--diff-filter=A", "--name-only", "--", "proposals"]

    def after_a_commit():
        rig.commit(repo)
        return once([*FLOODMARK, "allocate", "one-more"], repo)

    work = {
        "log": partial(once, [shutil.which("git"), *log], repo),
        "uncached": partial(everyday.uncached, FLOODMARK, repo, "allocate", "x"),
        "allocate": after_a_commit,
    }
    timed = medians(work, runs)
    name = "allocate after a commit, 20,000 commits"
    yield Row(name, timed["allocate"], "with no cache", timed["uncached"])
    yield Row(name, timed["allocate"], "a git log of the series", timed["log"])


def measure(folder, options):
    rig.show_ratios([*among_many_files(folder, 3 * options.runs), *on_a_long_history(folder, options.runs)])


if __name__ == "__main__":
    rig.main(__doc__, measure)
