"""How a listing's rows are made from their records.

A *pattern* is a cell's text, with a token for each thing in it that came from the row's record.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from floodmark.indexes.cells import StatusCells
from floodmark.indexes.listings import NUMBER_TITLES, TITLE_TITLES, Listing, ListingReader, References
from floodmark.markup import Link, formats, ids, in_a_cell
from floodmark.records.lookup import escaped_target, link_target, title_of
from floodmark.records.store import Record
from floodmark.support.splice import Replacement, splice, spliced
from floodmark.support.tally import commonest, of_most
from floodmark.support.words import indent_of, one_line, without_controls, words_of

# Tokens are private-use characters: one each, and none is part of a word.
TARGET, STEM, DIGITS, NUMBER, TITLE, STATUS, DATE, FIELD, _LABEL = map(chr, range(0xE000, 0xE009))
TOKEN = re.compile(f"[{TARGET}-{FIELD}]")
_NAMES_ITS_RECORD = re.compile(f"[{TARGET}{STEM}{DIGITS}{NUMBER}]")
_ID_OR_MARKS = re.compile(rf"\W*?[A-Za-z_ -]{{0,30}}#?[{DIGITS}{NUMBER}][^\w{TITLE}]*+|[^\w{TITLE}]*+")
_FILENAME = re.compile(rf"\W*{STEM}(?:[./]\w+)*\W*")
_STATUS_AT_THE_END = re.compile(rf"[\s(\[*_`—–:,-]*(?:[Ss]tatus[:* ]+)?{STATUS}\W*$")
_PLACEHOLDER = re.compile("[-–—]*|n/a", re.IGNORECASE)
_DESCRIPTION_TITLES = ("description", "short_description", "summary")
_DATE_TITLES = ("date", "created")

_MODELS = 12


class Model(NamedTuple):
    """A row to learn from."""

    text: str
    record: Record
    target: str


class _Cell(NamedTuple):
    exact: str
    general: str
    """With the title in place of whatever people wrote."""


class NewRow(NamedTuple):
    text: str
    blanks: list[str]
    """The titles of the columns that people have to fill in."""


class Composer:
    """Make it once the listing's rows are right, and before any is added."""

    def __init__(self, references: References, listing: Listing, status_cells: StatusCells) -> None:
        self._references = references
        self._status_cells = status_cells
        self._markup = formats.of(references.path)
        self._block, self._column, self._titles = listing.block, listing.column, listing.block.titles
        self._document = cache(references.inventory.document)
        self._shown_digits = "1"
        """A number as the rows write it, where that is not as the filenames do."""
        entries = filter(None, map(partial(ListingReader(references).entry, listing), listing.block.rows))
        self._models = [
            Model(entry.row.text, entry.record, entry.link.written if entry.link else "")
            for entry in entries
            if entry.record and len(self._block.cells(entry.row.text)) == len(self._titles)
        ]

    def row(self, record: Record) -> NewRow:
        models = sorted(self._models, key=lambda model: abs(model.record.number - record.number))[:_MODELS]
        cells = list(
            map(partial(self._filled, record, self._target(record, models)), self._patterns(models), self._titles)
        )
        blanks = [title for title, cell in zip(self._titles, cells, strict=True) if title and not cell]
        rows = [model.text for model in models]
        if self._block.is_table:
            return NewRow(self._as_table_row(cells, rows), blanks)
        bullet = rows[0][: self._block.cells(rows[0])[0][0]] if rows else f"{self._block.marker} "
        return NewRow(bullet + cells[0], blanks)

    def _patterns(self, models: list[Model]) -> list[str]:
        """One for each column. It is empty where the rows hold only people's own words."""
        link = self._markup.link(DIGITS, TARGET)
        if not (models or self._block.is_table):
            return [f"{link} {TITLE} ({STATUS})"]
        patterns = list(map(_usual, zip(*map(self._cells_of, models), strict=True)))
        if not (models and _NAMES_ITS_RECORD.search(patterns[self._column])):
            patterns = patterns or [DIGITS * (title in NUMBER_TITLES) for title in self._titles]
            patterns[self._column] = link
        for column, title in enumerate(self._titles):
            is_title = title in TITLE_TITLES or (title in _DESCRIPTION_TITLES and TITLE not in "".join(patterns))
            patterns[column] = patterns[column] or (TITLE if is_title else DATE * (title in _DATE_TITLES))
        if self._block.is_table and self._status_cells.column is not None:
            patterns[self._status_cells.column] = STATUS
        return patterns

    def _cells_of(self, model: Model) -> Iterator[_Cell]:
        text, record, _ = model
        if not self._block.is_table and (status := self._status_cells.span_in(text)):
            text = spliced(text, status, STATUS)
        for span, title in zip(self._block.cells(text), self._titles, strict=True):
            cell = text[slice(*span)].strip()
            exact = self._tokenised(cell, record)
            if links := [one.link for one in self._references.within(cell) if one.record == record]:
                yield self._linking_cell(cell, links[0], record)
            elif not TOKEN.search(exact) and [] != words_of(cell) == words_of(self._field(record, title)):
                yield _Cell(FIELD, FIELD)
            else:
                yield _Cell(exact, _general(["", "", exact], ""))

    def _linking_cell(self, cell: str, link: Link, record: Record) -> _Cell:
        frame = self._markup.link(_LABEL, TARGET)
        if link.is_in_place:
            frame = splice(cell[: link.end], [Replacement(*link.label, _LABEL), Replacement(*link.target, TARGET)])[
                link.start :
            ]
        written = (cell[: link.start], cell[slice(*link.label)], cell[link.end :])
        before, label, after = parts = [self._tokenised(part, record) for part in written]
        return _Cell(before + frame.replace(_LABEL, label) + after, _general(parts, frame))

    def _tokenised(self, text: str, record: Record) -> str:
        name = record.name
        if name.slug:
            text = text.replace(name.stem, STEM)
        shown = self._references.id_opening(text)
        if shown and shown.key == name.key:
            token = DIGITS
            if shown.digits != name.digits:
                token, self._shown_digits = NUMBER, shown.digits
            text = spliced(text, (shown.start, shown.end), token)
        for token, value in ((TITLE, title_of(record)), (DATE, date_of(record))):
            if value:
                text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", token, text, count=1)
        return text

    def _filled(self, record: Record, target: str, pattern: str, title: str) -> str:
        name = record.name
        status = self._status_cells.spelled(record)
        as_text = self._markup.as_text
        if not status:
            pattern = without_status(pattern)
        if not TOKEN.search(pattern) and re.search("[0-9]", self._field(record, title)):
            return ""  # a dash would say that it has none
        values = {
            TARGET: target,
            STEM: as_text(name.stem),
            DIGITS: name.figures,
            NUMBER: ids.respelled(self._shown_digits, name.digits, name.sub),
            TITLE: as_text(title_of(record)),
            STATUS: without_controls(status),
            DATE: as_text(date_of(record)),
            FIELD: without_controls(self._field(record, title)).replace("<", "&lt;") if FIELD in pattern else "",
        }
        return pattern.translate(str.maketrans(values))

    def _field(self, record: Record, key: str) -> str:
        return one_line(self._document(record.path).value(key))

    def _target(self, record: Record, models: list[Model]) -> str:
        """The link target for a record, with the `./`, the address or the missing suffix of the other links."""
        styled = []
        for model in models:
            before, found, after = model.target.partition("#")[0].partition(_core(model.record))
            if found:
                styled.append(before + _core(record) + (_ending(record) if after == _ending(model.record) else after))
        working = [target for target in styled if self._references.leads_to(target) == record]
        return commonest(working, link_target(self._references.path, record.path))

    def _as_table_row(self, cells: list[str], rows: list[str]) -> str:
        """The cells as one row, with the pipes and the padding of the other rows."""
        rows = list(filter(None, [*rows, self._block.header])) or ["| " * len(cells) + "|"]
        frame, filled = rows[0].rstrip(), []
        space = " " if re.search(r" \||\| ", frame) else ""
        columns = zip(*([row[slice(*span)] for span in self._block.cells(row)] for row in rows), strict=True)
        for span, cell, others in zip(self._block.cells(frame), cells, columns, strict=True):
            is_padded = any(other.endswith("  ") and other.strip() for other in others)
            width = max(of_most([[len(other)] for other in others]), default=0) * is_padded
            filled.append(Replacement(*span, f"{space}{in_a_cell(cell)}{space}".ljust(width)))
        return indent_of(frame) + splice(frame, filled).strip()


