"""next: what allocate would do, and why, with nothing claimed."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.errors import GitError
from floodmark.numbering import claiming
from floodmark.numbering.branches import Branches
from floodmark.numbering.claiming import RemoteOptions
from floodmark.numbering.survey import Outlier, Source, Survey, describe_claim
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.names import filename_of
from floodmark.records.series import Series


class Gap(NamedTuple):
    first: int
    last: int
    cited_by: list[str]


class Outstanding(NamedTuple):
    """A number that someone holds now, and that the base lacks."""

    number: int
    held_by: list[str]
    reserved: bool


class NextNumber(NamedTuple):
    series: Series
    next: int
    next_id: str
    highest: int
    mark_from: str | None
    sources: list[Source]
    gaps: list[Gap]
    outliers: list[Outlier]
    outstanding: list[Outstanding]


def next_number(
    project: Project, *, base: str | None = None, remote: str | None = None, offline: bool = False
) -> NextNumber:
    """The next number and the evidence for it. Nothing is claimed."""
    survey, _ = claiming.look_around(project, series.single(project), RemoteOptions(remote, offline))
    claiming.note_limits(survey)
    usable = project.repo and not survey.sources["refs"].failed
    return of(survey, Branches(survey, project.repo, base) if project.repo and usable else None)


def of(survey: Survey, branches: Branches | None) -> NextNumber:
    mark = survey.mark
    return NextNumber(
        survey.series,
        survey.next,
        survey.series.naming(survey.tree or survey.history).short_id(survey.next),
        mark,
        next(iter(survey.holders(mark)), None),
        list(survey.sources.values()),
        _gaps(survey),
        survey.outliers(),
        outstanding(survey, branches),
    )


def outstanding(survey: Survey, branches: Branches | None) -> list[Outstanding]:
    on_base = {name.number for name in (branches.on_base if branches else survey.tree).values()} | {0}
    held: dict[int, list[str]] = {}
    if branches:
        elsewhere = sorted(path for path, name in survey.history.items() if name.number not in on_base)
        for path, refs in branches.holders(elsewhere).items():
            held.setdefault(survey.history[path].number, []).extend(refs)
        for name in survey.tree.values():
            if name.number not in on_base and not name.too_long:
                held.setdefault(name.number, []).insert(0, "this tree")
    for root, found in survey.siblings.items():
        for name in found.values():
            held.setdefault(name.number, []).append(f"worktree {root}")
    reservations = survey.reservations()
    for claim in reservations:
        held.setdefault(claim.number, []).append(describe_claim(claim))
    once_written = survey.sources["refs"].numbers
    for number, who in survey.told():
        if number not in once_written:
            held.setdefault(number, []).append(who)
    reserved = {claim.number for claim in reservations}
    return [
        Outstanding(number, list(dict.fromkeys(who)), number in reserved)
        for number, who in sorted(held.items())
        if who and number not in on_base
    ]


def _gaps(survey: Survey) -> list[Gap]:
    mark = survey.mark
    present = sorted({0, mark + 1, *(number for number in survey.sources["tree"].numbers if number <= mark)})
    gaps = [Gap(low + 1, high - 1, []) for low, high in pairwise(present) if high - low > 1]
    if gaps:
        try:
            _find_citations(survey, gaps)
        except GitError as error:
            survey.project.note(f"citations of spent numbers were not searched: {error.message}")
    return gaps


def _find_citations(survey: Survey, gaps: list[Gap]) -> None:
    one = survey.series
    labelled = rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, one.labels))})s?[- ]?#?([0-9]{{1,9}})(?![0-9])"
    folder = re.escape(filename_of(one.folder))
    # Inside the series a bare filename is a citation too; outside, only one after the folder's name.
    linked = r"([0-9]{1,9})(?:[-_][\w-]{1,255}+)?\.md"
    inside, outside = (re.compile(f"{labelled}|{lead}{linked}") for lead in (r"[(/ `]", f"{folder}/"))
    words = (*one.labels, filename_of(one.folder).lower())
    starts = [gap.first for gap in gaps]
    for path, _, _, document in texts.documents(survey.project):
        text = document.text.lower()
        is_inside = path.rpartition("/")[0] in one.folders and not one.prefix
        if is_inside or any(word in text for word in words):
            numbers = {int(label or link) for label, link in (inside if is_inside else outside).findall(text)}
            for index in {at for n in numbers if (at := bisect_right(starts, n) - 1) >= 0 and n <= gaps[at].last}:
                gaps[index].cited_by.append(path)
