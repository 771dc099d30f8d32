"""From what someone typed, linked to or named in a relation, to the record that they mean."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from floodmark.markup import ids
from floodmark.markup.document import Document, Relation, relations
from floodmark.markup.ids import Id
from floodmark.project import Project
from floodmark.records import layouts, names, store
from floodmark.records.store import Inventory, Record
from floodmark.support.errors import RefusalError
from floodmark.support.words import to_run


class Resolution(NamedTuple):
    is_id: bool
    """Whether the text is shaped like an id of one of the project's series at all."""
    records: list[Record]


def resolve_id(project: Project, text: str) -> Resolution:
    """The records that an id, part of one, a filename or a path could mean."""
    return among(project, store.load_all(project), text)


def among(project: Project, inventories: list[Inventory], text: str) -> Resolution:
    typed = text.strip().replace("\\", "/").rstrip("/")
    if "/" in typed:
        found = at_path(project, store.all_records(inventories), typed)
        if found or layouts.is_document(typed):
            return Resolution(bool(found or layouts.split(typed)), found)
    return _by_id(inventories, names.filename_of(typed).lower())


def _by_id(inventories: list[Inventory], filename: str) -> Resolution:
    typed = parse_typed(filename)
    if typed is None:
        return Resolution(False, [])
    number, rest = typed
    chosen = [found for found in inventories if not number.label or number.label in found.labels]
    numbered = [record for found in chosen for record in found.records if record.name.key == number.key]
    return Resolution(bool(chosen), _narrowed(numbered, rest, is_filename=layouts.is_document(filename)))


def parse_typed(typed: str) -> tuple[Id, str] | None:
    """The id that someone typed, and in lower case the part of the name that they gave after it."""
    stem = unicodedata.normalize("NFC", layouts.without_suffix(typed.strip()).lower())
    number = ids.at(stem)
    return (number, stem[number.end :].lstrip("-_ .")) if number else None


def at_path(project: Project, records: list[Record], typed: str) -> list[Record]:
    """The records at a typed path: a document's or a folder's, from here or from the root."""
    places = {_as_found(Path(typed)), _as_found(project.locate(typed))}
    alike = (record for record in records if record.name.number == 0 or record.name.digits in typed)
    return [one for one in alike if any(_as_found(project.locate(path)) in places for path in (one.path, one.entry))]


def _as_found(place: Path) -> str:
    """A path in a form that can be compared: its folder's links followed, and its accents composed."""
    return unicodedata.normalize("NFC", str(place.parent.resolve() / place.name))


def _narrowed(numbered: list[Record], rest: str, *, is_filename: bool) -> list[Record]:
    """The records that fit the rest of what was typed. A whole id wins; a short one may still have a twin."""
    whole = [record for record in numbered if record.name.words == rest]
    if whole and (rest or is_filename):
        return whole
    return [record for record in numbered if rest in record.name.words]


def one_record(project: Project, text: str, inventories: list[Inventory] | None = None) -> Record:
    """The one record meant. It refuses rather than guess."""
    found = among(project, inventories or store.load_all(project), text)
    if len(found.records) > 1:
        listed = ", ".join(record.path for record in found.records)
        raise RefusalError(f"'{text}' matches {len(found.records)} records: {listed}", "give the full id, or the path")
    if not found.records:
        reason = f"no record matches '{text}'" if found.is_id else f"'{text}' is not the id of a record"
        raise RefusalError(reason, f"see them with: {to_run('list --all')}")
    return found.records[0]


def find_proposal(project: Project, record_id: str) -> Record:
    record = one_record(project, record_id)
    if not record.series.scheme.id_is_stem:
        raise RefusalError(f"{record.path} is not a proposal, and this is only for proposals")
    return record


def link_destination(source: str, target: str) -> str:
    """The path from the root that a link in `source` leads to. An address elsewhere stays as it is."""
    target = unquote(re.split("[#?]", target, maxsplit=1)[0])
    if "://" in target:
        return target
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")


def link_target(source: str, path: str) -> str:
    """What a link in `source` gives as its target, to lead to `path`."""
    return escaped_target(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}"))


def escaped_target(path: str) -> str:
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
        for spelling in (record.path, bare, f"{bare}.html", record.entry):
            found[spelling] = record
    return found


class Succession(NamedTuple):
    supersedes: list[Record]
    superseded_by: list[Record]


class SuccessionReader:
    def __init__(self, inventories: list[Inventory]) -> None:
        self._by_path = by_spelling(store.all_records(inventories))

    def said_in(self, document: Document, inventory: Inventory) -> Succession:
        """A number with no link is one of `inventory`."""
        found = Succession([], [])
        for relation in relations(document, inventory.labels):
            side = found.supersedes if relation.is_forward else found.superseded_by
            named = self._named(document, relation, inventory)
            side += [record for record in named if record.path != document.path and record not in side]
        return found

    def _named(self, document: Document, relation: Relation, inventory: Inventory) -> list[Record]:
        """The records that a relation names. If two share the number, it has to give the whole name."""
        if relation.id is None:
            record = self._by_path.get(link_destination(document.path, relation.written))
            return [record] if record else []
        numbered = inventory.by_key.get(relation.id.key, [])
        return [one for one in numbered if len(numbered) == 1 or (one.name.tail and one.id in relation.written)]
