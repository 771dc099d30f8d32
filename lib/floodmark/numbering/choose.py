"""Which number a record may have: the next one, or one that was asked for."""

import re
from collections.abc import Collection
from itertools import pairwise

from floodmark.markup import ids
from floodmark.numbering.local import own_branch
from floodmark.numbering.survey import Claimant, Survey, records_at
from floodmark.records import layouts, names
from floodmark.records.names import HIGHEST, MAX_DIGITS, Name
from floodmark.records.series import question_about_sharing
from floodmark.records.series.definition import latest_records
from floodmark.records.trees import OnDisk
from floodmark.support import git
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.tally import is_mostly
from floodmark.support.words import some

_ON_DISK = ("tree", "worktrees")
_LATEST, _FEWEST_GAPS, _PLAINLY_NO_COUNT = 10, 4, 5


def choose_number(survey: Survey, number: int | None, *, below_mark: bool = False, moving: Name | None = None) -> int:
    """The next number; or `number`, if that is permitted. `moving` is the record that renumber is to give it to."""
    flag = "--to" if moving else "--number"
    sequential = survey.series.options.sequential
    if survey.series.may_share:
        raise UsageError(*question_about_sharing(survey.series))
    if number is None:
        if not sequential:
            message = f"the numbers of {survey.series.name} come from elsewhere (sequential = false)"
            raise UsageError(message, f"give one with {flag} N")
        if not (moving or survey.options.accept_jump) and (doubt := doubt_about_counting_on(survey)):
            raise UsageError(*doubt)
        return survey.next
    try:
        _check(survey, number, below_mark or not sequential, moving)
    except RefusalError as error:
        action = "renumber to" if moving else "allocate"
        usual = f"leave out {flag}, or give {survey.next} or above" if sequential else f"give {flag} another number"
        raise RefusalError(f"cannot {action} {number}: {error.message}", error.hint or usual) from None
    return number


