"""What CommonMark takes for code, a comment or a link, with offsets. One pass, linear whatever the input.

It departs from CommonMark in two ways, both towards showing text: what is in an HTML block other than `<pre>` and
its like is read as Markdown, as MDX and MkDocs read it; and a comment that is never closed hides nothing.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from floodmark.support import regex

Kind = Literal["prose", "code", "comment"]
Span = tuple[int, int]

_DEEPEST = 20  # quotations and lists within each other
_QUOTATION = 0  # among the open containers, where a list item is the width of its indent
_MAY_OPEN_A_BLOCK = frozenset(" \t\r\n>-+*_=#`~<0123456789")
_QUOTE = regex.lazy(r" {0,3}> ?")
_ITEM = regex.lazy(r" {0,3}(?:[-+*]|([0-9]{1,9})[.)])(?: {1,4}(?! )| |$)")
_RULER = regex.lazy(r" {0,3}([-*_])(?: *+\1){2,}+$")
_UNDERLINE = regex.lazy(r" {0,3}(?:=++|-++)$")
_LEAF = regex.lazy(
    r" {0,3}(?:(?P<heading>#{1,6}(?: |$))|(?P<fence>`{3,}+(?!.*`)|~{3,}+)|(?P<comment><!--)"
    r"|(?P<raw><(?i:pre|script|style|textarea)(?:[ >]|$)))"
)
_END_OF_RAW = regex.lazy(r"</(?:pre|script|style|textarea)>", re.IGNORECASE)

_ESCAPE = r"\\[!-/:-@\[-`{-~]"
_CODE = r"`(?<!``)(?P<ticks>`{0,19}+)(?!`)(?:[^`]++|(?!`(?P=ticks)(?!`))`++)*+(?P<code>`++)"
_COMMENT = r"<!--(?:[^<-]++|-(?!->)|<(?!!--))*+(?P<comment>-->)"
_HIDDEN = regex.lazy(rf"{_ESCAPE}|{_CODE}|{_COMMENT}")
_GAP = r"[ \t]*+(?:\r?\n[ \t>]*+)?"
_TARGET = (
    r"<(?P<angled>[^<>\n]*+)>"
    r"|(?P<bare>(?:\\[()]|[^\s()]|\((?:[^\s()]|\([^\s()]{0,99}+\)){0,99}+\))*+)"
)
_TITLE = r"""(?:"(?:\\.|[^"]){0,999}+"|'(?:\\.|[^']){0,999}+'|\([^()]{0,999}+\))"""
_ANCHOR = r"""<a\s[^<>]{0,500}?href=["'](?P<href>[^"'<>\n]{1,999}+)["']"""
_INLINE = regex.lazy(rf"{_ESCAPE}|{_CODE}|{_COMMENT}|{_ANCHOR}|\[|\](?:\({_GAP}(?:{_TARGET}){_GAP}{_TITLE}?{_GAP}\))?")
_DEFINITION = regex.lazy(
    r"(?:[ \t>]++|(?:[-+*]|[0-9]{1,9}[.)])(?=[ \t]))*+"
    rf"\[(?!\^)(?:\\.|[^\[\]]){{1,999}}+\]:{_GAP}(?=\S)(?:{_TARGET})(?:{_GAP}{_TITLE})?[ \t\r]*+(?:\n|\Z)"
)


class Region(NamedTuple):
    kind: Kind
    start: int
    end: int


def hidden(text: str) -> Iterator[Region]:
    """Each comment and piece of code, in order."""
    for block in _Blocks(text).read():
        if block.kind != "prose":
            yield block
        elif text.find("`", block.start, block.end) >= 0 or text.find("<!--", block.start, block.end) >= 0:
            for match in _HIDDEN.finditer(text, block.start, block.end):
                if match.lastgroup:
                    yield Region("code" if match["code"] else "comment", *match.span())


def link_spans(text: str) -> list[Span]:
    """Where the target of each link, image, definition and HTML anchor is."""
    last = max(text.rfind("]"), text.rfind("href="))
    spans: list[Span] = []
    for kind, start, end in _Blocks(text).read(until=last):
        if kind == "prose" and (text.find("]", start, end) >= 0 or text.find("href=", start, end) >= 0):
            spans += _links_of_a_block(text, start, end)
    return spans


def _links_of_a_block(text: str, start: int, end: int) -> Iterator[Span]:
    while definition := _DEFINITION.match(text, start, end):
        yield definition.span(definition.lastgroup or 0)
        start = definition.end()
    open_brackets = 0
    for match in _INLINE.finditer(text, start, end):
        opening = text[match.start()]
        if opening == "[":
            open_brackets += 1
        elif opening == "]" and open_brackets:
            open_brackets -= 1
            if match.lastgroup:
                yield match.span(match.lastgroup)
        elif match.lastgroup == "href":
            yield match.span("href")


