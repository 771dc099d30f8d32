"""renumber: which of its actions is asked for, and what to do first about one that was interrupted."""

from collections.abc import Sequence

from floodmark.commands.renumber import afterwards, outcome
from floodmark.commands.renumber.move import Request, move_all, move_one
from floodmark.commands.renumber.outcome import Plan
from floodmark.edits import journal
from floodmark.edits.apply import abort_journal, drop_journal, finish_journal, has_begun
from floodmark.markup import ids
from floodmark.moves.choices import Choices
from floodmark.numbering import fetch as fetching
from floodmark.numbering.survey import RemoteOptions
from floodmark.project import Project
from floodmark.records import layouts, lookup
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import to_run


def renumber(
    project: Project,
    target: str | None = None,
    *,
    to: int | None = None,
    below_mark: bool = False,
    all_records: bool = False,
    catch_up: bool = False,
    undo: bool = False,
    abort: bool = False,
    follow: Sequence[str] = (),
    keep: Sequence[str] = (),
    exclude: Sequence[str] = (),
    base: str | None = None,
    remote: str | None = None,
    offline: bool = False,
    fetch: Sequence[str] = (),
    pull_requests: bool = False,
    accept_jump: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Move a record to a free number, with the citations that mean it.

    With no target or other action, `follow` and `keep` settle lines of the last move. With nothing at all, an
    interrupted change is finished.
    """
    options = RemoteOptions(remote, offline, accept_jump or to is not None, fetch, pull_requests)
    request = Request(to, below_mark, base, options, Choices(follow, keep, exclude), dry_run)
    asked = {"a record": target is not None, "--all": all_records, "--catch-up": catch_up, "--undo": undo}
    action = _one_action(asked | {"--abort": abort}, request)
    project.keep_offline(offline)
    if action in ("a record", "--all"):
        request = request._replace(options=fetching.asked(project, options))
    with project.lock(dry_run=dry_run):
        if action == "--abort":
            abort_journal(project)
            return Plan("abort")
        if action == "--undo":
            return afterwards.undo(project, dry_run=dry_run)
        if action == "--catch-up":
            return afterwards.catch_up(project, base, request.chosen, dry_run=dry_run)
        if not action and (follow or keep):
            return afterwards.settle(project, request.chosen, dry_run=dry_run)
        is_bare = not action
        finished = _finish_what_was_interrupted(project, target, is_bare, dry_run)
        if finished and (is_bare or _was_asked_again(target, finished)):
            return finished
        if is_bare:
            raise UsageError(
                "no renumber is pending, so name the record", f"see which has to move with: {to_run('doctor')}"
            )
        return move_all(project, request) if target is None else move_one(project, target, request)


def _one_action(asked: dict[str, bool], request: Request) -> str:
    """The action that was asked for, or empty for none. An option that it would ignore is refused."""
    actions = [action for action, is_asked in asked.items() if is_asked]
    if len(actions) > 1:
        raise UsageError(f"{actions[0]} and {actions[1]} do not go together", "give one of them")
    action = "".join(actions)
    chosen = request.chosen
    suits = {
        "--to": (request.to is not None, ("a record",)),
        "--below-mark": (request.below_mark, ("a record",)),
        "--exclude": (chosen.exclude, ("a record", "--all", "--catch-up")),
        "--follow": (chosen.follow, ("a record", "--all", "--catch-up", "")),
        "--keep": (chosen.keep, ("a record", "--all", "--catch-up", "")),
        "--dry-run": (request.dry_run, ("a record", "--all", "--catch-up", "--undo", "")),
    }
    for option, (is_given, suited) in suits.items():
        if is_given and action not in suited:
            raise UsageError(f"{option} goes with {' or '.join(filter(None, suited))}")
    return action


def _finish_what_was_interrupted(project: Project, target: str | None, is_bare: bool, dry_run: bool) -> Plan | None:
    saved = journal.load(project)
    if saved is None:
        return None
    if dry_run:
        raise RefusalError("an interrupted renumber is pending", f"finish it first with: {to_run('renumber')}")
    plan = outcome.plan_of(project, saved)
    what = f"{saved.changes.verb} of {plan.old_id}" if plan.old_id else saved.changes.verb
    if not (is_bare or _was_asked_again(target, plan) or has_begun(project, saved.changes)):
        drop_journal(project, saved)
        project.note(f"dropped the interrupted {what}, since nothing of it is in this tree")
        return None
    finish_journal(project, saved)
    project.note(f"finished the interrupted {what}")
    return plan


def _was_asked_again(target: str | None, plan: Plan) -> bool:
    """Running the killed command again must not go on to renumber the rival, now alone at that number."""
    name = layouts.identity((target or "").replace("\\", "/").rstrip("/"))
    typed = lookup.parse_typed(name)
    if typed is None:  # a draft's name has no number
        return any(layouts.without_suffix(name) == record.old_id for record in plan.records)
    return any(
        typed[0].key == ids.key_of(record.old_id) and typed[1] in record.old_id.lower() for record in plan.records
    )
