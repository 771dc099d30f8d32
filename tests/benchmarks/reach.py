"""`list --for` with 300 records among 20,000 files, and mending an index: `nox -s bench -- reach`."""

from functools import partial

import rig
from rig import FLOODMARK, Row, medians, once


def source(number):
    """One in ten cites a record, and one in seven has an identifier that a record may name."""
    lines = [f"# ADR-{number % 300 + 1:04}"] * (number % 10 == 0) + [f"def handle_case_{number}(): ..."] * (
        number % 7 == 0
    )
    return f"src/pkg{number % 100}/file{number}.py", "\n".join([*lines, *rig.WORDS]) + "\n"


def adr(number):
    text = f"# {number}. Topic\n\nStatus: Accepted\n\n`handle_case_{7 * number}` in `{source(number)[0]}`.\n\n"
    return f"docs/adr/{number:04}-topic.md", text + " ".join(rig.WORDS * 3) + "\n"


def list_for(folder, runs):
    records, sources = dict(map(adr, range(1, 301))), dict(map(source, range(19_700)))
    repo = rig.build(folder / "code", [("refs/heads/main", None, records), ("refs/heads/main", 0, sources)])
    work = {"doctor": partial(once, [*FLOODMARK, "doctor"], repo)}
    for count in (1, 500):
        work[count] = partial(
            once, [*FLOODMARK, "list", *(f"--for={path}" for path in list(sources)[70 : 70 + count])], repo
        )
    timed = medians(work, runs)
    return [Row(f"list --for, {count} of 20,000 files", timed[count], "doctor", timed["doctor"]) for count in (1, 500)]


def stale_statuses(folder, runs):
    work = {}
    for size in (100, 1000):
        files = dict(map(adr, range(1, size + 1)))
        rows = "".join(f"| [{path[9:13]}]({path[9:]}) | Proposed |\n" for path in files)
        files["docs/adr/README.md"] = f"| ADR | Status |\n|---|---|\n{rows}"
        repo = rig.build(folder / f"index-{size}", [("refs/heads/main", None, files)])
        work[size] = partial(once, [*FLOODMARK, "index", "--dry-run"], repo)
    timed = medians(work, runs)
    return Row("index, 1,000 stale statuses", timed[1000], "100", timed[100])


def measure(folder, options):
    rig.show_ratios([*list_for(folder, options.runs), stale_statuses(folder, options.runs)])


if __name__ == "__main__":
    rig.main(__doc__, measure)
