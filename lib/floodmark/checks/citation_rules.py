"""The rules about what a move has left behind: citations of a record, and a record's mentions of a path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from floodmark.checks.fixes import command
from floodmark.checks.rule import Context, Finding, Rule
from floodmark.markup import formats
from floodmark.numbering.branches import Branches
from floodmark.records.names import Name, way_down
from floodmark.records.store import Inventory, Record
from floodmark.support import git, regex
from floodmark.support.errors import GitError
from floodmark.support.tally import grouped
from floodmark.support.words import at_most

if TYPE_CHECKING:
    from floodmark.citations.history import History
    from floodmark.citations.stale import Stale


_OF_A_REMOVAL = regex.lazy(
    r"(?i)(?<![\w/])(?:remov|delet|retir|drop|renam|replac|mov(?:e|ing)|legacy|old\b|former|previous|no longer)"
    r"(?![\w-]*+(?:/\w*+[./`]|\.\w+`))"  # a word in a path tells of nothing
)


def stale_citation(rule: Rule, context: Context) -> Iterator[Finding]:
    """It reads old texts, which a partial clone may lack. That must not cost us the collisions."""
    try:
        found = list(stale_citations(context.branches, context.inventory)) if context.branches else []
    except GitError as error:
        context.project.note(f"citations were not checked: {error.message}")
        return
    for record, old, stale in found:
        (path, line), is_sure = stale.line.key, stale.ruling.action.moves
        meant = f"was {record.id} when it was written" if is_sure else f"may mean the record that is now {record.id}"
        message = f"line {line} cites {old.short_id}, which {meant}"
        fix = command(context.project, "renumber", "--catch-up", *([] if is_sure else ["--follow", f"{path}:{line}"]))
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
    changed = git.changed_between(project.repo, branches.settled[-1], branches.heads[0])
    files = list(texts.documents(project, [path for path in changed if not texts.is_excluded(project, path)]))
    tips = [*survey.tips.refs.values(), *branches.heads]
    subjects = Subjects(inventory, survey)
    for record, path in moved:
        was = subjects.of(record._replace(path=path, name=survey.history[path]))
        for found in stale.citations(history, was, record, files, tips):
            yield record, was.name, found


def missing_path(rule: Rule, context: Context) -> Iterator[Finding]:
    """Each record in force that names a path which was there when that line was written, and is not now."""
    project, repo, head = context.project, context.project.repo, context.survey.tips.head
    if not (head and context.branches) or context.drift_since is None:
        return
    from floodmark.citations.texts import PATH

    in_force = {one.path: one for one in context.readable if one.stage == "in force"}
    named = []
    for path, whole in context.inventory.snapshot.texts(in_force).items():
        text = formats.of(path).masked(whole, code=False)  # a comment is usually the template's
        for paragraph in re.finditer(r".+(?:\n(?![-*|] ).+)*", text):
            for match in () if _OF_A_REMOVAL.search(paragraph[0]) else PATH.finditer(text, *paragraph.span()):
                if "/" in match[1] or (text[match.start() - 1] == "`" and "." in match[1]):
                    named.append((path, text.count("\n", 0, match.start()) + 1, match[1]))
    gone = {name for _, _, name in named if ".." not in name and not context.inventory.snapshot.exists(name)}
    fates = _fates(context, gone, head) if gone else {}
    for path, its in grouped((one for one in named if one[2] in fates), lambda one: one[0]).items():
        written = (
            git.blame(repo, repo.prefix + path, {line for _, line, _ in its}, project.read(project.locate(path))) or {}
        )
        then = git.inspect(repo, [f"{written.get(line, head)}:{repo.prefix}{name}" for _, line, name in its])
        if lost := {name: line for (_, line, name), was_there in zip(its, then, strict=True) if was_there}:
            told = [f"{name}, which is {'now ' + fates[name] if fates[name] else 'gone'}" for name in sorted(lost)]
            fix = "bring the record up to date, or supersede it"
            yield rule.about(
                in_force[path],
                f"it names {'; '.join(at_most(told, 3))}",
                fix,
                " ".join(sorted(lost)),
                line=min(lost.values()),
            )


def _fates(context: Context, gone: set[str], head: str, moves_left: int = 9) -> dict[str, str]:
    """Those of these paths that git has had since `drift_since`, each with where it is now, if anywhere."""
    repo = context.project.repo
    revisions = [head, f"^{context.drift_since}"] if context.drift_since else [head]
    pathspecs = [git.literal(repo.prefix + name) for name in gone]
    removing = [change.commit for change in git.changes(repo, revisions, pathspecs, "D")]
    moves = git.uncommitted_renames(repo, ()) + (git.renames(repo, ["--no-walk", *removing], ()) if removing else [])
    found: dict[str, str] = {}
    for move in moves:
        old = move.old.removeprefix(repo.prefix)
        new = move.new.removeprefix(repo.prefix)
        for name in gone.intersection(way_down(old)):
            inner = old[len(name) :]
            found[name] = found.get(name) or (new.removesuffix(inner) if new.endswith(inner) else "")
    onward = {now for now in found.values() if now and not context.inventory.snapshot.exists(now)}
    later = _fates(context, onward, head, moves_left - 1) if onward and moves_left else {}
    return {name: later.get(now, "") if now in onward else now for name, now in found.items()}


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
        if record and name.slug and name.number not in (0, record.number) and name.filename not in here:
            moved.append((record, path))
    return moved


RULES = (
    Rule("stale-citation", "warning", "this branch cites a record by a number that it has left", stale_citation),
    Rule("missing-path", "warning", "a record in force names a path that has since gone", missing_path),
)
