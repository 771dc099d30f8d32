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
    survey = part.survey
    states = dict.fromkeys(survey.sources["tree"].numbers, "here")
    for held in overview.elsewhere:
        if held.series == survey.series.name:
            states[held.claim.number] = "reserved" if held.claim.reserved else "elsewhere"
    for finding in set(part.findings).intersection(overview.verdict.findings):
        if finding.rule in ("duplicate-number", "branch-collision") and finding.number is not None:
            states[finding.number] = "colliding"
    found: list[Run] = []
    mark = survey.mark
    for number in sorted(number for number in states if number <= mark):
        previous = found[-1].last if found else 0
        if number > previous + 1:
            found.append(Run(previous + 1, number - 1, "spent"))
        if found and found[-1].state == states[number]:
            found[-1] = found[-1]._replace(last=number)
        else:
            found.append(Run(number, number, states[number]))
    last = found[-1].last if found else 0
    return [*found, Run(last + 1, mark, "spent")] if mark > last else found
