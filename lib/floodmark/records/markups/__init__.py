"""The formats that a record can be written in. Each is a module with the functions of `Markup`, and a row here."""

import re
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from floodmark.records.markups.outline import Heading

# By name, so that a series pays to import only the formats that it uses.
_MODULES = {
    ".md": "markdown",
    ".mdx": "markdown",
    ".rst": "restructuredtext",
    ".adoc": "asciidoc",
    ".mediawiki": "mediawiki",
}
SUFFIXES = tuple(_MODULES)


class Markup(Protocol):
    """Offsets are into the whole text. `start` is where the body begins, after any frontmatter."""

    def headings(self, text: str, start: int = 0) -> list[Heading]:
        """Of every level, outside comments and code."""

    def title_span(self, text: str, start: int = 0) -> tuple[int, int] | None:
        """Where the text of the document's title is."""

    def field_lines(self, text: str, start: int = 0) -> dict[str, re.Match[str]]:
        """The `Key: value` lines at the top, by key in lower case. Group 1 is the key as written, and 2 the value."""

    def section(self, text: str, *names: str) -> str:
        """What the first of these sections that has any text says."""

    def link_spans(self, text: str) -> list[tuple[int, int]]:
        """Where the target of each link outside code and comments is written."""

    def heading(self, title: str, level: int) -> str: ...

    def retitled(self, text: str, old: Heading, title: str) -> str:
        """The text with other words in one of its headings."""

    def as_text(self, words: str) -> str:
        """A title, escaped so that it reads the same in a link's label or a table's cell."""

    def link(self, label: str, target: str) -> str: ...


def suffix_of(filename: str) -> str:
    """The suffix as written, if it is that of a markup; else nothing."""
    suffix = filename[filename.rfind(".") :]
    return suffix if suffix.lower() in _MODULES else ""


def of(filename: str) -> Markup:
    """A file's markup. One with any other suffix is read as Markdown."""
    return _imported(_MODULES.get(suffix_of(filename).lower(), "markdown"))


def is_markdown(filename: str) -> bool:
    return of(filename) is _imported("markdown")


@cache
def _imported(module: str) -> Markup:
    return cast("Markup", import_module(f"{__name__}.{module}"))
