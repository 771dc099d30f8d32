"""Markdown, as pyromark reads it.

There are three departures from CommonMark, all towards what the writer meant. What is in an HTML block other than
`<pre>` and its like is read as Markdown, as MDX and MkDocs read it. A comment that is never closed hides nothing. And
a heading may have a no-break space after its `#`, which is easily typed where `#` takes the Option key.
"""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from floodmark.markup import KEY, Heading, Link, Markup
from floodmark.support import regex
from floodmark.support.splice import Span
from floodmark.support.words import one_line, without_controls

_BOLD = r"(?:\*\*|__)?"
_PREAMBLE_LINE = regex.lazy(rf"^ {{0,4}}+({KEY}):(?!\S)[ \t]*+([^\r\n]*+)", re.M)  # a BIP's, in a fence
_OPENS_HTML = regex.lazy(r"(\n[ \t>]*+)<(?!!--|/?(?i:pre|script|style|textarea)\b)")
_OPENS_CODE = regex.lazy(r"`|~(?=~~)|<(?=!--|(?i:pre|script|style|textarea)\b)|(?<=\n)(?:\t| (?=   ))")
_HEADING = regex.lazy(
    r"#{1,6}+(?!\S)[ \t\xa0]*+([^\r\n]*+)|(?:[^\n]*+\n)*?([^\r\n]++)\r?\n[=-]{3,}+[ \t]*+(?=\r?\n?\Z)"
)
_OPENING_TITLE = regex.lazy(r"[\r\n]*+(# [ \t\xa0]*+([^\r\n]*+))")
_TARGET = r"[\s>]*+(?:<(?P<angled>[^<>\n]*+)>|(?P<bare>\S*+))"
_INLINE_TARGET = regex.lazy(_TARGET)
_DEFINITION = regex.lazy(rf"^[ \t>]*+(?:[-+*] +)?(?P<all>\[(?!\^)(?P<name>[^\[\]]{{1,999}}+)\]:{_TARGET})", re.M)
_SPECIAL = regex.lazy(r"(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1(?!`)|\\[!-/:-@\[-`{-~]|\\$|<(?! )|[\[\]`]")
_ESCAPES = {"\\": "\\\\", "<": "&lt;", "[": "\\[", "]": "\\]", "`": "\\`"}


