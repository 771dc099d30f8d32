"""Moving records to free numbers: claim each number, then make every change or none."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.checks.fixes import quoted
from floodmark.checks.groups import distinct_findings
from floodmark.commands.renumber import outcome
from floodmark.commands.renumber.outcome import Plan, last_move_of
from floodmark.edits.journal import Journal
from floodmark.moves import Move, Planner
from floodmark.moves.choices import Choices
from floodmark.moves.decisions import Decisions
from floodmark.moves.record_move import drafts_named, waiting_drafts, with_parts
from floodmark.numbering.choose import choose_number
from floodmark.numbering.claim import ClaimRequest, claim_number
from floodmark.numbering.local import own_branch
from floodmark.numbering.survey import RemoteOptions, Survey, short_ref
from floodmark.project import Project
from floodmark.records import lookup, store
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.errors import RefusalError


class Request(NamedTuple):
    to: int | None
    below_mark: bool
    base: str | None
    options: RemoteOptions
    chosen: Choices
    dry_run: bool


def move_one(project: Project, target: str, request: Request) -> Plan:
    inventories = store.load_all(project)
    waiting = drafts_named(project, inventories, target)
    if len(waiting) > 1:
        raise RefusalError(f"'{target}' matches {', '.join(draft.path for draft in waiting)}", "give the path")
    record = waiting[0] if waiting else lookup.one_record(project, target, inventories)
    return _Mover(project, inventories, [record], request).move()


def move_all(project: Project, request: Request) -> Plan:
    """Every record that `doctor` tells to move, and every placeholder draft. The number 0 is often a real one."""
    inventories = store.load_all(project)
    from floodmark.checks.run import doctor

    verdict = doctor(project, base=request.base, remotes=request.options)
    for finding in verdict.findings:
        if finding.rule == "survey-incomplete":
            project.note(finding.message)
    errors = distinct_findings(finding for finding in verdict.findings if finding.severity == "error")
    paths = dict.fromkeys(holder.path for finding in errors for holder in finding.holders if holder.moves)
    here = {record.path: record for record in store.all_records(inventories) if record.number}
    later = [here[path] for path in paths if path in here]
    # A subtask goes with its parent, and needs no number of its own.
    parents = {(record.series, record.number) for record in later if not record.name.sub}
    records = [record for record in later if not record.name.sub or (record.series, record.number) not in parents]
    for inventory in inventories:
        records += waiting_drafts(project, inventory)
    return _Mover(project, inventories, records, request).move() if records else Plan("move")


class _Mover:
    def __init__(self, project: Project, inventories: list[Inventory], records: list[Record], request: Request) -> None:
        for record in records:
            if project.locate(record.path).is_symlink():
                raise RefusalError(f"{record.path} is a symlink", "renumber the file that it leads to")
        self._project, self._records, self._request = project, records, request
        self._planner = Planner(project, inventories, records, request.base)
        self._claimed: list[Move] = []

    def move(self) -> Plan:
        project, request = self._project, self._request
        for record in self._records:
            move = claim_number(project, record.series, request.options, self._claim_request, dry_run=request.dry_run)
            self._claimed.append(move)
            for warning in self._warnings(*move):
                project.note(warning)
        decided, prepared = self._prepare(self._claimed)
        return outcome.conclude(project, prepared, last_move_of(project, decided, prepared), dry_run=request.dry_run)

    def _claim_request(self, survey: Survey) -> ClaimRequest[Move]:
        """Choose the number for the first record that has none yet."""
        record = self._records[len(self._claimed)]
        self._planner.setting(record.series, survey)
        move = self._next_move(survey, record, self._claimed)
        if (
            not self._claimed
        ):  # a rehearsal, so that whatever would refuse the change does it before any number is spent
            moves = [move]
            for later in self._records[1:]:
                moves.append(self._next_move(self._planner.setting(later.series).survey, later, moves))
            self._prepare(moves)
        return ClaimRequest(move.new, move, record.path, was=record.id)

    def _next_move(self, survey: Survey, record: Record, earlier: list[Move]) -> Move:
        number = choose_number(survey, self._request.to, below_mark=self._request.below_mark, moving=record.name)
        setting = self._planner.setting(record.series)
        if self._request.to is None:
            number = setting.number_given_elsewhere(record) or max(
                number, setting.survey.next + setting.place_in_line(record)
            )
        # In a dry run or a rehearsal, the survey does not know of the earlier moves.
        taken = {move.new.number for move in earlier if move.record.series == record.series} | survey.ignored
        while number in taken:
            number += 1
        name = record.name
        digits = record.series.naming(survey.tree or {record.path: name}).digits(number)
        return Move(record, with_parts(name, name.lead, digits, "", name.tail))

    def _prepare(self, moves: list[Move]) -> tuple[Decisions, Journal]:
        decided, edits = self._planner.plan(moves, self._request.chosen)
        return decided, outcome.prepare(self._project, "move", decided, edits, decided.moves())

    def _warnings(self, record: Record, new: Name) -> Iterator[str]:
        setting = self._planner.setting(record.series)
        if self._planner.case(record).is_contested:
            for rival in setting.told_to_make_way(record):
                yield (
                    f"{record.id} may keep its number: doctor tells {rival.path} on {rival.refs[0]} to move. "
                    "If both move, they can meet again"
                )
        elif (
            record.number and setting.branches and setting.branches.base and not setting.branches.is_added(record.name)
        ):
            yield f"{record.id} has no rival and is on the base, so other branches, issues or projects may cite it"
        # spec-kit finds a feature's folder by its branch's number, so it would go on to write in the rival's.
        branch = own_branch(setting.survey)
        others = {name.stem for name in setting.survey.tree.values()} - {record.id}
        if branch and branch.number == record.number and branch.id not in others and not self._request.dry_run:
            renamed = short_ref(str(setting.survey.tips.current)).removesuffix(branch.id) + new.stem
            yield f"spec-kit goes by the branch's number, so rename this branch too: git branch -m {quoted(renamed)}"
