"""What is in a document. This is what a markup has to say of its syntax; `document` reads a text with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.support import regex
from floodmark.support.splice import Replacement, Span, splice
from floodmark.support.words import without_controls

KEY = r"[A-Za-z][A-Za-z _-]{1,30}+"
"""A field's name."""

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
    def text_span(self) -> Span:
        return self.text_start, self.text_start + len(self.text)


class Link(NamedTuple):
    start: int
    end: int
    label: Span
    target: Span
    """For a link by reference, this is in its definition."""
    name: Span = (0, 0)
    """Where a link by reference, or its definition, gives the name that joins the two."""

    @property
    def is_in_place(self) -> bool:
        return self.start <= self.target[0] < self.end


class Markup:
    comments: re.Pattern[str] = regex.lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
    heading_pattern: re.Pattern[str]
    """Group 1 has a character for each level, and group 2 is the text."""
    field_patterns: tuple[re.Pattern[str], ...]
    """Group 1 is the key, and group 2 the value."""
    link_patterns: tuple[re.Pattern[str], ...]
    """Each has the groups `label` and `target`."""
    heading_form: str
    link_form: str
    comment_form = "<!-- {} -->"
    has_tables = False
    """Whether a line that begins with `|` is a table's row."""

    def hidden(self, text: str, *, code: bool = True) -> Iterator[Span]:
        """Each comment and, unless `code` is false, each piece of code."""
        return (match.span() for match in self.comments.finditer(text))

    def masked(self, text: str, *, code: bool = True) -> str:
        """The text with spaces for what is hidden. Offsets and lines are unchanged."""
        spans = self.hidden(text, code=code)
        return splice(text, (Replacement(start, end, _VISIBLE.sub(" ", text[start:end])) for start, end in spans))

    def headings(self, text: str) -> Iterator[Heading]:
        for match in self.heading_pattern.finditer(self.masked(text)):
            yield Heading(len(match[1]), match[2].rstrip(), match.start(2), *match.span())

    def field_lines(self, top: str) -> Iterator[tuple[re.Pattern[str], int]]:
        """Where each `Key: value` line starts, in the part above the first section, and the pattern that reads it."""
        visible = self.masked(top)
        return ((pattern, line.start()) for pattern in self.field_patterns for line in pattern.finditer(visible))

    def links(self, text: str, *, in_code: bool = False) -> Iterator[Link]:
        """In no order. With `in_code`, those in code and comments too."""
        visible = text if in_code else self.masked(text)
        for pattern in self.link_patterns:
            for match in pattern.finditer(visible):
                yield Link(*match.span(), match.span("label"), match.span("target"))

    def heading(self, title: str, level: int) -> str:
        return self.heading_form.format(title=title, equals="=" * level, hashes="#" * level)

    def retitled(self, text: str, old: Heading, title: str) -> Replacement:
        return Replacement(*old.text_span, title)

    def link(self, label: str, target: str) -> str:
        return self.link_form.format(label=label, target=target)

    def as_text(self, words: str) -> str:
        """A title, escaped so that it reads the same in a link's label or a table's cell."""
        return re.sub(r"[\[\]|<>{}\\]|\+(?=\+\+)", lambda special: f"&#{ord(special[0])};", without_controls(words))


def field_key(written: str) -> str:
    """A key in frontmatter's spelling."""
    return written.strip("_ ").lower().replace(" ", "_").replace("-", "_")


def in_a_cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)
