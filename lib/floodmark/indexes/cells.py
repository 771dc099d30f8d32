"""Correcting what a listing's rows show: their links, numbers and statuses."""

import posixpath
import re
from functools import cache, cached_property

from floodmark.citations.relink import relabelled
from floodmark.indexes.index_text import Remarks
from floodmark.indexes.listings import IndexRow, Listing, Reference, References, has_title
from floodmark.markup import ids, statuses
from floodmark.markup.ids import Id
from floodmark.records.lookup import Successions, escaped_target, link_target
from floodmark.records.store import Record
from floodmark.support.splice import Replacement, Span, splice, spliced
from floodmark.support.tally import commonest
from floodmark.support.words import indent_of, words_of

_LABEL = -1  # among the columns, the label of the row's own link

# In a list, a status stands apart: at the end of the item after some punctuation, or before its link.
_IN_AN_ITEM = (
    re.compile(r"(?:[(\[—–:,*_`]|\s-|\)(?=\s))\s*+([A-Za-z][A-Za-z ]{1,15}?)[\s)\]*_`.]*+$"),
    re.compile(r"^\W*+(?:[0-9]++[.)]\W++)?([A-Za-z]++)[\]):*_`]++\W*\["),
)


class NumberCells:
    def __init__(self, references: References, listing: Listing, remarks: Remarks) -> None:
        self._references, self._listing, self._remarks = references, listing, remarks
        self._ids = {entry: self._ids_in(entry) for entry in listing.entries}

    def correct(self, entry: IndexRow, record: Record) -> bool:
        """False if the row may be about another record than the one that it links to. It is then left alone."""
        stale = [shown for shown in self.shown_in(entry) if shown.key != record.key]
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

    def _ids_in(self, entry: IndexRow) -> dict[int, Id]:
        """The id that opens each cell of a row, by column. A link has its id in its label."""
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

    def shown_in(self, entry: IndexRow) -> list[Id]:
        ids = self._ids[entry].items()
        return [shown for column, shown in ids if column in self._columns or (column == _LABEL and not shown.is_plain)]

    @cached_property
    def _columns(self) -> set[int]:
        """The columns that give the row's own number, and not an issue's, another record's or a position."""
        return set(filter(self._gives_numbers, {column for ids in self._ids.values() for column in ids}))

    def _gives_numbers(self, column: int) -> bool:
        shown = {entry: ids[column] for entry, ids in self._ids.items() if column in ids}
        agreeing = sum(entry.has_had(one.key) for entry, one in shown.items())
        figures = [one.key[0] for one in shown.values() if one.is_plain]
        if column != _LABEL and figures == list(range(1, len(self._ids) + 1)):
            return agreeing == len(self._ids)
        return 2 * agreeing >= len(self._ids)

    def _may_renumber(self, entry: IndexRow, record: Record, shown: Id) -> bool:
        row = entry.row
        if entry.link is None:
            other_name = shown.digits + shown.sub + record.name.tail
            if record.name.slug and other_name in self._references.inventory.snapshot.text(record.path):
                self._remarks.doubt(row.line, f"the row calls {record.id} {other_name}, but so does the record")
                return False
        elif not entry.link.is_lost:
            said = row.text.replace(entry.link.written, "")
            # The link may be what is wrong: a copied row, half edited.
            for rival in self._references.inventory.by_key.get(shown.key, ()):
                listed = self._listing.records
                if has_title(said, rival) > has_title(said, record) or (
                    listed.count(record) > 1 and rival not in listed
                ):
                    message = f"the row links to {record.id}, but has the number of {rival.id}"
                    self._remarks.doubt(row.line, message, is_wrong=True)
                    return False
        return True

    def _relink(self, entry: IndexRow, reference: Reference, record: Record) -> None:
        row, link, lost = entry.row, reference.link, reference.name
        if not reference.link.is_in_place:
            message = f"a link's definition leads to {reference.written}, which is now {record.path}"
            self._remarks.doubt(row.line, message, is_wrong=True)
            return
        label = relabelled(row.text[slice(*link.label)], lost, record.name, record.series)
        target = reference.written.replace(lost.stem, escaped_target(record.id))  # in its own style, if that is enough
        if self._references.leads_to(target) != record:
            target = link_target(self._references.path, record.path) + "".join(reference.written.partition("#")[1:])
        row.text = splice(row.text, [Replacement(*link.label, label), Replacement(*link.target, target)])
        self._remarks.change(row.line, "link", record.id, f"{reference.written} is now {target}")


