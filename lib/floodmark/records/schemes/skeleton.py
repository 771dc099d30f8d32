"""For a series with no template: the keys, headings and boilerplate that most of its latest records have."""

import re
from typing import NamedTuple

from floodmark.records import frontmatter
from floodmark.records.markups import Markup
from floodmark.records.schemes.conventions import Example
from floodmark.support.tally import of_most

# A comment, a line of markup, or a paragraph.
_BLOCK = re.compile(
    r"(?s:<!--.*?-->|////.*?\n////)|(?:[<|:`]|\.\. |import |\[[\w -]+\]: )[^\n]*|\S[^\n]*(?:\n[\w>][^\n]*)*"
)
_TABLE_RULE = re.compile(r"\|[-|: ]+")
_FEWEST_FOR_MARKUP, _FEWEST_FOR_PROSE = 3, 5
_SHORTEST_PROSE = 60


class _Piece(NamedTuple):
    start: int
    end: int
    shape: str
    """What it has in common with the same piece of another record."""
    text: str


def of(examples: list[Example], markup: Markup) -> str:
    """With the title of one of them, and no values."""
    every = [_pieces(one, markup, len(examples)) for one in examples]
    usual = set(of_most([[piece.shape for piece in pieces] for pieces in every]))
    # The order is that of the record with the most of them.
    best = max(range(len(examples)), key=lambda index: len(usual.intersection(piece.shape for piece in every[index])))
    body = _joined(examples[best].text, every[best], usual)
    fields = usual_fields(examples)
    if not fields:
        return body
    from floodmark.records.frontmatter.writer import compose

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


def _pieces(example: Example, markup: Markup, count: int) -> list[_Piece]:
    text = example.text
    pieces = [_field(key, line) for key, line in example.lines.items()]
    end_of_fields = max((piece.end for piece in pieces), default=0)
    for heading in markup.headings(text, example.head.body):
        shape = "title" if heading.text == example.heading else f"# {heading.level} {heading.name}"
        if heading.level <= 2 or count >= _FEWEST_FOR_MARKUP:
            pieces.append(_Piece(heading.start, heading.end, shape, text[heading.start : heading.end]))
    pieces.sort()
    between = zip([example.head.body, *(p.end for p in pieces)], [*(p.start for p in pieces), len(text)], strict=True)
    for start, end in between:
        for block in _BLOCK.finditer(text, start, max(start, end)):
            if _may_be_boilerplate(block[0], count, among_fields=block.start() < end_of_fields):
                pieces.append(_Piece(*block.span(), re.sub(r"\s+|(?<=-)-+", "", block[0]), block[0]))
    return sorted(pieces)


def _field(key: str, line: re.Match[str]) -> _Piece:
    text = line.string
    end = (text + "\n").index("\n", line.end())
    label = text[line.start() : line.start(2)]
    closing = " " * len(line[2]) + text[line.end() : end] if text[line.end() : end] else ""
    return _Piece(line.start(), end, f"field {key}", label + closing if closing else label.rstrip())


def _may_be_boilerplate(block: str, count: int, *, among_fields: bool) -> bool:
    """It takes several records to tell what the series says from what one writer did."""
    if block.startswith(("`", "|=")):  # half of a pair
        return among_fields
    if block[0] in "<|:/[" or block.startswith((".. ", "import ")):
        return among_fields or count >= _FEWEST_FOR_MARKUP
    return count >= _FEWEST_FOR_PROSE and len(block) >= _SHORTEST_PROSE


def _joined(text: str, pieces: list[_Piece], usual: set[str]) -> str:
    parts: list[str] = []
    seen: set[str] = set()
    last_end = 0
    for piece in pieces:
        is_next_line = text[last_end : piece.start] == "\n"
        is_rule = bool(_TABLE_RULE.fullmatch(piece.text)) and "-" in piece.text
        if (is_rule and is_next_line) or (piece.shape in usual and piece.shape not in seen and not is_rule):
            if parts:
                parts.append("\n\n" if re.search(r"\n[ \t]*\n", text[last_end : piece.start]) else "\n")
            parts.append(piece.text)
            seen.add(piece.shape)
            last_end = piece.end
    return "".join(parts) + "\n"
