"""Pointing a document's links at where their targets went."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from floodmark.citations.grammar import Form, Grammar
from floodmark.citations.renames import place_in
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.records import metadata
from floodmark.records.lookup import escaped_target
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.support.splice import Replacement, splice
from floodmark.support.tally import grouped


class Relink(NamedTuple):
    """Both paths are from the root."""

    series: Series
    old: str
    new: str


def repointed(relinks: Mapping[str, Relink], git_prefix: str, document: Document) -> Document:
    """The document with its links to each of these targets, and their labels, pointed at the new one."""
    text = document.text
    defined = {text[slice(*link.name)].lower() for link in document.links} - {""}
    changes = []
    for target, links in grouped(document.links, lambda link: link.target).items():
        relink = relinks.get(metadata.linked_path(text[slice(*target)]))
        if relink is None:
            continue
        changes.append(Replacement(*target, _retargeted(text[slice(*target)], document.path, relink, git_prefix)))
        old = place_in(relink.series, relink.old)
        new = place_in(relink.series, relink.new)
        if old and new:
            spans = {span for link in links for span in (link.label, link.name)}
            labels = [
                Replacement(*span, relabelled(text[slice(*span)], old.name, new.name, relink.series)) for span in spans
            ]
            labels = [label for label in labels if label.text != text[label.start : label.end]]
            # Under a name that has a definition already, a reference would lead wherever that does.
            if links[0].name == (0, 0) or defined.isdisjoint(label.text.lower() for label in labels):
                changes += labels
    return document.edited(*changes)


def relabelled(label: str, old: Name, new: Name, series: Series) -> str:
    """A label that kept the old number would name the rival: `12`, `12. Cache`, `see ADR 12`; but not `12 reasons`."""
    if old.tail and old.stem in label:
        return label.replace(old.filename, new.filename) if old.filename in label else label.replace(old.stem, new.stem)
    cited = Grammar(series).citations(label)
    numbers = [ids.at(label, found.start) for found in cited if found.form is not Form.IDENTIFIER]
    numbers.append(ids.at(label) if label.strip("*_`# ").isdigit() else ids.in_heading(label)[0])
    stale = [number for number in numbers if number and number.key == old.key != new.key]
    return splice(label, (ids.replacement(one, new.digits, new.sub) for one in stale))


def _retargeted(written: str, source: str, relink: Relink, git_prefix: str) -> str:
    """The new target, written like the old: from the top or from here, with its `./`, `/` and fragment."""
    old = re.split("[#?]", written)[0]
    new = posixpath.relpath(f"/{relink.new}", posixpath.dirname(f"/{source}"))
    if old.startswith("/"):
        new = f"/{git_prefix if old.startswith(f'/{git_prefix}') else ''}{relink.new}"
    elif old.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    if old.endswith("/"):
        new += "/"
    return escaped_target(new) + written[len(old) :]
