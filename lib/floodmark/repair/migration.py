"""migrate: short or missing proposal ids become canonical, and no other byte changes."""

from typing import NamedTuple

from floodmark.checks.record_rules import has_right_id
from floodmark.errors import RefusalError, describe
from floodmark.project import Project
from floodmark.records import frontmatter, names, store
from floodmark.records.store import Edit, Inventory, Record
from floodmark.support import files, progress


class Skipped(NamedTuple):
    path: str
    reason: str


class Migration(NamedTuple):
    edits: list[Edit]
    """What was rewritten; in a dry run, what would be."""
    skipped: list[Skipped]


def migrate(project: Project, *, dry_run: bool = False) -> Migration:
    """Rewrite each proposal's id to its filename's. What cannot be done safely is left, and listed."""
    inventories = [inventory for inventory in store.load_all(project) if inventory.series.scheme.id_is_stem]
    records = [record for inventory in inventories for record in inventory.records]
    due = [record for record in records if record.metadata.fault or not has_right_id(record)]
    if dry_run or not due:
        return _rewrite(project, due, dry_run=True)
    with store.editing(project):
        _sweep(project, inventories)
        return _rewrite(project, due, dry_run=False)


def _sweep(project: Project, inventories: list[Inventory]) -> None:
    for inventory in inventories:
        for folder in inventory.series.folders:
            files.sweep(project.locate(folder))


def _rewrite(project: Project, due: list[Record], *, dry_run: bool) -> Migration:
    done = Migration([], [])
    for record in progress.track(due, "rewriting ids"):
        try:
            edit = _plan(project, record)
            if edit is None or edit.before == edit.after:
                continue
            if not dry_run:
                files.rewrite(edit.place, edit.before, edit.after)
            done.edits.append(edit)
        except (RefusalError, OSError) as error:
            done.skipped.append(Skipped(record.path, describe(error).removeprefix(f"{record.path}: ")))
    return done


def _plan(project: Project, record: Record) -> Edit | None:
    if record.metadata.fault == "unreadable":
        raise RefusalError(record.metadata.detail)
    if has_right_id(record):
        return None

    def change(text: str) -> str:
        written = frontmatter.read(text).fields.get("id")  # as it is now, under the lock
        key = names.id_key(written) if isinstance(written, str) else None
        if written and str(written).strip() and key != record.name.key:
            raise RefusalError(f"its id '{record.metadata.id}' names {'another' if key else 'no'} number")
        return frontmatter.set_fields(text, {"id": record.id})

    return store.plan_edit(project, record.path, change)
