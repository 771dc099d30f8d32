"""migrate's answer."""

from floodmark.render import diff, refusal
from floodmark.render.reply import Reply
from floodmark.render.wording import counted
from floodmark.repair.migration import Migration

_HINT = "mend it by hand, then run this again"


def reply(done: Migration, *, dry_run: bool, check: bool) -> Reply:
    is_preview = dry_run or check
    paths = [edit.path for edit in done.edits]
    data = {"dry_run": is_preview, "changed": paths, "skipped": [skipped._asdict() for skipped in done.skipped]}
    outcome = "to rewrite" if is_preview else "rewritten"
    answer = Reply(
        diff.of(done.edits) if dry_run else paths,
        data,
        code=1 if check and paths else 0,
        remarks=[f"{counted(len(paths), 'id')} {outcome}"],
        refresh=bool(paths) and not is_preview,
    )
    reasons = [f"left {skipped.path} as it is: {skipped.reason}" for skipped in done.skipped]
    return refusal.added_to(answer, reasons, _HINT, code=1)
