"""Pointing a document's links at where their targets went."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from floodmark.citations.grammar import Form, Grammar
from floodmark.citations.links import Link, Links
from floodmark.citations.whereabouts import place_in
from floodmark.records import frontmatter, markups, metadata
from floodmark.records.markups import markdown
from floodmark.records.markups.commonmark import Span
from floodmark.records.names import Name
from floodmark.records.numerals import heading_number
from floodmark.records.series import Series

_NOT_IN_A_TARGET = re.compile(r"""[\s()<>\[\]#?%"'`|,]""")


class Relink(NamedTuple):
    """Both paths are from the root."""

    series: Series
    old: str
    new: str


def repointed(text: str, path: str, relinks: Mapping[str, Relink], git_prefix: str = "") -> str:
    """The text of the document at `path`, with its links to each of these targets, and their labels, mended."""
    body = frontmatter.read(text).body
    labelled: dict[int, list[Link]] = {}
    for link in Links(text).between(body, len(text)):
        labelled.setdefault(link.target[0] + text.startswith("<", link.target[0]), []).append(link)
    defined = {definition[1].lower() for definition in markdown.DEFINITION.finditer(text)}
    changes: dict[Span, str] = {}
    for start, end in markups.of(path).link_spans(text[body:]):
        written = text[body + start : body + end]
        if relink := relinks.get(metadata.linked_path(written)):
            changes[body + start, body + end] = _retargeted(written, path, relink, git_prefix)
            links = labelled.get(body + start, [])
            labels = _relabelled(text, links, relink)
            if not _would_be_hijacked(links, labels.values(), defined):
                changes.update(labels)
    return _spliced(text, changes)


def respelled(digits: str, new: Name) -> str:
    """Another record's number in place of these digits, padded if they were."""
    is_padded = digits[0] == "0" or len(digits) == len(new.digits)
    return str(new.number).zfill(len(digits) if is_padded else 0) + new.sub


def _retargeted(written: str, source: str, relink: Relink, git_prefix: str) -> str:
    """As it was written: from the top or from here, with its `./`, its last `/` and its fragment."""
    old = re.split("[#?]", written)[0]
    new = posixpath.relpath(f"/{relink.new}", posixpath.dirname(f"/{source}"))
    if old.startswith("/"):
        new = f"/{git_prefix if old.startswith(f'/{git_prefix}') else ''}{relink.new}"
    elif old.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    if old.endswith("/"):
        new += "/"
    return _NOT_IN_A_TARGET.sub(lambda character: quote(character[0]), new) + written[len(old) :]


def _relabelled(text: str, links: list[Link], relink: Relink) -> dict[Span, str]:
    """A label that kept the old number would name the rival. A definition's label changes wherever it is used."""
    old, new = place_in(relink.series, relink.old), place_in(relink.series, relink.new)
    if old is None or new is None:
        return {}
    labels = {span: text[span[0] : span[1]] for link in links for span in link.labels if span[0] >= 0}
    changes = {}
    for span, label in labels.items():
        if (mended := _label_for(label, old.name, new.name, relink.series)) != label:
            changes[span] = mended
    return changes


def _would_be_hijacked(links: list[Link], labels: Iterable[str], defined: set[str]) -> bool:
    """Under a label that has a definition already, a reference would lead wherever that does."""
    is_by_reference = any(len(link.labels) > 1 for link in links)
    return is_by_reference and any(label.lower() in defined for label in labels)


def _label_for(label: str, old: Name, new: Name, series: Series) -> str:
    if old.tail and old.stem in label:
        return label.replace(old.filename, new.filename) if old.filename in label else label.replace(old.stem, new.stem)
    if old.key == new.key:
        return label
    changes = {}
    for start in _starts_of_numbers(label, series):
        number = re.compile(rf"(0*{old.number}){re.escape(old.sub)}(?![0-9A-Za-z]|\.[0-9])").match(label, start)
        if number:
            changes[number.span()] = respelled(number[1], new)
    return _spliced(label, changes)


def _starts_of_numbers(label: str, series: Series) -> Iterator[int]:
    """Those that name a record: `12`, `12. Cache`, `see ADR 12`; but not `12 reasons`."""
    bare = label.strip("*_`# ")
    if bare.isdigit():
        yield label.index(bare)
    elif opening := heading_number(bare):
        yield label.index(bare) + opening.start
    yield from (found.start for found in Grammar(series).citations(label) if found.form is not Form.IDENTIFIER)


def _spliced(text: str, changes: Mapping[Span, str]) -> str:
    """Of two that overlap, as an image does with the label that it is in, the first is made."""
    parts, position = [], 0
    for (start, end), written in sorted(changes.items()):
        if start >= position:
            parts += [text[position:start], written]
            position = end
    return "".join(parts) + text[position:]
