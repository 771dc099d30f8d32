"""Where a text's links are. A link's label says the same as its target, so the two are renumbered together."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.records.markups import markdown
from floodmark.records.markups.commonmark import Span as Span

_MARKDOWN = re.compile(
    rf"\[({markdown.LABEL})\]\([ \t]*+({markdown.TARGET})"
    r"""|<a\s[^<>]{0,500}?href=["']([^"'<>]{1,999}+)["'][^<>]{0,500}+>((?:[^<]|<(?!/a>)){0,500}+)</a>"""
    rf"|{markdown.REFERENCE}"
)
# Any file may use any of these: a docstring is reStructuredText, and a Markdown note may have wiki links.
_IN_OTHER_MARKUPS = (
    re.compile(r"`(?P<label>[^`<>]{1,500}+)(?<=\s)<(?P<target>[^`<>\s]{1,999}+)>`"),  # reStructuredText
    re.compile(r"\b(?:xref:|link:|(?=https?://))(?P<target>[^\s\[\]()]{1,999}+)\[(?P<label>[^\[\]]{0,500}+)\]"),
    re.compile(r"<<(?P<target>[^\s<>,]{1,999}+),(?P<label>[^<>]{0,500}+)>>"),  # both AsciiDoc
    re.compile(r"\[\[(?P<target>[^\[\]|\n]{1,999}+)\|(?P<label>[^\[\]]{0,500}+)\]\]"),
    re.compile(r"\[(?P<target>https?://[^\s\[\]]{1,999}+) (?P<label>[^\[\]]{1,500}+)\]"),  # both MediaWiki
)


class Link(NamedTuple):
    start: int
    end: int
    labels: tuple[Span, ...]
    target: Span


class Links:
    def __init__(self, text: str) -> None:
        self._links = sorted([*_in_markdown(text), *_in_other_markups(text)])

    def at(self, position: int) -> Link | None:
        index = self._first_after(position) - 1
        if index >= 0 and position < self._links[index].end:
            return self._links[index]
        return None

    def between(self, start: int, end: int) -> list[Link]:
        return self._links[self._first_after(start - 1) : self._first_after(end)]

    def _first_after(self, position: int) -> int:
        return bisect_right(self._links, position, key=lambda link: link.start)


def _in_markdown(text: str) -> Iterator[Link]:
    """Inline links, HTML anchors, and references to a definition."""
    defined = {match[1].lower(): match.span(2) for match in markdown.DEFINITION.finditer(text)}
    for match in _MARKDOWN.finditer(text):
        if match[2]:
            yield Link(*match.span(), (match.span(1),), match.span(2))
        elif match[3]:
            yield Link(*match.span(), (match.span(4),), match.span(3))
        elif target := defined.get((match[6] or match[5]).lower()):
            yield Link(*match.span(), (match.span(5), match.span(6)), target)


def _in_other_markups(text: str) -> Iterator[Link]:
    for pattern in _IN_OTHER_MARKUPS:
        for match in pattern.finditer(text):
            yield Link(*match.span(), (match.span("label"),), match.span("target"))
