"""A series' index, the list of its records that people read, and where it is. It is derived, and claims no number."""

import posixpath

from floodmark import config
from floodmark.records import layouts
from floodmark.records.store import Inventory
from floodmark.support.errors import UsageError

_NAMES = ("readme", "index", "_index", "toc")


def index_paths(inventory: Inventory) -> list[str]:
    """The documents that may hold the index: the configured one, or else the folder's README and index.

    The configured one may not exist yet. No file is read.
    """
    series = inventory.series
    if series.options.index:
        return [checked_index_path(series.options.index, f"series.{series.name}.index")]
    found = []
    for path in inventory.others:
        folder, filename = posixpath.split(path)
        if folder == series.folder and layouts.is_document(path) and layouts.without_suffix(filename).lower() in _NAMES:
            found.append(path)
    return found


def checked_index_path(written: str, source: str) -> str:
    """A path from the root that `source` gave for an index."""
    path = config.inner_folder(written)
    if not path or not layouts.is_document(path):
        raise UsageError(f"{source} must name a document inside the project", 'for example "docs/adr/README.md"')
    return path
