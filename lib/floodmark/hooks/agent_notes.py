"""The note in an agent's instructions that tells it to allocate."""

from pathlib import Path

from floodmark.errors import RefusalError
from floodmark.hooks.wire import Wire
from floodmark.support.encoding import decode, newline_of

MARK = "<!-- floodmark -->"
_NOTE = f"""{MARK}
## Numbered records

Allocate, never number by hand. To add a proposal, an ADR or any other numbered record, run
`floodmark allocate <SLUG>`, or call floodmark's `allocate` tool if you have it. It creates the file and prints its id.
Then fill that file in.
"""
_NOTE_OF_0_1 = f"""{MARK}
## Numbered records

Allocate, never number by hand. To add a proposal or an ADR, run `floodmark allocate SLUG` (or
`nox -s allocate -- SLUG`): it creates the file and prints its id. Then fill that file in.
"""


def wire(path: Path) -> Wire:
    return Wire(path, _add, _strip)


def _add(data: bytes | None) -> bytes:
    document = decode(data or b"")
    text = document.text
    newline = newline_of(text)
    note = _NOTE.replace("\n", newline)
    if MARK in text:  # a note that was reworded stays so
        return document.encode(text.replace(_NOTE_OF_0_1.replace("\n", newline), note))
    if text and not text.endswith("\n"):
        text += newline
    if text:
        text += newline
    return document.encode(text + note)


def _strip(data: bytes) -> bytes | None:
    document = decode(data)
    if MARK not in document.text:
        return data
    newline = newline_of(document.text)
    for note in (_NOTE, _NOTE_OF_0_1):
        above, found, below = document.text.partition(note.replace("\n", newline))
        if not found:
            continue
        if above.endswith(newline * 2):
            above = above.removesuffix(newline)
        return document.encode(above + below) or None
    raise RefusalError(f"the note under {MARK} was reworded, so remove it by hand")
