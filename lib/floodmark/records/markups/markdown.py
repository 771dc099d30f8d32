"""The few parts of Markdown that records use. Every pattern here is linear, whatever the input."""

import re
from typing import NamedTuple

from floodmark.records.markups import commonmark, outline
from floodmark.records.markups.commonmark import link_spans as link_spans
from floodmark.records.markups.outline import KEY, TOP, Heading
from floodmark.records.markups.outline import retitled as retitled
from floodmark.records.numerals import heading_number as heading_number
from floodmark.support import regex
from floodmark.support.words import without_controls

_SPECIAL = regex.lazy(r"(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1(?!`)|\\[!-/:-@\[-`{-~]|\\$|<(?! )|[\[\]`]")
_ESCAPES = {"\\": "\\\\", "<": "&lt;", "[": "\\[", "]": "\\]", "`": "\\`"}
_OF_CODE_OR_COMMENTS = ("`", "~~~", "<", "    ", "\t")
_VISIBLE = regex.lazy(r"[^\r\n]")
_TITLE = regex.lazy(r"^ {0,3}#[ \t]++([^\r\n]++)|^([^\s#][^\r\n]*+)\r?\n={3,}+[ \t\r]*+$", re.MULTILINE)
_SECTION = regex.lazy(r"^#{1,2}[ \t]++([^\r\n]*+)", re.MULTILINE)
_HEADING = regex.lazy(
    r"^ {0,3}(#{1,6}+)[ \t]++([^\r\n]++)|^([^\s#|>-][^\r\n]*+)\r?\n(={3,}+|-{3,}+)[ \t]*+(?=\r?$)", re.MULTILINE
)
LABEL = r"(?:\\.|[^\[\]]|\[[^\[\]]{0,99}+\]){0,500}+"
REFERENCE = r"\[([^\[\]]{1,500}+)\](?:\[([^\[\]]{0,500}+)\])?"
"""A link to a definition. Group 1 is its label, and 2 the definition's name if that differs."""
TARGET = r"<[^<>\n]{1,999}+>|(?:[^\s()\[\]]|\([^\s()\[\]]{0,99}+\)){1,999}+"
DEFINITION = regex.lazy(rf"^ {{0,3}}\[([^\]\n]{{1,500}}+)\]:[ \t]*+({TARGET})", re.MULTILINE)
_BOLD = r"(?:\*\*|__)?"
FIELD_LINE = regex.lazy(rf"^(?:> ?)?(?:[-*+] )?{_BOLD}({KEY}){_BOLD}:{_BOLD}[ \t]*+([^\r\n]*+)", re.MULTILINE)
_FIELD_ROW = regex.lazy(
    rf"^\|[ \t]*+{_BOLD}({KEY}){_BOLD}:?{_BOLD}[ \t]*+\|[ \t]*+([^|\r\n]*+)(?=\|?[ \t\r]*+$(?!\n\|[ :]*+-))",
    re.MULTILINE,
)
_PREAMBLE_LINE = regex.lazy(rf"^ {{0,4}}+({KEY}):(?!\S)[ \t]*+([^\r\n]*+)", re.MULTILINE)


class Section(NamedTuple):
    name: str
    start: int
    end: int


def masked(text: str, *, code: bool = True) -> str:
    """The text with comments and, unless `code` is false, code blanked out. Offsets and lines are unchanged."""
    if not any(marker in text for marker in (_OF_CODE_OR_COMMENTS if code else ("<!--",))):
        return text
    parts, position = [], 0
    for kind, start, end in commonmark.hidden(text):
        if code or kind == "comment":
            hidden = text[start:end]
            parts += [text[position:start], _VISIBLE.sub(" ", hidden) if "\n" in hidden else " " * len(hidden)]
            position = end
    return "".join(parts) + text[position:]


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
    """`Status: x`, `**Status:** x` and `| Status | x |` above the first section, or a BIP's fenced preamble."""
    top = text[start : start + TOP].partition("\n## ")[0]
    if top.startswith(("```\n  ", "```\r\n  ")):
        return outline.field_lines(text, start, top.partition("\n```")[0], [_PREAMBLE_LINE])
    return outline.field_lines(text, start, masked(top), [FIELD_LINE, _FIELD_ROW])


def headings(text: str, start: int = 0) -> list[Heading]:
    found = []
    for seen in _HEADING.finditer(masked(text[start:])):
        match = _HEADING.match(text, start + seen.start())
        if match and match[1]:
            found.append(outline.heading_of(match, 2, len(match[1])))
        elif match:
            found.append(outline.heading_of(match, 3, 1 + match[4].startswith("-")))
    return found


def heading(title: str, level: int) -> str:
    return f"{'#' * level} {title}"


def link(label: str, target: str) -> str:
    return f"[{label}](<{target}>)" if " " in target else f"[{label}]({target})"


def as_text(words: str) -> str:
    """Code spans and escapes stay as they are. A pipe is for the table to escape, since elsewhere it is text."""
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], match[0]), without_controls(words))
