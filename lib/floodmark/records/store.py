"""A series' records as one snapshot has them, and editing one of them on disk."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Key
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.metadata import Metadata
from floodmark.records.names import Name
from floodmark.records.scheme import Transition
from floodmark.records.series.definition import Series
from floodmark.records.trees import OnDisk, Tree
from floodmark.support.errors import RefusalError
from floodmark.support.tally import grouped
from floodmark.support.words import some


class Record(NamedTuple):
    path: str
    name: Name
    metadata: Metadata
    series: Series

    @property
    def id(self) -> str:
        return self.name.stem

    @property
    def has_right_id(self) -> bool:
        return self.metadata.id == self.name.stem or self.series.scheme.has_right_id(self.name, self.metadata.id)

    @property
    def title(self) -> str:
        return self.metadata.title or self.name.slug.replace("-", " ")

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
        self.held = held = series.members(listing)
        """Every file that holds a number: the records, and their translations, addenda and forwarding stubs."""
        self.others = sorted(path for path in listing if path not in held)
        """The rest of what is in the series' folders."""
        self.unread = layouts.unread_among(held)
        """Those of `held` that look numbered, but cannot be read."""
        paths = _documents_of_records(held, self.unread)
        described = zip(paths, snapshot.metadata(series.folder, paths), strict=True)
        self.records = [Record(path, held[path], said, series) for path, said in described if not said.is_pointer]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What a record is called: the series' own labels, and any that its headings put before their number."""
        headed = (record for record in self.records if record.metadata.heading_label)
        used = {r.metadata.heading_label for r in headed if ids.key_of(r.metadata.heading_id) == r.name.key}
        return (*self.series.labels, *sorted(used - set(self.series.labels)))

    @cached_property
    def by_key(self) -> dict[Key, list[Record]]:
        return grouped(self.records, lambda record: record.name.key)

    def document(self, path: str) -> Document:
        return Document(path, self.snapshot.text(path))

    def documents(self) -> Iterator[Document]:
        """The records', the latest first."""
        return starmap(Document, self.snapshot.texts([record.path for record in reversed(self.records)]).items())


def load(project: Project, one: Series, snapshot: Tree | None = None) -> Inventory:
    inventory = Inventory(one, snapshot or OnDisk(project))
    guessed = [record for record in inventory.records if record.metadata.guessed_encoding]
    for encoding, records in grouped(guessed, lambda record: record.metadata.guessed_encoding).items():
        project.note(f"not UTF-8, so read as {encoding}, which is a guess: {some([one.path for one in records])}")
    return inventory


def _documents_of_records(held: dict[str, Name], unread: list[str]) -> list[str]:
    """One path for each record, in order, without translations, addenda and second main documents."""
    passed_over = set(unread)
    # Few numbers are held twice, and only those need grouping.
    holders = Counter([name.number for name in held.values()])
    beside: set[Name] = set()
    for group in grouped([name for name in held.values() if holders[name.number] > 1], lambda name: name.key).values():
        beside.update(names.companions(group))
    by_entry: dict[str, str] = {}
    for path, name in held.items():
        if path not in passed_over and not (beside and name in beside):
            by_entry.setdefault(path if name.suffix else posixpath.dirname(path), path)
    return sorted(by_entry.values(), key=lambda path: (held[path].number, held[path].sub, path))


def load_all(project: Project, snapshot: Tree | None = None) -> list[Inventory]:
    return [load(project, one, snapshot) for one in series.selected(project, snapshot)]


def has_twin(project: Project, record: Record) -> bool:
    """Whether another file has its number, so that its short id is ambiguous."""
    held = record.series.members(record.series.listing(OnDisk(project)))
    group = [name for name in held.values() if name.key == record.name.key]
    return len(group) - len(names.companions(group)) > 1


def all_records(inventories: Iterable[Inventory]) -> list[Record]:
    return [record for inventory in inventories for record in inventory.records]
