"""A document: everything that it says, each with its place. Nothing is read until it is asked for."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate, product
from typing import NamedTuple

from floodmark.markup import Heading, Link, Markup, field_key, formats, frontmatter, ids, statuses
from floodmark.markup.frontmatter_editor import Settable, set_fields
from floodmark.markup.ids import Id
from floodmark.support import regex
from floodmark.support.encoding import newline_of
from floodmark.support.splice import Replacement, Span, splice
from floodmark.support.words import words_of

SECTION_NAMES = ("abstract", "context", "introduction", "motivation", "overview", "status", "summary")

_TOP = 8192  # how far into the body its fields are looked for
_FIRST_LINE = regex.lazy(r"(?:\s++|<!--.*?-->)*+([^\r\n]*+)", re.DOTALL)
_REST_OF_LINE = regex.lazy(r"[^\r\n]*+")
_STATUS_LABELS = ("tatus", "TATUS", "State", "state:")
_ONE_ROW = regex.lazy(r"(?im)^((?:\|[^|\n]*+)*?)\|[ *]*+status[ *]*+\|.*\n\|[ :]*+-.*\n(\|.*)$(?!\n\|)")
_CONFLICT = regex.lazy(
    r"^<{7,}+(?: [^\n]*+)?\r?\n(?P<ours>(?:(?![<|=]{7})[^\n]*+\n)*+)"
    r"(?:\|{7,}+[^\n]*+\n(?P<base>(?:(?![<=]{7})[^\n]*+\n)*+))?"
    r"={7,}+\r?\n(?P<theirs>(?:(?![<>]{7})[^\n]*+\n)*+)>{7,}+[^\n]*+\n?",
    re.MULTILINE,
)

# It opens a line, after any marks, a `Status:` or a `This ADR is`. So a field is one too, in any markup.
# An adverb may limit it, as in `This partly supersedes`.
_STATEMENT = regex.lazy(
    r"""^[ \t>*_+|:#-]*+(?:(?:status|state)[ \t*_:|"']++)?"""
    r"(?:this (?!never|(?!fully)[a-z]*ly )[a-z]++ )?(?:is |was |has been )?[*_]*+"
    r"(?:(?P<forward>super[sc]edes|replaces)|(?:super[sc]eded|replaced)[*_]*+[ _-]by)(?P<marks>[ \t*_:|]*+)"
    r"(?=(?:\s*\n[ \t]*+[-*] )?[^\n]*?(?:[0-9]|\w\]))",  # most such fields are empty, and looking for links is slow
    re.IGNORECASE | re.MULTILINE,
)
_MAY_RELATE = ("sede", "cede", "eplace", "SEDE", "CEDE", "EPLACE")
_OPENS_A_LIST = regex.lazy(r"\s*\n[ \t]*+[-*] ")
_GAP = r"""(?:[ \t*_"']|(?:,|&|and\b)\s*+)"""
_REST_OF_AN_ID = regex.lazy(r"(?:-[\w.-]++)?[\]`]?(?![\w(])")
_IN_PART = regex.lazy(r"[*_]*+(?:['’]s\b| ?§|[^\n0-9]{1,80}?(?<![\w-])(?:in part|part(?:ial)?ly|only)\b)")
_LONGEST = 4000


