"""Where a record gives its own number: in its id, its title and its heading."""

import re
from collections.abc import Iterator

from floodmark.records import frontmatter, markups
from floodmark.records.markups import markdown

_KEYS = ("id", "number", "nav_order", "slug")
_TITLE_FIELD = re.compile(r"""^title *: *["']?([^\r\n]*)""", re.IGNORECASE | re.MULTILINE)
_BROKEN_FRONTMATTER_LENGTH = 4096


def own_numbers(text: str, path: str, labels: tuple[str, ...]) -> set[int]:
    """The offsets at which such numbers start."""
    head = frontmatter.read(text)
    is_sound = head.fence or head.fault == "absent"
    block = text[: head.body if is_sound else _BROKEN_FRONTMATTER_LENGTH]
    keys = "|".join(map(re.escape, (*_KEYS, *labels)))
    fields = re.finditer(rf"""(?im)^["']?(?:{keys})["']? *:\s*[^\n0-9]*(?=[0-9])""", block)
    titles = [match.span(1) for match in _TITLE_FIELD.finditer(block)]
    if heading := markups.of(path).title_span(text, head.body):
        titles.append(heading)
    return {*(field.end() for field in fields), *_opening_numbers(text, titles, labels)}


def _opening_numbers(text: str, titles: list[tuple[int, int]], labels: tuple[str, ...]) -> Iterator[int]:
    for start, end in titles:
        number = markdown.heading_number(text[start:end])
        if number and number.label in ("", *labels):
            yield start + number.start
