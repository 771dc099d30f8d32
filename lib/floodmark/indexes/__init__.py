"""A series' index, the list of its records that people read, and where it is. It is derived, and claims no number."""

import posixpath
from functools import partial

from floodmark import config
from floodmark.edits import ChangeSet, destination, plan_edit
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, series
from floodmark.records.store import Inventory
from floodmark.records.trees import OnDisk
from floodmark.support.errors import RefusalError, UsageError

NAVIGATION = (".yml", ".yaml")
"""A site's config, as `mkdocs.yml` is. It is checked, and never written."""
_NAMES = ("readme", "index", "_index", "toc")


def index_paths(inventory: Inventory) -> list[str]:
    """The documents that may hold the index: the configured one, or else the folder's README and index.

    The configured one may not exist yet. No file is read.
    """
    own = inventory.series
    if own.options.index:
        return [checked_index_path(own.options.index, f"series.{own.name}.index")]
    beside = (path for path in inventory.others if posixpath.dirname(path) == own.folder and layouts.is_document(path))
    return [path for path in beside if layouts.without_suffix(posixpath.basename(path)).lower() in _NAMES]


def checked_index_path(written: str, source: str) -> str:
    """A path from the root that `source` gave for an index."""
    path = config.inner_folder(written)
    if not path or not (layouts.is_document(path) or path.endswith(NAVIGATION)):
        raise UsageError(f"{source} must name a document inside the project", 'for example "docs/adr/README.md"')
    return path


def with_indexes(project: Project, changes: ChangeSet) -> ChangeSet:
    """The change, with what it means for each index that the config names. One that cannot follow is noted."""
    if not any(options.index for _, options in project.config.series):
        return changes
    disk = OnDisk(project)
    edits = {edit.path: edit for edit in changes.edits}
    gone = {path for old in changes.moves for path in (old, *(disk.paths(old) or ()))}
    pending = {path: data for path, data in disk.read(gone - edits.keys()) if isinstance(data, bytes)}
    pending |= {path: edit.after for path, edit in edits.items()}
    after = OnDisk(project, {destination(path, changes.moves): data for path, data in pending.items()}, gone)
    for one in series.find(project.widened(), after):
        inventory = Inventory(one, after)
        for path in index_paths(inventory) if one.options.index else ():
            try:
                edit = (edits.get(path) or plan_edit(project, path)).then(partial(_revised, inventory))
            except RefusalError as error:
                project.note(f"the index was left as it is: {error.message}")
                continue
            if edit.is_a_change:
                edits[path] = edit
    return changes._replace(edits=list(edits.values()))


def _revised(inventory: Inventory, index: Document) -> Document:
    from floodmark.indexes.update import IndexUpdate  # a series with no index does not pay for this

    update = IndexUpdate(inventory, index)
    text = update.revised(is_named=True) if update.has_index else index.text
    for change in update.remarks.changes:
        if blanks := change.message.partition("; fill in ")[2]:
            inventory.snapshot.project.note(f"{index.path}: the new row of {change.record}: fill in {blanks}")
    return Document(index.path, text)
