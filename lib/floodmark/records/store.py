"""A series' records as one snapshot has them, and editing one of them on disk."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.markup import ids, statuses
from floodmark.markup.document import Document
from floodmark.markup.ids import Key
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.metadata import Metadata
from floodmark.records.names import Name
from floodmark.records.scheme import Transition
from floodmark.records.series import entries, folder_names
from floodmark.records.series.definition import Series
from floodmark.records.trees import OnDisk, Tree
from floodmark.support.errors import RefusalError
from floodmark.support.tally import grouped
from floodmark.support.words import some

_BESIDE = "it lies beside the series' folder, where no number counts"


class Record(NamedTuple):
    path: str
    name: Name
    metadata: Metadata
    series: Series

    @property
    def id(self) -> str:
        return self.name.stem

    @property
    def number(self) -> int:
        return self.name.number

    @property
    def key(self) -> Key:
        return self.name.key

    @property
    def has_right_id(self) -> bool:
        return self.metadata.id == self.name.stem or self.series.scheme.has_right_id(self.name, self.metadata.id)

    @property
    def title(self) -> str:
        return self.metadata.title or self.name.slug.replace("-", " ")

    @property
    def is_a_proposal(self) -> bool:
        return self.series.scheme.id_is_stem

    @property
    def status(self) -> str:
        """Its own word, in lower case."""
        return self.metadata.status

    @property
    def meaning(self) -> str:
        """The usual word for its status, which is what every verb goes by."""
        return statuses.meaning(self.status)

    @property
    def stage(self) -> str:
        return statuses.stage(self.status)

    def transition(self, action: str) -> Transition:
        """What an action does to it. One that its scheme lacks is refused."""
        known = self.series.scheme.transitions
        if action not in known:
            raise RefusalError(f"'{action}' does not apply to {self.id}", f"its actions are: {', '.join(known)}")
        return known[action]

    @property
    def entry(self) -> str:
        """The path of its file, or of its folder if it is one."""
        return layouts.entry_of(self.path, self.name)


class Inventory:
    """A series' files as one snapshot has them."""

    def __init__(self, series: Series, snapshot: Tree) -> None:
        self.series, self.snapshot = series, snapshot
        listing = series.listing(snapshot)
        self.held = held = held_in(series, snapshot, listing)
        """Every file that holds a number: the records, and their translations, addenda and forwarding stubs."""
        self.others = sorted(path for path in listing if path not in held)
        """The rest of what is in the series' folders."""
        self._not_read = layouts.unread_among(held)
        self._parts = _parts_of_records(held)
        paths = _documents_of_records(held, {*self._not_read, *self._parts})
        described = zip(paths, snapshot.metadata(series.folder, paths), strict=True)
        self.records = [Record(path, held[path], said, series) for path, said in described if not said.is_pointer]
        if beside := [path for path in self.others if path.endswith(layouts.METADATA_FILES)]:
            told = zip(beside, snapshot.metadata(series.folder, beside, "beside"), strict=True)
            given: dict[str, Any] = {
                posixpath.dirname(path): {"status": said.status, "status_file": path}
                for path, said in told
                if said.status
            }
            for at, record in enumerate(self.records):
                if not record.status and record.entry in given:
                    self.records[at] = record._replace(metadata=record.metadata._replace(**given[record.entry]))

    @cached_property
    def unread(self) -> list[str]:
        """Those of `held` that look numbered, but cannot be read. One that an archive has dated is no fault alone."""
        named = ((path, self.held[path]) for path in self._not_read if path not in self._parts)
        return [path for path, name in named if not names.is_dated(name.filename) or name.key in self.by_key]

    def set_aside(self) -> dict[str, str]:
        """Each numbered file in the series' folders that is neither a record nor unread, and why."""
        found = {path: self._why_not_held(path) for path in self.others if is_numbered(self.series, path)}
        project, parent = self.snapshot.project, posixpath.dirname(self.series.folder)
        stages = filter(folder_names.is_stage, project.list_folder(project.root / parent))
        for stage in ("", *stages) if self.series.folder else ():
            folder = posixpath.join(parent, stage)
            for name in filter(None, map(names.parse, project.list_folder(project.root / folder))):
                if self.series.admits(name) and not entries.is_weak(name):
                    found[posixpath.join(folder, name.filename)] = _BESIDE
        if len(self.held) > len(self.records):
            for path in self.held.keys() - {record.path for record in self.records} - set(self.unread):
                found[path] = "it only points to another record, or is a second main document; its number counts"
                if path in self._parts:
                    found[path] = f"its name makes it part of {self._parts[path].filename}"
                elif path in self._not_read:
                    found[path] = "it was archived under a date; its number counts"
        return found

    def _why_not_held(self, path: str) -> str:
        series, name = self.series, _name_of_any(path)
        if not entries.is_any_document(path):
            return "it is no document, so it is taken for an asset"
        if _is_in_a_numbered_folder(series, path) and not layouts.is_main_document(names.filename_of(path)):
            return "it is one of the files of a numbered folder"
        if name is None:
            return "it is named by date" if names.is_dated(names.filename_of(path)) else "its name is not a record's"
        if not series.covers(path):
            return "its folder is excluded, counts for itself, or is for examples, translations or working papers"
        if not series.admits(name):
            return "it has another prefix"
        is_a_copy = name.key in self.by_key and not layouts.is_document(path)
        return "it is a record in another format" if is_a_copy else "its number is not written like the records'"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What a record is called: the series' own labels, and any that its headings put before their number."""
        headed = (record for record in self.records if record.metadata.heading_label)
        used = {r.metadata.heading_label for r in headed if ids.key_of(r.metadata.heading_id) == r.name.key}
        return (*self.series.labels, *sorted(used - set(self.series.labels)))

    @cached_property
    def by_key(self) -> dict[Key, list[Record]]:
        return grouped(self.records, lambda record: record.key)

    def document(self, path: str) -> Document:
        return Document(path, self.snapshot.text(path))

    def documents(self) -> Iterator[Document]:
        """The records', the latest first."""
        return starmap(Document, self.snapshot.texts([record.path for record in reversed(self.records)]).items())


