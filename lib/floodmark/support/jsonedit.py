"""Changing one value in someone's JSON file, and leaving the other bytes alone. The file holds a valid object."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from floodmark.support import regex
from floodmark.support.encoding import newline_of
from floodmark.support.errors import UsageError

_STRING_OR_COMMENT = regex.lazy(r'("(?:[^"\\]|\\.)*+")|//[^\r\n]*+|/\*.*?\*/', re.DOTALL)
Route = Sequence[str | int]
"""The keys and indexes that lead to a value."""
_BETWEEN = regex.lazy(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    """Where its key is, or in a list its value."""
    value: int
    end: int


def put(text: str, route: Route, value: object) -> str:
    """Set a value. Whatever is missing on the way is made, and an index past the end of a list appends to it."""
    text = text or "{}\n"
    start = end = without_comments(text).index("{")
    for depth, key in enumerate(route):
        member = _find(_members(text, start), key)
        if member is None:
            for inner in route[:depth:-1]:
                value = [value] if isinstance(inner, int) else {inner: value}
            return _added(text, start, key, value, depth + 1)
        start, end = member.value, member.end
    return text[:start] + _rendered(text, value, len(route)) + text[end:]


def remove(text: str, route: Route) -> str:
    """Take out a value that is there, and every object or list that it alone was in, short of the outermost."""
    start = without_comments(text).index("{")
    levels = []
    for key in route:
        members = _members(text, start)
        member = _find(members, key)
        if member is None:
            raise KeyError(key)
        levels.append((members, members.index(member)))
        start = member.value
    for members, index in reversed(levels):
        if index > 0:
            return text[: members[index - 1].end] + text[members[index].end :]
        if len(members) > 1:
            return text[: members[0].start] + text[members[1].start :]
    return text[: without_comments(text).index("{") + 1] + text[without_comments(text).rindex("}") :]


def _members(text: str, opening: int) -> list[_Member]:
    """What the object or list that opens there holds."""
    members: list[_Member] = []
    text = without_comments(text)
    position = _skip(text, opening + 1)
    while text[position] not in "}]":
        key: str | int = len(members)
        value = position
        if text[opening] == "{":
            key, after_key = _DECODER.raw_decode(text, position)
            value = _skip(text, after_key)
        _, end = _DECODER.raw_decode(text, value)
        members.append(_Member(key, position, value, end))
        position = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    return next(_BETWEEN.finditer(text, position)).end()


def _find(members: list[_Member], key: str | int) -> _Member | None:
    """The member with this key. Of a repeated key it is the last, as readers take it."""
    return next((member for member in reversed(members) if member.key == key), None)


def _added(text: str, opening: int, key: str | int, value: object, depth: int) -> str:
    entry = _rendered(text, value, depth)
    if isinstance(key, str):
        entry = f"{json.dumps(key)}: {entry}"
    if members := _members(text, opening):
        end = members[-1].end
        return f"{text[:end]},{_line_start(text, depth) or ' '}{entry}{text[end:]}"
    closing = _skip(text, opening + 1)
    return f"{text[: opening + 1]}{_line_start(text, depth)}{entry}{_line_start(text, depth - 1)}{text[closing:]}"


def _rendered(text: str, value: object, depth: int) -> str:
    try:
        rendered = json.dumps(value, indent=_indent(text) or None, ensure_ascii=False)
    except RecursionError as error:
        raise UsageError("the JSON is nested too deeply to be written back") from error
    # A lone surrogate, which an escape in the file can hold, has to stay an escape.
    return rendered.replace("\n", _line_start(text, depth)).encode("utf-8", "backslashreplace").decode()


def _line_start(text: str, depth: int) -> str:
    """A line break with the indent for this depth. Empty in a file that is all on one line."""
    if indent := _indent(text):
        return newline_of(text) + indent * depth
    return ""


def _indent(text: str) -> str:
    if found := re.search(r'\n([ \t]+)"', text):
        return found[1]
    return "" if '"' in text else "  "


def without_comments(text: str) -> str:
    """At the same offsets. Gemini CLI's settings may have them."""
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)
