"""The rule about citations that a move has left behind. Until a record has moved, it asks git nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from floodmark.checks.fixes import command
from floodmark.checks.rule import Context, Finding, Rule
from floodmark.numbering.branches import Branches
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.errors import GitError

if TYPE_CHECKING:
    from floodmark.citations.history import History
    from floodmark.citations.stale import Stale


def stale_citation(rule: Rule, context: Context) -> Iterator[Finding]:
    """It reads old texts, which a partial clone may lack. That must not cost us the collisions."""
    try:
        found = list(stale_citations(context.branches, context.inventory)) if context.branches else []
    except GitError as error:
        context.project.note(f"citations were not checked: {error.message}")
        return
    for record, old, stale in found:
        path, line = stale.line.key
        fix = command(context.project, "renumber", "--catch-up")
        message = f"line {line} cites {old.short_id}, which was {record.id} when it was written"
        if not stale.ruling.action.moves:
            message = f"line {line} cites {old.short_id}, which may mean the record that is now {record.id}"
            fix = command(context.project, "renumber", "--catch-up", "--follow", f"{path}:{line}")
        yield rule.finding(old.number, (path,), message, fix, record.id, line=line)


def stale_citations(branches: Branches, inventory: Inventory) -> Iterator[tuple[Record, Name, Stale]]:
    """Each with the record that it meant, and the name that the record had then."""
    survey = branches.survey
    has_own_commits = branches.base and survey.tips.head not in (None, branches.base.commit)
    moved = _moved_records(branches, inventory) if has_own_commits else []
    if not moved or branches.settled[-1] == survey.tips.head:
        return
    from floodmark.citations import stale, texts
    from floodmark.citations.subject import Subjects

    project, history = survey.project, history_of(branches)
    changed = stale.changed_on_the_branch(project, history, branches.settled[-1])
    files = [file for file in changed if not texts.is_excluded(project, file.path)]
    tips = [*survey.tips.refs.values(), *branches.heads]
    subjects = Subjects(inventory, survey)
    for record, path in moved:
        was = subjects.of(record._replace(path=path, name=survey.history[path]))
        for found in stale.citations(history, was, record, files, tips):
            yield record, was.name, found


def history_of(branches: Branches) -> History:
    from floodmark.citations.history import History

    survey = branches.survey
    base = branches.base.commit if branches.base else None
    return History(branches.repo, branches.heads, base, survey.tips.shallow)


def _moved_records(branches: Branches, inventory: Inventory) -> list[tuple[Record, str]]:
    """Each record whose slug history has under another number, with that path."""
    history = branches.survey.history
    gone = sorted(history.keys() - inventory.held.keys())
    if not gone:
        return []
    here = {name.filename for name in inventory.held.values()}
    by_slug = {record.name.slug: record for record in inventory.records}
    moved = []
    for path in gone:
        name = history[path]
        record = by_slug.get(name.slug)
        if record and name.slug and name.number not in (0, record.name.number) and name.filename not in here:
            moved.append((record, path))
    return moved


RULES = (Rule("stale-citation", "warning", "this branch cites a record by a number that it has left", stale_citation),)
