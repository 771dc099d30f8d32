"""What can follow a move: `--follow` and `--keep`, `--undo`, and on another branch `--catch-up`."""

from floodmark.checks.citation_rules import stale_citations
from floodmark.citations import texts
from floodmark.citations.texts import files_citing
from floodmark.commands.renumber import outcome
from floodmark.commands.renumber.outcome import Plan, last_move_of, load_last_move
from floodmark.edits import ChangeSet, Edit, destination, journal
from floodmark.edits.apply import prepare_changes, what_is_left
from floodmark.edits.merge import line_by_line
from floodmark.markup import ids
from floodmark.moves import base_has, choices, decisions, edit_of, edits_for
from floodmark.moves.choices import Choices
from floodmark.moves.decisions import Decisions, Line, Renumbered
from floodmark.numbering import local
from floodmark.numbering.branches import Branches
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import series, store
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.tally import grouped
from floodmark.support.words import some


def settle(project: Project, chosen: Choices, *, dry_run: bool) -> Plan:
    last, made = load_last_move(project)
    was, now = last.decided, choices.apply(project, last.decided, chosen)
    pairs = zip(was.effective_lines(), now.effective_lines(), strict=True)
    changed = grouped(
        ((old, new) for old, new in pairs if old.rewritten() != new.rewritten()), lambda pair: pair[0].path
    )
    edits = {path: _edit(project, destination(path, made.moves), its) for path, its in changed.items()}
    moves = {old: new for old, new in now.moves().items() if old not in made.moves}
    moves |= {new: old for old, new in made.moves.items() if old not in now.moves()}
    result = outcome.summary("settle", now)
    changes = ChangeSet("renumber", list(edits.values()), moves, stage=bool(last.staged_before), result=result)

    # So that `--undo` takes these edits back too, but nothing that the user typed in between.
    every = {edit.path: edit for edit in made.edits}
    for path, edit in edits.items():
        earlier = every.get(path, Edit(path, texts.place_of(project, path), edit.before, edit.before))
        every[path] = earlier._replace(after=line_by_line(earlier.after, edit.before, edit.after))
    last = last._replace(**now._asdict(), edits=journal.stored_edits(project, every.values()))
    return outcome.conclude(project, prepare_changes(project, changes), last, dry_run=dry_run)


def _edit(project: Project, path: str, pairs: list[tuple[Line, Line]]) -> Edit:
    file = next(texts.documents(project, [path]), None)
    if file is None:
        raise RefusalError(f"{path} is not on disk", "check it out, with git sparse-checkout add if need be")
    rows = file.document.text.split("\n")
    return edit_of(project, file, {_row_of(rows, path, old): new.rewritten() for old, new in pairs})


def _row_of(rows: list[str], path: str, line: Line) -> int:
    """Find a line: where the move left it, or if lines were added since, the only place where it stands."""
    text = line.rewritten()
    if 0 < line.number <= len(rows) and rows[line.number - 1] == text:
        return line.number - 1
    if rows.count(text) != 1:
        raise RefusalError(f"{path}:{line.number} has been changed since the move", "edit that line yourself")
    return rows.index(text)


def undo(project: Project, *, dry_run: bool) -> Plan:
    last, made = load_last_move(project)
    back = what_is_left(project, made.inverse(project))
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
    plan = outcome.conclude(project, prepare_changes(project, back), None, dry_run=dry_run)
    if made.moves and not dry_run:
        moved = [entry.path for entry in last.entries if entry.kind == "record"]
        for one in (one for one in series.find(project) if any(map(one.covers, moved))):
            spent = {record.number: record for record in last.records if one.may_own(record.new_id)}
            for number, paths in files_citing(project, one, spent.__contains__).items():
                project.note(f"{spent[number].new_id} is still cited, by lines written since the move: {some(paths)}")
    return plan


def catch_up(project: Project, base: str | None, chosen: Choices, *, dry_run: bool) -> Plan:
    files, records, lines, settled = {}, [], [], []
    for inventory in store.load_all(project):
        branches = _branches(local.survey(project, inventory.series, inventory.held), base)
        settled = branches.settled
        for record, old, (line, mention, ruling) in stale_citations(branches, inventory):
            files[line.file.path] = line.file
            records.append(Renumbered(old.stem, record.id, record.number))
            spot = decisions.spot_for(line, mention, old, record.name, ruling)
            lines.append(Line(line.file.path, line.number, line.text, [spot]))
    decided = Decisions(list(dict.fromkeys(records)), [], decisions.merged(lines))
    decided = choices.protect(project, decided, chosen.exclude, lambda path: base_has(project, settled, path))
    decided = choices.apply(project, decided, chosen)
    if not lines:
        return Plan("catch-up")
    prepared = outcome.prepare(project, "catch-up", decided, edits_for(project, files, decided), {})
    return outcome.conclude(project, prepared, last_move_of(project, decided, prepared), dry_run=dry_run)


def _branches(survey: Survey, base: str | None) -> Branches:
    """Refuses where "nothing to catch up" would be a guess."""
    survey.project.require_git("--catch-up")
    if survey.sources["refs"].failed:
        raise UsageError(f"cannot read history: {survey.sources['refs'].reason}", "fix that, then run this again")
    branches = Branches(survey, base)
    if branches.base is None:
        raise UsageError("no base was found, so there is no telling what this branch wrote", "name it with --base REF")
    return branches
