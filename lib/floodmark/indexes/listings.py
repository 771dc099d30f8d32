"""Which tables and lists are listings of a series, and which record each row is about."""

import re
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import starmap
from typing import NamedTuple

from floodmark.citations.renames import Renames, exists_in, place_in
from floodmark.markup import Link, formats, ids, statuses
from floodmark.markup.document import Document
from floodmark.markup.ids import Id, Key
from floodmark.markup.tables import Block, Row
from floodmark.records import layouts, names
from floodmark.records.lookup import by_spelling, link_destination
from floodmark.records.metadata import target_path
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.splice import Span
from floodmark.support.tally import commonest
from floodmark.support.words import words_of

NUMBER_TITLES = ("#", "no", "no.", "nr", "number", "id", "index", "link", "record", "file")
TITLE_TITLES = ("title", "decision", "name", "subject", "topic")
_ABOUT_OTHERS = re.compile("super[sc]ede|replace|status|state|depend|relate|amend|see_also")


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

    def __init__(self, inventory: Inventory, document: Document) -> None:
        path, text = document.path, document.text
        self.inventory, self.path = inventory, path
        self._renames = Renames(inventory)
        self._by_spelling = by_spelling(inventory.records)
        self._markup = document.markup
        self._definitions = {
            text[slice(*link.name)].lower(): text[link.start : link.end] for link in document.links if link.is_in_place
        }
        self.labels = {*inventory.labels, *(record.name.prefix for record in inventory.records)} - {""}
        self.within = cache(self._within)
        self._suffix = commonest((record.name.suffix for record in inventory.records), formats.SUFFIXES[0])

    def id_opening(self, text: str, span: Span = (0, sys.maxsize)) -> Id | None:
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
        path = link_destination(self.path, target_path(written))
        if path in self._by_spelling:
            return self._by_spelling[path]
        if "://" in written or written.startswith("/"):
            # A site or a host has folders of its own, so the end of the address has to be enough.
            parts = path.strip("/").split("/")
            for start in range(len(parts)):
                if record := self._by_spelling.get("/".join(parts[start:])):
                    return record
            return self._by_slugged_id.get(layouts.without_suffix(parts[-1]).removesuffix(".html"))
        place = place_in(self.inventory.series, path)
        if place and place.inner and exists_in(self.inventory, path):
            return self._by_spelling.get(place.entry)
        return None

    def _reference(self, link: Link, written: str) -> Reference | None:
        if record := self.leads_to(written):
            return Reference(link, written, record.name, record)
        series, path = self.inventory.series, link_destination(self.path, target_path(written))
        if not (series.has_folders or "." in names.filename_of(bare := path.removesuffix(".html"))):
            path = bare + self._suffix  # which a site's link may leave out
        place = place_in(series, path)
        if place is None or not series.admits(place.name) or exists_in(self.inventory, path):
            return None
        record = self._by_spelling.get(self._renames.trail(path).destination)
        return Reference(link, written, place.name, record, is_lost=True)

    @cached_property
    def _by_slugged_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.inventory.records if record.name.slug}


@dataclass(eq=False)
class IndexRow:
    """A row that is about one record."""

    row: Row
    record: Record | None
    """None if its link or its title leads to none."""
    link: Reference | None
    key: Key
    """The number in its link, or failing that in its text."""

    def has_had(self, key: Key) -> bool:
        return key == self.key or (self.record is not None and key == self.record.key)


@dataclass(eq=False)
class Listing:
    block: Block
    column: int
    """The one that names each row's record."""
    entries: list[IndexRow]

    @property
    def records(self) -> list[Record]:
        return [entry.record for entry in self.entries if entry.record]

    def column_among(self, cells: list[Span]) -> int:
        """A row may be short of cells."""
        return min(self.column, len(cells) - 1)

    @cached_property
    def statuses(self) -> set[str]:
        """Those that its heading names."""
        return set(statuses.named_in(self.block.heading))


