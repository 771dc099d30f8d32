"""The rule about a series' index. It applies once the config names one."""

from collections.abc import Iterator

from floodmark.checks.findings import Finding, command
from floodmark.checks.rule import Rule
from floodmark.checks.tree import Tree


def stale_index(rule: Rule, tree: Tree) -> Iterator[Finding]:
    series = tree.inventory.series
    if not series.options.index:
        return
    from floodmark.indexes import keeping, location  # a series with no index does not pay for these

    (path,) = location.paths(tree.inventory)
    fix = command(tree.project, "index", "--series", series.name)
    remarks = keeping.review(tree.project, tree.inventory, path)
    if remarks is None:
        yield rule.finding(None, [path], "it has no table or list of the records", f"{fix} --start")
        return
    for change in remarks.changes:
        subject = f"{change.kind} {change.record or change.message}"
        yield rule.finding(None, [path], change.message, fix, subject)._replace(line=change.line)
    for doubt in remarks.doubts:
        finding = rule.finding(None, [path], doubt.message, "mend that by hand", doubt.message)
        yield finding._replace(line=doubt.line, severity="error" if doubt.is_wrong else "warning")


RULES = (Rule("stale-index", "error", "the series' index does not agree with its records", stale_index),)
