"""A document's tables and lists, as rows of text. Nothing here knows about records."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from floodmark.markup import field_key, formats
from floodmark.markup.document import Document
from floodmark.support.splice import Span
from floodmark.support.tally import commonest

DELIMITER = re.compile(r"(?=.*\|)[ \t|:]*+-[ \t|:-]*+\r?")
_ITEM = re.compile(r"([ \t]*+)(\*++|[-+]|[0-9]{1,9}+[.)])[ \t]++(?=\S)(?!- )")  # `* - ` opens a row of a list-table
_PIPE = re.compile(r"(?<!\\)\|")
_CODE_SPAN = re.compile(r"`[^`]*+`")
_NOTHING = re.compile(r"\W*+_*(?:none|no \w+|empty|n/a)[\w ]{0,20}+\W*+_*", re.IGNORECASE)
_RULES = re.compile(r"[ \t]*+\|=++\s*+")


@dataclass(eq=False)
class Row:
    line: int
    """Where it began in the document, counted from 1."""
    text: str
    more: list[str] = field(default_factory=list)
    """The further lines of a list's item."""
    gap: list[str] = field(default_factory=list)
    """The blank lines between it and the row before."""


@dataclass(eq=False)
class Block:
    start: int
    end: int
    """The lines of its rows, without a table's header."""
    heading: str
    marker: str = ""
    """A list's indent and kind of bullet. Empty for a table."""
    header: str = ""
    rows: list[Row] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    instead: list[str] = field(default_factory=list)
    """For one that is not there yet: what goes above its first row, and the lines that stay while it has none."""

    @property
    def is_table(self) -> bool:
        return not self.marker

    @cached_property
    def titles(self) -> list[str]:
        """Of its columns, as keys. Empty ones, if it has no header."""
        if self.header:
            return [field_key(self.header[start:end].strip(" *`")) for start, end in _cells(self.header)]
        return [""] * commonest(filter(None, (len(self.cells(row.text)) for row in self.rows[:20])), 1)

    def cells(self, text: str) -> list[Span]:
        """With their padding. A list's item is one cell."""
        if item := not self.is_table and _ITEM.match(text):
            return [(item.end(), len(text.rstrip()))]
        found = _cells(text)
        if self.header and len(found) != len(_cells(self.header)):  # people forget to escape a pipe in code
            return _cells(_CODE_SPAN.sub(lambda code: code[0].replace("|", "_"), text))
        return found

    def is_shaped_like(self, other: "Block") -> bool:
        return (self.marker, self.titles) == (other.marker, other.titles)

    def lines(self) -> list[str]:
        found: list[str] = []
        for row in self.rows:
            found += [*(row.gap if found else ()), row.text, *row.more]
        return [*self.opening, *found] if found else self.instead

    def usual_gap(self) -> list[str]:
        return list(commonest([tuple(row.gap) for row in self.rows[1:]], ()))


def find(document: Document) -> list[Block]:
    """Outside frontmatter, code and comments."""
    return _Scanner(document).blocks()


def room_under_headings(document: Document, model: Block, taken: list[Block]) -> Iterator[Block]:
    """Where a block like the model could go: in each section that has nothing, or only a word such as `None`."""
    lines = document.text.split("\n")
    used = {block.heading for block in taken}
    opening = [document.newline[:-1], *(lines[model.start - 2 : model.start] if model.header else ())]
    for heading in document.headings:
        said = document.text[slice(*document.span_under(heading))].rstrip()
        if heading.text not in used and (not said or _NOTHING.fullmatch(said)):
            first = document.line_at(heading.end)
            last = first + said.count("\n")
            yield Block(first, last, heading.text, model.marker, model.header, [], opening, lines[first:last])


def _cells(text: str) -> list[Span]:
    end = len(text.rstrip())
    pipes = [pipe.start() for pipe in _PIPE.finditer(text)]
    if not pipes or text[: pipes[0]].strip():
        pipes.insert(0, -1)
    if pipes[-1] != end - 1:
        pipes.append(end)
    return [(left + 1, right) for left, right in pairwise(pipes)]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Scanner:
    def __init__(self, document: Document) -> None:
        self._is_markdown = document.markup is formats.of(".md")
        self._has_tables = document.markup.has_tables
        self._lines = document.text.split("\n")
        self._visible = document.visible.split("\n")
        self._headings = {document.line_at(found.text_start) - 1: found.text for found in document.headings}
        self._heading = ""
        self._found: list[Block] = []
        self._open: Block | None = None

    def blocks(self) -> list[Block]:
        for number, line in enumerate(self._lines):
            self._heading = self._headings.get(number, self._heading)
            if line.strip() and not (self._open and number < self._open.end):
                self._take(number, line)
        return self._found

    def _take(self, number: int, line: str) -> None:
        item = _ITEM.match(line)
        if self._open and self._continues(self._open, number, line):
            self._open.rows[-1].more += self._lines[self._open.end : number + 1]
            self._open.end = number + 1
        elif not self._visible[number].strip() or number in self._headings or _RULES.fullmatch(line):
            self._open = None
        elif item:
            self._add_row(number, item[1] + re.sub("[0-9]+", "1", item[2]))
        elif self._is_header(number, line):
            first = number + 1 + self._is_markdown
            self._begin(Block(first, first, self._heading, header=line))
        elif self._is_table_row(number, line):
            self._add_row(number, "")
        else:
            self._open = None

    def _continues(self, block: Block, number: int, line: str) -> bool:
        """What is nested in an item belongs to it; unless the item only names a group, and these are its members."""
        if block.is_table:
            return False
        is_deeper = _indent(line) > _indent(block.marker)
        if _ITEM.match(line):
            return is_deeper and bool(re.search("[0-9]", block.rows[-1].text[len(block.marker) :]))
        is_wrapped = number == block.end and line[0].isalnum() and number not in self._headings
        return is_deeper or is_wrapped

    def _is_header(self, number: int, line: str) -> bool:
        if self._is_markdown:
            return "|" in line and bool(DELIMITER.fullmatch("".join(self._lines[number + 1 : number + 2])))
        return self._is_table_row(number, line) and self._open is None and not re.search("[0-9]", line)

    def _is_table_row(self, number: int, line: str) -> bool:
        goes_on = self._open is not None and self._open.is_table and self._open.end == number
        return self._has_tables and (line.lstrip().startswith("|") or (goes_on and "|" in line))

    def _add_row(self, number: int, marker: str) -> None:
        block = self._open
        if block is None or block.marker != marker:
            block = self._begin(Block(number, number, self._group(marker) or self._heading, marker))
        if not block.rows:
            block.start = block.end = number
        block.rows.append(Row(number + 1, self._lines[number], gap=self._lines[block.end : number]))
        block.end = number + 1

    def _group(self, marker: str) -> str:
        """The item that a nested list is under."""
        outer = self._open
        if outer and not outer.is_table and _indent(marker) > _indent(outer.marker):
            return outer.rows[-1].text[len(outer.marker) :].strip()
        return ""

    def _begin(self, block: Block) -> Block:
        self._found.append(block)
        self._open = block
        return block
