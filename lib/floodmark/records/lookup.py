"""From what someone typed to the record that they mean."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import RefusalError
from floodmark.markup import ids
from floodmark.markup.ids import Id
from floodmark.project import Project
from floodmark.records import layouts, names, store
from floodmark.records.store import Inventory, Record
from floodmark.support.commands import to_run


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
        found = _at_path(project, inventories, typed)
        if found or layouts.is_document(typed):
            return Resolution(bool(found or layouts.split(typed)), found)
    return _by_id(inventories, names.filename_of(typed).lower())


def _by_id(inventories: list[Inventory], filename: str) -> Resolution:
    typed = parse(filename)
    if typed is None:
        return Resolution(False, [])
    number, rest = typed
    chosen = [found for found in inventories if not number.label or number.label in found.labels]
    numbered = [record for found in chosen for record in found.records if record.name.key == number.key]
    return Resolution(bool(chosen), _narrowed(numbered, rest, is_filename=layouts.is_document(filename)))


def parse(typed: str) -> tuple[Id, str] | None:
    """The id that someone typed, and in lower case the part of the name that they gave after it."""
    stem = unicodedata.normalize("NFC", layouts.without_suffix(typed.strip()).lower())
    number = ids.at(stem)
    return (number, stem[number.end :].lstrip("-_ .")) if number else None


def _at_path(project: Project, inventories: list[Inventory], typed: str) -> list[Record]:
    """By its document's path, or its folder's; from here, or from the root."""
    places = {_as_found(Path(typed)), _as_found(project.locate(typed))}
    found = []
    for record in (record for inventory in inventories for record in inventory.records):
        own = (record.path, layouts.entry_of(record.path, record.name))
        if record.name.digits in typed and places.intersection(_as_found(project.locate(path)) for path in own):
            found.append(record)
    return found


def _as_found(place: Path) -> str:
    """With links to its folder followed, and its accents composed."""
    return unicodedata.normalize("NFC", str(place.parent.resolve() / place.name))


def _narrowed(numbered: list[Record], rest: str, *, is_filename: bool) -> list[Record]:
    """A whole id wins over ids that merely contain it. A short id never does: PROP-006.md may have a twin."""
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
