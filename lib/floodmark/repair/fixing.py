"""doctor --fix: the repairs that have one right answer, as one change. It renames and renumbers nothing."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from floodmark import changes
from floodmark.checks import mends
from floodmark.checks.findings import Finding
from floodmark.checks.link_rules import LinkChecker
from floodmark.checks.run import Verdict
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.store import Edit

_MENDS = {
    "id-mismatch": mends.with_right_id,
    "id-format": mends.with_right_id,
    "heading-mismatch": mends.with_right_heading,
}
_Change = Callable[[Document], Document]


class Fixes(NamedTuple):
    findings: list[Finding]
    edits: list[Edit]


def fix(project: Project, verdict: Verdict, *, dry_run: bool = False) -> Fixes:
    """Mend the verdict's fixable findings. What the config accepts or disables is not among them."""
    fixable = [finding for finding in verdict.findings if finding.fixable]
    if not fixable:
        return Fixes([], [])
    with store.editing(project, dry_run=dry_run):
        wanted = _changes_for(project, verdict, fixable)
        planned = (store.plan_edit(project, path, partial(_in_turn, steps)) for path, steps in wanted.items())
        # A symlinked index and its target are one file.
        edits = list({edit.place.resolve(): edit for edit in planned if edit.before != edit.after}.values())
        if edits and not dry_run:
            changes.carry_out(project, changes.ChangeSet("fix", edits))
    return Fixes(fixable, edits)


def _changes_for(project: Project, verdict: Verdict, fixable: list[Finding]) -> dict[str, list[_Change]]:
    inventories = [part.inventory for part in verdict.examined]
    records = {record.path: record for inventory in inventories for record in inventory.records}
    wanted: dict[str, list[_Change]] = {}
    targets: dict[str, list[str]] = {}
    for finding in fixable:
        path = finding.paths[0]
        if finding.rule in _MENDS:
            wanted.setdefault(path, []).append(partial(_MENDS[finding.rule], records[path]))
        else:
            targets.setdefault(path, []).append(finding.subject)
    checker = LinkChecker(project, inventories[0], [inventory.series for inventory in inventories])
    for path, written in targets.items():
        links = [checker.followed(path, link) for link in checker.broken(path, written)]
        wanted.setdefault(path, []).append(partial(checker.mended, path, links))
    return wanted


def _in_turn(steps: list[_Change], document: Document) -> Document:
    for step in steps:
        document = step(document)
    return document
