"""renumber: choose the number, plan every change, then make them all or none."""

from floodmark.changes import applying, journal, recovery
from floodmark.errors import RefusalError, UsageError
from floodmark.numbering import claiming
from floodmark.numbering.claiming import Bid
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, lookup, names, store
from floodmark.repair.lines import Ambiguity
from floodmark.repair.plan import Plan, Planner


def renumber(
    project: Project,
    target: str | None = None,
    *,
    to: int | None = None,
    base: str | None = None,
    remote: str | None = None,
    offline: bool = False,
    accept_jump: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Move one record to a free number, with the citations that mean it. With no target, finish an interrupted one."""
    with store.editing(project, dry_run=dry_run):
        finished = _finish_what_was_interrupted(project, dry_run)
        if finished and (target is None or _could_mean(target, finished.old_id)):
            return finished
        if target is None:
            raise UsageError("no renumber is pending, so name the record", "floodmark renumber PATH_OR_ID")
        inventories = store.load_all(project)
        record = lookup.one_record(project, target, inventories)
        if project.locate(record.path).is_symlink():
            raise RefusalError(f"{record.path} is a symlink", "renumber the file that it leads to")
        inventory = next(found for found in inventories if found.series == record.series)

        def make_bid(survey: Survey) -> Bid[Plan]:
            number = survey.next if to is None else _permitted(survey, to)
            digits = record.series.naming(survey.tree).digits(number)
            plan = Planner(survey, inventory, record, base).plan(number, digits)
            return Bid(number, plan.new_id, plan, was=record.id)

        options = RemoteOptions(remote, offline, accept_jump or to is not None)
        plan = claiming.claim(project, record.series, options, make_bid, dry_run=dry_run)
        if not dry_run:
            applying.carry_out(project, plan.as_changes())
        return plan


def _finish_what_was_interrupted(project: Project, dry_run: bool) -> Plan | None:
    saved = journal.load(project)
    if saved is None:
        return None
    if dry_run:
        raise RefusalError("an interrupted renumber is pending", "finish it first with: floodmark renumber")
    changes, result = saved.changes, saved.changes.result
    try:
        ambiguous = [Ambiguity(*row) for row in result.get("ambiguous", ())]
    except TypeError as error:
        raise journal.damaged(project, error) from error
    recovery.finish(project, saved)
    old_id, new_id = str(result.get("old_id", "")), str(result.get("new_id", ""))
    project.note(f"finished the interrupted {changes.verb} of {old_id}")
    return Plan(old_id, new_id, result.get("number", 0), dict(changes.moves), list(changes.edits), ambiguous)


def _could_mean(target: str, old_id: str) -> bool:
    """Running the killed command again must not go on to renumber the rival, now alone at that number."""
    typed = layouts.without_suffix(layouts.identity(target.replace("\\", "/"))).lower()
    rest = typed.lstrip("abcdefghijklmnopqrstuvwxyz-_ #").lstrip("0123456789").lstrip("-_. ")
    return names.id_key(typed) == names.id_key(old_id) and rest in old_id.lower()


def _permitted(survey: Survey, number: int) -> int:
    if number > names.HIGHEST:
        raise RefusalError(f"{number} is past the limit of {names.MAX_DIGITS} digits", "give --to a smaller number")
    mine = any(c.number == number and c.reserved_by == survey.project.user for c in survey.reservations())
    if (mine and number not in survey.counted("tree", "worktrees", "refs")) or (
        number > survey.mark and number not in survey.ignored
    ):
        return number
    reason = next((f"it is held by {holder}" for holder in survey.holders(number)), f"the mark is {survey.mark}")
    raise RefusalError(f"cannot renumber to {number}: {reason}", f"leave out --to, or give {survey.next} or above")
