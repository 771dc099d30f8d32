"""From a verdict to the report files. They quote the records, so they are kept out of git."""

import json
import os
import posixpath
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from urllib.parse import quote

from floodmark.checks.fixes import Blank, Fix, command
from floodmark.checks.run import Verdict
from floodmark.commands import next_number
from floodmark.commands.status import examine_widely, overview_of
from floodmark.edits import apply_edit, plan_file
from floodmark.output.reports import Recipe, markdown, page, recipe_in, stamp_comment, stamp_json
from floodmark.output.reports.markdown import integrity_json, integrity_markdown
from floodmark.output.reports.page import Page
from floodmark.project import REPORTS, Project
from floodmark.records import series
from floodmark.support import files, progress
from floodmark.support.errors import RefusalError
from floodmark.support.words import some


def ignored_records(project: Project, verdict: Verdict) -> set[str]:
    """Those that a report could name: here, in another worktree, or only in a claim."""
    paths: set[str] = set()
    for part in verdict.examined:
        survey = part.survey
        paths.update(part.inventory.held, *survey.siblings.values())
        here = {name.stem for name in survey.tree.values()}
        paths.update(
            posixpath.join(survey.series.folder, f"{one.id}.md") for one in survey.claims if one.id not in here
        )
    return project.ignored(paths)


def exclude_reports(project: Project) -> set[str]:
    """Tell git to ignore the reports. Return those that it still would commit, as when they were added by force.

    It is said in info/exclude, which is this clone's own: a .gitignore would itself be a change to commit.
    """
    if not project.repo:
        return set()
    listing = project.repo.common_dir / "info" / "exclude"
    listed = (files.read_optional(listing) or b"").splitlines()
    for path in REPORTS:
        real = project.writable(project.root / path).resolve().relative_to(project.repo.top).as_posix()
        pattern = os.fsencode("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", real))
        if pattern not in listed:
            files.append_line(listing, pattern)
    return set(REPORTS) - project.ignored(REPORTS)


def _page_of(project: Project, verdict: Verdict, ignored: Collection[str]) -> Page:
    """`ignored` are the records that git ignores."""
    if not verdict.examined:
        try:
            series.selected(project)
        except series.NoSeriesError as error:
            project.note(f"the reports only say how to start: {error.message}")
    overview = overview_of(project, verdict)
    numbers, maps = [], []
    for part in verdict.examined:
        found = next_number.of(part.survey, part.branches)
        # That the base lacks an ignored record is no news: it always will.
        private = {name.number for path, name in part.inventory.held.items() if path in ignored}
        numbers.append(
            found._replace(
                outstanding=[one for one in found.outstanding if one.number not in private or one.held_by[1:]]
            )
        )
        maps.append(page.number_map(overview, part, found))
    here = verdict.paths_here()
    reports = os.path.realpath(project.root / "reports")
    # A host's proposals may be in the main checkout.
    way_to = cache(lambda folder: Path(os.path.relpath(project.locate(folder), reports)).as_posix())

    def link(path: str) -> str:
        folder, filename = posixpath.split(path)
        return (
            quote(os.fsencode(f"{way_to(folder)}/{filename}")) if path in here or (path and project.has(path)) else ""
        )

    return Page(project, overview, numbers, maps, cache(link), _ways_to_start(project, verdict))


def _ways_to_start(project: Project, verdict: Verdict) -> list[Fix]:
    if verdict.records:
        return []
    ways = [command(project, "allocate", Blank("SLUG"), words="Make the first record")]
    if not verdict.examined:
        ways.append(
            command(project, "report", "--dir", Blank("FOLDER"), words="Or name the folder that your records are in")
        )
    return ways


def _put(project: Project, path: str, data: bytes) -> None:
    place = project.writable(project.root / path)
    before = project.read_optional(place, files.MAX_STORED_BYTES)
    if before and recipe_in(project, place) is None:
        kept = project.state / "replaced" / f"{project.now():%Y%m%dT%H%M%S}-{os.urandom(4).hex()}-{place.name}"
        files.write(kept, before, private=True)
        project.note(f"{path} was not written by floodmark; its old content is kept in {kept}")
    apply_edit(project, plan_file(project, place, before, data))


def publish(project: Project, recipe: Recipe, paths: list[str], *, is_asked_for: bool) -> list[str]:
    """Write these reports, and return those that were. Call it under the reports' lock.

    One that git would commit is written only when `report` asks for it, and while no record is ignored.
    """
    for path in paths:
        place = project.writable(project.root / path)
        if place.is_symlink() and place.exists() and recipe_in(project, place) is None:
            raise RefusalError(
                f"{path} is a symlink to something that is not a report", "remove the link, then run this again"
            )
    committed = exclude_reports(project).intersection(paths)
    if not is_asked_for and committed.issuperset(paths):
        return []
    verdict = examine_widely(project, recipe.base, require_base=is_asked_for)
    ignored = ignored_records(project, verdict)
    if is_asked_for and committed and ignored:
        project.note(f"left as they are, since git tracks them and ignores some records: {some(sorted(committed), 4)}")
    if ignored or not is_asked_for:
        paths = [path for path in paths if path not in committed]
    page = _page_of(project, verdict, ignored)
    for path in progress.track(paths, "writing reports"):
        _put(project, path, _text(path, page, recipe).encode("utf-8", "backslashreplace"))
    return paths


def _text(path: str, page: Page, recipe: Recipe) -> str:
    if path.endswith(".json"):
        return json.dumps({"schema": 1, **stamp_json(recipe), **integrity_json(page)}, indent=2) + "\n"
    if path.endswith(".html"):
        from floodmark.output.reports.html import as_html  # it imports Jinja

        return as_html(page).replace("\n", f"\n{stamp_comment(recipe)}", 1) + "\n"
    as_markdown = integrity_markdown if "integrity" in path else markdown.dashboard_markdown
    return stamp_comment(recipe) + as_markdown(page)
