"""Planned edits as a unified diff."""

from collections.abc import Iterable, Mapping
from difflib import unified_diff

from floodmark.records.store import Edit
from floodmark.support.encoding import plain


def of(edits: Iterable[Edit], moves: Mapping[str, str] | None = None) -> str:
    lines: list[str] = []
    for edit in edits:
        target = (moves or {}).get(edit.path, edit.path)
        if target != edit.path:
            lines += [f"rename from {edit.path}", f"rename to {target}"]
        before, after = (plain(data).removesuffix("\n").split("\n") for data in (edit.before, edit.after))
        lines += unified_diff(before, after, f"a/{edit.path}", f"b/{target}", n=1, lineterm="")
    return "\n".join(lines)
