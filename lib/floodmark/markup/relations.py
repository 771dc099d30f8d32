"""Which records a document says that it supersedes, and which it says supersede it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Id
from floodmark.support.splice import Span

# It opens a line, after any marks, a `Status:` or a `This ADR is`. So a field is one too, in any markup.
_STATEMENT = re.compile(
    r"""^[ \t>*_+|:#-]*+(?:(?:status|state)[ \t*_:|"']++)?(?:this [a-z]++ )?(?:is |was |has been )?[*_]*+"""
    r"(?:(?P<forward>super[sc]edes|replaces)|(?:super[sc]eded|replaced)[*_]*+[ _-]by)(?P<marks>[ \t*_:|]*+)",
    re.IGNORECASE | re.MULTILINE,
)
_OPENS_A_LIST = re.compile(r"\s*\n[ \t]*+[-*] ")
_GAP = r"""(?:[ \t*_"']|(?:,|&|and\b)\s*+)"""
_REST_OF_AN_ID = re.compile(r"(?:-[\w.-]++)?[\]`]?(?![\w(])")
_IN_PART = re.compile(r"[*_]*+(?:['’]s\b| ?§| \(?(?:in part|part(?:ial)?ly))")
_LONGEST = 4000


class Relation(NamedTuple):
    is_forward: bool
    """This document supersedes the other."""
    written: str
    """A link's target, or else the id as it stands."""
    id: Id | None
    span: Span


def relations(document: Document, labels: Collection[str]) -> Iterator[Relation]:
    """`labels` are what a record is called. Superseding a part of one does not count, nor does an example in code."""
    for statement in _STATEMENT.finditer(document.text):
        start = statement.start("marks")
        if start < document.head.body or document.visible[start - 1] != " ":
            yield from _named(document, statement, labels)


def _named(document: Document, statement: re.Match[str], labels: Collection[str]) -> Iterator[Relation]:
    offset = statement.end()
    rest = document.text[offset : offset + _LONGEST]
    links = {link.start: link for link in document.markup.links(rest, in_code=True)}
    gap = re.compile(rf"(?:{_GAP}|\s*\n[ \t]*+[-*] )*+" if _OPENS_A_LIST.match(rest) else rf"{_GAP}*+")
    end = 0
    while skipped := gap.match(rest, end):
        start = skipped.end()
        typed = None if start in links else ids.at(rest, start, document.line_end(offset + start) - offset)
        if start in links:
            written, end = rest[slice(*links[start].target)], links[start].end
        elif typed and _is_an_id(typed, statement, labels) and (tail := _REST_OF_AN_ID.match(rest, typed.end)):
            written, end = rest[start : tail.end()], tail.end()
        else:
            return
        if not _IN_PART.match(rest, end):
            yield Relation(bool(statement["forward"]), written, typed, (offset + start, offset + end))


def _is_an_id(typed: Id, statement: re.Match[str], labels: Collection[str]) -> bool:
    """The number in `Replaces 3 services` is none."""
    if typed.label:
        return typed.label in labels
    return not typed.is_plain or bool(re.search("[:|]", statement["marks"]))
