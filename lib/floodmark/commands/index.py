"""index: bring each series' index in line with its records."""

import posixpath
from functools import partial
from typing import NamedTuple

from floodmark.edits import ChangeSet, Edit, apply_changes, plan_file
from floodmark.indexes import checked_index_path, index_paths
from floodmark.indexes.index_text import Change, Doubt, Remarks, with_markers
from floodmark.indexes.update import IndexUpdate
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import series, store
from floodmark.records.store import Inventory
from floodmark.support.encoding import decode
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import to_run


class Indexing(NamedTuple):
    indexes: list[str]
    """The path of each index, whether or not it changed."""
    edits: list[Edit]
    changes: list[Change]
    doubts: list[Doubt]


def index(project: Project, *, file: str = "", start: bool = False, dry_run: bool = False) -> Indexing:
    """`file` is the index's path from the root, in place of the config's. `start` writes one if there is none."""
    named = checked_index_path(file, "--file") if file else ""
    with project.lock(dry_run=dry_run):
        inventories = store.load_all(project)
        if (named or start) and len(inventories) > 1:
            inventories = [store.load(project, series.single(project))]
        edits: dict[str, Edit] = {}
        done = [remarks for inventory in inventories if (remarks := _revise(project, inventory, named, start, edits))]
        if not done:
            places = ", ".join(inventory.series.place for inventory in inventories)
            raise RefusalError(
                f"no table or list of the records in {places} was found",
                f"start one with: {to_run('index --start')}, or say where it is with --file",
            )
        changed = apply_changes(project, ChangeSet("index", list(edits.values())), dry_run=dry_run)
    changes = [change for remarks in done for change in remarks.changes]
    return Indexing(list(edits), changed, changes, [doubt for remarks in done for doubt in remarks.doubts])


def _revise(project: Project, inventory: Inventory, named: str, start: bool, edits: dict[str, Edit]) -> Remarks | None:
    """Add one series' changes to `edits`. Several may share a document, so each goes on from the one before."""

    def so_far(path: str) -> Edit:
        if path in inventory.held:
            raise UsageError(f"{path} is a record, so it cannot be the index")
        data = project.read_optional(project.locate(path)) or b""
        return edits.get(path) or plan_file(project, project.locate(path), data)._replace(path=path)

    def revision_of(edit: Edit) -> IndexUpdate:
        return IndexUpdate(inventory, Document(edit.path, decode(edit.after).text))

    paths = [named] if named else index_paths(inventory)
    is_named = bool(named or inventory.series.options.index)
    found = [(revision_of(edit), edit) for edit in map(so_far, paths)]
    if indexes := [pair for pair in found if pair[0].has_index]:
        revision, edit = max(indexes, key=lambda pair: pair[0].listed)
    elif start:
        edit = so_far(paths[0] if paths else posixpath.join(inventory.series.folder, "README.md"))
        edit = edit.then(partial(with_markers, inventory.series.name))
        revision = revision_of(edit)
        revision.remarks.change(None, "started", "", "a new index")
    elif is_named:
        raise RefusalError(f"{paths[0]} has no table or list of the records", "start one there with --start")
    else:
        return None
    edits[edit.path] = edit.then(lambda old: Document(old.path, revision.revised(is_named=is_named)))
    return revision.remarks
