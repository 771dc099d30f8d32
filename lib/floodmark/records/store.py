"""A series' records as one snapshot has them, and editing one of them on disk."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import RefusalError, describe
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.metadata import Metadata
from floodmark.records.names import Key, Name
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk, Snapshot
from floodmark.support.encoding import decode


class Record(NamedTuple):
    path: str
    name: Name
    metadata: Metadata
    series: Series

    @property
    def id(self) -> str:
        return self.name.stem

    @property
    def title(self) -> str:
        return self.metadata.title or self.name.slug.replace("-", " ")


class Inventory(NamedTuple):
    series: Series
    snapshot: Snapshot
    records: list[Record]
    held: dict[str, Name]
    """Every file that holds a number: the records, and their translations, addenda and forwarding stubs."""
    others: list[str]
    """The rest of what is in the series' folders."""
    unread: list[str]
    """Those of `held` that look numbered, but cannot be read."""

    def labels(self) -> tuple[str, ...]:
        """What a record is called: the series' own labels, and any that its headings put before their number."""
        headed = (record for record in self.records if record.metadata.heading_label)
        used = {r.metadata.heading_label for r in headed if names.id_key(r.metadata.heading_id) == r.name.key}
        return (*self.series.labels, *sorted(used - set(self.series.labels)))


class Edit(NamedTuple):
    """A change to one file, planned but not yet made."""

    path: str
    place: Path
    before: bytes
    after: bytes


def load(project: Project, one: Series, snapshot: Snapshot | None = None) -> Inventory:
    snapshot = snapshot or OnDisk(project)
    listing = one.listing(snapshot)
    held = one.members(listing)
    unread = layouts.unread_among(held)
    paths = _documents_of_records(held, unread)
    described = zip(paths, snapshot.metadata(one.folder, paths), strict=True)
    records = [Record(path, held[path], metadata, one) for path, metadata in described if not metadata.is_pointer]
    return Inventory(one, snapshot, records, held, sorted(path for path in listing if path not in held), unread)


def _documents_of_records(held: dict[str, Name], unread: list[str]) -> list[str]:
    """In order, and without translations and the like. A folder with two main documents is still one record."""
    passed_over = set(unread)
    beside = _companions(held)
    by_entry: dict[str, str] = {}
    for path, name in held.items():
        if path not in passed_over and not (beside and name in beside):
            by_entry.setdefault(path if name.suffix else posixpath.dirname(path), path)
    return sorted(by_entry.values(), key=lambda path: (held[path].number, held[path].sub, path))


def _companions(held: dict[str, Name]) -> set[Name]:
    """Few numbers are held twice, and only those need grouping."""
    holders = Counter([name.number for name in held.values()])
    found: set[Name] = set()
    for group in by_key([name for name in held.values() if holders[name.number] > 1]).values():
        found.update(names.companions(group))
    return found


def load_all(project: Project, snapshot: Snapshot | None = None) -> list[Inventory]:
    return [load(project, one, snapshot) for one in series.selected(project, snapshot)]


def by_key(found: Iterable[Name]) -> dict[Key, list[Name]]:
    groups: dict[Key, list[Name]] = {}
    for name in found:
        groups.setdefault((name.number, name.sub.lower()), []).append(name)
    return groups


def has_twin(project: Project, record: Record) -> bool:
    """Whether another file has its number, so that its short id is ambiguous."""
    held = record.series.members(record.series.listing(OnDisk(project)))
    group = [name for name in held.values() if name.key == record.name.key]
    return len(group) - len(names.companions(group)) > 1


def plan_edit(project: Project, path: str, change: Callable[[str], str]) -> Edit:
    """What `change` would make of a file. Any reason not to is a refusal that names it."""
    place = project.writable(project.locate(path))
    try:
        before = project.read(place)
        document = decode(before)
        if document.binary:
            raise RefusalError("it holds binary data, not text")
        return Edit(path, place, before, document.encode(change(document.text)))
    except OSError as error:
        raise RefusalError(describe(error)) from error
    except RefusalError as error:
        raise RefusalError(f"{path}: {error.message}", error.hint) from error


@contextmanager
def editing(project: Project, *, dry_run: bool = False) -> Iterator[None]:
    """The lock for a verb that changes records. A dry run takes none, and so writes nothing at all."""
    if dry_run:
        yield
        return
    with project.lock():
        yield
