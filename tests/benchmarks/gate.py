"""The branch gate where it once grew badly: `nox -s bench -- gate`."""

import os

import rig
from rig import FLOODMARK, Row, medians, once

MAIN = ("refs/heads/main", None, dict(map(rig.record, range(1, 101))))


def doctor(repo, *flags, fails=False):
    return once([*FLOODMARK, "doctor", *flags], repo, exit_code=int(fails))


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
    # Theirs are committed first, so ours are the ones to move.
    repo = rig.build(
        folder / f"collisions-{count}", [MAIN, ("refs/heads/theirs", 0, theirs), ("refs/heads/ours", 0, ours)]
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


def rows(folder, options):
    hundred, thousand = (plain_and_all_refs(on_one_number(folder, count), options.runs) for count in (100, 1000))
    yield Row("doctor --all-refs, 100 branches on one number", hundred["all"], "doctor", hundred["plain"])
    yield Row("doctor --all-refs, 1,000 branches on one number", thousand["all"], "100 branches", hundred["all"])
    for clone in filter(None, (rig.phoenix(folder), options.clone)):
        both = plain_and_all_refs(clone, options.runs)
        yield Row(f"doctor --all-refs, {clone.name}", both["all"], "doctor", both["plain"])


def processes(folder):
    """Each row: the work, and how many git processes it took."""
    yield "doctor, on the base", git_processes(rig.build(folder / "plain", [MAIN]))
    for count in (10, 1000):
        repo = with_collisions(folder, count)
        yield f"doctor, {count:,} branch collisions", git_processes(repo, fails=True)
        yield f"doctor --staged, {count:,} branch collisions", git_processes(repo, "--staged", fails=True)


def measure(folder, options):
    rig.show_ratios(rows(folder, options))
    rig.show(["work", "git processes"], processes(folder))


if __name__ == "__main__":
    rig.main(__doc__, measure)