def doubt_about_counting_on(survey: Survey) -> tuple[str, str] | None:
    """Why the highest plus one may not be how this series names its next record, and the way on."""
    series = survey.series
    if series.scheme.prefix or not series.options.sequential:
        return None
    if _has_turned_to_dates(survey):
        return (
            f"the newer and larger part of {series.place} is named by date",
            f"name a new record after today's date; or, to go on with the numbers, pass --number {survey.next}",
        )
    latest = sorted(survey.counted())[-_LATEST:]
    gaps = sorted(later - earlier for earlier, later in pairwise(latest))
    usual_gap = gaps[(len(gaps) - 1) // 2] if len(gaps) >= _FEWEST_GAPS else 1
    if usual_gap >= _PLAINLY_NO_COUNT or _came_with_their_pull_requests(survey, ask_git=usual_gap > 1):
        return (
            f"the numbers of {series.place} look like those of pull requests or issues: {str(latest[-4:])[1:-1]}",
            "give yours with --number N, and set sequential = false in the config; or, to count on, pass --accept-jump",
        )
    return None


def _latest_additions(survey: Survey) -> list[git.Change]:
    heads = filter(None, [survey.tips.head])
    return list(git.additions(survey.project.repo, heads, survey.series.pathspecs, first_parent=True))


def _has_turned_to_dates(survey: Survey) -> bool:
    series = survey.series
    others = (path for path in series.listing(OnDisk(survey.project)) if path not in survey.tree)
    dated = {path for path in others if layouts.is_document(path) and names.is_dated(names.filename_of(path))}
    if len(dated) <= len(survey.tree) or (survey.history and not survey.history.keys() >= survey.tree.keys()):
        return False
    for change in _latest_additions(survey):
        added = set(map(survey.root_path, change.added))
        if not (added.isdisjoint(dated) and added.isdisjoint(survey.tree)):
            return not added.isdisjoint(dated)
    return True


def _came_with_their_pull_requests(survey: Survey, *, ask_git: bool) -> bool:
    """Whether most of the latest records name the pull request of their number, or came in a commit that does."""
    said = OnDisk(survey.project).texts(latest_records(survey.tree))
    if ask_git:
        added = {survey.root_path(path): change.commit for change in _latest_additions(survey) for path in change.added}
        subjects = git.subjects(survey.project.repo, {added[path] for path in said if path in added})
        said = {path: text + subjects.get(added.get(path, ""), "") for path, text in said.items()}
    naming = [re.search(rf"(?:/pull/|\(#|request #){survey.tree[path].number}\b", text) for path, text in said.items()]
    return len(naming) > _FEWEST_GAPS and is_mostly(naming)


def rivals_of_a_reservation(survey: Survey, number: int, own_ids: Collection[str]) -> list[Claimant]:
    """Any record that has had a number which was only set aside, and anyone else who has claimed it."""
    written = survey.holders_in(number, *_ON_DISK, "refs")
    return written or [holder for holder in survey.holders_in(number) if holder.id not in ("", *own_ids)]


def _check(survey: Survey, number: int, below_mark: bool, moving: Name | None) -> None:
    if number > HIGHEST:
        raise RefusalError(f"it is past the limit of {MAX_DIGITS} digits", "give a smaller number")
    if number < 1:
        raise RefusalError("numbers start at 1")
    if number in survey.ignored:
        raise RefusalError("it is in ignore_numbers, so someone has it")
    if number > survey.mark:
        return
    if moving and (former_ids := _former_ids(survey, number, moving)):
        _refuse_if_held(_rivals_today(survey, number, former_ids))
    elif own_ids := _set_aside_for_us(survey, number):
        _refuse_if_held(rivals_of_a_reservation(survey, number, own_ids))
    else:
        _refuse_if_held(survey.holders_in(number))
        from floodmark.citations.texts import files_citing

        if citing := files_citing(survey.project, survey.series, number.__eq__).get(number):
            raise RefusalError(f"it is cited by {some(citing)}, so it may once have been used")
        if not below_mark:
            hint = f"pass --below-mark if it was never used, or give {survey.next} or above"
            raise RefusalError(f"the mark is {survey.mark}", hint)


def _refuse_if_held(holders: list[Claimant]) -> None:
    if holders:
        raise RefusalError(f"it is held by {holders[0].words}")


def _set_aside_for_us(survey: Survey, number: int) -> list[str]:
    """The ids under which this user has reserved the number, or named the branch after it."""
    reservations = [claim for claim in survey.reservations() if claim.number == number]
    reserved = [claim.id for claim in reservations if claim.reserved_by == survey.project.user]
    branch = own_branch(survey)
    return [*reserved, branch.id] if branch and branch.number == number else reserved


def _former_ids(survey: Survey, number: int, record: Name) -> set[str]:
    """The ids that a record had at a number: by our own renumbers, or, after another clone's, by its slug."""
    if record.number == number:
        return set()
    earlier = {claim.id: claim.was for claim in survey.claims if claim.was}
    former, current = set(), record.stem
    while current := earlier.pop(current, ""):
        if ids.key_of(current) == (number, ""):
            former.add(current)
    if record.slug:
        former |= {name.stem for _, name in records_at(number, survey.history) if name.tail == record.tail}
    return former


def _rivals_today(survey: Survey, number: int, own_ids: Collection[str]) -> list[Claimant]:
    """Going back issues nothing anew, so only those who have the number now stand in the way."""
    written = records_at(number, survey.history)
    still_there = {name.stem for path, name in written if survey.is_on_a_tip(path)}
    gone = {name.stem for _, name in written} - still_there
    gone |= {claim.was for claim in survey.claims if claim.was}.difference(still_there)
    on_disk = [holder for holder in survey.holders_in(number, "worktrees") if holder.id not in own_ids]
    others = [holder for holder in survey.holders_in(number) if holder.id not in ("", *own_ids, *gone)]
    return [*survey.holders_in(number, "tree"), *on_disk, *others]
