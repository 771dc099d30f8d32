"""next: what allocate would do, and why, with nothing claimed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from floodmark.citations.texts import files_citing
from floodmark.numbering.branches import Branches
from floodmark.numbering.choose import doubt_about_counting_on
from floodmark.numbering.claim import note_a_jump, note_limits, survey_everywhere
from floodmark.numbering.claims_file import describe_claim
from floodmark.numbering.fetch import asked
from floodmark.numbering.survey import Outlier, RemoteOptions, Source, Survey
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.series import question_about_sharing
from floodmark.records.series.definition import Series
from floodmark.support.errors import GitError
from floodmark.support.tally import grouped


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
    cited_by: dict[int, list[str]]
    """The files that cite each spent number."""


def next_number(
    project: Project,
    *,
    base: str | None = None,
    remote: str | None = None,
    fetch: Sequence[str] = (),
    pull_requests: bool = False,
    offline: bool = False,
) -> NextNumber:
    """The next number and the evidence for it. Nothing is claimed."""
    project.keep_offline(offline)
    one = series.single(project)
    survey = survey_everywhere(
        project, one, asked(project, RemoteOptions(remote, offline, False, fetch, pull_requests))
    )
    note_limits(survey)
    if doubt := question_about_sharing(survey.series) if survey.series.may_share else doubt_about_counting_on(survey):
        project.note("allocate would ask: {}; {}".format(*doubt))
    branches = None
    if project.repo and not survey.sources["refs"].failed:
        branches = Branches(survey, base)
        branches.require_base()
    answer = of(survey, branches)
    if not answer.outliers:
        note_a_jump(survey)
    return answer


def of(survey: Survey, branches: Branches | None) -> NextNumber:
    gaps, cited_by = _gaps(survey)
    return NextNumber(
        series=survey.series,
        next=survey.next,
        next_id=survey.naming.short_id(survey.next),
        highest=survey.mark,
        mark_from=next(iter(survey.holders(survey.mark)), None),
        sources=list(survey.sources.values()),
        gaps=gaps,
        cited_by=cited_by,
        outliers=survey.outliers(),
        outstanding=outstanding(survey, branches),
    )


def outstanding(survey: Survey, branches: Branches | None) -> list[Outstanding]:
    settled = branches.on_base if branches else survey.tree
    on_base = {0, *(name.number for name in settled.values())}
    if not on_base.issuperset(survey.numbers_here):
        on_base |= _never_committed(survey)
    held = grouped(
        dict.fromkeys(pair for pair in _present_holders(survey, branches, on_base) if pair[0] not in on_base),
        itemgetter(0),
    )
    reserved = {claim.number for claim in survey.reservations()}
    return [Outstanding(number, [who for _, who in held[number]], number in reserved) for number in sorted(held)]


def _never_committed(survey: Survey) -> set[int]:
    """The numbers of the records that git ignores. No merge will ever bring them to the base."""
    project, folder = survey.project, survey.series.folder
    if project.locate(folder) != project.root / folder:  # the main checkout's untracked folder
        return set(survey.numbers_here)
    return {survey.tree[path].number for path in project.ignored(survey.tree.keys() - survey.history.keys())}


def _present_holders(survey: Survey, branches: Branches | None, on_base: set[int]) -> Iterator[tuple[int, str]]:
    """Each number and who holds it now, nearest first."""
    yield from ((number, "this tree") for number in survey.numbers_here)
    elsewhere = sorted(path for path, name in survey.history.items() if name.number not in on_base)
    for path, refs in branches.copies(elsewhere).items() if branches else ():
        yield from ((survey.history[path].number, ref) for ref in refs)
    for root, found in survey.siblings.items():
        yield from ((name.number, f"worktree {survey.project.way_to(root)}") for name in found.values())
    yield from ((claim.number, describe_claim(claim)) for claim in survey.reservations())
    # What other writers have claimed, or named a branch after, and no commit has yet.
    accounted_for = survey.sources["refs"].numbers | survey.sources["claims"].numbers
    for source in survey.sources.values():
        for number in source.numbers - accounted_for if source.name not in ("tree", "worktrees") else ():
            yield from ((number, holder.words) for holder in source.holders(number))


def _gaps(survey: Survey) -> tuple[list[Gap], dict[int, list[str]]]:
    """The runs of numbers that this tree lacks, and the files that cite each such number."""
    # Until a jump is accepted, the numbers that it would pass over are still to be had.
    limit = min((outlier.number for outlier in survey.outliers()), default=survey.mark + 1)
    mark = max((number for number in survey.counted() if number < limit), default=0)
    here = survey.numbers_here
    present = sorted({0, mark + 1, *(number for number in here if number <= mark)})
    gaps = [Gap(low + 1, high - 1, []) for low, high in pairwise(present) if high - low > 1]
    if not (gaps and survey.series.options.sequential):
        return [], {}
    gone = [name for name in survey.history.values() if name.number not in here]
    try:
        cited_by = files_citing(
            survey.project, survey.series, lambda number: 0 < number <= mark and number not in here, gone
        )
    except GitError as error:
        survey.project.note(f"citations of spent numbers were not searched: {error.message}")
        return gaps, {}
    for number, paths in cited_by.items():
        gaps[bisect_left(gaps, number, key=lambda gap: gap.last)].cited_by.extend(paths)
    return [gap._replace(cited_by=sorted(set(gap.cited_by))) for gap in gaps], cited_by
