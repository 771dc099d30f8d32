"""What a citation looks like. `renumber`, `next` and the board all read text with this one grammar.

It says which numbers a text cites. Which record such a number means, when two have it, is for `find` to say.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.markup.ids import SUB, is_padded
from floodmark.records import layouts
from floodmark.records.names import Name, filename_of
from floodmark.records.series.definition import Series
from floodmark.support import regex

WORDLIKE = "[A-Za-z0-9\xc0-\u024f]"
r"""What continues a word. Not \w, since Chinese and Japanese put no space around an id."""
WORD_START = r"(?:(?<=\\[nt])|(?<![A-Za-z0-9]))"
r"""A word also starts after the `\n` of a string literal."""

_DIGITS = r"[0-9]{1,30}+"
_NUMBER = regex.lazy(rf"({_DIGITS})({SUB})?")
_ITEM = rf"{_DIGITS}{SUB}?"
_DATE = regex.lazy(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# A line break, and what opens the next line of a comment or a quotation.
_WRAP = r"[ \t]*+\r?\n[ \t]*+(?:(?:[>#*/;%]++|--)!?[ \t]*+)?"
_SPACE = rf"(?:{_WRAP}|[ \t\xa0]++)"
_AND = rf"(?:,?{_SPACE}(?:and|or|&){_SPACE}|,{_SPACE}?|/)"
_TO = rf"(?:[-–]|\.\.|{_SPACE}(?:to|through|–){_SPACE})"
_LIST = rf"{_ITEM}(?:(?:{_AND}|{_TO}){_ITEM}){{0,200}}"
_RANGE_MARK = regex.lazy(_TO)
_TIGHT_GAP = regex.lazy(r"[-‑– \xa0]?#?|:`")
_LOOSE_GAP = regex.lazy(r"[-_ /#]{1,3}")
_WRAPPED_GAP = regex.lazy(rf"-?{_WRAP}")
_GAP = rf"\**+(?:-?{_WRAP}|[-‑–_ /#\xa0]{{0,3}}|:`|:?\**+\s{{1,99}}+)"
_VALUES = rf"""(?:[\s\["',-]{{0,99}}+(?:and\s)?{_ITEM}(?!{WORDLIKE})){{1,200}}"""
_ASSIGNED = r"""[*_"']*+[ ]?[:=][*_]*+"""
_RELATION = (
    r"(?<![\w-])(?:supersede[sd]|amend(?:s|ed)|replace[sd]|relate[sd]|depends|requires|extend(?:s|ed)|refine[sd]"
    r"|deprecate[sd]|obsolete[sd]|see)(?:[-_ ](?:by|to|on|also|in[-_ ]part|adrs?|rfcs?|records?|decisions?))*"
)
_RELATED = regex.lazy(rf"""{_RELATION}(?:[*_"]*+:[*_]*+({_VALUES})|\**+ (?:\| *+)?(0{_ITEM}))""", re.IGNORECASE)
_SUFFIXES = "|".join(map(re.escape, formats.SUFFIXES))
_FILENAME = regex.lazy(rf"(?<=[(/ `<]){_NUMBER.pattern}(?=(?:[-_][\w-]{{1,255}}+)?(?:{_SUFFIXES})\b)", re.IGNORECASE)
_STEM = regex.lazy(rf"(?<![0-9]){_NUMBER.pattern}([-_][\w-]{{1,255}}+)", re.ASCII)
_ANOTHER_PROJECT = regex.lazy(r"\b(?:[A-Z]{2,}-|IETF )\Z")
_NEVER_EVERYDAY_WORDS = ("adr", "rfc")
_GOES_ON = regex.lazy("[0-9a-z-]")
_IN_A_STAMP = regex.lazy("(?<=[0-9][-.:])")
_OPENS_A_STAMP = regex.lazy("[-:][0-9]")
_LONGEST_RANGE = 100


class Form(Enum):
    SHORT = "`ADR 12`, one of `ADRs 11, 12`, `adr: [12]` or `supersedes: 12`"
    DOUBTFUL = "`IETF RFC 12`, `adr = 12` in code, or a label that is an everyday word: `task 12`"
    RANGE = "an end of `ADRs 10-12`"
    IDENTIFIER = "part of a longer name: `test_adr_12`"
    PATH = "`adr/0012`, or a record's name"


class Citation(NamedTuple):
    """`start` and `end` are those of the number alone, with its sub-number."""

    number: int
    sub: str
    start: int
    end: int
    form: Form


class Grammar:
    """How one series is cited. Make it once for many texts."""

    def __init__(self, series: Series, labels: Iterable[str] = (), known: Iterable[Name] = ()) -> None:
        """`labels` are any beside the series' own. The `known` names are citations wherever they are spelled out."""
        self._series = series
        self._labels = sorted({*series.labels, *labels}, key=lambda label: (-len(label), label))
        self._tails = {(name.number, name.tail.lower()) for name in known if name.tail}
        self._folder = filename_of(series.folder).lower()
        label = "|".join(map(re.escape, self._labels))
        self._labelled = re.compile(rf"({label})(s?)({_GAP})({_LIST})", re.IGNORECASE)
        self._field = re.compile(
            rf"{WORD_START}(?:{label})s?(?:[-_]?(?:id|number|ref)s?)?{_ASSIGNED}({_VALUES})", re.IGNORECASE
        )
        self._in_folder = re.compile(rf"{WORD_START}{re.escape(self._folder)}/{_NUMBER.pattern}", re.IGNORECASE)

    def citations(self, text: str, path: str = "") -> list[Citation]:
        """Each citation in a text, in order. `path` is its file, if it has one: a record may leave out the label."""
        found: dict[int, Citation] = {}
        for citation in self._in_every_form(text, path):
            if citation.start not in found or citation.form is Form.SHORT:
                found[citation.start] = citation
        return [found[start] for start in sorted(found) if not _DATE.match(text, start)]

    def _in_every_form(self, text: str, path: str) -> Iterator[Citation]:
        lowered = text.lower()  # a plain search is many times quicker than a pattern that finds nothing
        if any(label in lowered for label in self._labels):
            for match in self._labelled.finditer(text):
                yield from _after_a_label(match)
            for match in self._field.finditer(text):  # in code, `adr: 12` may be a count
                lead = text[max(match.start() - 40, 0) : match.start()].rpartition("\n")[2]
                is_sure = layouts.is_document(path) and re.fullmatch(r"[\s*:-]*(?:\w+[-_])?", lead)
                for number in _values_in(match):
                    yield _citation(number, Form.SHORT if is_sure or is_padded(number[1]) else Form.DOUBTFUL)
        paths = [*self._in_folder.finditer(text)] if self._folder and f"{self._folder}/" in lowered else []
        if path and self._series.covers(path):
            yield from (
                _citation(number, Form.SHORT) for match in _RELATED.finditer(text) for number in _values_in(match)
            )
            paths += () if self._series.prefix else _FILENAME.finditer(text)
        if self._tails:
            paths += [match for match in _STEM.finditer(text) if (int(match[1]), match[3].lower()) in self._tails]
        yield from (_citation(match, Form.PATH) for match in paths)


def _citation(number: re.Match[str], form: Form) -> Citation:
    sub = number[2] or ""
    return Citation(int(number[1]), sub.lower(), number.start(1), number.end(1) + len(sub), form)


def _form_after(match: re.Match[str], padded: bool) -> Form | None:
    label, gap = match[1], match[3]
    before = match.string[max(match.start() - 20, 0) : match.start()]
    after = match.string[match.end() : match.end() + 2]
    if re.search(r"(?<!\\)[A-Za-z0-9]\Z", before):  # `useAdr12` and `testadr0012`, but not `quadr 12`
        return Form.IDENTIFIER if (padded or label[0].isupper()) and gap in ("", "_") else None
    if "/" in gap and "\n" not in gap:
        return Form.PATH
    if "_" in gap or re.search(r"[A-Za-z0-9]_\Z", before) or (not gap and re.match("[A-Za-z]", after)):
        return Form.IDENTIFIER
    if _ANOTHER_PROJECT.search(before):
        return Form.DOUBTFUL
    if padded:
        return Form.SHORT
    is_a_word = label.lower() not in _NEVER_EVERYDAY_WORDS and not label.isupper()
    if _TIGHT_GAP.fullmatch(gap):
        return Form.DOUBTFUL if is_a_word and " " in gap else Form.SHORT
    if _WRAPPED_GAP.fullmatch(gap):
        may_number_a_list = after in (". ", ") ")
        return Form.DOUBTFUL if is_a_word or may_number_a_list else Form.SHORT
    return Form.DOUBTFUL if _LOOSE_GAP.fullmatch(gap) else None


def _after_a_label(match: re.Match[str]) -> Iterator[Citation]:
    """The numbers that belong to its list. Unpadded ones need a plural, as in `ADRs 1, 2`."""
    text = match.string
    first, *rest = _NUMBER.finditer(text, *match.span(4))
    listed, ends_of_ranges = [first], set()
    for number in rest:
        if _RANGE_MARK.fullmatch(text, listed[-1].end(), number.start()):
            # `10-12` is a range, but not the number and the time in `PROP-010-235959`, or `0010-12-factor`.
            if _GOES_ON.match(text, number.end()) or not 0 < int(number[1]) - int(listed[-1][1]) <= _LONGEST_RANGE:
                break
            ends_of_ranges |= {listed[-1], number}
        elif not (match[2] or is_padded(number[1])):
            break
        listed.append(number)
    for number in listed:
        if form := _form_after(match, is_padded(number[1])):
            yield _citation(
                number, Form.RANGE if form in (Form.SHORT, Form.DOUBTFUL) and number in ends_of_ranges else form
            )


def _values_in(field: re.Match[str]) -> Iterator[re.Match[str]]:
    """A field's numbers, less the parts of a date, a time or a version."""
    numbers = _NUMBER.finditer(field.string, *field.span(field.lastindex or 1))
    return (
        one
        for one in numbers
        if not (_IN_A_STAMP.match(one.string, one.start()) or _OPENS_A_STAMP.match(one.string, one.end()))
    )
