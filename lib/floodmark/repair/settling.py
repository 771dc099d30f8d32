"""`--follow` and `--keep` after the move: changing what was decided for some lines, and no more."""

from floodmark.changes import applying, journal, merging
from floodmark.changes.changeset import ChangeSet, Edit, destination
from floodmark.citations import texts
from floodmark.citations.texts import Text
from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.repair import choices, last_move, outcome, plan
from floodmark.repair.choices import Choices
from floodmark.repair.decisions import Decisions, Line
from floodmark.repair.outcome import Plan
from floodmark.support.encoding import decode


def settle(project: Project, chosen: Choices, *, dry_run: bool) -> Plan:
    last, made = last_move.load(project)
    was, now = last.decided, choices.apply(project, last.decided, chosen)
    edits = {
        path: _edit(project, destination(path, made.moves), pairs) for path, pairs in _changed_lines(was, now).items()
    }
    moves = {old: new for old, new in now.moves().items() if old not in made.moves}
    moves |= {new: old for old, new in made.moves.items() if old not in now.moves()}
    result = outcome.summary("settle", now)
    changes = ChangeSet("renumber", list(edits.values()), moves, stage=bool(last.staged_before), result=result)

    # So that `--undo` takes these edits back too, but nothing that the user typed in between.
    every = {edit.path: edit for edit in made.edits}
    for path, edit in edits.items():
        earlier = every.get(path, Edit(path, texts.place_of(project, path), edit.before, edit.before))
        every[path] = earlier._replace(after=merging.line_by_line(earlier.after, edit.before, edit.after))
    last = last._replace(**now._asdict(), edits=journal.stored_edits(project, every.values()))
    return outcome.conclude(project, applying.prepare(project, changes), last, dry_run=dry_run)


def _changed_lines(was: Decisions, now: Decisions) -> dict[str, list[tuple[Line, Line]]]:
    changed: dict[str, list[tuple[Line, Line]]] = {}
    for old, new in zip(was.effective_lines(), now.effective_lines(), strict=True):
        if old.rewritten() != new.rewritten():
            changed.setdefault(old.path, []).append((old, new))
    return changed


def _edit(project: Project, path: str, pairs: list[tuple[Line, Line]]) -> Edit:
    place = texts.place_of(project, path)
    data = project.read_optional(place)
    if data is None:
        raise RefusalError(f"{path} is not on disk", "check it out, with git sparse-checkout add if need be")
    file = Text(path, place, data, decode(data))
    rows = file.document.text.split("\n")
    for index, new in [(_row_of(rows, path, old), new) for old, new in pairs]:
        rows[index] = new.rewritten()
    return plan.edit_of(project, file, "\n".join(rows))


def _row_of(rows: list[str], path: str, line: Line) -> int:
    """Where the move left it; or, if lines were added since, the only place where it stands."""
    text = line.rewritten()
    if 0 < line.number <= len(rows) and rows[line.number - 1] == text:
        return line.number - 1
    if rows.count(text) != 1:
        raise RefusalError(f"{path}:{line.number} has been changed since the move", "edit that line yourself")
    return rows.index(text)
