"""The few parts of Markdown that records use. Every pattern here is linear, whatever the input."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.records.numerals import SUB

_MARKERS = ("`", "~~~", "<!--")
_CODE = re.compile(r"(`{3,}+(?=[^`\n]*+(?:\n|\Z))|~{3,}+)|(`++)([^`\n]{1,999}+\2(?!`))?")
_VISIBLE = re.compile(r"[^\r\n]")
_TITLE = re.compile(r"^ {0,3}#[ \t]++([^\r\n]++)|^([^\s#][^\r\n]*+)\r?\n={3,}+[ \t\r]*+$", re.MULTILINE)
_SECTION = re.compile(r"^#{1,2}[ \t]++([^\r\n]*+)", re.MULTILINE)
_NUMBERED = re.compile(
    rf"(?:Proposal: ?)?\[?(?:([A-Za-z][A-Za-z-]{{0,20}}?)[-_ ]?#?)?([0-9]{{1,9}}+)({SUB})?+"
    r"((?<=[0-9a-z])-[a-z0-9-]+)?\]?(?:(\s*[:.)|](?:\s+|$)|\s+[-–—]+\s+|\s*[–—]\s*|$)|(\s+))"
)
TARGET = r"<[^<>\n]{1,999}+>|(?:[^\s()\[\]]|\([^\s()\[\]]{0,99}+\)){1,999}+"
_INLINE_LINK = re.compile(rf"\]\([ \t]*+({TARGET})")
DEFINITION = re.compile(rf"^ {{0,3}}\[([^\]\n]{{1,500}}+)\]:[ \t]*+({TARGET})", re.MULTILINE)
FIELD_LINE = re.compile(
    r"^(?:[-*+] )?(?:\*\*|__)?([A-Za-z][A-Za-z _-]{1,30}+)(?:\*\*|__)?:(?:\*\*|__)?[ \t]*+([^\r\n]*+)", re.MULTILINE
)


class HeadingNumber(NamedTuple):
    """The number that opens a heading. Offsets are within the heading's text."""

    label: str
    digits: str
    sub: str
    start: int
    title_start: int


class Section(NamedTuple):
    name: str
    start: int
    end: int


def masked(text: str, *, code: bool = True) -> str:
    """The text with comments and, unless `code` is false, code blanked out. Offsets and lines are unchanged."""
    parts, position = [], 0
    for start, end, is_comment in _hidden(text):
        if is_comment or code:
            hidden = text[start:end]
            parts += [text[position:start], _VISIBLE.sub(" ", hidden) if "\n" in hidden else " " * len(hidden)]
            position = end
    return "".join(parts) + text[position:]


def _hidden(text: str) -> Iterator[tuple[int, int, bool]]:
    """The span of each comment and piece of code. str.find is many times faster here than one regex for all three."""
    ahead = _next_markers(text, dict.fromkeys(_MARKERS, -1), 0)
    while ahead:
        start = min(ahead.values())
        end = start + 1
        if code := _CODE.match(text, start):
            end = code.end()
            if code[1] and _opens_a_line(text, start):
                end = _end_of_fence(text, code[1], end)
                yield start, end, False
            elif code[3]:
                yield start, end, False
        elif (closing := text.find("-->", start + 4)) >= 0:
            end = closing + 3
            yield start, end, True
        else:
            del ahead["<!--"]
        ahead = _next_markers(text, ahead, end)


def _next_markers(text: str, last_seen: dict[str, int], start: int) -> dict[str, int]:
    """Where each marker next stands. One that is still ahead is not searched for again."""
    found = {}
    for marker, seen in last_seen.items():
        position = seen if seen >= start else text.find(marker, start)
        if position >= 0:
            found[marker] = position
    return found


def _opens_a_line(text: str, position: int) -> bool:
    before = text[max(position - 9, 0) : position].rstrip(" \t")
    return before.endswith("\n") or (position < 9 and not before)


def _end_of_fence(text: str, fence: str, start: int) -> int:
    closing = re.compile(rf"\n[ \t]*+{fence[0]}{{{len(fence)},}}+[ \t\r]*+(?=\n|\Z)").search(text, start)
    return closing.end() if closing else len(text)


def title_span(text: str, start: int = 0) -> tuple[int, int] | None:
    """Where the text of the first top-level heading is."""
    match = _TITLE.search(text, start)
    if match and text[start : match.start()].strip():  # something precedes it, which may be a comment or code
        visible = " " * max(start - 1, 0) + "\n" * min(start, 1) + masked(text[start:])
        found = _TITLE.search(visible, start)
        match = _TITLE.match(text, found.start()) if found else None
    if match is None:
        return None
    begin = match.start(match.lastindex or 1)
    return begin, begin + len(match[match.lastindex or 1].rstrip())


def heading_number(heading: str) -> HeadingNumber | None:
    """`12. T`, `ADR-012: T` or `0012 — T`, but not `2019 Roadmap` or `128-bit integers`."""
    match = _NUMBERED.match(heading[:400])
    if match is None:
        return None
    label, digits, sub, slug, _, only_space = match.groups("")
    deliberate = digits[0] == "0" and len(digits) > 1
    if only_space and not (deliberate or (label and heading[match.start(2) - 1] == "-")):
        return None
    if not label and not deliberate and (slug or 1900 <= int(digits) <= 2100 or not match[5]):
        return None
    return HeadingNumber(label.lower(), digits, sub.lower(), match.start(2), match.end())


def sections(text: str, start: int = 0) -> list[Section]:
    """Each heading of the first two levels, in lower case, and the span of what is under it."""
    found = list(_SECTION.finditer(masked(text[start:])))
    ends = [start + match.start() for match in found[1:]] + [len(text)]
    return [
        Section(match[1].strip(" #:").lower(), start + match.end(), end)
        for match, end in zip(found, ends, strict=False)
    ]


def section(text: str, *names: str) -> str:
    """What the first of these sections that has any text says, without comments."""
    spans = sections(text)
    for name in names:
        for found in spans:
            if found.name == name and (said := masked(text[found.start : found.end], code=False).strip()):
                return "\n".join(line.rstrip() for line in said.split("\n"))
    return ""


def field_lines(text: str, start: int = 0) -> dict[str, re.Match[str]]:
    """`Status: x` and `**Status:** x` lines above the first section, by key in frontmatter's spelling."""
    end = text.find("\n## ", start, start + 8192)
    top = masked(text[start : end if end >= 0 else start + 8192])
    found: dict[str, re.Match[str]] = {}
    for seen in FIELD_LINE.finditer(top):
        if match := FIELD_LINE.match(text, start + seen.start()):
            found.setdefault(re.sub(r"[ -]", "_", match[1].strip("_ ").lower()), match)
    return found


def link_targets(text: str) -> list[str]:
    """Where the links outside code and comments lead, as written."""
    last = text.rfind("]")
    if last < 0:
        return []
    visible = masked(text) if any(text.find(marker, 0, last) >= 0 for marker in _MARKERS) else text
    defined = [target for _, target in DEFINITION.findall(visible, 0, last + 1100)] if "]:" in text[: last + 2] else []
    return [target.strip("<>") for target in _INLINE_LINK.findall(visible, 0, last + 1100) + defined]
