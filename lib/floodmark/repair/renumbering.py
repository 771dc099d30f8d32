"""renumber: choose the number, plan every change, then make them all or none."""

from floodmark.errors import RefusalError, UsageError
from floodmark.numbering import claiming
from floodmark.numbering.claiming import RemoteOptions
from floodmark.numbering.sources import claims
from floodmark.numbering.sources.claims import Claim
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import lookup, names, store
from floodmark.records.store import Record
from floodmark.repair import journal
from floodmark.repair.journal import Plan
from floodmark.repair.plan import Planner
from floodmark.support import clock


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
        if interrupted := journal.pending(project):
            if dry_run:
                raise RefusalError("an interrupted renumber is pending", "finish it first with: floodmark renumber")
            journal.finish(project, interrupted)
            project.note(f"finished the interrupted renumber of {interrupted.old_id}")
            if target is None or _could_mean(target, interrupted.old_id):
                return interrupted
        if target is None:
            raise UsageError("no renumber is pending, so name the record", "floodmark renumber PATH_OR_ID")
        inventories = store.load_all(project)
        record = lookup.one_record(project, target, inventories)
        if project.locate(record.path).is_symlink():
            raise RefusalError(f"{record.path} is a symlink", "renumber the file that it leads to")
        inventory = next(found for found in inventories if found.series == record.series)
        plans: list[Plan] = []

        def identify(survey: Survey) -> tuple[int, str]:
            number = survey.next if to is None else _permitted(survey, to)
            digits = record.series.naming(survey.tree).digits(number)
            plans.append(Planner(survey, inventory, record, base).plan(number, digits))
            return number, plans[-1].new_id

        reach = RemoteOptions(remote, offline, accept_jump or to is not None)
        survey = claiming.take(project, record.series, reach, identify, dry_run=dry_run)
        if not dry_run:
            _claim(survey, record, plans[-1])
            journal.carry_out(project, plans[-1])
        return plans[-1]


def _could_mean(target: str, old_id: str) -> bool:
    """Running the killed command again must not go on to renumber the rival, now alone at that number."""
    typed = names.filename_of(target.replace("\\", "/")).lower().removesuffix(".md")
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


def _claim(survey: Survey, record: Record, plan: Plan) -> None:
    """A reservation stays one, under the new id, until the record has really moved there."""
    stamp = clock.utc_stamp()
    reserved_by = next((claim.reserved_by for claim in survey.claims if claim.number == plan.number), "")
    kept = [claim for claim in survey.claims if claim.number != plan.number]
    # A reservation that the record fulfilled must not come back to life once the record has left.
    kept = [claim._replace(reserved_by="") if claim.id == record.id else claim for claim in kept]
    new = Claim(plan.number, plan.new_id, stamp, reserved_by, was=record.id)
    claims.save(survey.project, record.series, [*kept, new])
