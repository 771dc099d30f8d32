"""Judging a write before it happens, with the examination that doctor runs."""

from pathlib import Path

from floodmark.checks.findings import Finding, without
from floodmark.checks.run import Examined, apply_config, examine
from floodmark.hooks.events import Write
from floodmark.numbering.survey import Survey, some
from floodmark.opening import NoProjectError, open_project
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk, WithWrite
from floodmark.support import files
from floodmark.support.encoding import plain


def objections(write: Write, root: str | None = None, folder: str | None = None) -> list[str]:
    """Why this write should be blocked. Empty if it may go ahead."""
    place = Path(write.path).resolve()
    try:
        project = open_project(root, folder=folder, start=place.parent)
    except NoProjectError:
        return []
    if not place.is_relative_to(project.root):
        return []
    return _judge(project, place.relative_to(project.root).as_posix(), write)


def _judge(project: Project, path: str, write: Write) -> list[str]:
    disk = OnDisk(project)
    before = ""
    if write.edits and disk.exists(path):
        before = plain(files.read(project.locate(path)))
    text = write.applied_to(before)
    if text is None:
        return []
    snapshot = WithWrite(disk, path, text.encode("utf-8", "replace"))
    every = series.find(project, snapshot)
    found = []
    for one in every:
        if one.covers(path):
            found += _judge_in(project, examine(project, one, snapshot, every), every, path)
    return found


def _judge_in(project: Project, after: Examined, every: list[Series], path: str) -> list[str]:
    disk = OnDisk(project)
    errors = _errors_about(project, after, path)
    if not disk.exists(path):
        return [_worded(error) for error in errors] or _taken(after, path)
    if errors:  # an edit may leave an old fault
        errors = without(errors, examine(project, after.inventory.series, disk, every).findings)
    return [_worded(error) for error in errors]


def _errors_about(project: Project, examined: Examined, path: str) -> list[Finding]:
    findings, _ = apply_config(project, examined.findings)
    return [finding for finding in findings if finding.severity == "error" and path in finding.paths]


def _worded(finding: Finding) -> str:
    return f"{finding.rule}: {finding.message} ({', '.join(finding.paths)})"


def _taken(after: Examined, path: str) -> list[str]:
    """A new file may have a number above the mark, or the very id that was claimed or is in use there."""
    name = next((record.name for record in after.inventory.records if record.path == path), None)
    if name is None or name.sub or name.number == 0:
        return []
    for claim in after.survey.claims:
        if claim.was == name.stem:
            return [f"{name.stem} was renumbered to {claim.id}, and its old number is spent"]
    if _is_this_records_own(after, path, name):
        return []
    return _not_free(Survey(after.survey.project, after.survey.series), name)  # as things stand, without the new file


def _is_this_records_own(after: Examined, path: str, name: Name) -> bool:
    """Whether this very id is claimed, or in use in another worktree or on a branch."""
    survey, branches = after.survey, after.branches
    if any(claim.id == name.stem for claim in survey.claims):
        return True
    if any(name in held.values() for held in survey.siblings.values()):
        return True
    if not branches or path not in survey.history:
        return False
    return bool(branches.holders([path])[path]) or any(path in branches.files_at(head) for head in branches.heads)


def _not_free(survey: Survey, name: Name) -> list[str]:
    if name.number > survey.mark and name.number not in survey.ignored:
        return []
    if holders := survey.holders(name.number):
        return [f"the number {name.short_id} is held by {some(holders)}"]
    return [f"the number {name.short_id} is spent: the numbers up to {survey.mark} are never reused"]
