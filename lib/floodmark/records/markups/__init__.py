"""The formats that a record can be written in. Each is a module with the functions of `Markup`, and a row here."""

import re
from importlib import import_module
from typing import Protocol, cast

# By name, so that a series pays to import only the formats that it uses.
_MODULES = {".md": "markdown"}
SUFFIXES = tuple(_MODULES)


class Markup(Protocol):
    """Offsets are into the whole text. `start` is where the body begins, after any frontmatter."""

    def title_span(self, text: str, start: int = 0) -> tuple[int, int] | None:
        """Where the text of the document's title is."""

    def field_lines(self, text: str, start: int = 0) -> dict[str, re.Match[str]]:
        """The `Key: value` lines at the top, by key in lower case. Group 1 is the key as written, and 2 the value."""

    def section(self, text: str, *names: str) -> str:
        """What the first of these sections that has any text says."""

    def link_targets(self, text: str) -> list[str]:
        """Where the links lead, as written."""


def suffix_of(filename: str) -> str:
    """The suffix as written, if it is that of a markup; else nothing."""
    suffix = filename[filename.rfind(".") :]
    return suffix if suffix.lower() in _MODULES else ""


def of(filename: str) -> Markup:
    """A file's markup. One with any other suffix is read as Markdown."""
    module = _MODULES.get(suffix_of(filename).lower(), "markdown")
    return cast("Markup", import_module(f"{__name__}.{module}"))