class Markdown(Markup):
    field_patterns = (
        regex.lazy(rf"^(?:> ?)?(?:[-*+] )?{_BOLD}({KEY}){_BOLD}:{_BOLD}[ \t]*+([^\r\n]*+)", re.M),
        regex.lazy(
            rf"^\|[ \t]*+{_BOLD}({KEY}){_BOLD}:?{_BOLD}[ \t]*+\|[ \t]*+"
            r"((?:\\\||[^|\r\n])*+)(?=\|?[ \t\r]*+$(?!\n\|[ :]*+-))",
            re.M,
        ),
    )
    link_patterns = (
        regex.lazy(
            r"""<a\s[^<>]{0,500}?href=["'](?P<target>[^"'<>\n]{1,999}+)["'][^<>]{0,500}+>"""
            r"(?P<label>(?:[^<]|<(?!/?a\b)){0,500}+)(?:</a>)?"
        ),
    )
    heading_form = "{hashes} {title}"
    link_form = "[{label}]({target})"
    has_tables = True

    def hidden(self, text: str, *, code: bool = True) -> Iterator[Span]:
        if not any(mark in text for mark in (("`", "~~~", "<", "    ", "\t") if code else ("<!--",))):
            return
        for kind, start, end in _elements(text, ("Code", "CodeBlock", "HtmlBlock", "InlineHtml")):
            if comment := self.comments.match(text, end - len(text[start:end].lstrip()), end):
                yield comment.span()
            elif code and kind != "InlineHtml":
                yield start, end

    def headings(self, text: str) -> Iterator[Heading]:
        # Most records open with their title, which is often all that is wanted. No parser is needed for that.
        if opening := _OPENING_TITLE.match(text):
            yield Heading(1, opening[2].rstrip(), opening.start(2), *opening.span(1))
        for event, place in _events(text):
            if "Start" not in event or "Heading" not in event["Start"] or (opening and place["start"] < opening.end()):
                continue
            start, level = place["start"], int(event["Start"]["Heading"]["level"][1])
            match = _HEADING.match(text, start, place["end"])
            is_quoted = text[text.rfind("\n", 0, start) + 1 : start].strip()
            # People put a rule right below their `Key: value` lines, and mean no heading by it.
            if match and not is_quoted and not (match[2] and level == 2 and self.field_patterns[0].match(match[2])):
                words = match.lastindex or 1
                yield Heading(level, match[words].rstrip(), match.start(words), start, match.end())

    def field_lines(self, top: str) -> Iterator[tuple[re.Pattern[str], int]]:
        if top.lstrip("\n").startswith(("```\n  ", "```\r\n  ")):
            preamble = top[: top.find("\n```", top.index("`"))]
            return ((_PREAMBLE_LINE, line.start()) for line in _PREAMBLE_LINE.finditer(preamble))
        return super().field_lines(top)

    def links(self, text: str, *, in_code: bool = False) -> Iterator[Link]:
        if "href=" in text:
            yield from super().links(text, in_code=in_code)
        if in_code:
            text = _OPENS_CODE.sub("?", f"\n{text}")[1:]
        definitions = list(self._definitions(text))
        yield from definitions
        targets = {_name(text, link): link.target for link in reversed(definitions)}
        for _, start, end in _elements(text, ("Link", "Image")) if "]" in text else ():
            link = _link_at(text, start, end)
            if link and link.name == (0, 0):
                yield link
            elif link and _name(text, link) in targets:
                yield link._replace(target=targets[_name(text, link)])

    def _definitions(self, text: str) -> Iterator[Link]:
        """The parser does not report them. What looks like one is one unless the parser has read it as text."""
        if "]:" not in text:
            return
        read = {start for _, start, _ in _elements(text, ("Text", "Link"))}
        for match in _DEFINITION.finditer(self.masked(text)):
            if match.start("all") not in read:
                yield Link(*match.span("all"), match.span("name"), _target(match), match.span("name"))

    def as_text(self, words: str) -> str:
        """Code spans and escapes stay as they are. A pipe is for the table to escape, since elsewhere it is text."""
        return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], match[0]), without_controls(words))


def _events(text: str) -> Iterator[tuple[Any, Any]]:
    """The parser counts bytes, so it is given one for each character."""
    plain = text.replace("#\xa0", "# ").encode("ascii", "replace").decode()
    if "<" in plain:
        closed, end, rest = _OPENS_HTML.sub(r"\1?", f"\n{plain}")[1:].rpartition("-->")
        plain = closed + end + rest.replace("<!--", "?!--")
    return iter(pyromark.events_with_range(plain, options=pyromark.Options.ENABLE_FOOTNOTES))


def _elements(text: str, kinds: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    for event, place in _events(text):
        if type(event) is dict:
            element = event.get("Start", event)
            kind = element if type(element) is str else next(iter(element))
            if kind in kinds:
                yield kind, place["start"], place["end"]


def _link_at(text: str, start: int, end: int) -> Link | None:
    """The parts of a link, for which the parser gives only the whole. None for `<https://...>`."""
    if text[start] == "<":
        return None
    first = text.index("[", start) + 1
    if text[end - 1] == ")":
        close = text.rindex("](", first, end)
        target = _INLINE_TARGET.match(text, close + 2, end - 1)
        return Link(start, end, (first, close), _target(target)) if target else None
    last = text.rindex("[", start, end) + 1
    label = (first, last - 2 if last > first else end - 1)
    return Link(start, end, label, (0, 0), (last, end - 1) if last < end - 1 else label)


def _target(match: re.Match[str]) -> Span:
    return match.span("bare" if match["angled"] is None else "angled")


def _name(text: str, link: Link) -> str:
    return one_line(text[slice(*link.name)]).lower()


MARKUP = Markdown()
