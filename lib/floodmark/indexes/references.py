"""What a row says of records: its links to them, and the ids that it spells out."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from floodmark.citations import whereabouts
from floodmark.citations.whereabouts import Whereabouts
from floodmark.project import Project
from floodmark.records import layouts, linking, markups, names
from floodmark.records.linking import Link
from floodmark.records.markups import markdown
from floodmark.records.markups.commonmark import Span
from floodmark.records.names import Key, Name
from floodmark.records.numerals import SUB
from floodmark.records.store import Inventory, Record
from floodmark.support.tally import commonest

_BY_DEFINITION = re.compile(rf"{markdown.REFERENCE}(?![(:])")


class Reference(NamedTuple):
    """A link to one of the series' records, or to where one was."""

    link: Link
    written: str
    name: Name
    """The one in the link."""
    record: Record | None
    is_lost: bool = False
    """There is no such file. `record` is then where it went, if that can be told."""

    @property
    def is_in_place(self) -> bool:
        """False if its target is in a definition elsewhere."""
        return self.link.target != (0, 0)


class Id(NamedTuple):
    key: Key
    span: Span
    """Of the number and its sub-number."""
    is_plain: bool
    """It has neither label nor padding, so it may be any figure."""


class References:
    """For one series, as one document links to it."""

    def __init__(self, project: Project, inventory: Inventory, path: str, text: str) -> None:
        self.inventory, self.path = inventory, path
        self._whereabouts = Whereabouts(project, inventory)
        self._by_spelling = linking.by_spelling(inventory.records)
        self._defined = {label.lower(): target for label, target in markdown.DEFINITION.findall(text)}
        self.labels = {*inventory.labels(), *(record.name.prefix for record in inventory.records)} - {""}
        label = "|".join(map(re.escape, sorted(self.labels, key=len, reverse=True)))
        self._id = re.compile(rf"[\s*_`\[~]*+((?:{label})[-_ ]?)?#?([0-9]{{1,9}}+)({SUB})?(?![^\W_])", re.IGNORECASE)

    def within(self, text: str) -> list[Reference]:
        found = (self._reference(link, written) for link, written in self._links(text))
        return sorted(filter(None, found), key=lambda reference: reference.link)

    def id_opening(self, text: str, span: Span) -> Id | None:
        match = self._id.match(text, *span)
        if match is None:
            return None
        label, digits, sub = match.groups("")
        is_plain = not label and not digits.startswith("0")
        return Id((int(digits), sub.lower()), (match.start(2), match.end(2) + len(sub)), is_plain)

    def leads_to(self, written: str) -> Record | None:
        path = linking.destination(self.path, written)
        if path in self._by_spelling:
            return self._by_spelling[path]
        if "://" in written or written.startswith("/"):
            return self._published_at(path)
        place = whereabouts.place_in(self.inventory.series, path)
        if place and place.inner and whereabouts.exists(self.inventory, path):
            return self._by_spelling.get(place.entry)
        return None

    def _links(self, text: str) -> Iterator[tuple[Link, str]]:
        in_place = linking.links(text, self.path)
        yield from ((link, link.written(text)) for link in in_place)
        for match in _BY_DEFINITION.finditer(text):
            target = self._defined.get((match[2] or match[1]).lower())
            if target and not any(link.start <= match.start() < link.end for link in in_place):
                yield Link(*match.span(), match.span(1), (0, 0)), target.strip("<>")

    def _reference(self, link: Link, written: str) -> Reference | None:
        if record := self.leads_to(written):
            return Reference(link, written, record.name, record)
        series, path = self.inventory.series, self._as_file(linking.destination(self.path, written))
        place = whereabouts.place_in(series, path)
        if place is None or not series.admits(place.name) or whereabouts.exists(self.inventory, path):
            return None
        record = self._by_spelling.get(self._whereabouts.destination(path))
        return Reference(link, written, place.name, record, is_lost=True)

    def _published_at(self, address: str) -> Record | None:
        """A site or a host has folders of its own, so the end of the address has to be enough."""
        parts = address.strip("/").split("/")
        for start in range(len(parts)):
            if record := self._by_spelling.get("/".join(parts[start:])):
                return record
        return self._by_slugged_id.get(layouts.without_suffix(parts[-1]).removesuffix(".html"))

    def _as_file(self, path: str) -> str:
        """A site's link may leave out the suffix."""
        bare = path.removesuffix(".html")
        if self.inventory.series.has_folders or "." in names.filename_of(bare):
            return path
        return bare + self._suffix

    @cached_property
    def _suffix(self) -> str:
        return commonest((record.name.suffix for record in self.inventory.records), markups.SUFFIXES[0])

    @cached_property
    def _by_slugged_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.inventory.records if record.name.slug}
