"""What surrounds an index's rows: our markers, a merge's conflicts, and the remarks on what was changed."""

import re
from typing import NamedTuple

from floodmark.markup import formats, ids
from floodmark.markup.document import Document
from floodmark.markup.tables import Block
from floodmark.records import layouts
from floodmark.support.splice import Replacement

HEADER = "| Number | Title | Status |"
# A table's row or a list's item, with its wrapped lines and the blank ones round it.
_ROW = re.compile(r"^(?:\r?\n)*(?:.*\||[ \t]*(?:[-*+]|[0-9]+[.)]) ).*\n(?:(?:[ \t]++(?![-*+] ).*|\r)?\n)*", re.M)


class Change(NamedTuple):
    path: str
    line: int | None
    kind: str
    """added, link, number, status, moved, removed, resolved or started."""
    record: str
    """Its id. Empty if the change is to the whole index."""
    message: str


class Doubt(NamedTuple):
    """Something that was left as it is."""

    path: str
    line: int | None
    message: str
    is_wrong: bool
    """It is certainly wrong, though what is right cannot be told."""


class Remarks:
    def __init__(self, path: str) -> None:
        self.path = path
        self.changes: list[Change] = []
        self.doubts: list[Doubt] = []

    def change(self, line: int | None, kind: str, record: str, message: str) -> None:
        self.changes.append(Change(self.path, line, kind, record, message))

    def doubt(self, line: int | None, message: str, *, is_wrong: bool = False) -> None:
        self.doubts.append(Doubt(self.path, line, message, is_wrong))


def between_markers(text: str, series: str) -> range | None:
    """The lines between a series' markers. None unless it has both."""
    pattern = re.compile(rf"(?:<!--|\.\.|//) floodmark index (start|end) {re.escape(series)}(?: -->)?\s*")
    found = {marker[1]: number for number, marker in enumerate(map(pattern.fullmatch, text.split("\n"))) if marker}
    if len(found) < 2 or found["end"] < found["start"]:
        return None
    return range(found["start"] + 1, found["end"])


def with_markers(series: str, document: Document) -> Document:
    """The document with an empty pair at its end, and with a title if it is new."""
    markup, text = document.markup, document.text.replace("\r\n", "\n")
    heading = markup.heading("Index", 2 if text.strip() else 1)
    start, end = (markup.comment_form.format(f"floodmark index {edge} {series}") for edge in ("start", "end"))
    apart = "\n" if text.strip() and not text.endswith("\n\n") else ""
    return document.with_lines(f"{apart}{heading}\n\n{start}\n\n{end}\n")


def with_room(document: Document, lines: range) -> tuple[str, Block]:
    """The text with an empty table, or room for a list, before the end marker; and that block."""
    every, blank = document.text.split("\n"), document.newline[:-1]
    lead = [blank] if every[lines.stop - 1].strip() else []
    is_markdown = document.markup is formats.of(".md")
    if is_markdown:
        lead += [HEADER + blank, f"|---|---|---|{blank}"]
    every[lines.stop : lines.stop] = [*lead, blank]
    first = lines.stop + len(lead)
    block = Block(first, first, "", header=HEADER) if is_markdown else Block(first, first, "", marker="*")
    return "\n".join(every), block


def with_rows_merged(document: Document, ancestor: str = "") -> Document:
    """Each conflict that is only between rows, resolved. It goes by text, since git may not have the records yet."""
    numbers = [about[0] for about in map(_about, _ROW.findall(document.text)) if about] if document.conflicts else []
    step = -1 if numbers[:1] > numbers[-1:] else 1
    merged = []
    for conflict in document.conflicts:
        ours, base, theirs = map(_ROW.findall, conflict.groups(""))
        both = set(map(squeezed, ours)).intersection(map(squeezed, theirs))
        # What both began with, and one no longer has, was changed or removed there.
        gone = set(map(squeezed, base + _ROW.findall(ancestor))) - both
        rows = [row for row in ours if squeezed(row) not in gone]
        rows += [row for row in theirs if squeezed(row) not in gone | both]
        header = [row for row in rows if squeezed(row) in both and not _about(row)]
        by_record = {about: row for row in rows if (about := _about(row))}
        sides = "".join(ours + theirs)
        # One side changed it, and the other removed it or changed it too.
        is_contested = any(_about(row) in by_record and squeezed(row) not in squeezed(sides) for row in base)
        is_all_rows = sides == conflict["ours"] + conflict["theirs"] and len(header) + len(by_record) == len(rows)
        if is_all_rows and not is_contested:
            in_order = [by_record[one] for one in sorted(by_record)[::step]]
            merged.append(Replacement(*conflict.span(), "".join(header + in_order)))
    return document.edited(*merged)


def _about(row: str) -> tuple[int, str] | None:
    """The number and the name of the record that a row links to; or else the number that it opens with."""
    if places := layouts.places(re.findall(r"[\w./%-]+", row)):
        return places[0].name.number, places[0].name.stem
    shown = ids.at(row.lstrip("\r\n |-*+"))
    return (shown.key[0], shown.sub) if shown and " " not in shown.label else None


def squeezed(row: str) -> str:
    """Without its padding, which a formatter may have changed on either side."""
    return re.sub(r"\s+|(?<=-)-+", "", row)
