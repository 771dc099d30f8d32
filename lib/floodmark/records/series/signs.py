"""What numbered documents show of being records, where their folder's name does not settle it."""

import posixpath
import re

from floodmark.markup import formats
from floodmark.records import layouts, names
from floodmark.records.metadata import Metadata
from floodmark.records.series import folder_names
from floodmark.records.series.sequences import Sequence
from floodmark.records.snapshots import Tree
from floodmark.support import regex

_FURNITURE = regex.lazy(r"readme|index|template|agents|claude|contributing", re.IGNORECASE)
_SAMPLE = 10
_NUMBERED_TEMPLATES = ("0000-template", "000-template")


def documents(sequence: Sequence, snapshot: Tree) -> list[str]:
    """Those in the folders that hold its records, less READMEs and the like."""
    folders = set(sequence.series.folders)
    inside = (path for path in sequence.series.listing(snapshot) if posixpath.dirname(path) in folders)
    return [path for path in inside if layouts.is_document(path) and not _FURNITURE.search(names.filename_of(path))]


def are_most_documents(sequence: Sequence, snapshot: Tree) -> bool:
    """Those with another prefix may be a series beside this one, so only the unnumbered ones tell against it."""
    unnumbered = [path for path in documents(sequence, snapshot) if not _is_plainly_numbered(path)]
    return len({entry.name.number for entry in sequence.entries}) >= 2 * len(unnumbered)


def _is_plainly_numbered(path: str) -> bool:
    name = layouts.name_of(path)
    return name is not None and (name.lead.isupper() or not name.lead)


def has_a_template(sequence: Sequence, snapshot: Tree) -> bool:
    """One in the folder; or a numbered one beside it, as rust-lang/rfcs has beside its `text/`."""
    folder = sequence.series.folder
    inside = [posixpath.join(folder, stem) for stem in (*_NUMBERED_TEMPLATES, "template", "TEMPLATE")]
    beside = [posixpath.join(posixpath.dirname(folder), stem) for stem in _NUMBERED_TEMPLATES]
    return any(snapshot.exists(stem + suffix) for stem in (*inside, *beside) for suffix in formats.SUFFIXES)


def have_statuses(sequence: Sequence, snapshot: Tree) -> bool:
    return _nearly_all([bool(found.status) for found in _sample(sequence, snapshot)])


def are_titled_as_records(sequence: Sequence, snapshot: Tree) -> bool:
    """As in `# ADR-0003: Use a queue`."""
    return _nearly_all([folder_names.suggests_records(found.heading_label) for found in _sample(sequence, snapshot)])


def _sample(sequence: Sequence, snapshot: Tree) -> list[Metadata]:
    paths = sorted(entry.path for entry in sequence.entries)
    return snapshot.metadata(sequence.series.folder, paths[:: max(len(paths) // _SAMPLE, 1)], remember=False)


def _nearly_all(answers: list[bool]) -> bool:
    return 5 * sum(answers) >= 4 * len(answers)
