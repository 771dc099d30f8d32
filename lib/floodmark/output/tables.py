"""Tables for terminals and for Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from floodmark import output
from floodmark.support import regex
from floodmark.support.words import one_line

if TYPE_CHECKING:
    from floodmark.checks.fixes import Fix

_MARKUP = regex.lazy(r"[\\`*\[\]|~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_WIDTH_OF_A_PIPE = 160
_BETWEEN_COLUMNS = 2
_NARROWEST = 8
_READABLE = 24


class Markdown(str):
    """A cell that is Markdown already."""


def terminal(headers: Sequence[str], rows: Iterable[Sequence[object]], *, cut: bool = False) -> list[str]:
    """A table that fits the terminal, or no lines if there are no rows. A long cell is wrapped, or else `cut`."""
    from tabulate import tabulate

    cells = [[_cell(value) for value in row] for row in rows]
    if not cells:
        return []
    natural = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    widths = _fitted(headers, natural)
    wrap_at = None
    if cut:
        cells = [list(map(_cut, row, widths)) for row in cells]
    elif widths != natural:
        wrap_at = [width or None for width in widths]
    table = tabulate(cells, headers, disable_numparse=True, maxcolwidths=wrap_at)
    return list(map(str.rstrip, table.split("\n")))


def terminal_width() -> int:
    """COLUMNS, else the terminal's own."""
    import shutil

    return shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 24)).columns or _WIDTH_OF_A_PIPE


def markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from tabulate import tabulate

    cells = [[value if isinstance(value, Markdown) else escape(_cell(value)) for value in row] for row in rows]
    table = tabulate(cells, headers, "github", disable_numparse=True)
    unpadded = re.sub(r" {2,}\|", " |", table)  # one long cell would pad every row
    return re.sub(r"-{4,}(?=\|)", "---", unpadded)


def escape(text: str) -> str:
    """The text as Markdown, on one line."""
    plain = output.printable(one_line(text)).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", plain)


def _fitted(headers: Sequence[str], natural: list[int]) -> list[int]:
    """The widest column gives way first. The first holds ids, which people copy, so it is spared while it can be."""
    under_header = [len(header) + 2 for header in headers]  # as tabulate pads them
    room = terminal_width() - _BETWEEN_COLUMNS * (len(headers) - 1)
    widths = [min(max(pair), room) for pair in zip(natural, under_header, strict=True)]
    for first, least in ((1, _READABLE), (0, _NARROWEST)):
        while sum(widths) > room:
            shrinkable = [i for i in range(first, len(widths)) if widths[i] > max(least, under_header[i])]
            if not shrinkable:
                break
            widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return [min(pair) for pair in zip(widths, natural, strict=True)]


def _cut(text: str, width: int) -> str:
    """The text cut to a width. A closing ` !` marks the row, so it stays."""
    if _width(text) <= width:
        return text
    ending = "… !" if text.endswith(" !") else "…"
    kept = text[:width]
    while kept and _width(kept + ending) > width:
        kept = kept[:-1]
    return kept + ending


def _cell(value: object) -> str:
    """Escaped here already, since a column is measured by what will be printed."""
    if value is None:
        return ""
    return output.printable(one_line(str(value))).encode("utf-8", "backslashreplace").decode()


def pasteable(fix: "Fix") -> str:
    """Its words, and its command as a code span, with a warning if that does not run as it stands."""
    text = fix.command
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    span = text and f"{fence}{padding}{output.printable(text)}{padding}{fence}"
    return ": ".join(filter(None, (escape(fix.words), span))) + (
        f" (replace {escape(fix.blanks)})" if fix.blanks else ""
    )


def markdown_document(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)
