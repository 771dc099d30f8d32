"""Tables for terminals and for Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence

from floodmark.support.encoding import one_line

_MARKUP = re.compile(r"[\\`*\[\]|~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")


def terminal(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from tabulate import tabulate

    cells = [[_cell(value) for value in row] for row in rows]
    table = tabulate(cells, headers, disable_numparse=True) if cells else ""
    return "\n".join(line.rstrip() for line in table.split("\n"))


def markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from tabulate import tabulate

    cells = [[escape(_cell(value)) for value in row] for row in rows]
    table = tabulate(cells, headers, "github", disable_numparse=True) if cells else "None."
    return re.sub(r"-{4,}(?=\|)", "---", re.sub(r" {2,}\|", " |", table))  # one long cell would pad every row


def escape(text: str) -> str:
    plain = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", plain)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def days(age: int | None) -> str:
    return "" if age is None else f"{age}d"


def printable(text: str) -> str:
    """On one line, and no longer than it was."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", re.sub(r"\s", " ", text))


def _cell(value: object) -> str:
    return printable(one_line("" if value is None else str(value)))
