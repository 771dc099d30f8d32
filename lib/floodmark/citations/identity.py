"""Where a record gives its own number: in its id, its title and its heading."""

import re

from floodmark.markup import ids
from floodmark.markup.document import Document

_KEYS = ("id", "number", "nav_order", "slug")
_BROKEN_FRONTMATTER_LENGTH = 4096


def own_numbers(document: Document, labels: tuple[str, ...]) -> set[int]:
    """The offsets at which such numbers start."""
    text, head, keys = document.text, document.head, (*_KEYS, *labels)
    block = text[: head.body if head.fence or head.fault == "absent" else _BROKEN_FRONTMATTER_LENGTH]
    fields = re.finditer(rf"""(?im)^["']?(?:{"|".join(map(re.escape, keys))})["']? *:\s*[^\n0-9]*(?=[0-9])""", block)
    found = {field.end() for field in fields}
    for key in document.lines.keys() & keys:
        number = ids.at(text, *document.lines[key].span(2))
        if number and number.label in ("", *labels):
            found.add(number.start)
    titles = [match.span(1) for match in re.finditer(r"""(?im)^title *: *["']?([^\r\n]*)""", block)]
    for start, end in [*titles, document.title.text_span] if document.title else titles:
        number = ids.in_heading(text[start:end])[0]
        labelled = number or ids.at(text[start:end])
        if labelled and (labelled.label in labels or (number and not number.label)):
            found.add(start + labelled.start)
    return found


def in_a_side_file(text: str, labels: tuple[str, ...]) -> set[int]:
    """Beside the document of a record that is a folder, as `kep-number: 12`. A plain `id` may be anything's."""
    keys = "|".join(map(re.escape, labels))
    return {field.end() for field in re.finditer(rf"""(?im)^(?:{keys})(?:[-_](?:number|id))? *: *["']?""", text)}
