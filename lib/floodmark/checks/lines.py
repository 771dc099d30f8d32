"""Which line of a record a finding is about. Lines count from 1, and None means that it was not found."""

import re

from floodmark.records import frontmatter, markups


def of_field(path: str, text: str, key: str) -> int | None:
    fence = frontmatter.read(text).fence
    if fence:
        pattern = re.compile(rf"^[\"']?{re.escape(key)}[\"']?[ \t]*:", re.IGNORECASE | re.MULTILINE)
        match = pattern.search(text, fence.start, fence.end)
    else:
        match = markups.of(path).field_lines(text).get(key)
    return _at(text, match.start()) if match else None


def of_title(path: str, text: str) -> int | None:
    span = markups.of(path).title_span(text, frontmatter.read(text).body)
    return _at(text, span[0]) if span else None


def named_in(detail: str) -> int:
    """The line that the frontmatter's reader gave in its complaint, or else the first."""
    match = re.search(r"\bline ([0-9]+)", detail)
    return int(match[1]) if match else 1


def _at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
