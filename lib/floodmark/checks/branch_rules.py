"""The rules that compare this tree with other refs, worktrees and reservations."""

import shlex
from collections.abc import Callable, Iterator
from datetime import UTC

from floodmark.checks.findings import Finding, about, command
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Holding, Rivalry
from floodmark.numbering.survey import SHALLOW, UNSHALLOW, Survey, describe_claim, some
from floodmark.records import names
from floodmark.records.store import Record, by_key
from floodmark.support import clock


def branch_collision(branches: Branches, rivalry: Rivalry, all_refs: bool) -> Iterator[Finding]:
    project = branches.survey.project
    reported = set()
    for record, rivals in rivalry.of(rivalry.added):
        reported.add(record.name.key)
        theirs = "; ".join(_whereabouts(rival, "") for rival in rivals)
        yield Finding(
            "branch-collision",
            "error",
            record.name.number,
            (record.path, *(rival.path for rival in rivals)),
            f"{record.name.filename} on {branches.here} has the same number as {theirs}",
            command(project, "renumber", record.path),
            tuple(dict.fromkeys((branches.here, *(ref for rival in rivals for ref in rival.refs)))),
        )
    for group in rivalry.anywhere(reported) if all_refs else ():
        later = min(group, key=lambda held: (held.path in branches.on_base, held.is_here, len(held.refs)))
        renumber = command(project, "renumber", later.path)
        yield Finding(
            "branch-collision",
            "warning",
            later.name.number,
            tuple(held.path for held in group),
            f"one number is held by {'; '.join(_whereabouts(held, branches.here) for held in group)}",
            renumber if later.is_here else f"on {later.refs[0]}, run: {renumber}",
            tuple(dict.fromkeys(ref for held in group for ref in _refs(held, branches.here))),
        )


def stale_copy(branches: Branches, rivalry: Rivalry) -> Iterator[Finding]:
    base = branches.base.name if branches.base else "HEAD"
    for record, path in rivalry.stale_copies():
        message = f"{base} already has {record.name.filename}, renumbered, as {path}"
        fix = f"move any new text into {path}, then remove the copy: git rm -f {shlex.quote(record.path)}"
        yield Finding("stale-copy", "error", record.name.number, (record.path, path), message, fix, (base,))


def claim_conflict(survey: Survey, added: list[Record], rivalry: Rivalry | None) -> Iterator[Finding]:
    reserved = {claim.number: claim for claim in survey.reservations()}
    here = {name.filename for name in survey.tree.values()}
    elsewhere = {
        root: {path: name for path, name in held.items() if name.filename not in here}
        for root, held in survey.siblings.items()
    }
    groups = by_key(name for held in elsewhere.values() for name in held.values())
    for record in added:
        name = record.name
        holders = [describe_claim(reserved[name.number])] if name.number in reserved and not name.sub else []
        if name.number and name.key in groups:
            beside = names.companions([name, *groups[name.key]])
            for root, held in elsewhere.items():
                paths = [p for p, other in held.items() if other.key == name.key and not beside.keys() & {name, other}]
                gone = rivalry.retired(paths) if rivalry else set()
                holders += [f"{path} in the worktree {root}" for path in paths if names.filename_of(path) not in gone]
        if holders:
            fix = command(survey.project, "renumber", record.path)
            yield about(record, "claim-conflict", "warning", f"its number is also held by {some(holders)}", fix)


def survey_incomplete(survey: Survey, branches: Branches | None) -> Iterator[Finding]:
    for source in survey.failures:
        yield incomplete(f"could not survey the {source.name}: {source.reason}", "mend that, then run this again")
    if branches is None:
        return
    if survey.tips.shallow:
        yield incomplete(SHALLOW, UNSHALLOW)
    # In a repository with no commit there is nothing that a base would have shown.
    if branches.base is None and (branches.wanted_base or survey.tips.head):
        missing = f"the base '{branches.wanted_base}' does not exist" if branches.wanted_base else "no base was found"
        fetch = "git fetch origin '+refs/heads/*:refs/remotes/origin/*'"
        fix = f"{fetch}, or name the base with --base REF or `base` in the config"
        yield incomplete(f"{missing}, so only uncommitted records were compared with other refs", fix)


def incomplete(message: str, fix: str) -> Finding:
    return Finding("survey-incomplete", "warning", None, (), message, fix, subject=message)


def claimant_order(survey: Survey, branches: Branches | None) -> Callable[[Record], tuple[bool, int, bool, str]]:
    """A sort key whose greatest is the one to renumber.

    That is the one not on the base; else the last to reach this branch; else the one that allocate did not
    hand out; else the last created.
    """
    claimed = {claim.id for claim in survey.claims}

    def lateness(record: Record) -> tuple[bool, int, bool, str]:
        filename = record.name.filename
        is_added = bool(branches and filename not in branches.settled_filenames)
        arrival = branches.arrivals.get(filename, len(branches.arrivals)) if branches else 0
        created = clock.parse(record.metadata.created)
        when = created.astimezone(UTC).isoformat() if created else ""
        return is_added, arrival, record.id not in claimed, f"{when} {record.name.tail[-6:]}"

    return lateness


def _refs(held: Holding, here: str) -> list[str]:
    return [here, *held.refs] if held.is_here and here else list(held.refs)


def _whereabouts(held: Holding, here: str) -> str:
    return f"{held.name.filename} on {some(_refs(held, here), 2)}"
