"""index: bring each series' index in line with its records."""

import copy
import posixpath
from functools import partial
from typing import NamedTuple

from floodmark.changes import ChangeSet, carry_out
from floodmark.errors import RefusalError, UsageError
from floodmark.indexes import location, markers
from floodmark.indexes.remarks import Change, Doubt, Remarks
from floodmark.indexes.revising import Revision
from floodmark.project import Project
from floodmark.records import series, snapshots, store
from floodmark.records.store import Edit, Inventory
from floodmark.support.encoding import decode, newline_of, plain


class Indexing(NamedTuple):
    indexes: list[str]
    """The path of each index, whether or not it changed."""
    edits: list[Edit]
    changes: list[Change]
    doubts: list[Doubt]


def index(project: Project, *, file: str = "", start: bool = False, dry_run: bool = False) -> Indexing:
    """`file` is the index's path from the root, in place of the config's. `start` writes one if there is none."""
    named = location.checked(file, "--file") if file else ""
    with store.editing(project, dry_run=dry_run):
        inventories = _inventories(project, needs_one=bool(named or start))
        planner = _Planner(project)
        for inventory in inventories:
            planner.plan(inventory, named, start)
        if not planner.edits:
            places = ", ".join(inventory.series.place for inventory in inventories)
            raise RefusalError(
                f"no table or list of the records in {places} was found",
                "start one with: floodmark index --start, or say where it is with --file",
            )
        edits = [edit for edit in planner.edits.values() if edit.before != edit.after]
        if not dry_run:
            _save(project, edits)
    return Indexing(list(planner.edits), edits, planner.changes, planner.doubts)


def _inventories(project: Project, *, needs_one: bool) -> list[Inventory]:
    every = store.load_all(project)
    if needs_one and len(every) > 1:
        return [store.load(project, series.single(project))]
    return every


def review(project: Project, inventory: Inventory, path: str) -> Remarks | None:
    """What `index` would do to a document as the inventory's snapshot has it. None if it holds no index."""
    revision = Revision(project, _fit_for(project, inventory, path), path, inventory.snapshot.text(path))
    if not revision.has_index:
        return None
    revision.revised(is_named=True, ancestor=partial(_ancestor, project, path))
    return revision.remarks


class _Planner:
    """Several series may share a document, so each works on what the one before made of it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.edits: dict[str, Edit] = {}
        self.changes: list[Change] = []
        self.doubts: list[Doubt] = []
        self._texts: dict[str, str] = {}
        self._read: dict[str, bytes] = {}

    def plan(self, inventory: Inventory, named: str, start: bool) -> None:
        paths = [named] if named else location.paths(inventory)
        is_named = bool(named or inventory.series.options.index)
        found = [self._revision(inventory, path) for path in paths]
        revision = max((one for one in found if one.has_index), key=lambda one: one.listed, default=None)
        if revision is None and start:
            revision = self._started(inventory, paths)
        if revision:
            self._carry_on(revision, is_named)
        elif is_named:
            raise RefusalError(f"{paths[0]} has no table or list of the records", "start one there with --start")

    def _revision(self, inventory: Inventory, path: str) -> Revision:
        if path in inventory.held:
            raise UsageError(f"{path} is a record, so it cannot be the index")
        if path not in self._texts:
            self._read[path] = self._project.read_optional(self._project.locate(path)) or b""
            self._texts[path] = decode(self._read[path]).text
        return Revision(self._project, _fit_for(self._project, inventory, path), path, self._texts[path])

    def _started(self, inventory: Inventory, paths: list[str]) -> Revision:
        path = paths[0] if paths else posixpath.join(inventory.series.folder, "README.md")
        self._revision(inventory, path)
        text = self._texts[path]
        if text and not text.endswith("\n"):
            text += newline_of(text)
        self._texts[path] = markers.added(text, path, inventory.series.name)
        revision = self._revision(inventory, path)
        revision.remarks.change(None, "started", "", "a new index")
        return revision

    def _carry_on(self, revision: Revision, is_named: bool) -> None:
        project, path = self._project, revision.remarks.path
        text = revision.revised(is_named=is_named, ancestor=partial(_ancestor, project, path))
        self._texts[path] = text
        before = self._read[path]
        if decode(before).binary:
            raise RefusalError(f"{path} holds binary data, not text")
        self.edits[path] = Edit(path, project.writable(project.locate(path)), before, decode(before).encode(text))
        self.changes += revision.remarks.changes
        self.doubts += revision.remarks.doubts


def _fit_for(project: Project, inventory: Inventory, path: str) -> Inventory:
    """The inventory without the records that git ignores, unless it ignores the index at `path` too."""
    ignored = project.ignored([path, *(record.path for record in inventory.records)])
    if path in ignored:
        return inventory
    public = copy.copy(inventory)
    public.records = [record for record in inventory.records if record.path not in ignored]
    vars(public).pop("by_key", None)
    return public


def _ancestor(project: Project, path: str) -> str:
    """The text that both sides of a conflict started from, while git still has the conflict."""
    if project.repo is None:
        return ""
    return plain(snapshots.read_blob(project.repo, f":1:{project.git_prefix}{path}"))


def _save(project: Project, edits: list[Edit]) -> None:
    created = {edit.path: edit.after for edit in edits if not edit.place.exists()}
    if edits:
        carry_out(project, ChangeSet("index", [edit for edit in edits if edit.path not in created], created=created))
