"""What surrounds an index's rows: our markers, a merge's conflicts, and the remarks on what was changed."""

import re
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.markup.document import Document
from floodmark.markup.tables import DELIMITER, Block
from floodmark.support.encoding import newline_of

HEADER = "| Number | Title | Status |"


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

    def change(self, index: int | None, kind: str, record: str, message: str) -> None:
        """`index` is a row's line, counted from 0."""
        self.changes.append(Change(self.path, _line(index), kind, record, message))

    def doubt(self, index: int | None, message: str, *, is_wrong: bool = False) -> None:
        self.doubts.append(Doubt(self.path, _line(index), message, is_wrong))


def _line(index: int | None) -> int | None:
    return None if index is None else index + 1


def between_markers(text: str, series: str) -> range | None:
    """The lines between a series' markers. None unless it has both."""
    pattern = re.compile(rf"(?:<!--|\.\.|//) floodmark index (start|end) {re.escape(series)}(?: -->)?\s*")
    found = {}
    for number, line in enumerate(text.split("\n")):
        if marker := pattern.fullmatch(line):
            found[marker[1]] = number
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


def with_room(text: str, path: str, lines: range) -> tuple[str, Block]:
    """The text with an empty table, or room for a list, before the end marker; and that block."""
    every = text.split("\n")
    blank = newline_of(text).removesuffix("\n")
    lead = [blank] if every[lines.stop - 1].strip() else []
    is_markdown = formats.of(path) is formats.of(".md")
    if is_markdown:
        lead += [HEADER + blank, f"|---|---|---|{blank}"]
    every[lines.stop : lines.stop] = [*lead, blank]
    first = lines.stop + len(lead)
    block = Block(first, first, "", header=HEADER) if is_markdown else Block(first, first, "", marker="*")
    return "\n".join(every), block


class Union(NamedTuple):
    text: str
    contested: dict[int, int]
    """Each line that was in a conflict, and the line of that conflict's first marker. Both count from 0."""
    base: set[str]
    """The lines that both sides started from, as far as the markers give them."""
    conflicts: int


def both_sides(document: Document) -> Union:
    """The document ends with a line break."""
    lines: list[str] = []
    contested: dict[int, int] = {}
    base: set[str] = set()
    position = 0
    text, conflicts = document.text, document.conflicts
    for conflict in conflicts:
        lines += _lines(text[position : conflict.start()])
        ours, theirs = _lines(conflict["ours"]), _lines(conflict["theirs"])
        # How many lines it has. A formatter pads a header to the widest row, so both sides may have changed it.
        has_header = all(len(side) > 1 and DELIMITER.fullmatch(side[1]) for side in (ours, theirs))
        header = 2 if has_header and squeezed(ours[0]) == squeezed(theirs[0]) else 0
        lines += ours[:header]
        for line in ours[header:] + theirs[header:]:
            if line.strip():
                contested[len(lines)] = document.line_at(conflict.start()) - 1
            lines.append(line)
        base.update(_lines(conflict["base"] or ""))
        position = conflict.end()
    return Union("".join(f"{line}\n" for line in lines) + text[position:], contested, base, len(conflicts))


def squeezed(line: str) -> str:
    """A row without its padding."""
    return "".join(line.split())


def _lines(text: str) -> list[str]:
    return text.split("\n")[:-1]
