"""The integrity report, as Markdown and as JSON."""

import json

from floodmark.checks.run import Verdict
from floodmark.numbering.next_number import NextNumber
from floodmark.render import next_number as next_view
from floodmark.render import tables
from floodmark.render import verdict as verdict_view


def as_json(verdict: Verdict, outlooks: list[NextNumber], generator: str) -> str:
    each = [next_view.as_json(one) for one in outlooks]
    whole = {"schema": 1, "generator": generator, **verdict_view.as_json(verdict)}
    if len(each) == 1:  # a reader of the usual one series need not look inside `series`
        whole |= {key: value for key, value in each[0].items() if key not in ("name", "dir")}
    whole["series"] = each
    return json.dumps(whole, indent=2) + "\n"


def as_markdown(verdict: Verdict, outlooks: list[NextNumber]) -> str:
    rows = [(f.severity, f.rule, ", ".join(f.paths), f.message, f.fix) for f in verdict.findings]
    parts = [
        "# Integrity report",
        tables.escape(verdict_view.summary(verdict)) + ".",
        "## Findings",
        tables.markdown(("severity", "rule", "files", "reason", "fix"), rows),
        *(next_view.as_markdown(one) for one in outlooks),
    ]
    return "\n\n".join(parts) + "\n"
