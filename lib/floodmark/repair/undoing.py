"""`--undo`: the last renumber of this checkout, in reverse. Its new number stays spent."""

from floodmark.changes import ChangeSet, applying, journal, merging
from floodmark.changes.changeset import destination
from floodmark.citations.search import files_citing
from floodmark.markup import ids
from floodmark.numbering.sources.source import some
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.store import Edit
from floodmark.repair import last_move, outcome
from floodmark.repair.decisions import Decisions, Renumbered
from floodmark.repair.last_move import LastMove
from floodmark.repair.outcome import Plan
from floodmark.support import git


def undo(project: Project, *, dry_run: bool) -> Plan:
    last = last_move.load(project)
    last_move.check_in_place(project, last)
    moved = last.decided.moves()
    edits = [back for edit in last.edits if (back := _reversed(project, edit, moved))]
    returned = [_returned(record) for record in last.decided.records] if moved else []
    changes = ChangeSet(
        "undo",
        edits,
        {new: old for old, new in moved.items()},
        stage=bool(last.staged_before),
        stage_as=_as_once_staged(project, last, edits),
        result=outcome.summary("undo", Decisions(returned, [], [])),
    )
    plan = outcome.conclude(
        project, applying.prepare(project, changes), last_move.as_state(project, None), dry_run=dry_run
    )
    if moved and not dry_run:
        _note_what_cites_the_new_numbers(project, last)
    return plan


def _returned(record: Renumbered) -> Renumbered:
    number, _ = ids.key_of(record.old_id) or (0, "")
    return Renumbered(record.new_id, record.old_id, number)


def _reversed(project: Project, edit: Edit, moved: dict[str, str]) -> Edit | None:
    path = destination(edit.path, moved)
    place = edit.place if path == edit.path else project.locate(path)
    now = project.read_optional(place)
    if now == edit.after:
        return Edit(path, place, now, edit.before)
    if now is None or now == edit.before:
        return None
    project.note(f"{path} has been changed since the move; that change is kept, so check it")
    return Edit(path, place, now, merging.line_by_line(now, edit.after, edit.before))


def _as_once_staged(project: Project, last: LastMove, edits: list[Edit]) -> dict[str, git.Entry]:
    """A record was staged whole when it moved. Until the next commit, what was unstaged of it can be so again."""
    if journal.checkout_of(project).commit != last.checkout.commit:
        return {}
    moved, restored = last.decided.moves(), {edit.path: edit.after for edit in edits}
    exact = [edit.path for edit in last.edits if restored.get(destination(edit.path, moved)) == edit.before]
    return {path: last.staged_before[path] for path in exact if path in last.staged_before}


def _note_what_cites_the_new_numbers(project: Project, last: LastMove) -> None:
    moved = [entry.path for entry in last.decided.entries if entry.kind == "record"]
    for one in series.find(project):
        if not any(map(one.covers, moved)):
            continue
        spent = {record.number: record for record in last.decided.records if one.may_own(record.new_id)}
        for number, paths in files_citing(project, one, spent).items():
            project.note(f"{spent[number].new_id} is still cited, by lines written since the move: {some(paths)}")
