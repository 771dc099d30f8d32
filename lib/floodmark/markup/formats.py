"""The formats that a record can be written in. A new one is a module with a `MARKUP`, and a row here."""

from functools import cache
from importlib import import_module

from floodmark.markup import Link, Markup

# By name, so that a series pays to import only the formats that it uses.
_MODULES = {
    ".md": "markdown",
    ".mdx": "markdown",
    ".rst": "restructuredtext",
    ".adoc": "asciidoc",
    ".mediawiki": "mediawiki",
}
SUFFIXES = tuple(_MODULES)


def suffix_of(filename: str) -> str:
    """The suffix as written, if it is that of a markup; else nothing."""
    suffix = filename[filename.rfind(".") :]
    return suffix if suffix.lower() in _MODULES else ""


def of(filename: str) -> Markup:
    """A file's markup. One with any other suffix is read as Markdown."""
    return _imported(_MODULES.get(suffix_of(filename).lower(), "markdown"))


def links_of_any(text: str) -> list[Link]:
    """Every link in any file, in order. A docstring may be reStructuredText, and a note may have wiki links."""
    return sorted(link for module in set(_MODULES.values()) for link in _imported(module).links(text, in_code=True))


@cache
def _imported(module: str) -> Markup:
    markup: Markup = import_module(f"{__package__}.{module}").MARKUP
    return markup
