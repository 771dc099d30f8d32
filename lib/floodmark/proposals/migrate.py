"""migrate: proposals get their canonical ids, and with `--rename` their canonical names and sound frontmatter."""

from collections.abc import Mapping
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from floodmark.citations.inference import Action
from floodmark.edits import ChangeSet, Edit, apply_edit, journal, plan_edit
from floodmark.edits.apply import begin_changes, finish_journal, prepare_changes
from floodmark.indexes import with_indexes
from floodmark.moves import Move, Planner
from floodmark.moves.choices import Choices
from floodmark.moves.decisions import Decisions
from floodmark.project import Project
from floodmark.proposals import canonical
from floodmark.records import names, seen, series, store
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support import progress
from floodmark.support.errors import RefusalError, describe
from floodmark.support.words import to_run

_AT_ONCE = 8

_VERB = "migration"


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
        with project.lock(dry_run=dry_run):
            return _rename_all(project, dry_run=dry_run)
    inventories = _proposal_series(project)
    records = store.all_records(inventories)
    due = [record for record in records if record.metadata.fault or not record.has_right_id]
    with project.lock(dry_run=dry_run or not due):
        return _rewrite(project, due, dry_run=dry_run)


def _proposal_series(project: Project) -> list[Inventory]:
    if not any(one.scheme.id_is_stem for one in series.find(project)):
        project.note(
            f"migrate is for proposals, and this project has none; for other records, use: {to_run('doctor --fix')}"
        )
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
            apply_edit(project, edit)
    except (RefusalError, OSError) as error:
        return Skipped(record.path, describe(error).removeprefix(f"{record.path}: "))
    return edit if edit.is_a_change else None


def _rename_all(project: Project, *, dry_run: bool) -> Migration:
    """The change is made entirely or not at all. Each proposal that cannot be fixed is left out of it."""
    if not dry_run and (saved := journal.load(project)) and saved.changes.verb == _VERB:
        finish_journal(project, saved)
        project.note(f"finished the interrupted {_VERB}")
    inventories, due, left = _proposal_series(project), [], []
    taken = {name.filename for inventory in inventories for name in inventory.held.values()}
    for record in store.all_records(inventories):
        try:
            if record.metadata.fault or not (canonical.has_canonical_name(record) and record.has_right_id):
                canonical.rehearse(project, record)
                due.append(Move(record, _free_name(record, taken)))
                taken.add(due[-1].new.filename)
        except RefusalError as error:
            left.append(Skipped(record.path, error.message.removeprefix(f"{record.path}: ")))
    changes = _plan(project, inventories, due)
    if changes.edits or changes.moves:
        prepared = prepare_changes(project, with_indexes(project, changes))
        if not dry_run:
            begin_changes(project, prepared)
            seen.follow(project, {record.id: new.stem for record, new in due})
    return Migration(list(changes.edits), left, changes.moves)


def _plan(project: Project, inventories: list[Inventory], due: list[Move]) -> ChangeSet:
    moves = [move for move in due if move.new != move.record.name]
    decided = Decisions([], [], [])
    edits = list[Edit]()
    if moves:
        decided, edits = Planner(project, inventories, [move.record for move in moves]).plan(moves, Choices())
    by_path = {edit.path: edit for edit in edits}
    for record, new in due:
        edit = by_path.get(record.path) or plan_edit(project, record.path)
        by_path[record.path] = edit.then(partial(canonical.with_sound_frontmatter, record._replace(name=new)))
    for line in decided.lines_that(Action.LISTED):
        project.note(f"{line.path}:{line.line}: left alone, as {line.reason}: {line.text}")
    for entry in decided.entries:
        if entry.action is Action.LISTED:
            project.note(f"{entry.path}: not moved, though {entry.reason}")
    changed = [edit for edit in by_path.values() if edit.is_a_change]
    return ChangeSet(_VERB, changed, decided.moves(), stage=bool(moves))


def _free_name(record: Record, taken: set[str]) -> Name:
    """Twins at one number keep apart by a letter after the time. `doctor` goes on reporting the number."""
    wanted = canonical.name_for(record)
    if wanted == record.name:
        return wanted
    for letter in ("", *ascii_lowercase):
        stem = wanted.stem.rstrip(ascii_lowercase) + letter if letter else wanted.stem
        name = names.parse_stem(stem, wanted.suffix)
        if name and name.filename not in taken:
            return name
    raise RefusalError(f"{wanted.filename} is taken")
