"""One series' index in one document: from the text that it has to the text that it should have."""

import copy
import re

from floodmark.indexes import NAVIGATION, placement
from floodmark.indexes.cells import NumberCells, StatusCells
from floodmark.indexes.index_text import HEADER, Remarks, between_markers, squeezed, with_room, with_rows_merged
from floodmark.indexes.listings import IndexRow, Listing, ListingReader, References
from floodmark.indexes.new_rows import Composer
from floodmark.indexes.placement import listing_for, without_excerpts
from floodmark.markup import statuses, tables
from floodmark.markup.document import Document
from floodmark.markup.tables import Row
from floodmark.project import Project
from floodmark.records.store import Inventory, Record
from floodmark.support import git
from floodmark.support.encoding import plain
from floodmark.support.words import words_of

_WORDS_FOR_EVERYTHING = {
    *("all", "architectural", "architecture", "contents", "current", "decision", "design", "existing", "index"),
    *("list", "log", "of", "proposal", "record", "table", "the"),
}


class IndexUpdate:
    """Make it, see whether it `has_index`, then ask for the `revised` text. What it did is in `remarks`."""

    def __init__(self, inventory: Inventory, document: Document) -> None:
        project, path, text = inventory.snapshot.project, document.path, document.text
        inventory = _fit_for(project, inventory, path)
        self.remarks = Remarks(path)
        self._inventory, self._original, self._newline = inventory, text, document.newline
        self._conflicts = [document.line_at(conflict.start()) for conflict in document.conflicts]
        ancestor = _ancestor(project, path) if self._conflicts else ""
        self._merged = with_rows_merged(document.with_lines(""), ancestor)
        self._references = References(inventory, document)
        self._marked = between_markers(self._merged.text, inventory.series.name)
        self._text, self._listings = self._read(self._merged)
        self._displaced: list[tuple[Listing, IndexRow, Record]] = []
        self._unsure: set[str] = set()

    @property
    def has_index(self) -> bool:
        return bool(self._listings or self._merged.conflicts) or self.remarks.path.endswith(NAVIGATION)

    @property
    def listed(self) -> int:
        return len({record.path for listing in self._listings for record in listing.records})

    def revised(self, *, is_named: bool) -> str:
        """`is_named`: the user called this the index."""
        if self.remarks.path.endswith(NAVIGATION):
            listed = re.sub(r"(?<!\S)#.*", "", self._original)
            for record in self._inventory.records:
                if record.name.filename not in listed:
                    self.remarks.doubt(None, f"the navigation lacks {record.path}", is_wrong=True)
            return self._original
        if self._merged.conflicts:
            message = "this conflict has more than rows, or two rows for one record; resolve it, then run this again"
            left = self._original.find(self._merged.conflicts[0][0].rstrip())
            self.remarks.doubt(self._original.count("\n", 0, left) + 1, message, is_wrong=True)
            return self._original
        status_cells = {listing: StatusCells(self._references, listing) for listing in self._listings}
        for listing in self._listings:
            self._correct(listing, status_cells[listing])
            self._drop_repeats(listing)
        groups = without_excerpts(self._listings)
        self._put_in_place(groups)
        self._add(self._missing(groups, is_named), groups, status_cells)
        if self._conflicts:
            self.remarks.change(self._conflicts[0], "resolved", "", "it has a merge conflict")
        return self._assembled()

    def _read(self, document: Document) -> tuple[str, list[Listing]]:
        text = document.text
        reader = ListingReader(self._references)
        found = tables.find(document)
        if self._marked is not None:
            found = [block for block in found if block.start - 1 in self._marked or block.start in self._marked]
        listings = list(filter(None, map(reader.listing, found)))
        if self._marked is not None and not listings:
            text, block = with_room(document, self._marked)
            listings = [Listing(block, 0, [])]
        elif model := next((one for one in listings if one.statuses and one.records), None):
            empty = tables.room_under_headings(document, model.block, [one.block for one in listings])
            listings += [
                Listing(block, model.column, [])
                for block in empty
                if len(statuses.named_in(block.heading)) == 1 and len(words_of(block.heading)) <= 2
            ]
        return text, sorted(listings, key=lambda listing: listing.block.start)

    def _correct(self, listing: Listing, status_cells: StatusCells) -> None:
        numbers = NumberCells(self._references, listing, self.remarks)
        for entry in list(listing.entries):
            record = entry.record
            if record is None:
                self._without_a_record(listing, entry)
            elif numbers.correct(entry, record):
                status_cells.correct(entry, record, self.remarks)
                if entry.key != record.key:
                    self._displaced.append((listing, entry, record))
            else:
                for key in (record.key, *(shown.key for shown in numbers.shown_in(entry))):
                    self._unsure.update(other.path for other in self._inventory.by_key.get(key, ()))
                listing.entries.remove(entry)

    def _without_a_record(self, listing: Listing, entry: IndexRow) -> None:
        row = entry.row
        if entry.link is None:
            for record in self._inventory.by_key.get(entry.key, ()):
                if record not in listing.records:
                    self._unsure.add(record.path)
                    self.remarks.doubt(row.line, f"the row has the number of {record.id}, but not its title or a link")
        elif self._marked is not None and squeezed(listing.block.header) == squeezed(HEADER):
            # We started this table, and nobody has added a column for words of their own.
            placement.remove(listing, entry)
            self.remarks.change(row.line, "removed", "", f"{entry.link.written} is gone")
        else:
            message = f"the row links to {entry.link.written}, which is gone, and no record has its slug or its history"
            self.remarks.doubt(row.line, message, is_wrong=True)

    def _drop_repeats(self, listing: Listing) -> None:
        kept: dict[str, IndexRow] = {}
        moving = {entry for _, entry, _ in self._displaced}
        for entry in sorted(listing.entries, key=moving.__contains__):
            if entry.record is None or (first := kept.setdefault(entry.record.path, entry)) is entry:
                continue
            if _says(entry.row) == _says(first.row):
                placement.remove(listing, entry)
                self.remarks.change(entry.row.line, "removed", entry.record.id, f"a second row for {entry.record.id}")
            else:
                self.remarks.doubt(entry.row.line, f"{entry.record.id} has two rows that differ")

    def _put_in_place(self, groups: list[Listing]) -> None:
        """Rows with a new number, and those under the heading of a status that they have left."""
        displaced = [(listing, entry, record) for listing, entry, record in self._displaced if entry in listing.entries]
        for listing, entry, _ in displaced:
            placement.remove(listing, entry)
        for listing, entry, record in displaced:
            placement.insert(listing, entry, record)
        for listing in groups:
            for entry in list(listing.entries):
                if entry.record and listing.statuses:
                    self._regroup(groups, listing, entry, entry.record)

    def _regroup(self, groups: list[Listing], listing: Listing, entry: IndexRow, record: Record) -> None:
        status = record.meaning
        right = [other for other in groups if status in other.statuses]
        if not right and status in statuses.ENDED and listing.statuses.isdisjoint(statuses.ENDED):
            self.remarks.doubt(entry.row.line, f"{record.id} is {record.status}, and there is no list for that")
        if status in listing.statuses or len(right) != 1 or record in right[0].records:
            return
        message = f"{record.id} is {record.status}, so it belongs under '{right[0].block.heading}'"
        if not right[0].block.is_shaped_like(listing.block):
            self.remarks.doubt(entry.row.line, f"{message}, which has other columns")
            return
        placement.remove(listing, entry)
        placement.insert(right[0], entry, record)
        self.remarks.change(entry.row.line, "moved", record.id, message)

    def _missing(self, groups: list[Listing], is_named: bool) -> list[Record]:
        listed = {record.path for listing in groups for record in listing.records} | self._unsure
        missing = [record for record in self._inventory.records if record.path not in listed]
        if len(missing) <= len(listed) or is_named or self._is_meant_for_all(groups):
            return missing
        counts = f"{len(listed)} of {len(self._inventory.records)} records"
        self.remarks.doubt(None, f"it lists {counts}, which may be a choice; to add the rest, name it with --file")
        return []

    def _is_meant_for_all(self, groups: list[Listing]) -> bool:
        if self._marked is not None or not self.listed:
            return True
        general = _WORDS_FOR_EVERYTHING | self._references.labels
        headed = [word for listing in groups for word in words_of(listing.block.heading)]
        return all(word in general or word.removesuffix("s") in general or statuses.is_known(word) for word in headed)

    def _add(self, missing: list[Record], groups: list[Listing], status_cells: dict[Listing, StatusCells]) -> None:
        composers: dict[Listing, Composer] = {}
        empty = {listing for listing in groups if not listing.block.rows}
        for record in missing:
            home = listing_for(groups, record)
            if home is None:
                self.remarks.doubt(None, f"{record.id} is missing, and its list cannot be told", is_wrong=True)
                continue
            if home not in composers:
                model = _model_for(home, groups)
                composers[home] = Composer(self._references, model, status_cells[model])
            new = composers[home].row(record)
            entry = IndexRow(Row(-1, new.text + self._newline.removesuffix("\n")), record, None, record.key)
            placement.insert(home, entry, record, at_the_end=home in empty)  # the records come in order
            blanks = f"; fill in its {', '.join(new.blanks)}" if new.blanks else ""
            self.remarks.change(None, "added", record.id, f"{record.id} is missing{blanks}")

    def _assembled(self) -> str:
        if not self.remarks.changes:
            return self._original
        lines = self._text.split("\n")
        for listing in reversed(self._listings):
            lines[listing.block.start : listing.block.end] = listing.block.lines()
        text = "\n".join(lines)
        return text if self._original.endswith("\n") else text.removesuffix(self._newline)


def _model_for(home: Listing, groups: list[Listing]) -> Listing:
    """The listing whose style a new row copies: its own, or another if it has no rows yet."""
    alike = (other for other in (home, *groups) if other.records and other.block.is_shaped_like(home.block))
    return next(alike, home)


def _says(row: Row) -> list[str]:
    """A row's words, without the count of a numbered list."""
    return words_of(" ".join((row.text.lstrip(" 0123456789"), *row.more)))


def _fit_for(project: Project, inventory: Inventory, path: str) -> Inventory:
    """The inventory without the records that git ignores, unless it ignores the index at `path` too."""
    ignored = project.ignored([path, *(record.path for record in inventory.records)])
    if path in ignored:
        return inventory
    public = copy.copy(inventory)
    public.records = [record for record in inventory.records if record.path not in ignored]
    vars(public).pop("by_key", None)
    return public


def _ancestor(project: Project, path: str) -> str:
    """The text that both sides of a conflict started from, while git still has the conflict."""
    return "".join(plain(data) for _, data in git.read(project.repo, {path: f":1:{project.git_prefix}{path}"}))
