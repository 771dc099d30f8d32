"""Finding where a text mentions one record's number, and how sure we are that it means that record."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple
from urllib.parse import unquote

from floodmark.records import frontmatter, names
from floodmark.records.markups import markdown
from floodmark.records.names import Name

_REACH = 400
# What continues a word. Not \w, since Chinese and Japanese put no space around an id.
_WORDLIKE = "[A-Za-z0-9\xc0-\u024f]"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,99}+\]){0,500}+"
_LINK = re.compile(
    rf"\[({_LABEL})\]\([ \t]*+({markdown.TARGET})"
    r"""|<a\s[^<>]{0,500}?href=["']([^"'<>]{1,999}+)["'][^<>]{0,500}+>((?:[^<]|<(?!/a>)){0,500}+)</a>"""
    r"|\[([^\[\]]{1,500}+)\](?:\[([^\[\]]{0,500}+)\])?"
)
_RELATION = (
    r"(?<![\w-])(?:supersede[sd]|amend(?:s|ed)|replace[sd]|relate[sd]|depends|requires|extend(?:s|ed)|refine[sd]"
    r"|deprecate[sd]|obsolete[sd]|see)(?:[-_ ](?:by|to|on|also|in[-_ ]part|adrs?|rfcs?|records?|decisions?))*"
)
_FIELD_BEFORE = re.compile(rf"""{_RELATION}[*_"]*:[*_]*(?:[\s\["',-]|[0-9]+[a-z]?\b|\band\b)*+$""", re.IGNORECASE)
_PHRASE_BEFORE = re.compile(rf"{_RELATION}\** (?:\| *)?$", re.IGNORECASE)
_ITEMS = r"(?:[0-9]+[a-z]?(?:,?\s+(?:and|or|&)\s+|,\s*|/))"


class Certainty(Enum):
    CERTAIN = "it is this record"
    SHORT = "it is whichever record had the number when the line was written"
    DOUBTFUL = "it may not be a citation at all"


class _Leads(Enum):
    HERE = "to our record"
    TO_A_RIVAL = "to another record with its number"
    ELSEWHERE = "to anything else"


class Mention(NamedTuple):
    """The span of the number alone."""

    start: int
    end: int
    certainty: Certainty
    in_name: bool = False


class Subject(NamedTuple):
    """The record whose mentions are wanted."""

    name: Name
    own: dict[str, Name]
    """Its path, and those of the translations and addenda that move with it."""
    others: dict[str, Name]
    """Every other file that has, or had, its number."""
    labels: tuple[str, ...]
    folders: tuple[str, ...]
    exists: Callable[[str], bool]
    hosted_as: tuple[str, ...]
    """The repository's `owner/name` on its hosts, if it has any."""


class _Link(NamedTuple):
    start: int
    end: int
    labels: tuple[tuple[int, int], ...]
    target: tuple[int, int]


def find(text: str, path: str, subject: Subject) -> list[Mention]:
    name = subject.name
    if str(name.number) not in text:
        return []
    number = re.compile(rf"(?<![0-9])0{{0,30}}{name.number}{re.escape(name.sub)}(?![0-9])", re.IGNORECASE)
    return _Reading(text, path, subject, [match.span() for match in number.finditer(text)]).mentions()


@cache
def _tail_pattern(tail: str) -> re.Pattern[str]:
    """A filename's tail as written or URL-encoded, and nothing that would make it a longer name."""
    spellings = (f"(?:{re.escape(c)}|{''.join(f'%{byte:02X}' for byte in c.encode(errors='replace'))})" for c in tail)
    return re.compile(
        "".join(spellings) + (rf"(?![-_][^\W_]|{_WORDLIKE})" if tail else r"(?=\.(?:md|html)\b)"), re.IGNORECASE
    )


class _Reading:
    def __init__(self, text: str, path: str, subject: Subject, spans: list[tuple[int, int]]) -> None:
        self._text, self._path, self._subject, self._spans = text, path, subject, spans
        self._label = rf"(?:(?<=\\[nt])|(?<![A-Za-z0-9])(?<![A-Za-z0-9]_))({'|'.join(map(re.escape, subject.labels))})"
        # Where a whole name is spelled out, there is no doubt about whose it is.
        self._named: dict[int, Certainty | None] = {}
        for start, end in spans:
            self._read_name(start, end)
        self._ours = sorted(start for start, certainty in self._named.items() if certainty is Certainty.CERTAIN)

    def mentions(self) -> list[Mention]:
        found = []
        for start, end in self._spans:
            certainty = self._named[start] if start in self._named else self._judge(start, end)
            if certainty:
                found.append(Mention(start, end, certainty, start in self._named))
        return found

    def _before(self, start: int) -> str:
        return self._text[max(start - _REACH, 0) : start]

    def _read_name(self, start: int, end: int) -> None:
        text, subject = self._text, self._subject
        candidates = sorted([*subject.own.items(), *subject.others.items()], key=lambda item: -len(item[1].tail))
        for path, name in candidates:
            tail = _tail_pattern(name.tail).match(text, end)
            if tail is None or text[start:end].lower() != (name.digits + name.sub).lower():
                continue
            before = unquote(self._before(start))
            if not before.lower().endswith(name.lead.lower()):
                continue
            before = before[: len(before) - len(name.lead)]
            if not name.lead:
                before = re.sub(rf"(?i){self._label}[-_]?$", "", before)
            if not re.search(rf"(?<!\\){_WORDLIKE}[-_]?$", before):
                self._named[start] = self._whose(path, name, before, tail.end()) if path in subject.own else None
                return

    def _whose(self, path: str, name: Name, before: str, after: int) -> Certainty | None:
        """Our name, unless it is really an image's, a folder's, or that of a namesake in another folder."""
        subject = self._subject
        suffix = re.match(r"(?:\.[A-Za-z0-9]+)+|/[\w-]+\.\w+", self._text[after : after + 300])
        if suffix and suffix[0].lower() not in (".md", ".html"):
            return None
        if self._text[after : after + 1] == "/" and subject.exists(path[:-3]):
            return None
        folder = re.split(r"[^\w./%~:@+\\-]", before)[-1].replace("\\", "/")
        folder = folder[: folder.rfind("/") + 1]
        if "://" in folder and re.search(r"/(?:[0-9a-f]{7,64}|v[0-9][\w.-]*)/", folder):
            return None  # a permalink: at that commit or tag the old name is the right one
        is_ours = not subject.hosted_as or any(f"/{hosted}/" in folder.lower() for hosted in subject.hosted_as)
        if not is_ours and re.search(r"://.*/(?:blob|tree|raw|src)/|://raw\.", folder):
            return Certainty.DOUBTFUL  # many repositories have a 0001-record-architecture-decisions.md
        here = posixpath.dirname(self._path)
        places = [posixpath.normpath(posixpath.join(base, folder, name.filename)).lstrip("/") for base in (here, "")]
        found = next((place for place in places if place == path or subject.exists(place)), None)
        if found and (suffix or folder):
            return Certainty.CERTAIN if found == path else None
        if any(other.filename == name.filename for other in subject.others.values()):
            return Certainty.DOUBTFUL  # the same filename, in the archive
        in_our_folder = names.filename_of(folder.rstrip("/")) == names.filename_of(posixpath.dirname(path))
        return Certainty.CERTAIN if name.tail or name.lead or in_our_folder else None

    def _judge(self, start: int, end: int) -> Certainty | None:
        text, before = self._text, self._before(start)
        if re.match(rf"{_WORDLIKE}|\.[0-9]", text[end : end + 2]):  # a sub-number, or a longer word
            return None
        if start in self._identity:
            return Certainty.CERTAIN if self._path in self._subject.own else None
        cited = self._cited(start, end, before)
        link = self._link_at(start)
        if link and link.target[0] <= start < link.target[1]:
            return None
        if link and (leads := self._leads(link)) is not _Leads.ELSEWHERE:
            return Certainty.CERTAIN if leads is _Leads.HERE and (cited or self._is_label(link, start, end)) else None
        if link and cited and "://" in text[link.target[0] : link.target[1]]:
            return Certainty.DOUBTFUL  # [RFC 793](https://...) is whatever is at that address
        if text[start] == "0" and before.endswith(f"{self._subject.folders[0]}/") and self._subject.folders[0]:
            return Certainty.SHORT if re.match(r"-?\*|(?![-_/]|\.\w)", text[end : end + 2]) else None
        row = {self._leads(link) for link in self._row_links(start, end)}
        if row == {_Leads.HERE}:
            return Certainty.CERTAIN
        if row == {_Leads.TO_A_RIVAL}:
            return None
        if _Leads.HERE in row:  # among other links, so it is at least a citation
            return Certainty.SHORT
        return self._with_suffix(end, before) if cited is Certainty.SHORT else cited

    def _is_label(self, link: _Link, start: int, end: int) -> bool:
        """`[0044]` and `[44. Title]` name the record. `[44 replicas]` and `[at 04:00]` do not."""
        first, last = next(((first, last) for first, last in link.labels if first <= start < last), (start, end))
        opens = not self._text[first:start].strip("*_`# ") and re.match(
            r"[*_`]*(?:$|[.:)] | [-–—] )", self._text[end:last]
        )
        return bool(opens) or (self._text[start] == "0" and end - start > 2)

    def _cited(self, start: int, end: int, before: str) -> Certainty | None:
        """Whether the words around a number make it a short citation."""
        padded = self._text[start] == "0" and end - start > 1
        in_range = re.match(r"(?:[-–]|\.\.)[0-9]{1,5}(?![0-9a-z-])", self._text[end : end + 10])
        gap = r"\**(?:[-‑– \xa0]?#?|:?\**\s+(?:[>#*/]+ *)?)" if padded else r"[-‑– \xa0]?#?"
        listed = rf"(?:s?{gap}{_ITEMS}+|s?{gap})" if padded else rf"(?:s{gap}{_ITEMS}*|{gap})"
        if found := re.search(rf"(?i){self._label}{listed}$", before[-200:]):
            everyday_word = found[1].lower() not in ("adr", "rfc") and not found[1].isupper() and " " in found[0]
            other_project = re.search(r"\b(?:[A-Z]{2,}-|IETF )$", before[: len(before) - len(found[0])])
            return (
                Certainty.DOUBTFUL if in_range or other_project or (everyday_word and not padded) else Certainty.SHORT
            )
        in_series = posixpath.dirname(self._path) in self._subject.folders
        in_date = re.search(r"[0-9][-.:]$", before) or re.match(r"[-:][0-9]", self._text[end : end + 2])
        if in_series and not in_date and (_FIELD_BEFORE.search(before) or (padded and _PHRASE_BEFORE.search(before))):
            return Certainty.SHORT
        return None

    def _with_suffix(self, end: int, before: str) -> Certainty | None:
        """Part of a slug or a time may settle whose a short id is. In a path it is no citation."""
        after = self._text[end : end + _REACH]
        word = re.split(r"[^\w./%~:@+#-]", before)[-1]
        is_list = re.fullmatch(r"(?:[A-Za-z]*-?[0-9]+/)+[A-Za-z]*-?", word)
        if re.match(r"(?a)[\w/-]*\.[A-Za-z]{2,4}\b", after) or (re.search(r"\w/|^[./]+/", word) and not is_list):
            return None
        if re.match("/[a-z]", after):
            return Certainty.DOUBTFUL
        suffix = re.match(r"-[a-z0-9-]*[a-z0-9]", after)
        if suffix is None:
            return Certainty.SHORT
        ours = f"{suffix[0]}-" in f"{self._subject.name.tail}-"
        theirs = any(f"{suffix[0]}-" in f"{other.tail}-" for other in self._subject.others.values())
        if ours != theirs:
            return Certainty.CERTAIN if ours else None
        return Certainty.DOUBTFUL if suffix[0].count("-") > 1 and not ours else Certainty.SHORT

    @cached_property
    def _identity(self) -> set[int]:
        """In a file that has this number, where it gives its own: the heading, the id and the title."""
        name = names.parse(names.filename_of(self._path))
        if name is None or name.key != self._subject.name.key:
            return set()
        text, head = self._text, frontmatter.read(self._text)
        keys = "|".join(map(re.escape, ("id", "number", "nav_order", "slug", *self._subject.labels)))
        block = text[: head.body] if head.fence or head.fault == "absent" else text[:4096]
        found = {m.end() for m in re.finditer(rf"""(?im)^["']?(?:{keys})["']? *:\s*[^\n0-9]*(?=[0-9])""", block)}
        titles = [match.span(1) for match in re.finditer(r"""(?im)^title *: *["']?([^\r\n]*)""", block)]
        for start, end in filter(None, (*titles, markdown.title_span(text, head.body))):
            if (number := markdown.heading_number(text[start:end])) and number.label in ("", *self._subject.labels):
                found.add(start + number.start)
        return found

    @cached_property
    def _links(self) -> list[_Link]:
        return list(self._read_links())

    def _read_links(self) -> Iterator[_Link]:
        defined = {match[1].lower(): match.span(2) for match in markdown.DEFINITION.finditer(self._text)}
        for match in _LINK.finditer(self._text):
            if match[2] or match[3]:
                label, target = (1, 2) if match[2] else (4, 3)
                yield _Link(*match.span(), (match.span(label),), match.span(target))
            elif span := defined.get((match[6] or match[5]).lower()):
                yield _Link(*match.span(), (match.span(5), match.span(6)), span)

    def _link_at(self, position: int) -> _Link | None:
        index = bisect_right(self._links, position, key=lambda link: link.start) - 1
        return self._links[index] if index >= 0 and position < self._links[index].end else None

    def _leads(self, link: _Link) -> _Leads:
        start, end = link.target
        if bisect_right(self._ours, end) > bisect_right(self._ours, start - 1):
            return _Leads.HERE
        name = names.parse(names.filename_of(unquote(self._text[start:end].strip("<>").partition("#")[0])))
        return _Leads.TO_A_RIVAL if name and name.key == self._subject.name.key else _Leads.ELSEWHERE

    def _row_links(self, start: int, end: int) -> list[_Link]:
        """The links in a table row, if the number fills a cell of it."""
        before, after = self._before(start).rpartition("\n")[2], self._text[end : end + 10 * _REACH].partition("\n")[0]
        opens = re.search(rf"(?i)(?:^|\|)[\s*_`]*(?:{self._label}[- ]?)?#?$", before)
        # An unpadded figure in a later cell is a count, a size or a version.
        is_figure = self._text[start] != "0" and opens and not opens[1] and before[: opens.start()].strip()
        if is_figure or not (opens and re.match(r"[\s*_`]*\|", after)):
            return []
        first, last = (
            bisect_right(self._links, at, key=lambda link: link.start)
            for at in (start - len(before) - 1, end + len(after))
        )
        return self._links[first:last]
