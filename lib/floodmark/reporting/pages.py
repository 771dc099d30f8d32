"""From a verdict to what the reports show, which holds no path of this machine."""

import os
from collections.abc import Collection
from functools import cache
from pathlib import Path
from urllib.parse import quote

from floodmark.checks.examination import Examined
from floodmark.checks.fixes import Blank, Fix, command
from floodmark.checks.run import Verdict
from floodmark.numbering import next_number
from floodmark.numbering.next_number import NextNumber
from floodmark.project import Project
from floodmark.records import series
from floodmark.render.page import Page
from floodmark.status import number_map, pending


def of(project: Project, verdict: Verdict, ignored: Collection[str]) -> Page:
    """`ignored` are the records that git ignores."""
    if not verdict.examined:
        try:
            series.selected(project)
        except series.NoSeriesError as error:
            project.note(f"the reports only say how to start: {error.message}")
    overview = pending.gather(project, verdict)
    numbers, maps = [], []
    for part in verdict.examined:
        found = next_number.of(part.survey, part.branches)
        numbers.append(_without_ignored(found, part, ignored))
        maps.append(number_map.of(overview, part, found))
    return Page(overview, numbers, maps, cache(_Links(project, verdict).to), _ways_to_start(project, verdict))


def _without_ignored(numbers: NextNumber, part: Examined, ignored: Collection[str]) -> NextNumber:
    """An ignored record is on no branch and never will be, so that the base lacks it is no news."""
    private = {name.number for path, name in part.inventory.held.items() if path in ignored}
    news = [held for held in numbers.outstanding if held.number not in private or len(held.held_by) > 1]
    return numbers._replace(outstanding=news)


def _ways_to_start(project: Project, verdict: Verdict) -> list[Fix]:
    if verdict.records:
        return []
    ways = [command(project, "allocate", Blank("SLUG"), words="Make the first record")]
    if not verdict.examined:
        ways.append(
            command(project, "report", "--dir", Blank("FOLDER"), words="Or name the folder that your records are in")
        )
    return ways


class _Links:
    def __init__(self, project: Project, verdict: Verdict) -> None:
        self._project = project
        self._records = {path for part in verdict.examined for path in part.inventory.held}
        self._reports = os.path.realpath(project.root / "reports")
        self._folder = cache(self._way_to)

    def to(self, path: str) -> str:
        if not (path in self._records or (path and self._project.has(path))):
            return ""
        folder, _, filename = path.rpartition("/")
        return quote(os.fsencode(f"{self._folder(folder)}/{filename}"))

    def _way_to(self, folder: str) -> str:
        """From a linked worktree, a host's proposals are in the main checkout."""
        return Path(os.path.relpath(self._project.locate(folder), self._reports)).as_posix()
