"""How a record lies on disk. This is the only code that takes a record's path apart.

A record's *path* is that of the document that is read. Its *entry* is the numbered thing in the series' folder: its
identity, and what moves when it is renumbered.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.records import names
from floodmark.records.names import Name
from floodmark.support import regex
from floodmark.support.tally import grouped

_DIGIT = regex.lazy("[0-9]")
_MAIN_DOCUMENTS = ("spec", "readme", "index", "_index", "proposal", "adr", "rfc")
"""What is read of a record that is a folder: the first of these that it has."""

METADATA_FILES = ("/kep.yaml", "/metadata.yaml", "/metadata.yml")
"""Beside a folder's main document, one of these may give its status."""
_FURNITURE = regex.lazy(r"readme|index|template|agents|claude|contributing|changelog", re.IGNORECASE)
_PLACEHOLDER = regex.lazy(r"(?<![A-Za-z0-9])(?:N{3,9}|X{3,9}|n{3,9}|x{3,9})(?![A-Za-z0-9])")


class Place(NamedTuple):
    folder: str
    """The folder that holds the entry."""
    name: Name
    inner: str = ""
    """The document's path within the entry. Empty when the entry is the document."""

    @property
    def entry(self) -> str:
        return posixpath.join(self.folder, self.name.filename)

    @property
    def path(self) -> str:
        return f"{self.entry}/{self.inner}" if self.inner else self.entry


def split(path: str) -> Place | None:
    """None unless the path is shaped like a record's: a numbered file, or the main document of a numbered folder."""
    folder, _, filename = path.rpartition("/")
    if name := names.parse(filename):
        return Place(folder, name)
    parent, _, entry = folder.rpartition("/")
    name = names.parse_stem(entry) if is_main_document(filename) else None
    return Place(parent, name, filename) if name else None


def name_of(path: str) -> Name | None:
    place = split(path)
    return place.name if place else None


def identity(path: str) -> str:
    """The entry's name, which stays the same when a record moves to another of the series' folders."""
    place = split(path)
    return place.name.filename if place else names.filename_of(path)


def is_document(path: str) -> bool:
    return bool(formats.suffix_of(names.filename_of(path)))


def may_be_a_draft(path: str) -> bool:
    """A document, other than a README, a template or the like."""
    return is_document(path) and not _FURNITURE.search(names.filename_of(path))


def without_suffix(path: str) -> str:
    return path.removesuffix(formats.suffix_of(names.filename_of(path)))


def is_main_document(filename: str) -> bool:
    return is_document(filename) and without_suffix(filename).lower() in _MAIN_DOCUMENTS


def main_documents(paths: Iterable[str]) -> list[str]:
    """Of the files directly in one folder, the one that is read. History may know it in several markups."""
    by_stem = grouped(filter(is_document, sorted(paths)), lambda path: without_suffix(names.filename_of(path)).lower())
    return next((by_stem[stem] for stem in _MAIN_DOCUMENTS if stem in by_stem), [])


def has_numbered_folder(path: str) -> bool:
    """Whether a path could be that of a record's folder, or of any file in one."""
    *folders, last = path.split("/")
    return any(map(names.parse_stem, folders)) or ("." not in last and bool(names.parse_stem(last)))


def may_hold_number(path: str) -> bool:
    """Whether a path could matter to any series. It says which paths of history are worth keeping."""
    return _DIGIT.search(path) is not None


def unread_among(held: Mapping[str, Name]) -> list[str]:
    """What holds a number, but is in no layout or markup that can be read."""
    unusual = (path for path, name in held.items() if name.suffix not in formats.SUFFIXES or is_oddly_led(name))
    return sorted(path for path in unusual if name_of(path) != held[path])


def is_oddly_led(name: Name) -> bool:
    """Something stands before its number that is no prefix."""
    return bool(name.lead) and (not name.prefix or name.lead[0].isdigit())


def entry_of(path: str, name: Name) -> str:
    """The path of the entry with this name, from that of a file in it."""
    if name.suffix:
        return path
    return path[: f"/{path}/".index(f"/{name.filename}/") + len(name.filename)]


def placeholders_as_zeros(text: str) -> str:
    """The text with each draft's placeholder, such as `NNNN`, made zeros. Offsets are unchanged."""
    return _PLACEHOLDER.sub(lambda match: "0" * len(match[0]), text)


def split_draft(path: str) -> Place | None:
    """As `layouts.split`, but a draft has a place too. Its name keeps its filename, and has the number 0."""
    if place := split(path):
        return place
    for match in _PLACEHOLDER.finditer(path):
        place = split(path[: match.start()] + "0" * len(match[0]) + path[match.end() :])
        if place and place.name.number == 0:
            name = place.name
            stem = name.lead + match[0] + name.tail
            return place._replace(name=name._replace(filename=stem + name.suffix, stem=stem))
    return None


def places(paths: Iterable[str]) -> list[Place]:
    """Those of the paths that are shaped like a record's, taken apart."""
    return list(filter(None, map(split, paths)))
