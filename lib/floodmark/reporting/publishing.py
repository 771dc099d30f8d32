"""Examining a project without the lock, and putting the answer into its report files under it."""

import json
import os
from collections.abc import Callable
from typing import NamedTuple

from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.render import dashboard_markdown, integrity
from floodmark.render.page import Page
from floodmark.reporting import pages, privacy, stamp, turns
from floodmark.reporting.stamp import Recipe
from floodmark.status import pending
from floodmark.support import files, progress


class Prepared(NamedTuple):
    turn: int
    contents: dict[str, bytes]


def prepare(project: Project, recipe: Recipe, paths: list[str], *, is_asked_for: bool) -> Prepared:
    """A report that git would commit is made only when `report` asks for it, and while no record is ignored."""
    for path in paths:
        _check_destination(project, path)
    with project.lock():
        turn = turns.take(project)
        committed = privacy.exclude_reports(project).intersection(paths)
    if not is_asked_for and committed.issuperset(paths):
        return Prepared(turn, {})
    verdict = pending.examine(project, recipe.base, require_base=is_asked_for)
    ignored = privacy.ignored_records(project, verdict)
    if is_asked_for and committed and ignored:
        project.note(
            f"left as they are, since git tracks them and ignores some records: {', '.join(sorted(committed))}"
        )
    if ignored or not is_asked_for:
        paths = [path for path in paths if path not in committed]
    page = pages.of(project, verdict, ignored)
    contents = {}
    for path in progress.track(paths, "writing reports"):
        contents[path] = _MAKERS[path](page, recipe).encode("utf-8", "backslashreplace")
    return Prepared(turn, contents)


def write(project: Project, prepared: Prepared) -> bool:
    """False if a later run had written some of the files already. Call it under the lock."""
    files.sweep(project.writable(project.root / "reports"))
    paths = turns.claim(project, prepared.turn, list(prepared.contents))
    for path in paths:
        _put(project, path, prepared.contents[path])
    return len(paths) == len(prepared.contents)


def _check_destination(project: Project, path: str) -> None:
    place = project.writable(project.root / path)
    if place.is_symlink() and place.exists() and stamp.recipe_in(project, place) is None:
        raise RefusalError(
            f"{path} is a symlink to something that is not a report", "remove the link, then run this again"
        )


def _put(project: Project, path: str, data: bytes) -> None:
    place = project.writable(project.root / path)
    before = project.read_optional(place, files.MAX_STORED_BYTES)
    if before and stamp.recipe_in(project, place) is None:
        kept = project.state / "replaced" / f"{project.now():%Y%m%dT%H%M%S}-{os.urandom(4).hex()}-{place.name}"
        files.write(kept, before, private=True)
        project.note(f"{path} was not written by floodmark; its old content is kept in {kept}")
    files.rewrite(place, before, data)


def _integrity_markdown(page: Page, recipe: Recipe) -> str:
    return stamp.as_comment(recipe) + integrity.as_markdown(page)


def _integrity_json(page: Page, recipe: Recipe) -> str:
    return json.dumps({"schema": 1, **stamp.as_json(recipe), **integrity.as_json(page)}, indent=2) + "\n"


def _dashboard_markdown(page: Page, recipe: Recipe) -> str:
    return stamp.as_comment(recipe) + dashboard_markdown.as_markdown(page)


def _dashboard_html(page: Page, recipe: Recipe) -> str:
    from floodmark.render import dashboard  # it imports Jinja

    doctype, _, rest = dashboard.as_html(page).partition("\n")
    return f"{doctype}\n{stamp.as_comment(recipe)}{rest}\n"


_MAKERS: dict[str, Callable[[Page, Recipe], str]] = {
    "reports/integrity.md": _integrity_markdown,
    "reports/integrity.json": _integrity_json,
    "reports/dashboard.md": _dashboard_markdown,
    "reports/dashboard.html": _dashboard_html,
}
