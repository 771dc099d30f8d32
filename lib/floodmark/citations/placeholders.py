"""A draft that waits for its number, such as `NNNN-cache.md`, is read as if its placeholder were zeros."""

import re

from floodmark.records import layouts
from floodmark.records.layouts import Place

_PLACEHOLDER = re.compile(r"(?<![A-Za-z0-9])(?:N{3,9}|X{3,9}|n{3,9}|x{3,9})(?![A-Za-z0-9])")


def as_zeros(text: str) -> str:
    """Offsets are unchanged."""
    return _PLACEHOLDER.sub(lambda match: "0" * len(match[0]), text)


def split(path: str) -> Place | None:
    """As `layouts.split`, but a draft has a place too. Its name keeps its filename, and has the number 0."""
    if place := layouts.split(path):
        return place
    for match in _PLACEHOLDER.finditer(path):
        place = layouts.split(path[: match.start()] + "0" * len(match[0]) + path[match.end() :])
        if place and place.name.number == 0:
            name = place.name
            stem = name.lead + match[0] + name.tail
            return place._replace(name=name._replace(filename=stem + name.suffix, stem=stem))
    return None
