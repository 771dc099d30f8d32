"""The repairs that have one right answer, each from a record's text to its new text. One that has none is a refusal.

A rule tries a repair before it names the command that makes it, so the two cannot disagree.
"""

from floodmark.errors import RefusalError
from floodmark.markup import ids
from floodmark.markup.document import SECTION_NAMES, Document
from floodmark.records.store import Record
from floodmark.support import regex
from floodmark.support.splice import spliced

_REST_OF_AN_ID = regex.lazy(r"(?:-[a-z0-9]++)*?-[0-9]{6}[a-z]?\b")


def with_right_id(record: Record, document: Document) -> Document:
    """A proposal's short or missing id becomes its filename's. With another number, the filename may be the mistake."""
    written = document.head.fields.get("id")
    key = ids.key_of(written) if isinstance(written, str) else None
    if written and str(written).strip() and key != record.name.key:
        raise RefusalError(f"its id '{record.metadata.id}' names {'another' if key else 'no'} number")
    return document.with_frontmatter({"id": record.id})


def with_right_heading(record: Record, document: Document) -> Document:
    """The heading's number becomes the filename's, padded if it was. So does the rest of a proposal's whole id."""
    name, title = record.name, document.title
    number, words = ids.in_heading(document.heading)
    if title is None or number is None:
        raise RefusalError("its heading has no number")
    if sum(heading.level == 1 for heading in document.headings) > 1 or words.lower() in SECTION_NAMES:
        raise RefusalError("the number in its first heading may be a section's")
    written, end = ids.respelled(number.digits, name.digits, name.sub), number.end
    if record.series.scheme.id_is_stem and (rest := _REST_OF_AN_ID.match(title.text, end)):
        written, end = name.digits + name.sub + name.tail, rest.end()
    return document.retitled(title, spliced(title.text, (number.start, end), written))
