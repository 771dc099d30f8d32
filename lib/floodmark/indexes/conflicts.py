"""Taking both sides of a merge's conflicts, so that their rows can be judged like any others."""

from typing import NamedTuple

from floodmark.markup.document import Document
from floodmark.markup.tables import DELIMITER


class Union(NamedTuple):
    text: str
    contested: dict[int, int]
    """Each line that was in a conflict, and the line of that conflict's first marker. Both count from 0."""
    base: set[str]
    """The lines that both sides started from, as far as the markers give them."""
    conflicts: int


def union(document: Document) -> Union:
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
