"""What a rule yields, and which findings the config switches off or accepts."""

import shlex
from typing import Literal, NamedTuple

from floodmark.config import Acceptance
from floodmark.project import Project
from floodmark.records.names import filename_of
from floodmark.records.store import Record

Severity = Literal["error", "warning"]


class Finding(NamedTuple):
    rule: str
    severity: Severity
    number: int | None
    paths: tuple[str, ...]
    message: str
    fix: str
    refs: tuple[str, ...] = ()
    subject: str = ""
    """What tells this fault from another of the same rule in the same files: the id, the field, the link."""

    def is_within(self, old: "Finding") -> bool:
        """Whether this is the old fault, or what is left of it, wherever its files have moved in the series."""
        same = (self.rule, self.number, self.subject) == (old.rule, old.number, old.subject)
        mine, theirs = ([filename_of(path) for path in finding.paths] for finding in (self, old))
        return same and len(mine) <= len(theirs) and set(mine) <= set(theirs)


def about(record: Record, rule: str, severity: Severity, message: str, fix: str, subject: str = "") -> Finding:
    return Finding(rule, severity, record.name.number, (record.path,), message, fix, subject=subject)


def command(project: Project, *words: str) -> str:
    """A command to copy, aimed at the same folder as the one that printed it."""
    scope = () if project.only_folder is None else ("--dir", project.only_folder or ".")
    return shlex.join(("floodmark", *words, *scope))


def accepts(acceptance: Acceptance, finding: Finding) -> bool:
    """With paths, a third record at an accepted number is a new finding."""
    same_number = acceptance.number in (-1, finding.number)
    same_paths = not acceptance.paths or (bool(finding.paths) and set(finding.paths) <= set(acceptance.paths))
    return acceptance.rule == finding.rule and same_number and same_paths


def without(findings: list[Finding], old: list[Finding]) -> list[Finding]:
    known: dict[tuple[str, int | None], list[Finding]] = {}
    for finding in old:
        known.setdefault((finding.rule, finding.number), []).append(finding)
    return [new for new in findings if not any(map(new.is_within, known.get((new.rule, new.number), ())))]
