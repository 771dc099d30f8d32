"""migrate --rename: every proposal gets its canonical name and sound frontmatter, as one change."""

from functools import partial
from string import ascii_lowercase

from floodmark.changes import applying, journal, recovery
from floodmark.changes.changeset import ChangeSet, Edit, plan_edit
from floodmark.citations.inference import Fate
from floodmark.errors import RefusalError
from floodmark.lifecycle import seen
from floodmark.project import Project
from floodmark.proposals import canonical
from floodmark.records import names
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.repair.choices import Choices
from floodmark.repair.decisions import Decisions
from floodmark.repair.plan import Move, Planner

_VERB = "migration"


def carry_out(project: Project, inventories: list[Inventory], *, dry_run: bool) -> tuple[ChangeSet, dict[str, str]]:
    """The change, made entirely or not at all; and by path, why each proposal that it leaves out cannot be mended."""
    due, left = _sort_out(project, inventories)
    changes = _plan(project, inventories, due)
    if changes.edits or changes.moves:
        prepared = applying.prepare(project, changes)
        if not dry_run:
            applying.begin(project, prepared)
            seen.follow(project, {record.id: new.stem for record, new in due})
    return changes, left


def finish_an_interrupted_one(project: Project) -> None:
    saved = journal.load(project)
    if saved and saved.changes.verb == _VERB:
        recovery.finish(project, saved)
        project.note(f"finished the interrupted {_VERB}")


def _plan(project: Project, inventories: list[Inventory], due: list[Move]) -> ChangeSet:
    moves = [move for move in due if move.new != move.record.name]
    decided, edits = Decisions([], [], []), list[Edit]()
    if moves:
        decided, edits = Planner(project, inventories, [move.record for move in moves]).plan(moves, Choices())
    by_path = {edit.path: edit for edit in edits}
    for record, new in due:
        edit = by_path.get(record.path) or plan_edit(project, record.path)
        by_path[record.path] = edit.then(partial(canonical.mended, record._replace(name=new)))
    for line in decided.lines_that(Fate.LISTED):
        project.note(f"{line.path}:{line.line}: left alone, as {line.reason}: {line.text}")
    for entry in decided.entries:
        if entry.fate is Fate.LISTED:
            project.note(f"{entry.path}: not moved, though {entry.reason}")
    changed = [edit for edit in by_path.values() if edit.before != edit.after]
    return ChangeSet(_VERB, changed, decided.moves(), stage=bool(moves))


def _sort_out(project: Project, inventories: list[Inventory]) -> tuple[list[Move], dict[str, str]]:
    """Each proposal that has work, with the name that it is to have; and those that have to be left."""
    due, left = [], {}
    taken = {name.filename for inventory in inventories for name in inventory.held.values()}
    records = [record for inventory in inventories for record in inventory.records]
    for record in filter(_has_work, records):
        try:
            canonical.rehearse(project, record)
            new = _free_name(record, taken)
        except RefusalError as error:
            left[record.path] = error.message.removeprefix(f"{record.path}: ")
        else:
            taken.add(new.filename)
            due.append(Move(record, new))
    return due, left


def _has_work(record: Record) -> bool:
    return bool(record.metadata.fault) or not (canonical.has_canonical_name(record) and record.has_right_id)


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
