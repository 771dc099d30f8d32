"""Mending the links in a listing's rows, and the numbers that they show."""

import re
from functools import cached_property

from floodmark.citations.relinking import relabelled
from floodmark.indexes.listings import Entry, Listing, has_title
from floodmark.indexes.references import Reference, References
from floodmark.indexes.remarks import Remarks
from floodmark.markup import ids
from floodmark.markup.ids import Id, Key
from floodmark.records import linking
from floodmark.records.names import Name
from floodmark.records.store import Record
from floodmark.support.splice import Replacement, splice

_LABEL = -1  # among the columns, the label of the row's own link


class Numbers:
    def __init__(self, references: References, listing: Listing, remarks: Remarks) -> None:
        self._references, self._listing, self._remarks = references, listing, remarks
        self._ids = {entry: self._ids_in(entry) for entry in listing.entries}

    def mend(self, entry: Entry, record: Record) -> bool:
        """False if the row may be about another record than the one that it links to. It is then left alone."""
        stale = [shown for shown in self._numbers_of(entry) if shown.key != record.name.key]
        if stale and not self._may_renumber(entry, record, stale[0]):
            return False
        row = entry.row
        row.text = splice(row.text, (ids.replacement(shown, record.name.digits, record.name.sub) for shown in stale))
        if stale and not (entry.link and entry.link.is_lost):  # or else the link's change says it
            message = f"the row of {record.id} has the number {stale[0].key[0]}"
            self._remarks.change(row.line, "number", record.id, message)
        for reference in reversed(self._references.within(entry.row.text)):
            if reference.is_lost and reference.record:
                self._relink(entry, reference, reference.record)
        return True

    def shown_keys(self, entry: Entry) -> set[Key]:
        return {shown.key for shown in self._numbers_of(entry)}

    def _ids_in(self, entry: Entry) -> dict[int, Id]:
        """By column. A cell that opens with a link has its id in the label."""
        text = entry.row.text
        cells = self._listing.block.cells(text)
        spans, found = dict(enumerate(cells)), {}
        if entry.link:
            link, naming = entry.link.link, self._listing.column_among(cells)
            spans |= {naming: (cells[naming][0], link.start), _LABEL: link.label}
        for column, span in spans.items():
            if shown := self._references.id_opening(text, span):
                found[column] = shown
        return found

    def _numbers_of(self, entry: Entry) -> list[Id]:
        ids = self._ids[entry].items()
        return [shown for column, shown in ids if column in self._columns or (column == _LABEL and not shown.is_plain)]

    @cached_property
    def _columns(self) -> set[int]:
        """Those that give the row's own number, and not an issue's, another record's or the row's position."""
        return set(filter(self._gives_numbers, {column for ids in self._ids.values() for column in ids}))

    def _gives_numbers(self, column: int) -> bool:
        shown = {entry: ids[column] for entry, ids in self._ids.items() if column in ids}
        agreeing = sum(entry.has_had(one.key) for entry, one in shown.items())
        figures = [one.key[0] for one in shown.values() if one.is_plain]
        if column != _LABEL and figures == list(range(1, len(self._ids) + 1)):
            return agreeing == len(self._ids)
        return 2 * agreeing >= len(self._ids)

    def _may_renumber(self, entry: Entry, record: Record, shown: Id) -> bool:
        row = entry.row
        if entry.link is None:
            other_name = shown.digits + shown.sub + record.name.tail
            if record.name.slug and other_name in self._references.inventory.snapshot.text(record.path):
                self._remarks.doubt(row.line, f"the row calls {record.id} {other_name}, but so does the record")
                return False
        elif not entry.link.is_lost:
            said = row.text.replace(entry.link.written, "")
            if rival := self._rival(said, record, shown):
                message = f"the row links to {record.id}, but has the number of {rival.id}"
                self._remarks.doubt(row.line, message, is_wrong=True)
                return False
        return True

    def _rival(self, said: str, record: Record, shown: Id) -> Record | None:
        """The record with the number shown, if the link may be what is wrong: a copied row, half edited."""
        listed = self._listing.records
        for other in self._references.inventory.records:
            if other.name.key != shown.key:
                continue
            if has_title(said, other) and not has_title(said, record):
                return other
            if listed.count(record) > 1 and other not in listed:
                return other
        return None

    def _relink(self, entry: Entry, reference: Reference, record: Record) -> None:
        row, link, lost = entry.row, reference.link, reference.name
        if not reference.link.is_in_place:
            message = f"a link's definition leads to {reference.written}, which is now {record.path}"
            self._remarks.doubt(row.line, message, is_wrong=True)
            return
        label = relabelled(row.text[slice(*link.label)], lost, record.name, record.series)
        target = self._retargeted(reference.written, lost, record)
        row.text = splice(row.text, [Replacement(*link.label, label), Replacement(*link.target, target)])
        self._remarks.change(row.line, "link", record.id, f"{reference.written} is now {target}")

    def _retargeted(self, written: str, lost: Name, record: Record) -> str:
        """In the link's own style, if only the name has changed."""
        renamed = written.replace(lost.stem, linking.escaped(record.id))
        if self._references.leads_to(renamed) == record:
            return renamed
        anchor = re.search("#.*|$", written)
        return linking.relative(self._references.path, record.path) + (anchor[0] if anchor else "")
