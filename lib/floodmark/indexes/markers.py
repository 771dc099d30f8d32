"""The markers between which floodmark starts an index."""

import re

from floodmark.markup import formats
from floodmark.markup.document import Document
from floodmark.markup.tables import Block
from floodmark.support.encoding import newline_of

HEADER = "| Number | Title | Status |"


def enclosed(text: str, series: str) -> range | None:
    """The lines between a series' markers. None unless it has both."""
    pattern = re.compile(rf"(?:<!--|\.\.|//) floodmark index (start|end) {re.escape(series)}(?: -->)?\s*")
    found = {}
    for number, line in enumerate(text.split("\n")):
        if marker := pattern.fullmatch(line):
            found[marker[1]] = number
    if len(found) < 2 or found["end"] < found["start"]:
        return None
    return range(found["start"] + 1, found["end"])


def added(series: str, document: Document) -> Document:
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
