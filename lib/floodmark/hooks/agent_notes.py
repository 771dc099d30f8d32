"""The note in an agent's instructions that tells it to allocate."""

from pathlib import Path

from floodmark.errors import RefusalError
from floodmark.hooks.wire import Wire
from floodmark.markup.document import Document
from floodmark.support.encoding import newline_of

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


def _add(text: str) -> str:
    """A note that was reworded stays so."""
    return text if MARK in text else Document("", text).with_lines(f"\n{_NOTE}" if text else _NOTE).text


def _strip(text: str) -> str:
    if MARK not in text:
        return text
    newline = newline_of(text)
    for note in (_NOTE, _NOTE_OF_0_1):
        above, found, below = text.partition(note.replace("\n", newline))
        if found:
            return (above.removesuffix(newline) if above.endswith(newline * 2) else above) + below
    raise RefusalError(f"the note under {MARK} was reworded, so remove it by hand")
