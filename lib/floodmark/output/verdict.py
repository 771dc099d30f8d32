"""doctor's answer: the verdict in the format that was asked for, with what any repair has changed."""

from collections.abc import Collection, Sequence

from floodmark.checks import catalogue
from floodmark.checks.groups import FindingGroup, distinct_findings, in_groups, number_label
from floodmark.checks.rule import Finding, Holder
from floodmark.checks.run import Verdict
from floodmark.commands.doctor import Checkup
from floodmark.output import BOLD, CYAN, RED, YELLOW, Reply, coloured, joined
from floodmark.support.words import counted, some, to_run

_COLOURS = {"error": RED, "warning": YELLOW}


def verdict_summary(verdict: Verdict) -> str:
    severities = [finding.severity for finding in distinct_findings(verdict.findings)]
    counts = [counted(severities.count(severity), severity) for severity in sorted(set(severities))]
    if not counts:
        counts.append("nothing new" if verdict.on_base or verdict.committed else "no findings")
    if fixable := sum(finding.fixable for finding in verdict.findings):
        counts.append(f"{fixable:,} fixable with --fix")
    if verdict.accepted:
        counts.append(f"{verdict.accepted} accepted in the config")
    counts += _older(verdict.on_base, "already on the base")
    counts += _older(verdict.committed, "from earlier commits")
    if verdict.set_aside:
        counts.append(f"{counted(len(verdict.set_aside), 'numbered file')} set aside")
    if verdict.lacks_untracked:
        counts.append("untracked files not searched for other series")
    folders = some([part.inventory.series.place for part in verdict.examined], 8) or "the index"
    return f"{counted(verdict.records, 'record')} in {folders}: {', '.join(counts)}"


def _older(findings: Sequence[Finding], since: str) -> list[str]:
    """What does not fail this run is still counted, and an error is named."""
    old = in_groups(findings)
    errors = [finding for entry in old if entry.severity == "error" for finding in entry.findings]
    warnings = sum(len(entry.findings) for entry in old) - len(errors)
    counts = []
    if errors:
        named = some([f"{finding.rule} {number_label(finding)}".rstrip() for finding in errors])
        counts.append(f"{counted(len(errors), 'error')} {since} ({named})")
    if warnings:
        counts.append(f"{counted(warnings, 'warning')} {since}")
    return counts


def details(verdict: Verdict) -> list[str]:
    here = verdict.paths_here() if verdict.findings else set()
    return [line for entry in in_groups(verdict.findings) for line in _entry(entry, here)]


def role(holder: Holder) -> str:
    """What becomes of a record in a collision, and where it is."""
    said = "moves" if holder.moves else holder.idle or "keeps the number"
    if holder.idle and holder.moves:
        said += f" ({holder.idle})"
    return f"{said}, on {', '.join(holder.refs)}" if holder.refs else said


def _entry(entry: FindingGroup, here: Collection[str]) -> list[str]:
    first = entry.findings[0]
    if entry.is_collision:
        heading, body = first.message, _records(first, here)
        if entry.rule != "duplicate-number":  # whose message gives the number
            heading = f"number {number_label(first)}: {heading}"
    elif len(entry.findings) == 1 and not first.paths:
        heading, body = first.message, []
    else:
        heading = catalogue.rule_named(entry.rule).summary
        body = [
            _located(one.paths[0], one.line or 1, one.message) if one.paths else f"  {one.message}"
            for one in entry.findings
        ]
    text: list[str] = [joined(coloured(entry.severity, _COLOURS[entry.severity]), f" [{entry.rule}] {heading}")]
    text += [*body, joined("  fix: ", coloured(str(entry.fix), CYAN))]
    if entry.fix.blanks:
        text.append(f"       first replace {entry.fix.blanks}")
    return text


