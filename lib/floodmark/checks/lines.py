"""Which line of a record a finding is about. Lines count from 1, and None means that it was not found."""

import re
from urllib.parse import quote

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


def of_link(path: str, text: str, target: str) -> int | None:
    """The first line that links to the target. An earlier one may only mention it, or show it in code."""
    markup = markups.of(path)
    spellings = (target, quote(target))
    for mention in re.finditer("|".join(map(re.escape, spellings)), text):
        end_of_line = text.find("\n", mention.end())
        so_far = text if end_of_line < 0 else text[:end_of_line]
        if any(so_far.startswith(spellings, start) for start, _ in markup.link_spans(so_far)):
            return _at(text, mention.start())
    return None


def named_in(detail: str) -> int:
    """The line that the frontmatter's reader gave in its complaint, or else the first."""
    match = re.search(r"\bline ([0-9]+)", detail)
    return int(match[1]) if match else 1


def _at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
