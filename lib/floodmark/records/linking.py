"""Links with their labels and places, in a document's own markup; and which record a link leads to.

citations/links.py is for any file at all, so it looks for the links of every markup at once.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from floodmark.records import layouts, markups
from floodmark.records.markups import markdown
from floodmark.records.markups.commonmark import Span as Span
from floodmark.records.store import Record

# CommonMark allows no space in a bare target, but some sites do, and people write them.
_TARGET = r"""<[^<>\n]{1,999}+>|(?:[^\s()\[\]]|\([^\s()\[\]]{0,99}+\)| (?=[^\s"'()])){1,999}+"""
_MARKDOWN = (
    rf"\[(?P<label>{markdown.LABEL})\]\([ \t]*+(?P<target>{_TARGET})[^()\n]{{0,200}}+\)",
    r"""<a\s[^<>]{0,500}?href=["'](?P<target>[^"'<>]{1,999}+)["'][^<>]{0,500}+>(?P<label>[^<\n]{0,500}+)</a>""",
)
_PATTERNS = {
    ".rst": (r"(?::doc:)?`(?P<label>[^`<>]{0,500}?)\s*+<(?P<target>[^<>\s]{1,999}+)>`_{0,2}",),
    ".adoc": (
        r"\b(?:link|xref):(?P<target>[^\s\[]{1,999}+)\[(?P<label>[^\[\]\n]{0,500}+)\]",
        r"<<(?P<target>[^\s<>,]{1,999}+),? ?(?P<label>[^<>\n]{0,500}+)>>",
    ),
    ".mediawiki": (r"\[\[(?P<target>[^\[\]|\n]{1,999}+)\|?(?P<label>[^\[\]\n]{0,500}+)\]\]",),
}


class Link(NamedTuple):
    start: int
    end: int
    label: Span
    target: Span

    def written(self, text: str) -> str:
        return text[slice(*self.target)].strip("<>")


def links(text: str, path: str) -> list[Link]:
    """The links that give their target in place, in order. `path` says which markup the text is in."""
    patterns = _PATTERNS.get(markups.suffix_of(path).lower(), _MARKDOWN)
    matches = (match for pattern in patterns for match in re.finditer(pattern, text))
    return sorted(Link(*match.span(), match.span("label"), match.span("target")) for match in matches)


def destination(source: str, target: str) -> str:
    """The path from the root that a link in `source` leads to. An address elsewhere stays as it is."""
    target = unquote(re.split("[#?]", target, maxsplit=1)[0])
    if "://" in target:
        return target
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")


def relative(source: str, path: str) -> str:
    """What a link in `source` gives as its target, to lead to `path`."""
    return escaped(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}"))


def escaped(path: str) -> str:
    return re.sub(r"[\s()\[\]<>|#?%]", lambda special: quote(special[0]), path)


def title_of(record: Record) -> str:
    """Without the record's own id, which a link's label gives already."""
    name = record.name
    own_id = rf"(?:[A-Z][A-Za-z-]*[ -]?0*|0+){name.number}{re.escape(name.sub)}(?:[:.]| [-–—])? +(?=\S)"
    opening = re.match(own_id, record.title)
    is_labelled = opening and re.split(r"[ -]?[0-9]", opening[0])[0].lower() in ("", *record.series.labels)
    return record.title[opening.end() :] if opening and is_labelled else record.title


def by_spelling(records: Iterable[Record]) -> dict[str, Record]:
    """Each path that leads to a record. Sites drop the suffix, or make it `.html`."""
    found = {}
    for record in records:
        bare = layouts.without_suffix(record.path)
        for spelling in (record.path, bare, f"{bare}.html", layouts.entry_of(record.path, record.name)):
            found[spelling] = record
    return found
