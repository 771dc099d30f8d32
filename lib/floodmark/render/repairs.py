"""What doctor says when it has changed something, beside its verdict on what is left."""

from floodmark.render import diff
from floodmark.render.reply import Reply
from floodmark.render.verdict import finding_json
from floodmark.render.wording import counted
from floodmark.repair.accepting import Accepted
from floodmark.repair.fixing import Fixes


def preview(fixes: Fixes) -> Reply:
    data = {"ok": not fixes.edits, "dry_run": True, **_fixes_json(fixes)}
    remarks = [f"would fix {_extent(fixes)}"]
    return Reply(diff.of(fixes.edits), data, code=int(bool(fixes.edits)), remarks=remarks, refresh=False)


def added_to(reply: Reply, fixes: Fixes | None, accepted: Accepted | None) -> Reply:
    data, said = dict(reply.data or {}), []
    if fixes:
        data |= _fixes_json(fixes)
        said += [f"fixed {_extent(fixes)}", *(f"  {edit.path}" for edit in fixes.edits)]
    if accepted:
        data["newly_accepted"] = [finding_json(finding) for finding in accepted.findings]
        said += _acceptance(accepted)
    reply.data, reply.details = data, said + reply.details
    return reply


def _fixes_json(fixes: Fixes) -> dict[str, object]:
    fixed = [finding_json(finding) for finding in fixes.findings]
    return {"fixed": fixed, "changed": [edit.path for edit in fixes.edits]}


def _extent(fixes: Fixes) -> str:
    return f"{counted(len(fixes.findings), 'finding')} in {counted(len(fixes.edits), 'file')}"


def _acceptance(accepted: Accepted) -> list[str]:
    if not accepted.findings:
        return ["nothing to accept"]
    listed = [f"  {finding.rule}: {', '.join(finding.paths)}" for finding in accepted.findings]
    return [f"accepted {counted(len(listed), 'finding')} in {accepted.file}", *listed]
