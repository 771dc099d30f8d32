"""The conflicts that a merge has left in a document."""

import re

from floodmark.records import markups
from floodmark.records.markups import markdown
from floodmark.support import regex

_CONFLICT = regex.lazy(
    r"^<{7,}+(?: [^\n]*+)?\r?\n(?P<ours>(?:(?![<|=]{7})[^\n]*+\n)*+)"
    r"(?:\|{7,}+[^\n]*+\n(?P<base>(?:(?![<=]{7})[^\n]*+\n)*+))?"
    r"={7,}+\r?\n(?P<theirs>(?:(?![<>]{7})[^\n]*+\n)*+)>{7,}+[^\n]*+\n?",
    re.MULTILINE,
)


def unresolved(text: str, path: str) -> list[re.Match[str]]:
    """Each has the groups `ours`, `base` and `theirs`. One in a block of Markdown's code is an example."""
    if "<<<<<<<" not in text:
        return []
    visible = text
    if markups.is_markdown(path):
        visible = markdown.masked(text)
    return [conflict for conflict in _CONFLICT.finditer(text) if visible[conflict.start()] == "<"]


def first_line(text: str, path: str) -> int:
    """Counted from 1. It is 0 if there is no conflict."""
    found = unresolved(text, path)
    return text.count("\n", 0, found[0].start()) + 1 if found else 0
