"""Findings as a CI host shows them. GitHub shows ten annotations of each severity, so the order matters."""

import hashlib
import os
from collections.abc import Collection, Iterator
from itertools import chain

from floodmark.checks.ci import Outcome, publish_summary
from floodmark.checks.groups import in_groups, number_label
from floodmark.checks.rule import Finding
from floodmark.checks.run import Verdict
from floodmark.commands.doctor import Checkup
from floodmark.commands.reach import bearing_on
from floodmark.numbering.survey import short_ref
from floodmark.output import Reply, WorkflowCommand, of_json, with_refusals
from floodmark.output.tables import bullets, escape, markdown_document, pasteable
from floodmark.output.verdict import role, verdict_summary
from floodmark.project import Project
from floodmark.support.words import at_most

_GITLAB_SEVERITIES = {"error": "major", "warning": "minor"}

# GitHub drops a summary that is over 1 MiB.
_MOST_ENTRIES = 100
_MOST_LINES_IN_AN_ENTRY = 20


def for_github(verdict: Verdict, git_prefix: str) -> Iterator[str]:
    for finding, path, text in _annotations(verdict, git_prefix):
        file = _data(path).replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={finding.line or 1}," if path else ""
        yield WorkflowCommand(f"::{finding.severity} {place}title={finding.rule}::{_data(text)}")


def for_gitlab(verdict: Verdict, git_prefix: str) -> str:
    """A Code Quality report. Each item must have a file, and a fingerprint that stays the same from run to run."""
    return of_json(
        [
            {
                "check_name": finding.rule,
                "description": text,
                "fingerprint": hashlib.sha256(
                    os.fsencode("\0".join((finding.rule, path, finding.subject, *finding.paths)))
                ).hexdigest(),
                "severity": _GITLAB_SEVERITIES[finding.severity],
                "location": {"path": path or ".gitlab-ci.yml", "lines": {"begin": finding.line or 1}},
            }
            for finding, path, text in _annotations(verdict, git_prefix)
        ]
    )


def _annotations(verdict: Verdict, git_prefix: str) -> Iterator[tuple[Finding, str, str]]:
    """Each file to change, from git's top level, and what to say there. Every group has a turn before any has two."""
    here = verdict.paths_here()
    groups = [entry.findings for entry in in_groups(verdict.findings)]
    for finding in chain((first for first, *_ in groups), *(rest for _, *rest in groups)):
        text = f"{finding.message}\nfix: {finding.fix}\nfirst replace {finding.remedy.blanks}".removesuffix(
            "\nfirst replace "
        )
        for path in [git_prefix + path for path in _files_to_change(finding, here)] or [""]:
            yield finding, path, text


def _files_to_change(finding: Finding, here: Collection[str]) -> list[str]:
    """The files to annotate. For a collision, this tree's records that move, or else those that are in it."""
    if moving := [holder.path for holder in finding.holders if holder.moves and holder.is_here]:
        return moving
    if finding.holders or finding.rule == "duplicate-number":
        return [path for path in finding.paths if path in here]
    return list(finding.paths[:1])


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def job_summary(outcome: Outcome, project: Project) -> str:
    result = "could not compare" if outcome.blind else "passed" if outcome.verdict.ok else "failed"
    blocks = [f"## floodmark: {result}", escape(verdict_summary(outcome.verdict))]
    if outcome.base and not outcome.blind:
        blocks.append(f"The base is {escape(short_ref(outcome.base))}.")
    groups = in_groups(outcome.verdict.findings)
    for entry in groups[:_MOST_ENTRIES]:
        number = f", number {escape(number_label(entry.findings[0]))}" if entry.is_collision else ""
        items = [f"{holder.path}: {role(holder)}" for holder in entry.holders]
        items = items or [": ".join(filter(None, (", ".join(one.paths), one.message))) for one in entry.findings]
        listed = bullets(at_most(items, _MOST_LINES_IN_AN_ENTRY))
        blocks += [f"### {entry.severity}: {entry.rule}{number}", listed, f"Fix: {pasteable(entry.fix)}"]
    if len(groups) > _MOST_ENTRIES:
        blocks.append(f"The log has {len(groups) - _MOST_ENTRIES} more.")
    inventories = [part.inventory for part in outcome.verdict.examined]
    if outcome.verdict.changed and (bearing := bearing_on(project, inventories, outcome.verdict.changed)):
        items = [f"{one.id} ({one.status or 'no status'}): {reasons[0].message}" for one, reasons in bearing.items()]
        blocks += [
            "### Records that bear on the changed files",
            bullets(at_most(items, _MOST_ENTRIES)),
        ]
    return markdown_document(*blocks) + "\n"


def for_the_host(answer: Reply, checkup: Checkup, form: str, project: Project) -> Reply:
    """doctor's answer in a host's format and, in a job, with its summary."""
    outcome = checkup.job
    if form == "github" or (form == "text" and outcome and outcome.job.host == "github"):
        answer.lines = [*for_github(checkup.verdict, project.git_prefix), *answer.lines]
    elif form == "gitlab":
        answer.remarks = answer.lines
        answer.lines = [for_gitlab(checkup.verdict, project.git_prefix)]
    if not outcome:
        return answer
    if outcome.job.summary_file:
        publish_summary(project, outcome.job, job_summary(outcome, project))
    messages = [f"could not compare this checkout with the other branches: {one.message}" for one in outcome.blind[:1]]
    return with_refusals(answer, messages, outcome.blind[0].fix if messages else "", code=2)
