"""What doctor says when it has changed something, beside its verdict on what is left."""

from floodmark.render import diff
from floodmark.render.reply import Reply
from floodmark.render.verdict import finding_json
from floodmark.render.wording import counted
from floodmark.repair.checkup import Checkup


def added_to(reply: Reply, checkup: Checkup) -> Reply:
    fixes, accepted = checkup.fixes, checkup.accepted
    data: dict[str, object] = {}
    said = []
    if fixes:
        data = {"fixed": list(map(finding_json, fixes.findings)), "changed": [edit.path for edit in fixes.edits]}
        extent = f"{counted(len(fixes.findings), 'finding')} in {counted(len(fixes.edits), 'file')}"
        if checkup.is_preview:
            data |= {"ok": not fixes.edits, "dry_run": True}
            return Reply(
                diff.of(fixes.edits), data, code=int(bool(fixes.edits)), remarks=[f"would fix {extent}"], refresh=False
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