def _records(collision: Finding, here: Collection[str]) -> list[str]:
    roles = (
        dict(zip(collision.paths, ("the stale copy", "the record"), strict=False))
        if collision.rule == "stale-copy"
        else {}
    )
    holders = () if roles else collision.holders
    others = [path for path in collision.paths if all(path != holder.path for holder in holders)]
    return [_located(one.path, one.is_here, role(one)) for one in holders] + [
        _located(path, path in here, roles.get(path, "")) for path in others
    ]


def _located(path: str, line: int, said: str) -> str:
    """`path:line:` is what editors jump to, so a file that is only on another ref has no line."""
    place = f"{path}:{line:d}:" if line else f"{path}:"
    return joined("  ", coloured(place, BOLD), f" {said}".rstrip())


def verdict_json(verdict: Verdict) -> dict[str, object]:
    return {
        "ok": verdict.ok,
        "records": verdict.records,
        "errors": verdict.count("error"),
        "warnings": verdict.count("warning"),
        "accepted": verdict.accepted,
        "preexisting": verdict.preexisting,
        "sources": [
            {**source.as_json(), "series": part.inventory.series.name}
            for part in verdict.examined
            for source in part.survey.sources.values()
        ],
        "findings": [finding_json(finding) for finding in verdict.findings],
        "set_aside": [{"path": path, "reason": reason} for path, reason in verdict.set_aside.items()],
        "on_base": [finding_json(finding) for finding in verdict.on_base],
        "committed": [finding_json(finding) for finding in verdict.committed],
    }


def finding_json(finding: Finding) -> dict[str, object]:
    keys = ("rule", "severity", "number", "paths", "refs", "message", "fix", "line", "fixable")
    holders = [holder._asdict() for holder in finding.holders]
    return {**{key: getattr(finding, key) for key in keys}, "holders": holders}


def doctor_reply(checkup: Checkup, form: str) -> Reply:
    verdict = checkup.verdict
    answer = Reply([verdict_summary(verdict)], verdict_json(verdict), code=0 if verdict.ok else 1, refresh=False)
    if form != "json":
        answer.details = details(verdict)
    if checkup.fixes or checkup.accepted:
        return _with_repairs(answer, checkup)
    return answer


def _with_repairs(reply: Reply, checkup: Checkup) -> Reply:
    from floodmark.output.changes import as_diff

    fixes, accepted = checkup.fixes, checkup.accepted
    data: dict[str, object] = {}
    said = []
    if fixes:
        data = {"fixed": list(map(finding_json, fixes.findings)), "changed": [edit.path for edit in fixes.edits]}
        extent = f"{counted(len(fixes.findings), 'finding')} in {counted(len(fixes.edits), 'file')}"
        if checkup.is_preview:
            data |= {"ok": not fixes.edits, "dry_run": True}
            return Reply(
                as_diff(fixes.edits), data, code=int(bool(fixes.edits)), remarks=[f"would fix {extent}"], refresh=False
            )
        said += [f"fixed {extent}", *(f"  {edit.path}" for edit in fixes.edits)]
    if accepted:
        data["newly_accepted"] = list(map(finding_json, accepted.findings))
        listed = [f"  {finding.rule}: {', '.join(finding.paths)}" for finding in accepted.findings]
        said += [
            f"accepted {counted(len(listed), 'finding')} in {accepted.file}" if listed else "nothing to accept",
            *listed,
        ]
    reply.data, reply.details, reply.refresh = {**(reply.data or {}), **data}, said + reply.details, True
    return reply


def with_old_faults(reply: Reply, verdict: Verdict) -> Reply:
    """`init --all` ends with what doctor finds."""
    reply.lines += ["", *details(verdict), verdict_summary(verdict)]
    if not verdict.ok:
        words = to_run("doctor --fix --accept-existing 'from before floodmark'")
        reply.lines.append(f"to fix what has one right answer, and live with the rest: {words}")
    reply.data = {**(reply.data or {}), "doctor": verdict_json(verdict)}
    return reply
