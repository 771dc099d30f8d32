"""Where a record gives its own number: in its id, its title and its heading."""

import re
from collections.abc import Iterator

from floodmark.records import frontmatter, markups
from floodmark.records.markups import markdown
from floodmark.records.markups.commonmark import Span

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
    markup = markups.of(path)
    if heading := markup.title_span(text, head.body):
        titles.append(heading)
    header = [line.span(2) for key, line in markup.field_lines(text, head.body).items() if key in (*_KEYS, *labels)]
    return {
        *(field.end() for field in fields),
        *_opening_numbers(text, titles, labels),
        *_labelled_numbers(text, titles, labels),
        *_labelled_numbers(text, header, (*labels, "")),
    }


def in_a_side_file(text: str, labels: tuple[str, ...]) -> set[int]:
    """Beside the document of a record that is a folder, as `kep-number: 12`. A plain `id` may be anything's."""
    keys = "|".join(map(re.escape, labels))
    return {field.end() for field in re.finditer(rf"""(?im)^(?:{keys})(?:[-_](?:number|id))? *: *["']?""", text)}


def _opening_numbers(text: str, titles: list[Span], labels: tuple[str, ...]) -> Iterator[int]:
    for start, end in titles:
        number = markdown.heading_number(text[start:end])
        if number and number.label in ("", *labels):
            yield start + number.start


def _labelled_numbers(text: str, spans: list[Span], labels: tuple[str, ...]) -> Iterator[int]:
    opening = re.compile(rf"(?:{'|'.join(map(re.escape, labels))})[- ]?#?(?=[0-9])", re.IGNORECASE)
    for start, end in spans:
        if match := opening.match(text, start, end):
            yield match.end()
