"""For a series with no template: the keys, headings and boilerplate that most of its latest records have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.markup import frontmatter
from floodmark.records.schemes.conventions import Example
from floodmark.support import regex
from floodmark.support.tally import of_most

# A comment, a line of markup, or a paragraph.
_BLOCK = regex.lazy(
    r"(?s:<!--.*?-->|////.*?\n////)"
    r"|[ \t]*(?:[<|:`+\[]|\.\. |// |import |ifdef::|endif::)[^\n]*|\S[^\n]*(?:\n[\w>][^\n]*)*"
)
_IS_MARKUP = regex.lazy(r"[<:/\[.+]|import |ifdef::|endif::")
_PAIRED = ("```", "|===")
_TABLE_RULE = regex.lazy(r"[|+][ :]*-[-=+|: ]*")
_FEWEST_FOR_MARKUP, _FEWEST_FOR_PROSE = 3, 5
_SHORTEST_PROSE = 60


class _Piece(NamedTuple):
    start: int
    end: int
    shape: str
    """What it has in common with the same piece of another record."""
    text: str


def of(examples: list[Example]) -> str:
    """With the title of one of them, and no values."""
    every = [_pieces(one, len(examples)) for one in examples]
    usual = set(of_most([[piece.shape for piece in pieces] for pieces in every]))
    # The order is that of the record with the most of them.
    best = max(range(len(examples)), key=lambda index: len(usual.intersection(piece.shape for piece in every[index])))
    return with_usual_fields(_joined(examples[best].text, every[best], usual), examples)


def with_usual_fields(body: str, examples: list[Example]) -> str:
    fields = usual_fields(examples)
    if not fields:
        return body
    from floodmark.markup.frontmatter.writer import compose

    return compose(fields, body)


def usual_fields(examples: list[Example]) -> dict[str, frontmatter.Settable]:
    """The frontmatter keys that most have, as they spell them, each with an empty value of its kind."""
    fields: dict[str, frontmatter.Settable] = {}
    for key in of_most([one.head.fields for one in examples]):
        having = [one for one in examples if key in one.head.fields]
        written = re.search(rf"(?im)^{re.escape(key)}(?= *:)", having[0].text)
        is_list = any(isinstance(one.head.fields[key], list) for one in having)
        fields[written[0] if written else key] = [] if is_list else frontmatter.Digits("")
    return fields


def _pieces(example: Example, count: int) -> list[_Piece]:
    text = example.text
    pieces = [_field(key, line) for key, line in example.lines.items()]
    end_of_fields = max((piece.end for piece in pieces), default=0)
    first_section = len(text)
    for heading in example.headings:
        shape = "title"
        if heading.text != example.heading:
            shape = f"# {heading.level} {heading.name}"
            first_section = min(first_section, heading.start)
        if heading.level <= 2 or count >= _FEWEST_FOR_MARKUP:
            pieces.append(_Piece(heading.start, heading.end, shape, text[heading.start : heading.end]))
    for block in _blocks_between(sorted(pieces), text, example.head.body):
        is_trusted = block.start() < end_of_fields or count >= _FEWEST_FOR_MARKUP
        if _may_be_boilerplate(
            block[0].lstrip(), count, is_trusted=is_trusted, is_preamble=block.start() < first_section
        ):
            pieces.append(_Piece(*block.span(), re.sub(r"\s+|(?<=-)-+", "", block[0]), block[0]))
    return sorted(pieces)


def _blocks_between(pieces: list[_Piece], text: str, start: int) -> Iterator[re.Match[str]]:
    for piece in pieces:
        yield from _BLOCK.finditer(text, start, max(start, piece.start))
        start = piece.end
    yield from _BLOCK.finditer(text, start)


def _field(key: str, line: re.Match[str]) -> _Piece:
    text = line.string
    end = (text + "\n").index("\n", line.end())
    label = text[line.start() : line.start(2)]
    closing = " " * len(line[2]) + text[line.end() : end] if text[line.end() : end] else ""
    return _Piece(line.start(), end, f"field {key}", label + closing if closing else label.rstrip())


def _may_be_boilerplate(block: str, count: int, *, is_trusted: bool, is_preamble: bool) -> bool:
    """It takes several records to tell what the series says from what one writer did."""
    if block.startswith(_PAIRED):
        return is_preamble
    if block.startswith(("<!--", "|")) or (is_preamble and _IS_MARKUP.match(block)):
        return is_trusted
    is_prose = block[0].isalpha() or block[0] == ">"
    return is_prose and count >= _FEWEST_FOR_PROSE and len(block) >= _SHORTEST_PROSE


def _joined(text: str, pieces: list[_Piece], usual: set[str]) -> str:
    """The usual pieces, as far apart as they were. A table's rule goes with its header."""
    parts: list[str] = []
    wanted = set(usual)
    last_end = 0
    for piece in pieces:
        between = text[last_end : piece.start]
        if not (between == "\n" if _TABLE_RULE.fullmatch(piece.text) else piece.shape in wanted):
            continue
        if parts:
            parts.append("\n\n" if re.search(r"\n[ \t]*\n", between) else "\n")
        parts.append(piece.text)
        last_end = piece.end
        if not piece.text.startswith(_PAIRED):
            wanted.discard(piece.shape)
    return "".join(parts) + "\n"
