"""doctor's answer: the verdict in the format that was asked for, with what any repair has changed."""

from floodmark.checks.run import Verdict
from floodmark.commands.doctor import Checkup
from floodmark.output import Reply
from floodmark.output.verdict import details, finding_json, verdict_json, verdict_summary
from floodmark.project import Project
from floodmark.support.words import counted, to_run


def doctor_reply(checkup: Checkup, form: str, project: Project) -> Reply:
    verdict, job = checkup.verdict, checkup.job
    answer = Reply([verdict_summary(verdict)], verdict_json(verdict), code=0 if verdict.ok else 1, refresh=False)
    if form != "json":
        answer.details = details(verdict)
    if form == "text" and job and job.job.host == "github":
        form = "github"
    if form in ("github", "gitlab"):
        from floodmark.output.ci import for_github, for_gitlab  # a plain doctor does not pay for these imports

        if form == "github":
            answer.lines = [*for_github(verdict, project.git_prefix), *answer.lines]
        else:
            answer.remarks, answer.lines = answer.lines, [for_gitlab(verdict, project.git_prefix)]
    if job:
        from floodmark.output import ci

        return ci.in_a_job(answer, job, project)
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
