"""doctor beside adr-check, the quickest other checker that we know: `nox -s bench -- peer`."""

import shutil
import sys
from functools import partial

import rig
from everyday import uncached
from rig import FLOODMARK, Row, medians, once

MOST = 9000  # it takes four digits


def adr(number):
    """In the one form that adr-check accepts."""
    head = f"---\nstatus: accepted\ndate: 2026-01-02\nsupersedes: []\nsuperseded_by:\n---\n\n# {number:04}. Topic\n"
    sections = (
        f"\n## {name}\n\n{' '.join(rig.WORDS[:70])}\n"
        for name in ("Context", "Considered options", "Decision", "Consequences")
    )
    return f"docs/adr/{number:04}-topic.md", head + "".join(sections)


def measure(folder, options):
    if sys.version_info < (3, 14):
        print("adr-check is skipped: it needs Python 3.14, and both are to run on one\n")
        return
    peer, rows = [shutil.which("adr-check", path=f"{sys.prefix}/bin")], []
    for size in sorted({min(size, MOST) for size in options.sizes}):
        files = dict(map(adr, range(1, size + 1)))
        repo = rig.build(folder / f"adrs-{size}", [("refs/heads/main", None, files)])
        work = {
            "first": partial(uncached, FLOODMARK, repo, "doctor"),
            "repeated": partial(once, [*FLOODMARK, "doctor"], repo),
            "peer": partial(once, peer, repo),
        }
        timed = medians(work, options.runs * (3 if size <= 1000 else 1))
        rows += [
            Row(f"doctor, {run}, {size:,} ADRs", timed[run], "adr-check", timed["peer"])
            for run in ("first", "repeated")
        ]
    rig.show_ratios(rows)


if __name__ == "__main__":
    rig.main(__doc__, measure)
