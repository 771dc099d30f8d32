"""doctor's answer as text, JSON and workflow annotations."""

from floodmark.checks.findings import Finding
from floodmark.checks.run import Verdict
from floodmark.numbering.survey import Source
from floodmark.render.lines import WorkflowCommand
from floodmark.render.reply import Reply
from floodmark.render.wording import counted


def reply(verdict: Verdict, form: str, git_prefix: str) -> Reply:
    answer = Reply([summary(verdict)], as_json(verdict), code=0 if verdict.ok else 1)
    if form == "github":
        answer.lines = _annotations(verdict, git_prefix) + answer.lines
    if form != "json":
        answer.details = _details(verdict.findings)
    return answer


def summary(verdict: Verdict) -> str:
    counts = []
    for severity in ("error", "warning"):
        if count := verdict.count(severity):
            counts.append(counted(count, severity))
    if not counts:
        counts.append("no findings")
    if verdict.accepted:
        counts.append(f"{verdict.accepted} accepted in the config")
    if verdict.preexisting:
        counts.append(f"{verdict.preexisting} already on the base")
    folders = ", ".join(part.inventory.series.folder or "the root" for part in verdict.examined) or "the index"
    return f"{counted(verdict.records, 'record')} in {folders}: {', '.join(counts)}"


def _details(findings: list[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        lines.append(f"{finding.severity} [{finding.rule}] {finding.message}")
        lines += [f"  {path}" for path in finding.paths]
        lines.append(f"  fix: {finding.fix}")
    return lines


def _annotations(verdict: Verdict, git_prefix: str) -> list[str]:
    """GitHub workflow commands, one for each file that this tree has. They name files from the top level."""
    here = {path for part in verdict.examined for path in part.inventory.held}
    lines: list[str] = []
    for finding in verdict.findings:
        paths = [path for path in finding.paths if path in here] or finding.paths[:1]
        places = [f"file={_property(git_prefix + path)}," for path in paths] or [""]
        lines += [_annotation(finding, place) for place in places]
    return lines


def _annotation(finding: Finding, place: str) -> WorkflowCommand:
    said = _data(f"{finding.message}\nfix: {finding.fix}")
    return WorkflowCommand(f"::{finding.severity} {place}title={finding.rule}::{said}")


def as_json(verdict: Verdict) -> dict[str, object]:
    return {
        "ok": verdict.ok,
        "records": verdict.records,
        "errors": verdict.count("error"),
        "warnings": verdict.count("warning"),
        "accepted": verdict.accepted,
        "preexisting": verdict.preexisting,
        "sources": [
            {**source_json(source), "series": part.inventory.series.name}
            for part in verdict.examined
            for source in part.survey.sources.values()
        ],
        "findings": [finding_json(finding) for finding in verdict.findings],
    }


def finding_json(finding: Finding) -> dict[str, object]:
    keys = ("rule", "severity", "number", "paths", "refs", "message", "fix")
    return {key: getattr(finding, key) for key in keys}


def source_json(source: Source) -> dict[str, object]:
    counts = {"count": len(source.numbers), "highest": source.highest}
    return {"name": source.name, "reachable": source.reachable, **counts, "reason": source.reason}


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
