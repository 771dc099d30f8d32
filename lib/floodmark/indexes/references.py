"""What a row says of records: its links to them, and the ids that it spells out."""

import re
from functools import cache, cached_property
from itertools import starmap
from typing import NamedTuple

from floodmark.citations import whereabouts
from floodmark.citations.whereabouts import Whereabouts
from floodmark.markup import formats, ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Id
from floodmark.markup.syntax import Link
from floodmark.project import Project
from floodmark.records import layouts, linking, names
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.splice import Span
from floodmark.support.tally import commonest


class Reference(NamedTuple):
    """A link to one of the series' records, or to where one was."""

    link: Link
    written: str
    name: Name
    """The one in the link."""
    record: Record | None
    is_lost: bool = False
    """There is no such file. `record` is then where it went, if that can be told."""


class References:
    """For one series, as one document links to it."""

    def __init__(self, project: Project, inventory: Inventory, document: Document) -> None:
        path, text = document.path, document.text
        self.inventory, self.path = inventory, path
        self._whereabouts = Whereabouts(project, inventory)
        self._by_spelling = linking.by_spelling(inventory.records)
        self._markup = document.markup
        self._definitions = {
            text[slice(*link.name)].lower(): text[link.start : link.end] for link in document.links if link.is_in_place
        }
        self.labels = {*inventory.labels, *(record.name.prefix for record in inventory.records)} - {""}
        self.within = cache(self._within)

    def id_opening(self, text: str, span: Span) -> Id | None:
        found = ids.at(text, *span)
        return found if found and (not found.label or found.label in self.labels) else None

    def links(self, row: str) -> list[tuple[Link, str]]:
        """A row's links, each with its target, which may be in a definition elsewhere in the document."""
        used = (self._definitions.get(name.lower(), "") for name in re.findall(r"\[([^\[\]]+)\]", row))
        text = "\n\n".join((row, *used))
        found = sorted(link for link in self._markup.links(text, in_code=True) if link.start < len(row))
        return [(link, text[slice(*link.target)]) for link in found]

    def _within(self, row: str) -> list[Reference]:
        return list(filter(None, starmap(self._reference, self.links(row))))

    def leads_to(self, written: str) -> Record | None:
        path = linking.destination(self.path, written)
        if path in self._by_spelling:
            return self._by_spelling[path]
        if "://" in written or written.startswith("/"):
            # A site or a host has folders of its own, so the end of the address has to be enough.
            parts = path.strip("/").split("/")
            for start in range(len(parts)):
                if record := self._by_spelling.get("/".join(parts[start:])):
                    return record
            return self._by_slugged_id.get(layouts.without_suffix(parts[-1]).removesuffix(".html"))
        place = whereabouts.place_in(self.inventory.series, path)
        if place and place.inner and whereabouts.exists(self.inventory, path):
            return self._by_spelling.get(place.entry)
        return None

    def _reference(self, link: Link, written: str) -> Reference | None:
        if record := self.leads_to(written):
            return Reference(link, written, record.name, record)
        series, path = self.inventory.series, self._as_file(linking.destination(self.path, written))
        place = whereabouts.place_in(series, path)
        if place is None or not series.admits(place.name) or whereabouts.exists(self.inventory, path):
            return None
        record = self._by_spelling.get(self._whereabouts.destination(path))
        return Reference(link, written, place.name, record, is_lost=True)

    def _as_file(self, path: str) -> str:
        """A site's link may leave out the suffix."""
        bare = path.removesuffix(".html")
        if self.inventory.series.has_folders or "." in names.filename_of(bare):
            return path
        return bare + self._suffix

    @cached_property
    def _suffix(self) -> str:
        return commonest((record.name.suffix for record in self.inventory.records), formats.SUFFIXES[0])

    @cached_property
    def _by_slugged_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.inventory.records if record.name.slug}
