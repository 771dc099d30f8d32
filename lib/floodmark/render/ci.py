"""doctor's answer in a CI job: the log with its annotations, and the job's summary page."""

from floodmark.checks import entries
from floodmark.checks.ci import Outcome, publish
from floodmark.numbering.tips import short_ref
from floodmark.project import Project
from floodmark.render import markdown, refusal, verdict
from floodmark.render.reply import Reply
from floodmark.render.tables import escape
from floodmark.support.words import at_most

# GitHub drops a summary that is over 1 MiB.
_MOST_ENTRIES = 100
_MOST_LINES_IN_AN_ENTRY = 20


def job_summary(outcome: Outcome) -> str:
    result = "could not compare" if outcome.blind else "passed"
    if not (outcome.verdict.ok or outcome.blind):
        result = "failed"
    blocks = [f"## floodmark: {result}", escape(verdict.summary(outcome.verdict))]
    if outcome.base and not outcome.blind:
        blocks.append(f"The base is {escape(short_ref(outcome.base))}.")
    groups = entries.in_groups(outcome.verdict.findings)
    for entry in groups[:_MOST_ENTRIES]:
        number = f", number {escape(entries.label(entry.findings[0]))}" if entry.is_collision else ""
        items = [f"{holder.path}: {verdict.role(holder)}" for holder in entry.holders]
        items = items or [": ".join(filter(None, (", ".join(one.paths), one.message))) for one in entry.findings]
        listed = "\n".join(f"- {escape(item)}" for item in at_most(items, _MOST_LINES_IN_AN_ENTRY))
        blocks += [f"### {entry.severity}: {entry.rule}{number}", listed, f"Fix: {markdown.pasteable(entry.fix)}"]
    if len(groups) > _MOST_ENTRIES:
        blocks.append(f"The log has {len(groups) - _MOST_ENTRIES} more.")
    return markdown.document(*blocks) + "\n"


def in_a_job(answer: Reply, outcome: Outcome, project: Project) -> Reply:
    publish(project, outcome.job, job_summary(outcome))
    messages = [f"could not compare this checkout with the other branches: {one.message}" for one in outcome.blind[:1]]
    return refusal.added_to(answer, messages, outcome.blind[0].fix if messages else "", code=2)
