"""A series' numbers from the first to the mark, as runs that share a state."""

from typing import NamedTuple

from floodmark.checks.run import Examined
from floodmark.status.pending import Overview

STATES = ("here", "elsewhere", "reserved", "spent", "colliding")


class Run(NamedTuple):
    first: int
    last: int
    state: str

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def runs(overview: Overview, part: Examined) -> list[Run]:
    mark = part.survey.mark
    found: list[Run] = []
    last = 0
    for number, state in sorted(_states(overview, part).items()):
        if number > mark:
            break
        if number > last + 1:
            found.append(Run(last + 1, number - 1, "spent"))
        if found and found[-1].state == state:
            found[-1] = found[-1]._replace(last=number)
        else:
            found.append(Run(number, number, state))
        last = number
    if mark > last:
        found.append(Run(last + 1, mark, "spent"))
    return found


def _states(overview: Overview, part: Examined) -> dict[int, str]:
    """Every number that is not spent."""
    states = dict.fromkeys(part.survey.sources["tree"].numbers, "here")
    for held in overview.elsewhere:
        if held.series == part.survey.series.name:
            states[held.claim.number] = "reserved" if held.claim.reserved else "elsewhere"
    for finding in set(part.findings).intersection(overview.verdict.findings):
        if finding.rule in ("duplicate-number", "branch-collision") and finding.number is not None:
            states[finding.number] = "colliding"
    return states
