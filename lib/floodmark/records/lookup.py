"""From what someone typed, linked to or named in a relation, to the record that they mean."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Id
from floodmark.project import Project
from floodmark.records import layouts, names, store
from floodmark.records.metadata import relation_lines, target_path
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
    if not (parsed := parse_typed(names.filename_of(typed))):
        return Resolution(False, [])
    number, rest = parsed
    chosen = [one for one in inventories if number.label in ("", *one.labels)]
    fitting = [record for one in chosen for record in one.by_key.get(number.key, ()) if rest in record.name.words]
    # A whole id wins; a short one may still have a twin.
    whole = [record for record in fitting if record.name.words == rest and (rest or layouts.is_document(typed))]
    return Resolution(bool(chosen), whole or fitting)


def parse_typed(typed: str) -> tuple[Id, str] | None:
    """The id that someone typed, and in lower case the part of the name that they gave after it."""
    stem = unicodedata.normalize("NFC", layouts.without_suffix(typed.strip()).lower())
    number = ids.at(stem)
    return (number, stem[number.end :].lstrip("-_ .")) if number else None


def at_path(project: Project, records: list[Record], typed: str) -> list[Record]:
    """The records at a typed path: a document's or a folder's, from here or from the root."""
    places = {_as_found(Path(typed)), _as_found(project.locate(typed))}
    alike = (record for record in records if record.number == 0 or record.name.digits in typed)
    return [one for one in alike if any(_as_found(project.locate(path)) in places for path in (one.path, one.entry))]


def _as_found(place: Path) -> str:
    """A path in a form that can be compared: its folder's links followed, and its accents composed."""
    return unicodedata.normalize("NFC", str(place.parent.resolve() / place.name))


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
    if not record.is_a_proposal:
        raise RefusalError(f"{record.path} is not a proposal, and this is only for proposals")
    return record


def link_destination(source: str, target: str, git_prefix: str = "") -> str:
    """The path from the root that a link in `source` leads to. `target` is the path in the link, or an address."""
    if target.startswith("/"):
        return posixpath.normpath(target).lstrip("/").removeprefix(git_prefix)
    return target if "://" in target else posixpath.normpath(f"{source}/../{target}")


def link_target(source: str, path: str) -> str:
    """What a link in `source` gives as its target, to lead to `path`."""
    return escaped_target(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}"))


def escaped_target(path: str) -> str:
    return re.sub(r"""[\s()<>\[\]#?%"`|]""", lambda special: quote(special[0]), path)


def title_of(record: Record) -> str:
    """Without the record's own id, which a link's label gives already."""
    own = ids.at(record.title)
    if own is None or own.is_plain or own.key != record.key or own.label not in ("", *record.series.labels):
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
    unknown_successors: list[str]
    """The ids, as written, that no record has."""


class Successions:
    """Which records supersede which."""

    def __init__(self, inventories: list[Inventory]) -> None:
        self._inventories = {inventory.series.name: inventory for inventory in inventories}
        self._records = store.all_records(inventories)

    def said_by(self, record: Record, document: Document | None = None) -> Succession:
        """As the record has it, or else as this version of it does. A number with no link is of its own series."""
        found, inventory = Succession([], [], []), self._inventories[record.series.name]
        for line in filter(
            None, (relation_lines(document) if document else record.metadata.relation_lines).split("\n")
        ):
            side = found.supersedes if line[0] == ">" else found.superseded_by
            written = line[2:]
            typed, named = ids.at(written), []
            if line[1] == "L":
                named = list(filter(None, [self._by_path.get(link_destination(record.path, target_path(written)))]))
            elif typed and typed.label in ("", *inventory.labels):
                numbered = inventory.by_key.get(typed.key, [])  # if two share the number, it has to give the whole name
                named = [one for one in numbered if len(numbered) == 1 or (one.name.tail and one.id in written)]
                found.unknown_successors.extend([written] if line[0] == "<" and not numbered and typed.key[0] else [])
            side += [other for other in named if other.path != record.path and other not in side]
        return found

    @cached_property
    def pairs(self) -> list[tuple[Record, Record]]:
        """Each record and one that it supersedes, whichever of the two says so. A rejected one only meant to."""
        found = []
        for record in self._records:
            if record.metadata.relation_lines:
                said = self.said_by(record)
                if record.meaning not in ("rejected", "withdrawn"):
                    found += [(record, old) for old in said.supersedes]
                found += [(new, record) for new in said.superseded_by]
        return list(dict.fromkeys(found))

    def supersedes(self, record: Record) -> list[Record]:
        return self._of_each[record.path].supersedes

    def superseded_by(self, record: Record) -> list[Record]:
        return self._of_each[record.path].superseded_by

    def successors(self, record: Record) -> list[Record]:
        """What has taken its place, and what has taken theirs, the last at the end. Empty unless it is superseded."""
        found = [record]
        for one in found:  # it grows
            if one.meaning == "superseded":
                found += [new for new in self.superseded_by(one) if new not in found]
        return found[1:]

    @cached_property
    def _of_each(self) -> dict[str, Succession]:
        found = defaultdict[str, Succession](lambda: Succession([], [], []))
        for new, old in self.pairs:
            found[new.path].supersedes.append(old)
            found[old.path].superseded_by.append(new)
        return found

    @cached_property
    def _by_path(self) -> dict[str, Record]:
        return by_spelling(self._records)
