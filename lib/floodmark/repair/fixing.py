"""doctor --fix: the repairs that have one right answer, as one change. It renames and renumbers nothing."""

from pathlib import Path
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import ChangeSet, Edit, plan_edit
from floodmark.checks.findings import Finding
from floodmark.checks.run import Verdict
from floodmark.project import Project


class Fixes(NamedTuple):
    findings: list[Finding]
    edits: list[Edit]


def fix(project: Project, verdict: Verdict, *, dry_run: bool = False) -> Fixes:
    """Mend the verdict's fixable findings. What the config accepts or disables is not among them."""
    fixable = [finding for finding in verdict.findings if finding.fixable]
    with project.lock(dry_run=dry_run or not fixable):
        edits: dict[Path, Edit] = {}
        for path, repair in dict.fromkeys((finding.paths[0], finding.repair) for finding in fixable):
            real = project.locate(path).resolve()  # a symlinked index and its target are one file
            if repair:
                edits[real] = (edits.get(real) or plan_edit(project, path)).then(repair)
        changed = [edit for edit in edits.values() if edit.before != edit.after]
        if not dry_run:
            applying.apply(project, ChangeSet("fix", changed))
    return Fixes(fixable, changed)
