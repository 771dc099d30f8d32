"""The parts of AsciiDoc that records use."""

import re

from floodmark.records.markups import outline
from floodmark.records.markups.outline import KEY, TOP, Heading
from floodmark.records.markups.outline import retitled as retitled
from floodmark.support import regex

# A comment block, a listing or a literal block, to its closing line; or a line of comment.
_HIDDEN = regex.lazy(r"^(/{4,}+|-{4,}+|\.{4,}+|`{3}).*?(?:\n\1[ \t]*+(?=\r?$)|\Z)|^//[^\r\n]*+", re.M | re.S)
_HEADING = regex.lazy(r"^(={1,6}+|#{1,6}+)[ \t]++([^\r\n]++)", re.M)
_FIELDS = (
    regex.lazy(rf"^:({KEY}):[ \t]*+([^\r\n]*+)", re.M),
    regex.lazy(rf"^(?:[-*] )?\*{{0,2}}({KEY})\*{{0,2}}::?\*{{0,2}}(?!\S)[ \t]*+([^\r\n]*+)", re.M),
    regex.lazy(rf"^\|[ \t]*+\*?({KEY})\*?:?[ \t]*+(?:\r?\n)?\|(?!=)[ \t]*+([^|\r\n]*+)", re.M),
)
_LINK = regex.lazy(r"\b(?:link|xref):([^\s\[]{1,999}+)\[|<<([^\s<>,]{1,999}+)")


def headings(text: str, start: int = 0) -> list[Heading]:
    visible = outline.blanked(text, _HIDDEN)
    return [outline.heading_of(match, 2, len(match[1])) for match in _HEADING.finditer(visible, start)]


def title_span(text: str, start: int = 0) -> tuple[int, int] | None:
    return outline.first_title(headings(text[: start + TOP], start))


def field_lines(text: str, start: int = 0) -> dict[str, re.Match[str]]:
    top = outline.blanked(text[start : start + TOP], _HIDDEN).partition("\n== ")[0]
    return outline.field_lines(text, start, top, _FIELDS)


def section(text: str, *names: str) -> str:
    return outline.section(text, headings(text), names)


def link_spans(text: str) -> list[tuple[int, int]]:
    return [link.span(link.lastindex or 0) for link in _LINK.finditer(outline.blanked(text, _HIDDEN))]


def heading(title: str, level: int) -> str:
    return f"{'=' * level} {title}"


def link(label: str, target: str) -> str:
    return f"link:{target}[{label}]"


as_text = outline.as_entities
