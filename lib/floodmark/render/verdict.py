"""doctor's answer as text, JSON and workflow annotations."""

from floodmark.checks.findings import Finding
from floodmark.checks.run import Verdict
from floodmark.numbering.survey import Source
from floodmark.render.tables import counted


def summary(verdict: Verdict) -> str:
    counts = [
        counted(verdict.count(severity), severity) for severity in ("error", "warning") if verdict.count(severity)
    ]
    counts = counts or ["no findings"]
    if verdict.accepted:
        counts.append(f"{verdict.accepted} accepted in the config")
    if verdict.preexisting:
        counts.append(f"{verdict.preexisting} already on the base")
    folders = ", ".join(part.inventory.series.folder or "the root" for part in verdict.examined) or "the index"
    return f"{counted(verdict.records, 'record')} in {folders}: {', '.join(counts)}"


def details(findings: list[Finding]) -> str:
    return "\n".join(
        "\n  ".join((f"{finding.severity} [{finding.rule}] {finding.message}", *finding.paths, f"fix: {finding.fix}"))
        for finding in findings
    )


def annotations(verdict: Verdict, git_prefix: str) -> str:
    """GitHub workflow commands, one for each file that this tree has. They name files from the top level."""
    here = {path for part in verdict.examined for path in part.inventory.held}
    lines = []
    for finding in verdict.findings:
        for path in [path for path in finding.paths if path in here] or finding.paths[:1] or [""]:
            place = f"file={_property(git_prefix + path)}," if path else ""
            said = _data(f"{finding.message}\nfix: {finding.fix}")
            lines.append(f"::{finding.severity} {place}title={finding.rule}::{said}")
    return "\n".join(lines)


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
