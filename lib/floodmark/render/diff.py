"""Planned edits as a unified diff."""

from collections.abc import Mapping, Sequence

from floodmark.changes.changeset import Edit, destination
from floodmark.support.encoding import plain


def of(edits: Sequence[Edit], moves: Mapping[str, str] | None = None) -> list[str]:
    from difflib import unified_diff

    moves = moves or {}
    lines: list[str] = []
    edited = {edit.path for edit in edits}
    for old, new in moves.items():
        if old not in edited:
            lines += [f"rename from {old}", f"rename to {new}"]
    for edit in edits:
        target = destination(edit.path, moves)
        if edit.path in moves:
            lines += [f"rename from {edit.path}", f"rename to {target}"]
        before, after = _lines_of(edit.before), _lines_of(edit.after)
        lines += unified_diff(before, after, f"a/{edit.path}", f"b/{target}", n=1, lineterm="")
    return lines


def _lines_of(data: bytes) -> list[str]:
    return plain(data).removesuffix("\n").split("\n")
