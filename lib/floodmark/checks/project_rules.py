"""The rules about the project as a whole, which run once however many series it has."""

from collections.abc import Iterator

from floodmark.checks.findings import Finding, command
from floodmark.checks.rule import Rule
from floodmark.project import Project


def pending_renumber(rule: Rule, project: Project) -> Iterator[Finding]:
    if project.journal.exists():
        message = "a renumber was interrupted, and its changes are pending"
        yield rule.finding(None, (), message, command(project, "renumber"))


RULES = (Rule("pending-renumber", "error", "a renumber was interrupted", pending_renumber),)
