"""migrate's answer."""

from floodmark.changes.changeset import destination
from floodmark.render import diff, refusal
from floodmark.render.reply import Reply
from floodmark.render.wording import counted
from floodmark.repair.migration import Migration

_HINT = "mend it by hand, then run this again"


def reply(done: Migration, *, dry_run: bool, check: bool, rename: bool) -> Reply:
    is_preview = dry_run or check
    edited = [destination(edit.path, done.moves) for edit in done.edits]
    paths = list(dict.fromkeys([*edited, *done.moves.values()]))
    skipped = [one._asdict() for one in done.skipped]
    answer = Reply(
        diff.of(done.edits, done.moves) if dry_run else paths,
        {"dry_run": is_preview, "changed": paths, "moved": dict(done.moves), "skipped": skipped},
        code=1 if check and paths else 0,
        remarks=_remarks(done, is_preview, rename),
        refresh=bool(paths) and not is_preview,
    )
    reasons = [f"left {skipped.path} as it is: {skipped.reason}" for skipped in done.skipped]
    return refusal.added_to(answer, reasons, _HINT, code=1)


def _remarks(done: Migration, is_preview: bool, rename: bool) -> list[str]:
    rewritten, renamed = ("to rewrite", "to rename") if is_preview else ("rewritten", "renamed")
    if not rename:
        return [f"{counted(len(done.edits), 'id')} {rewritten}"]
    moves = [f"  {old} to {new}" for old, new in done.moves.items()]
    return [f"{counted(len(done.edits), 'file')} {rewritten}, {len(moves)} {renamed}", *moves]
