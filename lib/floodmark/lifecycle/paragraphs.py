"""Adding a line, a paragraph or a section near a record's status."""

import re

from floodmark.lifecycle.customs import Page
from floodmark.records import statuses
from floodmark.records.markups.outline import Heading
from floodmark.support.encoding import newline_of

_BLANK_LINE = re.compile(r"\n[ \t\r]*+(?:\n|\Z)")


def with_remark(page: Page, remark: str) -> Page:
    """At the end of the Status section, where adr-tools looks for links; or else below the title and the status."""
    span = statuses.under_heading(page.text, page.markup, page.head.body)
    if span and not any(heading.start < span[0] < heading.end for heading in _headings(page)):
        return _with_paragraph(page, _next_heading(page, span[1]), remark)
    ends = [end for _, end in statuses.spans(page.text, page.markup, page.head.body)]
    return _with_paragraph(page, _end_of_block(page, max([_end_of_title(page), *ends])), remark)


def with_field(page: Page, frame: tuple[str, str], value: str) -> Page:
    """Beside the status or the date; or else below the title."""
    before, after = frame
    newline, written = newline_of(page.text), before + value + after
    beside = next((page.lines[key] for key in (*statuses.KEYS, "date", "created") if key in page.lines), None)
    if beside is None:
        return _with_paragraph(page, _end_of_block(page, _end_of_title(page)), written)
    end = page.line_end(beside.end())
    is_followed_by_a_field = any(line.start() == end + len(newline) for line in page.lines.values())
    if is_followed_by_a_field or _end_of_block(page, end) <= end + len(newline):
        return page.spliced(end, end, newline + written)
    return page.spliced(beside.start(), beside.start(), written + newline)  # its value goes on in the next line


def with_first_section(page: Page, title: str) -> Page:
    sections = (heading.start for heading in _headings(page) if heading.level > 1)
    return _with_paragraph(page, next(sections, len(page.text)), page.markup.heading(title, 2))


def _with_paragraph(page: Page, before: int, paragraph: str) -> Page:
    """After the last line of text that comes before this position."""
    newline = newline_of(page.text)
    paragraph = paragraph.replace("\n", newline)
    written = page.text[:before].rstrip()
    if not written:
        return page.spliced(0, 0, paragraph + newline * 2)
    end = page.line_end(len(written))
    is_set_apart = _BLANK_LINE.match(page.text, end + len(newline) - 1) or end == len(page.text)
    return page.spliced(end, end, newline * 2 + paragraph + ("" if is_set_apart else newline))


def _headings(page: Page) -> list[Heading]:
    return page.markup.headings(page.text, page.head.body)


def _end_of_title(page: Page) -> int:
    """The start of the body, if it has no title."""
    titles = (heading.end for heading in _headings(page) if heading.level == 1)
    return next(titles, max(page.head.body - 1, 0))


def _next_heading(page: Page, position: int) -> int:
    return next((heading.start for heading in _headings(page) if heading.start >= position), len(page.text))


def _end_of_block(page: Page, position: int) -> int:
    blank = _BLANK_LINE.search(page.text, position)
    return min(blank.start() if blank else len(page.text), _next_heading(page, position))
