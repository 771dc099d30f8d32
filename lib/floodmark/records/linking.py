"""Where a link leads, and what to write to lead to a record."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from floodmark.markup import ids
from floodmark.records import layouts
from floodmark.records.store import Record
from floodmark.support.splice import Span as Span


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
    return re.sub(r"""[\s()<>\[\]#?%"`|]""", lambda special: quote(special[0]), path)


def title_of(record: Record) -> str:
    """Without the record's own id, which a link's label gives already."""
    own = ids.at(record.title)
    if own is None or own.is_plain or own.key != record.name.key or own.label not in ("", *record.series.labels):
        return record.title
    words = re.fullmatch(r"\]?(?:[:.]| [-–—])? +(\S.*)", record.title[own.end :])
    return words[1] if words else record.title


def by_spelling(records: Iterable[Record]) -> dict[str, Record]:
    """Each path that leads to a record. Sites drop the suffix, or make it `.html`."""
    found = {}
    for record in records:
        bare = layouts.without_suffix(record.path)
        for spelling in (record.path, bare, f"{bare}.html", layouts.entry_of(record.path, record.name)):
            found[spelling] = record
    return found
