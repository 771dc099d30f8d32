"""How a series writes a status or a field, learned from its other records."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from floodmark.markup import statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Value
from floodmark.markup.syntax import Markup
from floodmark.records.store import Inventory
from floodmark.support.tally import commonest


class Field(NamedTuple):
    key: str
    value: Value
    frame: tuple[str, str] | None = None
    """What its line has before and after the value. None in frontmatter."""


def field_in(document: Document, keys: Iterable[str]) -> Field | None:
    """The first of these fields that a document has. Frontmatter may spell a key with hyphens."""
    for key in keys:
        for spelled in (key, key.replace("_", "-")):
            if spelled in document.head.fields:
                return Field(spelled, document.head.fields[spelled])
        if line := document.lines.get(key):
            value = line[2].rstrip()
            after = document.text[line.start(2) + len(value) : document.line_end(line.end())]
            return Field(key, value, (document.text[line.start() : line.start(2)], after))
    return None


class Customs:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def word_for(self, status: str) -> str:
        """A series that says `approved` goes on saying that."""
        used = [record.metadata.status for record in self._inventory.records]
        return commonest([word for word in used if statuses.meaning(word) == status], status)

    def is_usual(self, status: str) -> bool:
        return sum(record.metadata.status == status.lower() for record in self._inventory.records) > 1

    def documents(self, markup: Markup) -> Iterator[Document]:
        """Its records in this markup, the latest first."""
        return (document for document in self._documents if document.markup is markup)

    def fields(self, markup: Markup, keys: Iterable[str]) -> Iterator[Field]:
        return filter(None, (field_in(document, keys) for document in self.documents(markup)))

    @cached_property
    def _documents(self) -> list[Document]:
        return list(self._inventory.documents())
