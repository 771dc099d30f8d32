"""doctor's answer in a CI job: the log with its annotations, and the job's summary page."""

import re

from floodmark.checks import entries
from floodmark.checks.ci import Outcome
from floodmark.checks.entries import Entry
from floodmark.checks.findings import blanks
from floodmark.numbering.tips import short_ref
from floodmark.render import lines, refusal, verdict
from floodmark.render.reply import Reply
from floodmark.render.tables import escape

# GitHub drops a summary that is over 1 MiB.
_MOST_ENTRIES = 100
_MOST_LINES_IN_AN_ENTRY = 20


def reply(outcome: Outcome, form: str, git_prefix: str) -> Reply:
    if form == "text" and outcome.job.host == "github":
        form = "github"
    answer = verdict.reply(outcome.verdict, form, git_prefix)
    if outcome.blind:
        message = f"could not compare this checkout with the other branches: {outcome.blind[0].message}"
        refusal.added_to(answer, [message], outcome.blind[0].fix, code=2)
    return answer


def job_summary(outcome: Outcome) -> str:
    blocks = [[f"## floodmark: {_result(outcome)}"], [escape(lines.shown(verdict.summary(outcome.verdict)))]]
    if outcome.base and not outcome.blind:
        blocks.append([f"The base is {escape(short_ref(outcome.base))}."])
    grouped = entries.in_groups(outcome.verdict.findings)
    for entry in grouped[:_MOST_ENTRIES]:
        blocks += _entry(entry)
    if len(grouped) > _MOST_ENTRIES:
        blocks.append([f"The log has {len(grouped) - _MOST_ENTRIES} more."])
    return "".join(f"{line}\n" for line in (*lines.paragraphs(blocks), ""))


def _result(outcome: Outcome) -> str:
    if outcome.blind:
        return "could not compare"
    return "passed" if outcome.verdict.ok else "failed"


def _entry(entry: Entry) -> list[list[str]]:
    heading = f"### {entry.severity}: {entry.rule}"
    if entry.is_collision:
        heading += f", number {escape(entries.label(entry.findings[0]))}"
    if entry.holders:
        items = [f"{holder.path}: {verdict.role(holder)}" for holder in entry.holders]
    else:
        items = [": ".join(filter(None, (", ".join(one.paths), one.message))) for one in entry.findings]
    if len(items) > _MOST_LINES_IN_AN_ENTRY:
        items[_MOST_LINES_IN_AN_ENTRY:] = [f"and {len(items) - _MOST_LINES_IN_AN_ENTRY} more"]
    return [[heading], [f"- {escape(lines.shown(item))}" for item in items], *_fix(entry)]


def _fix(entry: Entry) -> list[list[str]]:
    prose = escape(lines.shown(entry.fix.removesuffix(entry.command)))
    if words := blanks(entry.fix):
        prose += escape(f" (first replace {' and '.join(words)})")
    blocks = [[f"Fix: {prose}".rstrip()]]
    if entry.command:
        fence = "```" + max(re.findall("`+", entry.command), key=len, default="")
        blocks.append([f"{fence}sh", entry.command, fence])
    return blocks
