"""What a rule yields, and how findings are matched with older ones and with the config."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from floodmark.checks.fixes import Fix
from floodmark.config import Acceptance
from floodmark.markup.document import Document
from floodmark.records import layouts
from floodmark.support.tally import grouped

Severity = Literal["error", "warning"]


class Holder(NamedTuple):
    """One of the records in a collision."""

    path: str
    refs: tuple[str, ...]
    """The branches that have it, by short name, the current one first. For a record on the base, only the base."""
    is_here: bool
    moves: bool
    """It is to be renumbered."""
    idle: str = ""
    """Why its refs will probably never be merged. Empty if they may be."""


class Finding(NamedTuple):
    rule: str
    severity: Severity
    number: int | None
    paths: tuple[str, ...]
    message: str
    remedy: Fix
    refs: tuple[str, ...] = ()
    subject: str = ""
    """What tells this fault from another of the same rule in the same files: the id, the field, the link."""
    holders: tuple[Holder, ...] = ()
    """For a collision, its records. The one that keeps the number is first."""
    line: int | None = None
    """Where the fault is in the first of `paths`, counted from 1."""
    repair: Callable[[Document], Document] | None = None
    """What `doctor --fix` would do to the first of `paths`."""

    @property
    def fix(self) -> str:
        return str(self.remedy)

    @property
    def fixable(self) -> bool:
        return self.repair is not None

    def is_within(self, old: "Finding") -> bool:
        """Whether this is the old fault, or what is left of it, wherever its files have moved in the series."""
        if (self.rule, self.number, self.subject) != (old.rule, old.number, old.subject):
            return False
        mine = {layouts.identity(path) for path in self.paths}
        theirs = {layouts.identity(path) for path in old.paths}
        return len(self.paths) <= len(old.paths) and mine <= theirs


def accepts(acceptance: Acceptance, finding: Finding) -> bool:
    """With paths, a third record at an accepted number is a new finding."""
    if acceptance.rule != finding.rule or acceptance.number not in (-1, finding.number):
        return False
    if not acceptance.paths:
        return True
    return bool(finding.paths) and set(finding.paths) <= set(acceptance.paths)


def without(findings: list[Finding], old: list[Finding]) -> list[Finding]:
    known = grouped(old, lambda finding: (finding.number, finding.subject))
    return [
        finding
        for finding in findings
        if not any(map(finding.is_within, known.get((finding.number, finding.subject), ())))
    ]