class _Blocks:
    """Reads a text line by line into its leaf blocks. A block's span takes in the `>` and `-` that open its lines."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: list[Region] = []
        self._containers: list[int] = []
        self._paragraph: int | None = None  # where the open one starts
        self._start = self._end = 0  # of the line, with its line break
        self._last_comment_end = text.rfind("-->")

    def read(self, until: int | None = None) -> list[Region]:
        """With `until`, stop after the block that has that offset."""
        text, size = self._text, len(self._text)
        until = size if until is None else until
        while self._end < size and (self._end <= until or self._paragraph is not None):
            start = self._start = self._end
            self._end = text.find("\n", start) + 1 or size
            if text[start] == "\n" and _QUOTATION not in self._containers:
                self._close_paragraph()
            elif text[start] in _MAY_OPEN_A_BLOCK:
                self._read_line()
            elif self._paragraph is None:
                self._containers.clear()
                self._paragraph = start
        self._start = self._end
        self._close_paragraph()
        return self._found

    def _read_line(self) -> None:
        depth, rest = self._continued(self._start, self._end)
        if not rest:
            self._close(depth)
            return
        continues_paragraph = self._paragraph is not None and depth == len(self._containers)
        if continues_paragraph and _UNDERLINE.match(rest):
            self._close_paragraph()
            return
        while depth < _DEEPEST and (opened := _container(rest, interrupts=continues_paragraph)):
            self._close(depth)
            container, rest = opened
            self._containers.append(container)
            depth, continues_paragraph = depth + 1, False
        if rest:
            self._read_leaf(depth, rest)
        else:
            self._close_if_empty()

    def _continued(self, start: int, end: int) -> tuple[int, str]:
        """How many of the open containers a line goes on with, and what it has within them."""
        rest = self._text[start:end].rstrip(" \t\r\n").expandtabs(4)
        for depth, container in enumerate(self._containers):
            if container == _QUOTATION:
                marker = _QUOTE.match(rest)
                if marker is None:
                    return depth, rest
                rest = rest[marker.end() :]
            elif rest[:container].strip(" "):
                return depth, rest
            else:
                rest = rest[container:]
        return len(self._containers), rest

    def _read_leaf(self, depth: int, rest: str) -> None:
        if leaf := _LEAF.match(rest):
            self._close(depth)
            self._read_marked_leaf(leaf)
        elif _RULER.match(rest):
            self._close(depth)
        elif self._paragraph is None:
            self._close(depth)
            if rest.startswith("    "):
                self._found.append(Region("code", self._start, self._end))
            else:
                self._paragraph = self._start

    def _read_marked_leaf(self, leaf: re.Match[str]) -> None:
        start = self._start
        if fence := leaf["fence"]:
            self._skip_to(re.compile(rf"^ {{0,3}}{fence[0]}{{{len(fence)},}}+$"))
            self._found.append(Region("code", start, self._end))
        elif leaf["raw"]:
            if not _END_OF_RAW.search(leaf.string):
                self._skip_to(_END_OF_RAW)
            self._found.append(Region("code", start, self._end))
        elif leaf["comment"] and self._last_comment_end > start:
            self._read_comment()
        else:
            self._found.append(Region("prose", start, self._end))

    def _skip_to(self, closing: re.Pattern[str]) -> None:
        """Past the line that closes a block, or up to the first that leaves its containers."""
        text = self._text
        while self._end < len(text):
            end = text.find("\n", self._end) + 1 or len(text)
            depth, rest = self._continued(self._end, end)
            if depth < len(self._containers):
                return
            self._end = end
            if closing.search(rest):
                return

    def _read_comment(self) -> None:
        text = self._text
        start = text.index("<!--", self._start)
        end = max(text.find("-->", start + 2), start + 1) + 3
        self._end = text.find("\n", end) + 1 or len(text)
        self._found += [Region("comment", start, end), Region("prose", end, self._end)]

    def _close_if_empty(self) -> None:
        """A list item may begin with one blank line, but not with two."""
        following = self._text.find("\n", self._end) + 1
        if following and self._containers[-1] != _QUOTATION and not self._continued(self._end, following)[1]:
            self._containers.pop()

    def _close(self, depth: int) -> None:
        self._close_paragraph()
        del self._containers[depth:]

    def _close_paragraph(self) -> None:
        if self._paragraph is not None:
            self._found.append(Region("prose", self._paragraph, self._start))
            self._paragraph = None


def _container(rest: str, *, interrupts: bool) -> tuple[int, str] | None:
    """The quotation or list item that opens here, and what the line has within it."""
    if quote := _QUOTE.match(rest):
        return _QUOTATION, rest[quote.end() :]
    item = _ITEM.match(rest)
    if item is None or _RULER.match(rest):
        return None
    within = rest[item.end() :]
    if interrupts and not (within and int(item[1] or 1) == 1):
        return None
    return item.end() + (not within), within
