"""index's answer."""

from floodmark.indexes.keeping import Indexing
from floodmark.indexes.remarks import Change, Doubt
from floodmark.render import diff, refusal
from floodmark.render.reply import Reply
from floodmark.render.wording import counted


def reply(done: Indexing, *, dry_run: bool, check: bool) -> Reply:
    is_preview = dry_run or check
    changes = [f"{_place(change)}: {change.kind}: {change.message}" for change in done.changes]
    unsure = [f"note: {doubt}" for doubt in _doubts(done, are_wrong=False)]
    answer = Reply(
        diff.of(done.edits) if dry_run else changes,
        _as_json(done, is_preview),
        code=1 if check and done.edits else 0,
        remarks=[*unsure, _summary(done, is_preview)],
        refresh=bool(done.edits) and not is_preview,
    )
    return refusal.added_to(answer, _doubts(done, are_wrong=True), "", code=1)


def _as_json(done: Indexing, is_preview: bool) -> dict[str, object]:
    return {
        "dry_run": is_preview,
        "indexes": done.indexes,
        "changed": [edit.path for edit in done.edits],
        "changes": [change._asdict() for change in done.changes],
        "doubts": [doubt._asdict() for doubt in done.doubts],
    }


def _doubts(done: Indexing, *, are_wrong: bool) -> list[str]:
    return [f"{_place(doubt)}: {doubt.message}" for doubt in done.doubts if doubt.is_wrong == are_wrong]


def _place(remark: Change | Doubt) -> str:
    return f"{remark.path}:{remark.line}" if remark.line else remark.path


def _summary(done: Indexing, is_preview: bool) -> str:
    summary = f"{', '.join(done.indexes)}: {counted(len(done.changes), 'change')} {'to make' if is_preview else 'made'}"
    if done.doubts:
        summary += f", {len(done.doubts)} left for you"
    if not is_preview and any(change.kind == "resolved" for change in done.changes):
        summary += "; mark the conflict resolved with git add"
    return summary
