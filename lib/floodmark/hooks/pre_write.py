"""Judging a write before it happens, with the examination that doctor runs."""

from pathlib import Path

from floodmark.checks.findings import without
from floodmark.checks.run import Examined, apply_config, examine
from floodmark.hooks.events import Write
from floodmark.numbering.survey import Survey, some
from floodmark.opening import NoProjectError, open_project
from floodmark.records import series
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
    path = place.relative_to(project.root).as_posix()
    disk = OnDisk(project)
    existed = disk.exists(path)
    text = write.applied_to(plain(files.read(project.locate(path))) if existed and write.edits else "")
    if text is None:
        return []
    snapshot = WithWrite(disk, path, text.encode("utf-8", "replace"))
    every = series.find(project, snapshot)
    one = next((one for one in every if path.rpartition("/")[0] in one.folders), None)
    if one is None:
        return []
    after = examine(project, one, snapshot, every)
    errors = [f for f in apply_config(project, after.findings)[0] if f.severity == "error" and path in f.paths]
    if errors and existed:
        errors = without(errors, examine(project, one, disk, every).findings)
    found = [f"{finding.rule}: {finding.message} ({', '.join(finding.paths)})" for finding in errors]
    return found or ([] if existed else _taken(after, path))


def _taken(after: Examined, path: str) -> list[str]:
    """A new file may have a number above the mark, or the very id that was claimed or is in use there."""
    survey = after.survey
    name = next((record.name for record in after.inventory.records if record.path == path), None)
    if name is None or name.sub or name.number == 0:
        return []
    if moved := next((claim for claim in survey.claims if claim.was == name.stem), None):
        return [f"{name.stem} was renumbered to {moved.id}, and its old number is spent"]
    in_use = [name in held.values() for held in survey.siblings.values()]
    if (branches := after.branches) and path in survey.history:
        in_use += [bool(branches.holders([path])[path]), *(path in branches.files_at(head) for head in branches.heads)]
    if any(in_use) or any(claim.id == name.stem for claim in survey.claims):
        return []
    survey = Survey(survey.project, survey.series)  # as things stand, without the new file
    if name.number > survey.mark and name.number not in survey.ignored:
        return []
    holders = survey.holders(name.number)
    why = f"is held by {some(holders)}" if holders else f"is spent: the numbers up to {survey.mark} are never reused"
    return [f"the number {name.short_id} {why}"]
