"""What the markups share: headings, the sections under them, and `Key: value` lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from floodmark.support import regex
from floodmark.support.words import without_controls

TOP = 8192
"""How far into a document its fields are looked for."""
KEY = r"[A-Za-z][A-Za-z _-]{1,30}+"
_VISIBLE = regex.lazy(r"[^\r\n]")


class Heading(NamedTuple):
    level: int
    """1 is the document's title, and 2 a section."""
    text: str
    text_start: int
    start: int
    end: int
    """After its last line's text, an underline included."""

    @property
    def name(self) -> str:
        return self.text.strip(" #:*_").lower()

    @property
    def text_span(self) -> tuple[int, int]:
        return self.text_start, self.text_start + len(self.text)


def heading_of(match: re.Match[str], group: int, level: int) -> Heading:
    return Heading(level, match[group].rstrip(), match.start(group), match.start(), match.end())


def first_title(headings: Iterable[Heading]) -> tuple[int, int] | None:
    return next((heading.text_span for heading in headings if heading.level == 1), None)


def blanked(text: str, hidden: re.Pattern[str]) -> str:
    """The text with spaces for whatever matches. Offsets and lines are unchanged."""
    return hidden.sub(lambda match: _VISIBLE.sub(" ", match[0]), text)


def section(text: str, headings: Sequence[Heading], names: Iterable[str]) -> str:
    """What the first of these sections that has any text says."""
    for name in names:
        for index, heading in enumerate(headings):
            if heading.name == name:
                following = (later.start for later in headings[index + 1 :] if later.level <= heading.level)
                if said := text[heading.end : next(following, len(text))].strip():
                    return said
    return ""


def field_key(written: str) -> str:
    """A key in frontmatter's spelling."""
    return re.sub(r"[ -]", "_", written.strip("_ ").lower())


def field_lines(text: str, start: int, visible: str, patterns: Iterable[re.Pattern[str]]) -> dict[str, re.Match[str]]:
    """The first line for each key, in the document's order. `visible` is the part to search, from `start` on."""
    matches = []
    for pattern in patterns:
        for seen in pattern.finditer(visible):
            if match := pattern.match(text, start + seen.start()):
                matches.append(match)
    found: dict[str, re.Match[str]] = {}
    for match in sorted(matches, key=re.Match.start):
        found.setdefault(field_key(match[1]), match)
    return found


def retitled(text: str, old: Heading, title: str) -> str:
    start, end = old.text_span
    return text[:start] + title + text[end:]


def as_entities(words: str) -> str:
    return re.sub(r"[\[\]|<>{}\\]|\+(?=\+\+)", lambda special: f"&#{ord(special[0])};", without_controls(words))


def in_a_cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)
