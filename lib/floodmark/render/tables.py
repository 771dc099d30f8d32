"""Tables for terminals and for Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence

from floodmark.render import lines
from floodmark.support.encoding import one_line

_MARKUP = re.compile(r"[\\`*\[\]|~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")


def terminal(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """No lines at all if there are no rows."""
    from tabulate import tabulate

    cells = [[_cell(value) for value in row] for row in rows]
    if not cells:
        return []
    table = tabulate(cells, headers, disable_numparse=True)
    return [line.rstrip() for line in table.split("\n")]


def markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from tabulate import tabulate

    cells = [[escape(_cell(value)) for value in row] for row in rows]
    if not cells:
        return "None."
    table = tabulate(cells, headers, "github", disable_numparse=True)
    unpadded = re.sub(r" {2,}\|", " |", table)  # one long cell would pad every row
    return re.sub(r"-{4,}(?=\|)", "---", unpadded)


def escape(text: str) -> str:
    """The text as Markdown, on one line."""
    plain = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", plain)


def _cell(value: object) -> str:
    """Escaped here already, since a column is measured by what will be printed."""
    if value is None:
        return ""
    return lines.shown(one_line(str(value))).encode("utf-8", "backslashreplace").decode()
