"""Reading which records one says that it supersedes, and which it says supersede it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.records import linking, markups, names
from floodmark.records.markups import markdown
from floodmark.records.numerals import SUB
from floodmark.records.store import Inventory, Record

# It opens a line, after any marks, a `Status:` or a `This ADR is`. So a field is one too, in any markup.
_STATEMENT = re.compile(
    r"""^[ \t>*_+|:#-]*+(?:(?:status|state)[ \t*_:|"']++)?(?:this [a-z]++ )?(?:is |was |has been )?[*_]*+"""
    r"(?:(?P<forward>super[sc]edes|replaces)|(?:super[sc]eded|replaced)[*_]*+[ _-]by)(?P<marks>[ \t*_:|]*+)",
    re.IGNORECASE | re.MULTILINE,
)
_OPENS_A_LIST = re.compile(r"\s*\n[ \t]*+[-*] ")
_GAP = r"""(?:[ \t*_"']|(?:,|&|and\b)\s*+)"""
_ID = re.compile(
    rf"""[\["'`]*+([A-Za-z][A-Za-z-]{{0,20}}?[-_ ]?)?#?([0-9]{{1,9}}+)({SUB})?(?:-[\w.-]++)?[\]`]?(?![\w(])"""
)
_IN_PART = re.compile(r"[*_]*+(?:['’]s\b| ?§| \(?(?:in part|part(?:ial)?ly))")


class Succession(NamedTuple):
    supersedes: list[Record]
    superseded_by: list[Record]


class Reader:
    def __init__(self, inventories: list[Inventory]) -> None:
        self._by_path = linking.by_spelling(record for inventory in inventories for record in inventory.records)

    def said_in(self, path: str, text: str, inventory: Inventory) -> Succession:
        """A number with no link is one of `inventory`. Superseding a part of a record does not count."""
        if markups.is_markdown(path):
            text = _without_examples(text)
        found = Succession([], [])
        for statement in _STATEMENT.finditer(text):
            side = found.supersedes if statement["forward"] else found.superseded_by
            side += [one for one in self._named(path, statement, inventory) if one.path != path and one not in side]
        return found

    def _named(self, path: str, statement: re.Match[str], inventory: Inventory) -> Iterator[Record]:
        rest = statement.string[statement.end() : statement.end() + 4000]
        links = {link.start: link for link in linking.links(rest, path)}
        is_field = bool(re.search("[:|]", statement["marks"]))
        gap = re.compile(rf"(?:{_GAP}|\s*\n[ \t]*+[-*] )*+" if _OPENS_A_LIST.match(rest) else rf"{_GAP}*+")
        position = 0
        while skipped := gap.match(rest, position):
            if link := links.get(skipped.end()):
                record = self._by_path.get(linking.destination(path, link.written(rest)))
                named, position = [record] if record else [], link.end
            elif (typed := _ID.match(rest, skipped.end())) and _is_an_id(typed, inventory, is_field):
                named, position = _with_number(typed, inventory), typed.end()
            else:
                return
            if not _IN_PART.match(rest, position):
                yield from named


def _without_examples(text: str) -> str:
    """Blanks the lines that are code or comment from end to end."""
    pairs = zip(text.split("\n"), markdown.masked(text).split("\n"), strict=True)
    return "\n".join(line if visible.strip() else "" for line, visible in pairs)


def _is_an_id(typed: re.Match[str], inventory: Inventory, is_field: bool) -> bool:
    """The number in `Replaces 3 services` is none."""
    if typed[1]:
        return typed[1].strip("-_ ").lower() in inventory.labels()
    return is_field or typed[2].startswith("0")


def _with_number(typed: re.Match[str], inventory: Inventory) -> list[Record]:
    """Of two records with one number, only the one whose whole name is there."""
    key = names.id_key(typed[2] + (typed[3] or ""))
    numbered = [record for record in inventory.records if record.name.key == key]
    if len(numbered) > 1:
        return [record for record in numbered if record.name.tail and record.id in typed[0]]
    return numbered
