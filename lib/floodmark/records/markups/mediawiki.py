"""The parts of MediaWiki markup that records use, with the `<pre>` preamble of a BIP."""

import re

from floodmark.records.markups import outline
from floodmark.records.markups.outline import KEY, TOP, Heading
from floodmark.records.markups.outline import retitled as retitled
from floodmark.support import regex

_COMMENT = regex.lazy(r"<!--.*?(?:-->|\Z)", re.S)
_HEADING = regex.lazy(r"^(={1,6}+)[ \t]*+([^=\r\n]++)={1,6}+", re.M)
_FIELDS = (regex.lazy(rf"^[ *]{{0,4}}+(?:''')?({KEY})(?:''')?:(?:''')?(?!\S)[ \t]*+([^\r\n]*+)", re.M),)
_LINK = regex.lazy(r"\[\[([^\[\]|\n]{1,999}+)")


def headings(text: str, start: int = 0) -> list[Heading]:
    visible = outline.blanked(text, _COMMENT)
    return [outline.heading_of(match, 2, len(match[1])) for match in _HEADING.finditer(visible, start)]


def title_span(text: str, start: int = 0) -> tuple[int, int] | None:
    return outline.first_title(headings(text[: start + TOP], start))


def field_lines(text: str, start: int = 0) -> dict[str, re.Match[str]]:
    top = outline.blanked(text[start : start + TOP], _COMMENT).partition("\n==")[0]
    return outline.field_lines(text, start, top, _FIELDS)


def section(text: str, *names: str) -> str:
    return outline.section(text, headings(text), names)


def link_spans(text: str) -> list[tuple[int, int]]:
    return [link.span(1) for link in _LINK.finditer(outline.blanked(text, _COMMENT))]


def heading(title: str, level: int) -> str:
    return f"{'=' * level}{title}{'=' * level}"


def link(label: str, target: str) -> str:
    return f"[[{target}|{label}]]"


as_text = outline.as_entities
