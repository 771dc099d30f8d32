"""The one way in which a text is changed."""

from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[int, int]


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def splice(text: str, replacements: Iterable[Replacement]) -> str:
    """Of two that overlap, as an image does with the label that it is in, the first is made."""
    parts, position = [], 0
    for start, end, written in sorted(set(replacements)):
        if start >= position:
            parts += [text[position:start], written]
            position = end
    return "".join(parts) + text[position:]


def spliced(text: str, span: Span, written: str) -> str:
    return splice(text, [Replacement(*span, written)])