class Document:
    """`path` says which markup it is in. Offsets are into `text`."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.head = frontmatter.read(text)

    def edited(self, *replacements: Replacement) -> "Document":
        return Document(self.path, splice(self.text, replacements))

    def spliced(self, start: int, end: int, written: str) -> "Document":
        return self.edited(Replacement(start, end, written))

    def with_lines(self, lines: str) -> "Document":
        """With these lines at its end, in its own line breaks."""
        unfinished = "\n" if self.text and not self.text.endswith("\n") else ""
        return Document(self.path, self.text + (unfinished + lines).replace("\n", self.newline))

    def with_frontmatter(self, changes: Mapping[str, Settable]) -> "Document":
        return Document(self.path, set_fields(self.text, changes))

    def retitled(self, heading: Heading, words: str) -> "Document":
        return self.edited(self.markup.retitled(self.text, heading, words))

    @property
    def markup(self) -> Markup:
        return formats.of(self.path)

    @property
    def body(self) -> str:
        return self.text[self.head.body :]

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    @cached_property
    def visible(self) -> str:
        """The text with blanks for its frontmatter, code and comments. Offsets and lines are unchanged."""
        return re.sub(".", " ", self.text[: self.head.body]) + self.markup.masked(self.body)

    @cached_property
    def headings(self) -> list[Heading]:
        return list(self._headings())

    @cached_property
    def title(self) -> Heading | None:
        """The first heading of the top level, unless the document's sections are headed like titles."""
        first = next((heading for heading in self._headings() if heading.level == 1), None) or self._lower_title()
        return None if first is None or first.text.lower() in SECTION_NAMES else first

    def _lower_title(self) -> Heading | None:
        """An opening second-level heading is a title if it has an id, has no peer, or is what the file is named."""
        if "title" in self.head.fields or not self.headings:
            return None
        first, *others = self.headings
        if first.level != 2 or self.visible[: first.start].strip():
            return None
        number, words = ids.in_heading(first.text)
        has_an_id = number is not None and not (number.is_plain and number.digits == "1")
        said = set(words_of(words))
        named = set(words_of(self.path.rpartition("/")[2]))
        is_named = 2 * len(said & named) > len(said) or "title" in said
        return first if has_an_id or is_named or (others and all(one.level > 2 for one in others)) else None

    @property
    def heading(self) -> str:
        """The title as written, number and all."""
        return self.title.text if self.title else ""

    @cached_property
    def lines(self) -> dict[str, re.Match[str]]:
        """The first `Key: value` line for each key, above the first section. Group 1 is the key, and 2 the value."""
        start = self.head.body
        sections = (
            heading.start
            for heading in self._headings()
            if heading.level == 2 and heading.start > start and heading != self.title
        )
        top = self._below_the_frontmatter[: min(next(sections, sys.maxsize), start + _TOP)]
        found: dict[str, re.Match[str]] = {}
        for pattern, position in sorted(self.markup.field_lines(top), key=lambda line: line[1]):
            if match := pattern.match(self.text, position):
                found.setdefault(field_key(match[1]), match)
        return found

    @cached_property
    def fields(self) -> dict[str, frontmatter.Value]:
        """The frontmatter; or, in a document that has none, its `Key: value` lines."""
        if self.head.fault != "absent":
            return self.head.fields
        return {key: None if line[2].strip() in ("", "null") else line[2].strip() for key, line in self.lines.items()}

    def value(self, key: str) -> str:
        """A field's text, or the items of its list."""
        value = self.fields.get(key) or ""
        return value.strip() if isinstance(value, str) else ", ".join(value)

    def line_of_field(self, key: str) -> int | None:
        pattern = re.compile(rf"^[\"']?{re.escape(key)}[\"']?[ \t]*:", re.IGNORECASE | re.MULTILINE)
        match = pattern.search(self.text, 0, self.head.body) or self.lines.get(key)
        return self.line_at(match.start()) if match else None

    @cached_property
    def status(self) -> str:
        """In the record's own case."""
        said = self.value("status") or self.value("state")
        if said:
            return statuses.word_of(said)
        return next(filter(None, (statuses.word_of(self.text[start:end]) for start, end in self.status_spans)), "")

    @cached_property
    def status_spans(self) -> list[Span]:
        """Every place outside the frontmatter that gives a status."""
        spans = [_trimmed(self.lines[key], 2) for key in statuses.KEYS if key in self.lines]
        spans += filter(None, [self.under_status_heading])
        # Beside another status, a table may well be about something else.
        return spans or ([self.status_cell] if self.status_cell and not self.value("status") else [])

    @cached_property
    def statuses(self) -> list[str]:
        """Each known one that it gives for itself: in its frontmatter, above its sections, or under Status."""
        said = list(map(self.head.text, statuses.KEYS))
        if sum(map(self.text.count, _STATUS_LABELS)) > 1:  # or there is no second, and nothing need be parsed
            for start, end in self.status_spans:
                level = 0
                for heading in self._headings():
                    if heading.start > start:
                        break
                    if heading != self.title:
                        level = heading.level
                if level <= 2:
                    said.append(self.text[start:end])
        return list(filter(statuses.is_known, [self.status, *map(statuses.word_of, said)]))

    @cached_property
    def status_cell(self) -> Span | None:
        """Its cell in a table of one row, near the top."""
        table = "|" in self.text and _ONE_ROW.search(self.text, self.head.body, self.head.body + _TOP // 8)
        if table and self.visible[table.start()] == "|":
            cell = re.match(rf"(?:\|[^|]*+){{{table[1].count('|')}}}\| *+([^|]*?) *\|", table[2])
            if cell and statuses.is_known(statuses.word_of(cell[1])):
                return table.start(2) + cell.start(1), table.start(2) + cell.end(1)
        return None

    @cached_property
    def under_status_heading(self) -> Span | None:
        """The first line under a Status heading. It is empty, at the heading's end, if nothing is there."""
        headings = self._headings()
        for heading in headings:
            said = statuses.HEADING.fullmatch(self.text, *heading.text_span)
            if said is None or (heading.name == "state" and heading.level > 2):
                continue
            if said[1]:
                return said.span(1)
            line = _FIRST_LINE.match(self.text, heading.end, next((one.start for one in headings), len(self.text)))
            return _trimmed(line, 1) if line and line[1] else (heading.end, heading.end)
        return None

    def span_under(self, heading: Heading, level: int = 6) -> Span:
        """From its end to the next heading of this level or a higher one."""
        ends = (later.start for later in self.headings if later.start > heading.start and later.level <= level)
        return heading.end, next(ends, len(self.text))

    def section(self, *names: str) -> str:
        """What the first of these sections that has any text says, without comments."""
        for name, heading in product(names, self.headings):
            if heading.name == name and heading.level <= 2:
                said = self.markup.masked(self.text[slice(*self.span_under(heading, 2))], code=False).strip()
                if said:
                    return "\n".join(line.rstrip() for line in said.split("\n"))
        return ""

    @cached_property
    def links(self) -> list[Link]:
        """Those in the body, outside code and comments, in order."""
        return sorted(self.markup.links(self._below_the_frontmatter))

    @cached_property
    def conflicts(self) -> list[re.Match[str]]:
        """Those that a merge has left. Each has the groups `ours`, `base` and `theirs`. One in code is an example."""
        if "<<<<<<<" not in self.text:
            return []
        visible = self.markup.masked(self.text)
        return [conflict for conflict in _CONFLICT.finditer(self.text) if visible[conflict.start()] == "<"]

    def line_at(self, position: int) -> int:
        """Counted from 1."""
        return bisect_right(self._line_starts, position)

    def line_end(self, position: int) -> int:
        """Before the line break."""
        return next(_REST_OF_LINE.finditer(self.text, position)).end()

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    @cached_property
    def _below_the_frontmatter(self) -> str:
        """The body, at its own offsets."""
        return "\n" * self.head.body + self.body

    def _headings(self) -> Iterator[Heading]:
        """The headings one at a time, since a scan of thousands of records needs only the first few of each."""
        return self.markup.headings(self._below_the_frontmatter)


def _trimmed(match: re.Match[str], group: int) -> Span:
    return match.start(group), match.start(group) + len(match[group].rstrip())


class Relation(NamedTuple):
    is_forward: bool
    """This document supersedes the other."""
    written: str
    """A link's target, or else the id as it stands."""
    is_link: bool


def relations(document: Document) -> Iterator[Relation]:
    """Superseding a part of a record does not count, nor does an example in code."""
    for statement in _STATEMENT.finditer(document.text) if any(map(document.text.__contains__, _MAY_RELATE)) else ():
        start = statement.start("marks")
        if start < document.head.body or document.visible[start - 1] != " ":
            yield from _named(document, statement)


def _named(document: Document, statement: re.Match[str]) -> Iterator[Relation]:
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
        elif typed and _is_an_id(typed, statement) and (tail := _REST_OF_AN_ID.match(rest, typed.end)):
            written = rest[start : tail.end()]
            end = tail.end()
        else:
            return
        if not _IN_PART.match(rest, end):
            yield Relation(bool(statement["forward"]), written, typed is None)


def _is_an_id(typed: Id, statement: re.Match[str]) -> bool:
    """The number in `Replaces 3 services` is none."""
    return not typed.is_plain or bool(re.search("[:|]", statement["marks"]))
