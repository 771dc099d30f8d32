"""Planned edits as a unified diff."""

from collections.abc import Iterable, Mapping

from floodmark.records.store import Edit
from floodmark.support.encoding import plain


def of(edits: Iterable[Edit], moves: Mapping[str, str] | None = None) -> list[str]:
    from difflib import unified_diff

    lines: list[str] = []
    for edit in edits:
        target = (moves or {}).get(edit.path, edit.path)
        if target != edit.path:
            lines += [f"rename from {edit.path}", f"rename to {target}"]
        before, after = _lines_of(edit.before), _lines_of(edit.after)
        lines += unified_diff(before, after, f"a/{edit.path}", f"b/{target}", n=1, lineterm="")
    return lines


def _lines_of(data: bytes) -> list[str]:
    return plain(data).removesuffix("\n").split("\n")
