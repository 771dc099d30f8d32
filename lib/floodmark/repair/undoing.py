"""`--undo`: the last renumber of this checkout, in reverse. Its new number stays spent."""

from floodmark.changes import applying, journal
from floodmark.changes.changeset import destination
from floodmark.citations.search import files_citing
from floodmark.markup import ids
from floodmark.project import Project
from floodmark.records import series
from floodmark.repair import last_move, outcome
from floodmark.repair.decisions import Decisions, Renumbered
from floodmark.repair.last_move import LastMove
from floodmark.repair.outcome import Plan
from floodmark.support.words import some


def undo(project: Project, *, dry_run: bool) -> Plan:
    last, made = last_move.load(project)
    back = applying.what_is_left(project, made.inverse(project))
    returned = [Renumbered(new, old, (ids.key_of(old) or (0, ""))[0]) for old, new, _ in last.records if made.moves]
    # An earlier release staged a moving record whole. Until the next commit, its index entry can be put back.
    restored = {destination(edit.path, back.moves): edit.after for edit in back.edits}
    exact = {edit.path for edit in made.edits if restored.get(edit.path) == edit.before}
    is_same_commit = journal.checkout_of(project).commit == last.checkout.commit
    back = back._replace(
        verb="undo",
        stage=bool(last.staged_before),
        stage_as={path: entry for path, entry in last.staged_before.items() if is_same_commit and path in exact},
        result=outcome.summary("undo", Decisions(returned, [], [])),
    )
    plan = outcome.conclude(project, applying.prepare(project, back), None, dry_run=dry_run)
    if made.moves and not dry_run:
        _note_what_cites_the_new_numbers(project, last)
    return plan


def _note_what_cites_the_new_numbers(project: Project, last: LastMove) -> None:
    moved = [entry.path for entry in last.entries if entry.kind == "record"]
    for one in series.find(project):
        if not any(map(one.covers, moved)):
            continue
        spent = {record.number: record for record in last.records if one.may_own(record.new_id)}
        for number, paths in files_citing(project, one, spent.__contains__).items():
            project.note(f"{spent[number].new_id} is still cited, by lines written since the move: {some(paths)}")
