"""Findings as a CI host shows them beside the files. GitHub shows ten of each severity, so the order matters."""

import hashlib
import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from floodmark.checks import entries
from floodmark.checks.findings import Finding
from floodmark.checks.run import Verdict
from floodmark.render import lines

_GITLAB_SEVERITIES = {"error": "major", "warning": "minor"}


class _Annotation(NamedTuple):
    finding: Finding
    path: str
    """From git's top level. Empty when it is about no file of this tree."""

    @property
    def line(self) -> int:
        return self.finding.line or 1

    @property
    def text(self) -> str:
        said = f"{self.finding.message}\nfix: {self.finding.fix}"
        if self.finding.remedy.blanks:
            said += f"\nfirst replace {self.finding.remedy.blanks}"
        return said


def for_github(verdict: Verdict, git_prefix: str) -> list[str]:
    commands: list[str] = []
    for annotation in _annotations(verdict, git_prefix):
        place = f"file={_property(annotation.path)},line={annotation.line}," if annotation.path else ""
        finding = annotation.finding
        command = f"::{finding.severity} {place}title={finding.rule}::{_data(annotation.text)}"
        commands.append(lines.WorkflowCommand(command))
    return commands


def for_gitlab(verdict: Verdict, git_prefix: str) -> str:
    """A Code Quality report. Each item must have a file, and a fingerprint that stays the same from run to run."""
    report = []
    for annotation in _annotations(verdict, git_prefix):
        finding = annotation.finding
        identity = "\0".join((finding.rule, annotation.path, finding.subject, *finding.paths))
        report.append(
            {
                "check_name": finding.rule,
                "description": annotation.text,
                "fingerprint": hashlib.sha256(os.fsencode(identity)).hexdigest(),
                "severity": _GITLAB_SEVERITIES[finding.severity],
                "location": {"path": annotation.path or ".gitlab-ci.yml", "lines": {"begin": annotation.line}},
            }
        )
    return lines.of_json(report)


def _annotations(verdict: Verdict, git_prefix: str) -> Iterator[_Annotation]:
    """One for each entry comes before the second for any, so that forty of one kind hide no other kind."""
    here = verdict.paths_here()
    grouped = entries.in_groups(verdict.findings)
    firsts = [entry.findings[0] for entry in grouped]
    for finding in (*firsts, *(finding for entry in grouped for finding in entry.findings[1:])):
        paths = _files_to_change(finding, here)
        yield from (_Annotation(finding, git_prefix + path) for path in paths)
        if not paths:
            yield _Annotation(finding, "")


def _files_to_change(finding: Finding, here: Collection[str]) -> list[str]:
    """In a collision, this tree's records that move. If none does, its record that is in it."""
    if moving := [holder.path for holder in finding.holders if holder.moves and holder.is_here]:
        return moving
    if finding.holders or finding.rule == "duplicate-number":
        return [path for path in finding.paths if path in here]
    return list(finding.paths[:1])


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