def has_title(text: str, record: Record) -> bool:
    """Whether a row has most of the words of a record's title. People shorten them."""
    present = set(words_of(text))
    return any(3 * len(present.intersection(title)) >= 2 * len(set(title)) for title in _titles(record))


def _titles(record: Record) -> set[tuple[str, ...]]:
    return {tuple(words_of(record.title)), tuple(words_of(record.name.slug))} - {()}


class ListingReader:
    def __init__(self, references: References) -> None:
        self._references = references
        self._records = references.inventory.records

    def listing(self, block: Block) -> Listing | None:
        """None unless at least half of its rows are about the series' records; or it is waiting for its first."""
        if not block.rows:
            numbers = [n for n, title in enumerate(block.titles) if title in (*NUMBER_TITLES, *self._references.labels)]
            return Listing(block, numbers[0], []) if numbers and set(block.titles).intersection(TITLE_TITLES) else None
        listing = Listing(block, self._naming_column(block), [])
        listing.entries = list(filter(None, (self.entry(listing, row) for row in block.rows)))
        known = {entry.row for entry in listing.entries if entry.record or entry.link}
        others = [row for row in block.rows if row not in known and not self._is_another_series(row)]
        return listing if known and len(known) >= len(others) else None

    def entry(self, listing: Listing, row: Row) -> IndexRow | None:
        cells = listing.block.cells(row.text)
        links = self._references.within(row.text)
        if not cells:
            return None
        naming = start, end = cells[listing.column_among(cells)]
        link = next((link for link in links if start <= link.link.start < end), None)
        if not (link and (listing.block.is_table or self._leads_its_item(row.text[start : link.link.start], link))):
            # A row that opens with an id may have its link in another cell, or none.
            shown = self._references.id_opening(row.text, naming) or self._references.id_opening(row.text, cells[0])
            if not shown or self._is_another_series(row):
                return None
            if not (link := next((link for link in links if link.name.key == shown.key), None)):
                return IndexRow(row, self._by_title(row.text, cells, shown), None, shown.key)
        return IndexRow(row, link.record, link, link.name.key)

    def _naming_column(self, block: Block) -> int:
        """The first that names most records. A link outweighs an id, even where many rows have none."""
        scores = {column: 0 for column, title in enumerate(block.titles) if not _ABOUT_OTHERS.search(title)}
        for row in block.rows:
            for column, span in enumerate(block.cells(row.text)):
                if column in scores:
                    has_a_link = self._references.within(row.text[slice(*span)])
                    scores[column] += 3 if has_a_link else bool(self._references.id_opening(row.text, span))
        return max(scores, key=scores.__getitem__, default=0)

    def _leads_its_item(self, lead: str, link: Reference) -> bool:
        """Whether a list item is about the record that it links to, and does not only mention it."""
        if self._references.id_opening(lead) or (link.record and has_title(lead, link.record)):
            return True
        return all(word in ("x", *self._references.labels) or statuses.is_known(word) for word in words_of(lead))

    def _is_another_series(self, row: Row) -> bool:
        is_numbered = any(layouts.split(written) for _, written in self._references.links(row.text)[:1])
        return is_numbered and not self._references.within(row.text)

    def _by_title(self, text: str, cells: list[Span], shown: Id) -> Record | None:
        """The record that a row with no link is about. Its number alone may be another record's by now."""
        # The records whose title or slug is all that one of these cells says.
        said = (
            tuple(words_of(layouts.without_suffix(text[max(start, shown.end) : end].strip(" `"))))
            for start, end in cells
        )
        titled = list(dict.fromkeys(record for title in said for record in self._with_title.get(title, ())))
        numbered = [record for record in titled or self._records if record.key == shown.key]
        found = [record for record in numbered if has_title(text, record)] or titled
        return found[0] if len(found) == 1 else None

    @cached_property
    def _with_title(self) -> dict[tuple[str, ...], list[Record]]:
        found: dict[tuple[str, ...], list[Record]] = {}
        for record in self._records:
            for title in _titles(record):
                found.setdefault(title, []).append(record)
        return found
