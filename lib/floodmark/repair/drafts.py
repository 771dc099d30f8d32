"""Drafts that wait for their number under a placeholder: `NNNN-cache.md`, `ADR-XXXX-cache.md`."""

import re
from pathlib import Path

from floodmark.citations import placeholders
from floodmark.project import Project
from floodmark.records import layouts, templates
from floodmark.records.store import Inventory, Record

_STANDS_FOR_ANY_TITLE = frozenset((
    "", "a", "adr", "case", "dashes", "decision", "description", "descriptive", "example", "feature", "goes", "here",
    "kebab", "my", "name", "new", "of", "proposal", "record", "rfc", "sample", "short", "skeleton", "slug", "the",
    "title", "with", "your",
))  # fmt: skip


def waiting_in(project: Project, inventory: Inventory) -> list[Record]:
    """Each as a record with the number 0. Templates are named alike, and are left out."""
    series = inventory.series
    names = {}
    for path in inventory.others:
        zeroed = placeholders.as_zeros(path)
        place = placeholders.split(path) if zeroed != path and not layouts.split(path) else None
        if place and inventory.series.members([zeroed]) and not _is_named_as_a_template(place.name.slug):
            names[path] = place.name
    if not names:
        return []
    template = templates.find(project, series)
    paths = [path for path in names if not (template and inventory.snapshot.text(path) == template)]
    described = zip(paths, inventory.snapshot.metadata(series.folder, paths), strict=True)
    return [Record(path, names[path], metadata, series) for path, metadata in described if not metadata.is_pointer]


def named(project: Project, inventories: list[Inventory], typed: str) -> list[Record]:
    """The drafts that a path, a filename or an id means."""
    typed = typed.strip().replace("\\", "/").rstrip("/")
    if placeholders.as_zeros(typed) == typed:
        return []
    places = {Path(typed).resolve(), project.locate(typed).resolve()}
    found = []
    for draft in (draft for inventory in inventories for draft in waiting_in(project, inventory)):
        paths = (draft.path, layouts.entry_of(draft.path, draft.name))
        if typed in (draft.id, draft.name.filename) or places & {project.locate(path).resolve() for path in paths}:
            found.append(draft)
    return found


def _is_named_as_a_template(slug: str) -> bool:
    words = re.split(r"[\W_]+", slug)
    return words[-1] == "template" or _STANDS_FOR_ANY_TITLE.issuperset(words)
