"""The parts of reStructuredText that records use, with the `Key: value` preamble of a PEP."""

import re
from collections.abc import Iterator

from floodmark.markup import KEY, Heading, Markup
from floodmark.support import regex
from floodmark.support.encoding import newline_of
from floodmark.support.splice import Replacement
from floodmark.support.words import without_controls

_RULE = "(?:" + "|".join(f"{re.escape(mark)}{{3,}}+" for mark in "=-#*~^+\"'`_") + r")[ \t]*+"
_HEADING = regex.lazy(rf"^(?:({_RULE})\r?\n[ \t]*+)?(?!{_RULE}\r?$)(\S[^\r\n]{{0,400}}+)\r?\n({_RULE})(?=\r?$)", re.M)
_PREAMBLE_TITLE = regex.lazy(r"\n*+(?:[^\r\n]++\r?\n){0,9}?Title:")


class RestructuredText(Markup):
    comments = regex.lazy("(?!)")  # one cannot be told from a directive, whose fields count
    field_patterns = (
        regex.lazy(rf"^(?:[-*] | {{2,4}})?(?::|\*\*)?({KEY})(?:\*\*)?:(?:\*\*)?(?!\S)[ \t]*+([^\r\n]*+)", re.M),
        regex.lazy(rf"^ *+\* - ({KEY})\r?\n *+-[ \t]*+([^\r\n]*+)", re.M),  # a row of a list-table
        regex.lazy(rf"^\| ({KEY})[ \t]*+\|[ \t]*+([^|\r\n]*+)(?=\|[ \t\r]*+$)", re.M),  # a row of a grid table
    )
    link_patterns = (
        regex.lazy(r"(?::doc:)?`(?P<label>(?:\\.|[^`<>\s]|\s(?!<)){0,500}+)\s?<(?P<target>[^`<>\s]{1,999}+)>`_{0,2}"),
        regex.lazy(r"^\.\. _(?P<label>)[^:\n]{1,200}+:[ \t]++(?P<target>\S{1,999}+)", re.M),
    )
    link_form = "`{label} <{target}>`_"
    comment_form = ".. {}"

    def headings(self, text: str) -> Iterator[Heading]:
        """A heading's level is that of its adornment, in order of first use."""
        top_level = 2 if _PREAMBLE_TITLE.match(text) else 1
        levels: dict[tuple[bool, str], int] = {}
        for match in _HEADING.finditer(text):
            level = levels.setdefault((bool(match[1]), match[3][0]), top_level + len(levels))
            yield Heading(level, match[2].rstrip(), match.start(2), *match.span())

    def heading(self, title: str, level: int) -> str:
        return f"{title}\n{'=-~'[min(level, 3) - 1] * max(len(title), 3)}"

    def retitled(self, text: str, old: Heading, title: str) -> Replacement:
        """The adornment has to be as long as the title."""
        rule = text[old.start : old.end].rstrip()[-1] * max(len(title), 3)
        lines = [rule, title, rule] if old.start < old.text_start else [title, rule]
        return Replacement(old.start, old.end, newline_of(text[old.start :]).join(lines))

    def as_text(self, words: str) -> str:
        return re.sub(r"[`<>|\\]", r"\\\g<0>", without_controls(words))


MARKUP = RestructuredText()