def without_status(pattern: str) -> str:
    return _STATUS_AT_THE_END.sub("", pattern)


def date_of(record: Record) -> str:
    return re.sub(r"(?<=[0-9]{2})T[0-9]{2}:.*", "", record.metadata.created)


def _usual(cells: Sequence[_Cell]) -> str:
    """What most rows have in a column. An author or a priority is no pattern, however many rows share it."""
    for exact in of_most([[cell.exact] for cell in cells]):
        if _PLACEHOLDER.fullmatch(exact) or (TOKEN.search(exact) and len(cells) > 1):
            return exact
    general = [cell.general for cell in cells if TOKEN.search(cell.exact)]
    return commonest(general, "") if 2 * len(general) >= len(cells) else ""


def _general(parts: list[str], frame: str) -> str:
    """A cell's pattern, from the text before, in and after its link. The title replaces its first free words."""
    last = without_status(parts[2])
    general: list[str] = []
    for part in (parts[0], parts[1], last):
        has_title = TITLE not in part and TITLE in "".join([*general, *parts])
        general.append(_without_free_words(part, has_title=has_title))
    before, label, after = general
    return before + frame.replace(_LABEL, label or DIGITS) + after + parts[2].removeprefix(last)


def _without_free_words(part: str, *, has_title: bool) -> str:
    opening = _ID_OR_MARKS.match(part)
    kept = opening[0] if opening else ""
    if not words_of(part[len(kept) :]) or _FILENAME.fullmatch(part):
        return part
    if has_title:
        return re.sub(r"[\s(\[—–:,.-][^\w\ue000-\uf8ff]*$", "", kept)
    return kept.rstrip('*_`(["') + TITLE + part[len(part.rstrip(" —–-([:")) :]


def _core(record: Record) -> str:
    """A record's path within the series' folder, without its suffix."""
    entry = record.entry.removesuffix(record.name.suffix)
    return escaped_target(posixpath.relpath(f"/{entry}", f"/{record.series.folder}"))


def _ending(record: Record) -> str:
    return record.name.suffix or record.path.removeprefix(record.entry)
