"""How a series writes a status or a field, learned from its other records."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from floodmark.records import frontmatter, markups, statuses
from floodmark.records.frontmatter import Value
from floodmark.records.markups import Markup
from floodmark.records.store import Inventory
from floodmark.support.tally import commonest


class Page(NamedTuple):
    """A record's text, and the parts of it that say something about the record."""

    path: str
    text: str
    head: frontmatter.Header
    lines: dict[str, re.Match[str]]

    @classmethod
    def of(cls, path: str, text: str) -> "Page":
        head = frontmatter.read(text)
        return cls(path, text, head, markups.of(path).field_lines(text, head.body))

    @property
    def markup(self) -> Markup:
        return markups.of(self.path)

    def with_text(self, text: str) -> "Page":
        return Page.of(self.path, text)

    def spliced(self, start: int, end: int, written: str) -> "Page":
        return self.with_text(self.text[:start] + written + self.text[end:])

    def line_end(self, position: int) -> int:
        """Before the line break."""
        return position + len(re.split(r"\r?\n", self.text[position:], maxsplit=1)[0])

    def field(self, keys: Iterable[str]) -> "Field | None":
        """The first of these fields that it has. Frontmatter may spell a key with hyphens."""
        for key in keys:
            for spelled in (key, key.replace("_", "-")):
                if spelled in self.head.fields:
                    return Field(spelled, self.head.fields[spelled])
            if line := self.lines.get(key):
                value = line[2].rstrip()
                after = self.text[line.start(2) + len(value) : self.line_end(line.end())]
                return Field(key, value, (self.text[line.start() : line.start(2)], after))
        return None


class Field(NamedTuple):
    key: str
    value: Value
    frame: tuple[str, str] | None = None
    """What its line has before and after the value. None in frontmatter."""


class Customs:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def word_for(self, status: str) -> str:
        """A series that says `approved` goes on saying that."""
        used = [record.metadata.status for record in self._inventory.records]
        return commonest([word for word in used if statuses.meaning(word) == status], status)

    def is_usual(self, status: str) -> bool:
        return sum(record.metadata.status == status.lower() for record in self._inventory.records) > 1

    def pages(self, markup: Markup) -> Iterator[Page]:
        """Its records in this markup, the latest first."""
        return (Page.of(path, text) for path, text in self._texts.items() if markups.of(path) is markup)

    def fields(self, markup: Markup, keys: Iterable[str]) -> Iterator[Field]:
        return filter(None, (page.field(keys) for page in self.pages(markup)))

    @cached_property
    def _texts(self) -> dict[str, str]:
        return self._inventory.snapshot.texts([record.path for record in reversed(self._inventory.records)])
