"""The parts of reStructuredText that records use, with the `Key: value` preamble of a PEP."""

import re

from floodmark.records.markups import outline
from floodmark.records.markups.outline import KEY, TOP, Heading
from floodmark.support import regex
from floodmark.support.words import without_controls

_RULE = "(?:" + "|".join(f"{re.escape(mark)}{{3,}}+" for mark in "=-#*~^+\"'`_") + r")[ \t]*+"
_HEADING = regex.lazy(rf"^(?:({_RULE})\r?\n[ \t]*+)?(?!{_RULE}\r?$)(\S[^\r\n]{{0,400}}+)\r?\n({_RULE})(?=\r?$)", re.M)
_FIELDS = (
    regex.lazy(rf"^(?:[-*] )?(?::|\*\*)?({KEY})(?:\*\*)?:(?:\*\*)?(?!\S)[ \t]*+([^\r\n]*+)", re.M),
    regex.lazy(rf"^ *+\* - ({KEY})\r?\n *+-[ \t]*+([^\r\n]*+)", re.M),  # a row of a list-table
    regex.lazy(rf"^\| ({KEY})[ \t]*+\|[ \t]*+([^|\r\n]*+)(?=\|[ \t\r]*+$)", re.M),  # a row of a grid table
)
_PREAMBLE_TITLE = regex.lazy(r"(?:[^\r\n]++\r?\n){0,9}?Title:")
_LINK = regex.lazy(r"<([^<>\s]{1,999}+)>`_|^\.\. _[^:\n]{1,200}+:[ \t]++(\S{1,999}+)", re.M)


def headings(text: str, start: int = 0) -> list[Heading]:
    """A heading's level is that of its adornment, in order of first use."""
    top_level = 2 if _PREAMBLE_TITLE.match(text, start) else 1
    levels: dict[tuple[bool, str], int] = {}
    found = []
    for match in _HEADING.finditer(text, start):
        adornment = (bool(match[1]), match[3][0])
        level = levels.setdefault(adornment, top_level + len(levels))
        found.append(outline.heading_of(match, 2, level))
    return found


def title_span(text: str, start: int = 0) -> tuple[int, int] | None:
    return outline.first_title(headings(text[: start + TOP], start))


def field_lines(text: str, start: int = 0) -> dict[str, re.Match[str]]:
    sections = (heading.start for heading in headings(text[: start + TOP], start) if heading.level > 1)
    return outline.field_lines(text, start, text[start : next(sections, start + TOP)], _FIELDS)


def section(text: str, *names: str) -> str:
    return outline.section(text, headings(text), names)


def link_spans(text: str) -> list[tuple[int, int]]:
    return [link.span(link.lastindex or 0) for link in _LINK.finditer(text)]


def heading(title: str, level: int) -> str:
    return f"{title}\n{'=-~'[min(level, 3) - 1] * max(len(title), 3)}"


def retitled(text: str, old: Heading, title: str) -> str:
    """The adornment has to be as long as the title."""
    written = text[old.start : old.end]
    rule = written.rstrip()[-1] * max(len(title), 3)
    lines = [rule, title, rule] if written.count("\n") == 2 else [title, rule]
    return text[: old.start] + ("\r\n" if "\r" in written else "\n").join(lines) + text[old.end :]


def link(label: str, target: str) -> str:
    return f"`{label} <{target}>`_"


def as_text(words: str) -> str:
    return re.sub(r"[`<>|\\]", r"\\\g<0>", without_controls(words))
