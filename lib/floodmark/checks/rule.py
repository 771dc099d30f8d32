"""What a rule is. A new one is a function, and a row in the `RULES` of the module for what it looks at."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from floodmark.checks.findings import Finding, Severity
from floodmark.records.schemes import SCHEMES, Scheme
from floodmark.records.store import Record


class Rule(NamedTuple):
    name: str
    severity: Severity
    """The usual one. A check may change it for one finding."""
    summary: str
    check: Callable[["Rule", Any], Iterable[Finding]]
    """It is given this row, to make its findings with, and whatever the rules of its table look at."""
    decides: bool = True
    """False if it rests on what only this machine knows. It then fails no run, so that CI gives the same verdict."""

    def applies_to(self, scheme: Scheme) -> bool:
        """A rule that any scheme lists applies only to those that list it."""
        return self.name in scheme.rules or not any(self.name in other.rules for other in SCHEMES.values())

    def finding(self, number: int | None, paths: Iterable[str], message: str, fix: str, subject: str = "") -> Finding:
        return Finding(self.name, self.severity, number, tuple(paths), message, fix, subject=subject)

    def about(self, record: Record, message: str, fix: str, subject: str = "", line: int | None = None) -> Finding:
        number = record.name.number
        return Finding(self.name, self.severity, number, (record.path,), message, fix, subject=subject, line=line)
