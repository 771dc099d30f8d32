"""What surrounds the moving records of one series: who else has their numbers, here and elsewhere."""

from functools import cached_property

from floodmark.checks import precedence
from floodmark.checks.citation_rules import history_of
from floodmark.checks.findings import Holder
from floodmark.citations.subject import Subject, Subjects
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records import layouts
from floodmark.records.store import Inventory, Record
from floodmark.repair import drafts
from floodmark.support.tally import grouped


class Setting:
    def __init__(self, survey: Survey, inventory: Inventory, base: str | None) -> None:
        self.survey, self.inventory = survey, inventory
        self.project = project = survey.project
        self.branches = Branches(survey, project.repo, base) if project.repo else None
        if self.branches and base:
            self.branches.require_base()
        self.history = history_of(self.branches) if self.branches else None
        waiting = drafts.waiting_in(project, inventory)
        self._records = grouped([*inventory.records, *waiting], lambda record: record.name.number)
        self.subject = Subjects(inventory, survey, waiting).of

    def numbered_after(self, record: Record) -> list[Record]:
        """`12.1` and `12a` for 12, and `12.1.1` for `12.1`."""
        sub = record.name.sub
        below = (other for other in self._records[record.name.number] if other.name.sub != sub)
        return [other for other in below if not sub or other.name.sub.startswith(f"{sub}.")]

    def has_rival(self, record: Record, subject: Subject) -> bool:
        """In this tree, on another ref's tip, or in a sibling worktree."""
        if len(subject.titles) > 1:
            return True
        if self._rivalry is None or not subject.others:
            return False
        in_worktrees = {path for held in self.survey.siblings.values() for path in subject.others if path in held}
        live = set(map(layouts.identity, in_worktrees)) - self._rivalry.retired(in_worktrees)
        return bool(live or self._rivalry.of([record]))

    def told_to_make_way(self, record: Record) -> list[Holder]:
        """If this record keeps its number, the rivals on live branches that `doctor` tells to move."""
        if self._rivalry is None:
            return []
        for contest in self._rivalry.contests:
            if contest.record == record:
                keeper, *others = precedence.across_refs(self._rivalry.branches, [contest.own, *contest.rivals])
                if keeper.is_here:
                    return [other for other in others if not (other.is_here or other.idle)]
        return []

    def base_has(self, record: Record) -> bool:
        branches = self.branches
        return bool(branches and branches.base and record.name in branches.on_base.values())

    @cached_property
    def _rivalry(self) -> Rivalry | None:
        return Rivalry(self.branches, self.inventory) if self.branches else None
