"""Examining a project without the lock, and putting the answer into its report files under it."""

import json
import os

from floodmark.changes import applying
from floodmark.changes.changeset import plan_file
from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.render import dashboard_markdown, integrity
from floodmark.render.page import Page
from floodmark.reporting import pages, privacy, stamp
from floodmark.reporting.stamp import Recipe
from floodmark.status import pending
from floodmark.support import files, progress
from floodmark.support.words import some


def _put(project: Project, path: str, data: bytes) -> None:
    place = project.writable(project.root / path)
    before = project.read_optional(place, files.MAX_STORED_BYTES)
    if before and stamp.recipe_in(project, place) is None:
        kept = project.state / "replaced" / f"{project.now():%Y%m%dT%H%M%S}-{os.urandom(4).hex()}-{place.name}"
        files.write(kept, before, private=True)
        project.note(f"{path} was not written by floodmark; its old content is kept in {kept}")
    applying.save(project, plan_file(project, place, before, data))


def publish(project: Project, recipe: Recipe, paths: list[str], *, is_asked_for: bool) -> list[str]:
    """Write these reports, and return those that were. Call it under the reports' lock.

    One that git would commit is written only when `report` asks for it, and while no record is ignored.
    """
    for path in paths:
        place = project.writable(project.root / path)
        if place.is_symlink() and place.exists() and stamp.recipe_in(project, place) is None:
            raise RefusalError(
                f"{path} is a symlink to something that is not a report", "remove the link, then run this again"
            )
    committed = privacy.exclude_reports(project).intersection(paths)
    if not is_asked_for and committed.issuperset(paths):
        return []
    verdict = pending.examine(project, recipe.base, require_base=is_asked_for)
    ignored = privacy.ignored_records(project, verdict)
    if is_asked_for and committed and ignored:
        project.note(f"left as they are, since git tracks them and ignores some records: {some(sorted(committed), 4)}")
    if ignored or not is_asked_for:
        paths = [path for path in paths if path not in committed]
    page = pages.of(project, verdict, ignored)
    for path in progress.track(paths, "writing reports"):
        _put(project, path, _text(path, page, recipe).encode("utf-8", "backslashreplace"))
    return paths


def _text(path: str, page: Page, recipe: Recipe) -> str:
    if path.endswith(".json"):
        return json.dumps({"schema": 1, **stamp.as_json(recipe), **integrity.as_json(page)}, indent=2) + "\n"
    if path.endswith(".html"):
        from floodmark.render import dashboard  # it imports Jinja

        return dashboard.as_html(page).replace("\n", f"\n{stamp.as_comment(recipe)}", 1) + "\n"
    as_markdown = integrity.as_markdown if "integrity" in path else dashboard_markdown.as_markdown
    return stamp.as_comment(recipe) + as_markdown(page)
