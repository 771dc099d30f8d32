"""The repairs that have one right answer, each from a record's text to its new text. One that has none is a refusal.

A rule tries a repair before it names the command that makes it, so the two cannot disagree.
"""

from floodmark.errors import RefusalError
from floodmark.records import frontmatter, markups, names
from floodmark.records.metadata import SECTION_NAMES
from floodmark.records.numerals import heading_number
from floodmark.records.store import Record
from floodmark.support import regex

_REST_OF_AN_ID = regex.lazy(r"(?:-[a-z0-9]++)*?-[0-9]{6}[a-z]?\b")


def with_right_id(record: Record, text: str) -> str:
    """A proposal's short or missing id becomes its filename's. With another number, the filename may be the mistake."""
    written = frontmatter.read(text).fields.get("id")
    key = names.id_key(written) if isinstance(written, str) else None
    if written and str(written).strip() and key != record.name.key:
        raise RefusalError(f"its id '{record.metadata.id}' names {'another' if key else 'no'} number")
    return frontmatter.set_fields(text, {"id": record.id})


def with_right_heading(record: Record, text: str) -> str:
    """The heading's number becomes the filename's, padded if it was. So does the rest of a proposal's whole id."""
    from floodmark.citations.relinking import respelled

    name, markup = record.name, markups.of(record.path)
    titles = [heading for heading in markup.headings(text, frontmatter.read(text).body) if heading.level == 1]
    title = next(iter(titles), None)
    number = heading_number(title.text) if title else None
    if title is None or number is None:
        raise RefusalError("its heading has no number")
    if len(titles) > 1 or title.text[number.title_start :].lower() in SECTION_NAMES:
        raise RefusalError("the number in its first heading may be a section's")
    written = respelled(number.digits, name)
    end = number.start + len(number.digits + number.sub)
    if record.series.scheme.id_is_stem and (rest := _REST_OF_AN_ID.match(title.text, end)):
        written, end = name.digits + name.sub + name.tail, rest.end()
    return markup.retitled(text, title, title.text[: number.start] + written + title.text[end:])
