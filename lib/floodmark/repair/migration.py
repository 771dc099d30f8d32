"""migrate: short or missing proposal ids become canonical, and no other byte changes."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import Edit, plan_edit
from floodmark.errors import RefusalError, describe
from floodmark.project import Project
from floodmark.proposals import canonical
from floodmark.records import store
from floodmark.records.store import Inventory, Record
from floodmark.support import progress

_AT_ONCE = 8


class Skipped(NamedTuple):
    path: str
    reason: str


class Migration(NamedTuple):
    edits: list[Edit]
    """What was rewritten; in a dry run, what would be."""
    skipped: list[Skipped]
    moves: Mapping[str, str] = {}
    """With `rename`, each old path and its new one. Edits name their files by the old."""


def migrate(project: Project, *, dry_run: bool = False, rename: bool = False) -> Migration:
    """Rewrite each proposal's id to its filename's. What cannot be done safely is left, and listed.

    With `rename`, also give each its canonical name, with what cites it, and valid frontmatter.
    """
    if rename:
        return _in_full(project, dry_run)
    inventories = _proposal_series(project)
    records = [record for inventory in inventories for record in inventory.records]
    due = [record for record in records if record.metadata.fault or not record.has_right_id]
    with project.lock(dry_run=dry_run or not due):
        return _rewrite(project, due, dry_run=dry_run)


def _in_full(project: Project, dry_run: bool) -> Migration:
    from floodmark.repair import renaming

    with project.lock(dry_run=dry_run):
        if not dry_run:
            renaming.finish_an_interrupted_one(project)
        changes, left = renaming.carry_out(project, _proposal_series(project), dry_run=dry_run)
    return Migration(list(changes.edits), [Skipped(*pair) for pair in left.items()], changes.moves)


def _proposal_series(project: Project) -> list[Inventory]:
    return [inventory for inventory in store.load_all(project) if inventory.series.scheme.id_is_stem]


def _rewrite(project: Project, due: list[Record], *, dry_run: bool) -> Migration:
    """Several at a time, since most of a write is waiting for the disk."""
    from concurrent.futures import ThreadPoolExecutor

    done = Migration([], [])
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        outcomes = pool.map(partial(_rewrite_one, project, dry_run=dry_run), due)
        for _, outcome in zip(progress.track(due, "rewriting ids"), outcomes, strict=True):
            if isinstance(outcome, Skipped):
                done.skipped.append(outcome)
            elif outcome:
                done.edits.append(outcome)
    finally:
        pool.shutdown(cancel_futures=True)
    return done


def _rewrite_one(project: Project, record: Record, *, dry_run: bool) -> Edit | Skipped | None:
    if record.metadata.fault == "unreadable":
        return Skipped(record.path, record.metadata.detail)
    if record.has_right_id:
        return None
    try:
        edit = plan_edit(project, record.path, partial(canonical.with_right_id, record))
        if not dry_run:
            applying.save(project, edit)
    except (RefusalError, OSError) as error:
        return Skipped(record.path, describe(error).removeprefix(f"{record.path}: "))
    return edit if edit.before != edit.after else None
