"""A new row, in the style of the rows nearest to it."""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from floodmark.indexes import patterns
from floodmark.indexes.listings import Listing, Reader
from floodmark.indexes.patterns import TOKEN, Learner, Model
from floodmark.indexes.references import References
from floodmark.indexes.status_cells import StatusCells
from floodmark.markup import formats
from floodmark.markup.syntax import in_a_cell
from floodmark.records import layouts, linking
from floodmark.records.store import Record
from floodmark.support.splice import spliced
from floodmark.support.tally import commonest, of_most
from floodmark.support.words import one_line, without_controls

_MODELS = 12


class NewRow(NamedTuple):
    text: str
    blanks: list[str]
    """The titles of the columns that people have to fill in."""


class Composer:
    """Make it once the listing's rows are mended, and before any is added."""

    def __init__(self, references: References, listing: Listing, status_cells: StatusCells) -> None:
        self._references, self._block, self._status_cells = references, listing.block, status_cells
        self._titles = listing.block.titles
        self._learner = Learner(references, listing, status_cells, self._field)
        self._document = cache(references.inventory.document)
        self._models = []
        reader = Reader(references)
        for row in listing.block.rows:
            entry = reader.entry(listing, row)
            if entry and entry.record and len(self._block.cells(row.text)) == len(self._titles):
                self._models.append(Model(row.text, entry.record, entry.link.written if entry.link else ""))

    def row(self, record: Record) -> NewRow:
        models = sorted(self._models, key=lambda model: abs(model.record.name.number - record.name.number))[:_MODELS]
        target = self._target(record, models)
        columns = zip(self._learner.patterns(models), self._titles, strict=True)
        cells = [self._filled(pattern, record, target, title) for pattern, title in columns]
        blanks = [title for title, cell in zip(self._titles, cells, strict=True) if title and not cell]
        rows = [model.text for model in models]
        if self._block.is_table:
            return NewRow(self._as_table_row(cells, rows), blanks)
        bullet = rows[0][: self._block.cells(rows[0])[0][0]] if rows else f"{self._block.marker} "
        return NewRow(bullet + cells[0], blanks)

    def _filled(self, pattern: str, record: Record, target: str, title: str) -> str:
        name, status = record.name, self._status_cells.spelled(record)
        if not status:
            pattern = patterns.without_status(pattern)
        if not TOKEN.search(pattern) and re.search("[0-9]", self._field(record, title)):
            return ""  # a dash would say that it has none
        as_text = formats.of(self._references.path).as_text
        values = {
            patterns.TARGET: target,
            patterns.STEM: as_text(name.stem),
            patterns.DIGITS: name.digits + name.sub,
            patterns.NUMBER: f"{name.number}{name.sub}",
            patterns.TITLE: as_text(linking.title_of(record)),
            patterns.STATUS: without_controls(status),
            patterns.DATE: as_text(patterns.date_of(record)),
            patterns.FIELD: without_controls(self._field(record, title)).replace("<", "&lt;"),
        }
        return TOKEN.sub(lambda token: values[token[0]], pattern)

    def _field(self, record: Record, key: str) -> str:
        return one_line(self._document(record.path).value(key))

    def _target(self, record: Record, models: list[Model]) -> str:
        """With the `./`, the address or the missing suffix of the other links."""
        styled = []
        for model in models:
            before, found, after = model.target.partition("#")[0].partition(_core(model.record))
            if found:
                styled.append(before + _core(record) + (_ending(record) if after == _ending(model.record) else after))
        working = [target for target in styled if self._references.leads_to(target) == record]
        return commonest(working, linking.relative(self._references.path, record.path))

    def _as_table_row(self, cells: list[str], rows: list[str]) -> str:
        """In the pipes and the padding of another row."""
        plain = "| " * len(cells) + "|"
        text = frame = (rows[0] if rows else self._block.header or plain).rstrip()
        space = " " if re.search(r" \||\| ", frame) else ""
        columns = zip(self._block.cells(frame), cells, self._widths(rows or [frame]), strict=True)
        for span, cell, width in reversed(list(columns)):
            escaped = in_a_cell(cell)
            text = spliced(text, span, f"{space}{escaped}{space}".ljust(width))
        return frame[: len(frame) - len(frame.lstrip())] + text.strip()

    def _widths(self, rows: list[str]) -> list[int]:
        """Of each column that is padded to one width. 0 for the others."""
        rows = [*rows, self._block.header] if self._block.header else rows
        widths = []
        for cells in zip(*([row[start:end] for start, end in self._block.cells(row)] for row in rows), strict=True):
            is_padded = any(cell.endswith("  ") and cell.strip() for cell in cells)
            widths.append(max(of_most([[len(cell)] for cell in cells]), default=0) * is_padded)
        return widths


def _core(record: Record) -> str:
    """Its path in the series' folder, up to the end of its name."""
    entry = layouts.entry_of(record.path, record.name).removesuffix(record.name.suffix)
    return linking.escaped(posixpath.relpath(f"/{entry}", f"/{record.series.folder}"))


def _ending(record: Record) -> str:
    return record.name.suffix or record.path.removeprefix(layouts.entry_of(record.path, record.name))
