"""From what someone typed to the record that they mean."""

import re
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.records import names, store
from floodmark.records.numerals import SUB
from floodmark.records.store import Inventory, Record

_TYPED = re.compile(rf"(?:([a-z][a-z-]*?)[-_ ]?)?#?([0-9]{{1,30}})({SUB})?(?:[-_ .]+(.*))?")


class Resolution(NamedTuple):
    is_id: bool
    """Whether the text is shaped like an id of one of the project's series at all."""
    records: list[Record]


def resolve_id(project: Project, text: str) -> Resolution:
    """The records that an id, part of one, a filename or a path could mean."""
    return among(project, store.load_all(project), text)


def among(project: Project, inventories: list[Inventory], text: str) -> Resolution:
    typed = text.strip().replace("\\", "/")
    filename = names.filename_of(typed)
    if "/" in typed and filename.lower().endswith(".md"):
        places = {Path(typed).resolve(), project.locate(typed).resolve()}
        named = [r for found in inventories for r in found.records if r.name.filename == filename]
        return Resolution(bool(names.parse(filename)), [r for r in named if project.locate(r.path).resolve() in places])
    stem = filename.lower().removesuffix(".md")
    match = _TYPED.fullmatch(stem)
    if match is None:
        return Resolution(False, [])
    label, digits, sub, rest = match.groups("")
    chosen = [found for found in inventories if not label or label in found.labels()]
    numbered = [record for found in chosen for record in found.records if record.name.key == (int(digits), sub)]
    # A whole id wins over ids that merely contain it. A short id never does: PROP-006.md may have a twin.
    whole = [r for r in numbered if r.name.tail.lstrip("-_. ").lower() == rest and (rest or stem != filename.lower())]
    return Resolution(bool(chosen), whole or [record for record in numbered if rest in record.name.tail.lower()])


def one_record(project: Project, text: str, inventories: list[Inventory] | None = None) -> Record:
    """The one record meant. It refuses rather than guess."""
    found = among(project, inventories or store.load_all(project), text)
    if len(found.records) > 1:
        listed = ", ".join(record.path for record in found.records)
        raise RefusalError(f"'{text}' matches {len(found.records)} records: {listed}", "give the full id, or the path")
    if not found.records:
        reason = f"no record matches '{text}'" if found.is_id else f"'{text}' is not the id of a record"
        raise RefusalError(reason, "see them with: floodmark list --all")
    return found.records[0]