def is_numbered(series: Series, path: str) -> bool:
    """In the widest sense for a document. Any other file has to be named as the records are."""
    name = _name_of_any(path)
    if entries.is_any_document(path):
        return bool(name) or names.filename_of(path).lower().removeprefix(series.prefix).lstrip("-_")[:1].isdigit()
    return name is not None and series.admits(name)


def _name_of_any(path: str) -> Name | None:
    return layouts.name_of(path) or names.of_any_file(names.filename_of(path))


def _is_in_a_numbered_folder(series: Series, path: str) -> bool:
    return any(map(names.parse_stem, path.removeprefix(series.folder).split("/")[:-1]))


def load(project: Project, one: Series, snapshot: Tree | None = None) -> Inventory:
    inventory = Inventory(one, snapshot or OnDisk(project))
    guessed = [record for record in inventory.records if record.metadata.guessed_encoding]
    for encoding, records in grouped(guessed, lambda record: record.metadata.guessed_encoding).items():
        project.note(f"not UTF-8, so read as {encoding}, which is a guess: {some([one.path for one in records])}")
    return inventory


def _documents_of_records(held: dict[str, Name], passed_over: set[str]) -> list[str]:
    """One path for each record, in order."""
    by_entry: dict[str, str] = {}
    for path, name in held.items():
        if path not in passed_over:
            by_entry.setdefault(path if name.suffix else posixpath.dirname(path), path)
    return sorted(by_entry.values(), key=lambda path: (held[path].number, held[path].sub, path))


def _parts_of_records(held: dict[str, Name]) -> dict[str, Name]:
    """Each translation, addendum or the like, and the name of its record."""
    holders = Counter([name.number for name in held.values()])
    shared = [path for path, name in held.items() if holders[name.number] > 1]  # few, and only those need grouping
    found = {}
    for paths in grouped(shared, lambda path: held[path].key).values():
        parts = names.companions(held[path] for path in paths)
        # As `ja/0012-cache.md` is.
        translated = [
            path
            for path in paths
            if folder_names.is_of_a_language(Path(layouts.entry_of(path, held[path])).parent.name)
        ]
        originals = {held[path] for path in paths if path not in translated}
        for path in paths:
            name = held[path]
            if name in parts or (name in originals and path in translated):
                found[path] = parts.get(name, name)
    return found


def held_in(series: Series, snapshot: Tree, listing: list[str]) -> dict[str, Name]:
    """What holds the series' numbers: by its name, or as a draft whose name has none, by its id or its heading."""
    held = series.members(listing)
    if series.scheme.prefix or len(held) == len(listing):
        return held
    unnumbered = [path for path in listing if path not in held and layouts.may_be_a_draft(path)]
    drafts = [
        path
        for path in unnumbered
        if not (_is_in_a_numbered_folder(series, path) or layouts.split(path)) and series.covers(path)
    ]
    for path, said in zip(drafts, snapshot.metadata(series.folder, drafts, "drafts"), strict=True):
        given = ids.at(said.id) or ids.at(f"{said.heading_label} {said.heading_id}")
        if given and given.key[0] and (given.label in series.labels or (not given.label and not given.is_plain)):
            filename = names.filename_of(path)
            stem = layouts.without_suffix(filename)
            held[path] = Name(
                filename, f"{stem} ", given.digits, given.sub, "", "", given.key[0], filename[len(stem) :], stem
            )
    return held


def load_all(project: Project, snapshot: Tree | None = None) -> list[Inventory]:
    return [load(project, one, snapshot) for one in series.selected(project, snapshot)]


def all_records(inventories: Iterable[Inventory]) -> list[Record]:
    return [record for inventory in inventories for record in inventory.records]