class StatusCells:
    def __init__(self, references: References, listing: Listing) -> None:
        self._references, self._listing = references, listing
        self._inventory, self._titles = references.inventory, listing.block.titles
        self._rows = [(entry.record, entry.row.text) for entry in listing.entries if entry.record]
        self.column = self._find_column()
        """None if the listing shows no status. In a list, 0."""
        padded = self._cells_in(self.column)
        self._cells = [(record, cell.strip()) for record, cell in padded]
        self._usual, self._successions = cache(self._usual_cell), Successions([self._inventory])
        self._has_links = any(references.within(cell) for _, cell in self._cells)
        self._is_padded = any(cell.endswith("  ") for _, cell in padded)

    def span_in(self, text: str) -> Span | None:
        return self._places(text).get(self.column)

    def spelled(self, record: Record) -> str:
        """As the listing writes this record's status."""
        return record.status and (self._whole_line(record) or self._usual(record.status))

    def _usual_cell(self, status: str) -> str:
        alike = [cell for other, cell in self._cells if other.status == status]
        plain = [cell for cell in alike if _is_only_a_status(cell) and self._agrees(cell, status)]
        return commonest(plain, statuses.spelled_like(status, (statuses.word_of(cell) for _, cell in self._cells)))

    def correct(self, entry: IndexRow, record: Record, remarks: Remarks) -> None:
        span, status = self.span_in(entry.row.text), record.status
        if span is None or not status:
            return
        cell = entry.row.text[slice(*span)].strip()
        word = statuses.word_of(cell)
        if self._agrees(cell, status) or (cell and not word):
            return
        if cell and (reason := self._reason_to_leave(cell, record)):
            remarks.doubt(entry.row.line, f"the row says that {record.id} is {word}, and the record {status}; {reason}")
            return
        entry.row.text = _refilled(entry.row.text, span, self._in_place_of(cell, record), self._is_padded)
        remarks.change(entry.row.line, "status", record.id, f"{record.id} is {status}, not {word.lower() or 'blank'}")

    def _places(self, text: str) -> dict[int | None, Span]:
        block = self._listing.block
        if block.is_table:
            cells = block.cells(text)
            return dict(enumerate(cells)) if len(cells) == len(self._titles) else {}
        for pattern in _IN_AN_ITEM:
            match = pattern.search(text)
            if match and statuses.is_known(match[1]):
                return {0: match.span(1)}
        return {}

    def _find_column(self) -> int | None:
        """The status column: by its title, or else the one in which half of the rows have only a status."""
        for column, title in enumerate(self._titles):
            if title in statuses.KEYS:
                return column
        for column, title in enumerate(self._titles):
            cells = [(record, cell.strip()) for record, cell in self._cells_in(column)]
            if 2 * sum(_is_only_a_status(cell) for _, cell in cells) >= len(self._rows) > 0:
                # "Implementation" may use the same words otherwise.
                agreeing = sum(self._agrees(cell, record.status) for record, cell in cells)
                if not title or 5 * agreeing >= 4 * len(self._rows):
                    return column
        return None

    def _agrees(self, cell: str, status: str) -> bool:
        word = statuses.meaning(statuses.word_of(cell))
        if word == "active" and word not in self._used:  # an index's own word for what is in force
            word = "accepted"
        return word == statuses.meaning(status)

    def _reason_to_leave(self, cell: str, record: Record) -> str:
        word = statuses.word_of(cell)
        if not _is_only_a_status(cell):
            return "the row says more than a status"
        if not statuses.is_known(record.status):
            return "that may not be a status"
        if any(statuses.meaning(word) in statuses.named_in(said) for said in self._said_in(record)):
            return "the record has both words"
        if statuses.meaning(word) == "superseded" and any(
            new.stage == "in force" for new in self._successions.superseded_by(record)
        ):
            return "its successor says so too"
        return ""

    def _in_place_of(self, cell: str, record: Record) -> str:
        """Emphasis stays. A symbol goes, since it stood for the old status."""
        spelled = self.spelled(record)
        span = statuses.word_span(cell)
        if span and cell.isascii() and spelled.isalpha():
            return spliced(cell, span, spelled)
        return spelled

    def _whole_line(self, record: Record) -> str:
        """`Superseded by` and its link, if the listing has such rows, and the link also works from here."""
        if not self._has_links or posixpath.dirname(record.path) != posixpath.dirname(self._references.path):
            return ""
        said = self._said_in(record)[0]
        is_one_line = "|" not in said and said.count("(") == said.count(")")
        is_superseded = record.meaning == "superseded"
        return said if is_superseded and is_one_line and self._references.links(said) else ""

    def _said_in(self, record: Record) -> list[str]:
        """Everything that the record says of its status, the line that gives it first."""
        document = self._inventory.document(record.path)
        lines = [document.text[start:end] for start, end in document.status_spans]
        return [*filter(None, (*map(document.value, statuses.KEYS), *lines)), document.section(*statuses.KEYS)]

    @cached_property
    def _used(self) -> set[str]:
        return {record.meaning for record in self._inventory.records}

    def _cells_in(self, column: int | None) -> list[tuple[Record, str]]:
        return [(record, text[slice(*span)]) for record, text in self._rows if (span := self._places(text).get(column))]


def _is_only_a_status(cell: str) -> bool:
    word = statuses.word_of(cell)
    return statuses.is_known(word) and words_of(cell) == words_of(word)


def _refilled(text: str, span: Span, content: str, is_padded: bool) -> str:
    """The row with new content in one cell. A padded cell keeps its width, if the content fits."""
    cell = text[slice(*span)]
    lead = indent_of(cell)[:1]
    padding = cell[len(cell.rstrip()) :]
    filled = lead + content + padding[:1]
    return text[: span[0]] + (filled.ljust(len(cell)) if is_padded else filled) + text[span[1] :]
