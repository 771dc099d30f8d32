"""Adding a line, a paragraph or a section near a record's status."""

import re

from floodmark.markup import statuses
from floodmark.markup.document import Document

_BLANK_LINE = re.compile(r"\n[ \t\r]*+(?:\n|\Z)")


def with_remark(document: Document, remark: str) -> Document:
    """At the end of the Status section, where adr-tools looks for links; or else below the title and the status."""
    span = document.under_status_heading
    if span and not any(heading.start < span[0] < heading.end for heading in document.headings):
        return with_paragraph(document, _next_heading(document, span[1]), remark)
    ends = [end for _, end in document.status_spans]
    return with_paragraph(document, _end_of_block(document, max([_end_of_title(document), *ends])), remark)


def with_field(document: Document, frame: tuple[str, str], value: str) -> Document:
    """Beside the status or the date; or else below the title."""
    before, after = frame
    newline, written = document.newline, before + value + after
    beside = next((document.lines[key] for key in (*statuses.KEYS, "date", "created") if key in document.lines), None)
    if beside is None:
        return with_paragraph(document, _end_of_block(document, _end_of_title(document)), written)
    end = document.line_end(beside.end())
    is_followed_by_a_field = any(line.start() == end + len(newline) for line in document.lines.values())
    if is_followed_by_a_field or _end_of_block(document, end) <= end + len(newline):
        return document.spliced(end, end, newline + written)
    return document.spliced(beside.start(), beside.start(), written + newline)  # its value goes on in the next line


def with_first_section(document: Document, title: str) -> Document:
    sections = (heading.start for heading in document.headings if heading.level > 1)
    return with_paragraph(document, next(sections, len(document.text)), document.markup.heading(title, 2))


def with_paragraph(document: Document, before: int, paragraph: str) -> Document:
    """After the last line of text that comes before this position."""
    newline = document.newline
    paragraph = paragraph.replace("\n", newline)
    written = document.text[:before].rstrip()
    if not written:
        return document.spliced(0, 0, paragraph + newline * 2)
    end = document.line_end(len(written))
    is_set_apart = _BLANK_LINE.match(document.text, end + len(newline) - 1) or end == len(document.text)
    return document.spliced(end, end, newline * 2 + paragraph + ("" if is_set_apart else newline))


def _end_of_title(document: Document) -> int:
    """The start of the body, if it has no title."""
    return document.title.end if document.title else max(document.head.body - 1, 0)


def _next_heading(document: Document, position: int) -> int:
    return next((heading.start for heading in document.headings if heading.start >= position), len(document.text))


def _end_of_block(document: Document, position: int) -> int:
    blank = _BLANK_LINE.search(document.text, position)
    return min(blank.start() if blank else len(document.text), _next_heading(document, position))
