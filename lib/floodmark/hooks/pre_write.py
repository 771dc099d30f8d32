"""Judging a write before it happens, with the examination that doctor runs."""

from pathlib import Path

from floodmark.checks.catalogue import apply_config
from floodmark.checks.rule import new_and_old
from floodmark.checks.run import Examined, examine
from floodmark.commands import NoProjectError, open_project
from floodmark.hooks.events import Write
from floodmark.numbering import local
from floodmark.numbering.choose import rivals_of_a_reservation
from floodmark.numbering.local import own_branch
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, series
from floodmark.records.names import Name
from floodmark.records.series import entries, folder_names
from floodmark.records.series.definition import Series
from floodmark.records.trees import OnDisk
from floodmark.support.encoding import plain
from floodmark.support.errors import FloodmarkError, describe
from floodmark.support.words import some


def objections(writes: list[Write], root: str | None = None, folder: str | None = None) -> dict[str, list[str]]:
    """Why these writes, made together, should be blocked: the reasons for each path. Empty if they may go ahead."""
    projects: dict[Path, tuple[Project, list[Write]]] = {}
    found: dict[str, list[str]] = {}
    for write in writes:
        try:
            project = open_project(root, folder=folder, start=Path(write.path).resolve().parent)
        except NoProjectError:
            continue
        except (FloodmarkError, OSError) as error:
            found |= _unjudged([write], error)
            continue
        if _path_in(project, write.path):
            projects.setdefault(project.root, (project, []))[1].append(write)
    for project, its_writes in projects.values():
        try:
            found |= _Change(project, its_writes).objections()
        except (FloodmarkError, OSError) as error:
            found |= _unjudged(its_writes, error)
    return found


def _unjudged(writes: list[Write], error: FloodmarkError | OSError) -> dict[str, list[str]]:
    """With no series to go by, a name such as `oauth2.md` is not taken for a record's."""
    named = ((write, layouts.name_of(Path(write.path).as_posix())) for write in writes if not write.is_deletion)
    numbered = [
        write
        for write, name in named
        if name and (not name.lead or not entries.is_weak(name) or folder_names.suggests_records(name.prefix))
    ]
    return {write.path: [f"it cannot be judged until this is put right: {describe(error)}"] for write in numbered}


class _Change:
    """One project, as it would be after the writes."""

    def __init__(self, project: Project, writes: list[Write]) -> None:
        self._project = project
        self._disk = OnDisk(project)
        self._pending: dict[str, bytes] = {}
        self._written: dict[str, Write] = {}
        self._leaving: set[str] = set()
        for write in writes:
            self._apply(write)
        self._after = OnDisk(project, self._pending)

    def objections(self) -> dict[str, list[str]]:
        every = series.find(self._project, self._after)
        found: dict[str, list[str]] = {}
        for one in every:
            covered = [path for path in self._written if one.covers(path)]
            if not covered:
                continue
            after = examine(self._project, one, self._after, every)
            for path in covered:
                if reasons := self._reasons(after, every, path):
                    found[self._written[path].path] = reasons
        return found

    def _apply(self, write: Write) -> None:
        path = _path_in(self._project, write.path)
        source = _path_in(self._project, write.source)
        if write.is_deletion or source != path:
            self._leaving.add(source)
        if write.is_deletion:
            return
        before = ""
        if source in self._pending:  # several edits of one file
            before = plain(self._pending[source])
        elif write.edits is not None and source:
            before = self._project.text(self._project.locate(source))
        text = write.applied_to(before)
        if text is not None:
            self._pending[path] = text.encode("utf-8", "replace")
            self._written[path] = write
            self._leaving.discard(path)

    def _reasons(self, after: Examined, every: list[Series], path: str) -> list[str]:
        one, name = after.inventory.series, layouts.name_of(path)
        errors = [
            error
            for error in apply_config(self._project, after.findings)[0]
            if error.severity == "error"
            and (path in error.paths or error.rule == "survey-incomplete")
            and self._leaving.isdisjoint(error.paths)
        ]
        # It may take the place of a record that goes, as when only the slug changes.
        is_edit = self._disk.exists(path) or any(
            name and gone.key == name.key for gone in one.members(self._leaving).values()
        )
        if errors and is_edit:  # which may leave an old fault
            errors, _ = new_and_old(errors, examine(self._project, one, self._disk, every).findings)
        worded = [f"{error.rule}: {error.message} ({', '.join(error.paths)})" for error in errors]
        return worded if worded or is_edit else _taken(after, path)


def _path_in(project: Project, path: str) -> str:
    """The path from the project's root. Empty for a file outside it."""
    place = Path(path).resolve()
    return project.display(place) if place.is_relative_to(project.root) else ""


def _taken(after: Examined, path: str) -> list[str]:
    """Why a new file may not have its number. Empty if that is above the mark, or this very id holds it."""
    name = next((record.name for record in after.inventory.records if record.path == path), None)
    if name is None or name.sub or name.number == 0:
        return []
    survey = after.survey
    for claim in survey.claims:
        if claim.was == name.stem:
            return [f"{name.stem} was renumbered to {claim.id}, and its old number is spent"]
    # This very id may be claimed, or in use in another worktree or on a branch.
    if any(claim.id == name.stem for claim in survey.claims) or any(
        name in held.values() for held in survey.siblings.values()
    ):
        return []
    if (
        after.branches and path in survey.history and survey.is_on_a_tip(path, after.branches.lineage.tips)
    ):  # a tag is no line of work
        return []
    return _not_free(local.survey(survey.project, survey.series), name)  # as things stand, without the new file


def _not_free(survey: Survey, name: Name) -> list[str]:
    if name in survey.tree.values():  # a record that is a folder, whose other files came first
        return []
    if name.number > survey.mark and name.number not in survey.ignored:
        return []
    branch = own_branch(survey)  # spec-kit names a branch after a number, and writes the record afterwards
    if (
        branch
        and branch.number == name.number
        and not rivals_of_a_reservation(survey, name.number, [branch.id, name.stem])
    ):
        return []
    if holders := survey.holders(name.number):
        return [f"the number {name.short_id} is held by {some(holders)}"]
    if not survey.series.options.sequential and name.number not in survey.ignored:
        return []
    return [f"the number {name.short_id} is spent: the numbers up to {survey.mark} are never reused"]
