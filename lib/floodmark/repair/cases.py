"""One moving record: what moves with it, who else has its number, and so which citations are its own."""

from collections.abc import Mapping

from floodmark.citations import namesakes
from floodmark.citations.blame import Authorship, History, Seen
from floodmark.citations.subject import Certainty, Mention, Subject
from floodmark.citations.texts import Text
from floodmark.hermit import paths as hermit_paths
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records import layouts, names
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.repair.lines import Fate, Ruling


class Case:
    def __init__(
        self, survey: Survey, inventory: Inventory, record: Record, base: str | None, paths: list[str]
    ) -> None:
        self._project = project = survey.project
        self.record = record
        self.subject = _subject(survey, inventory, record)
        branches = Branches(survey, project.repo, base) if project.repo else None
        rival_is_here = any(other.name.key == record.name.key and other != record for other in inventory.records)
        self.is_contested = rival_is_here or self._has_rival_elsewhere(survey, inventory, branches)
        self._authorship = None
        if self.is_contested:
            self._authorship = Authorship(history_of(branches), self.subject, rival_is_here)
        self._namesakes = namesakes.namesake_folders(project, record.series, record.name, paths)

    def _has_rival_elsewhere(self, survey: Survey, inventory: Inventory, branches: Branches | None) -> bool:
        if branches is None:
            return False
        rivalry = Rivalry(branches, inventory)
        in_worktrees = {path for held in survey.siblings.values() for path in held if path in self.subject.others}
        live = set(map(layouts.identity, in_worktrees)) - rivalry.retired(in_worktrees)
        return bool(live or rivalry.of([self.record]))

    def rule(self, file: Text, mention: Mention, line: int, lines: int) -> Ruling:
        if mention.certainty is Certainty.ANOTHER:
            return Ruling(Fate.STAYS)
        if reason := hermit_paths.why_off_limits(self._project, file.place):
            return Ruling(Fate.LISTED, reason)
        if mention.certainty is Certainty.CERTAIN:
            return Ruling(Fate.FOLLOWS)
        if mention.certainty is Certainty.DOUBTFUL:
            return Ruling(Fate.LISTED, mention.certainty.value)
        return self._rule_on_a_short_one(file, line, lines)

    def _rule_on_a_short_one(self, file: Text, line: int, lines: int) -> Ruling:
        if self.record.name.number == 0:  # every draft's placeholder
            return Ruling(Fate.FOLLOWS if file.path in self.subject.own else Fate.STAYS)
        if namesake := namesakes.as_near_as_ours(file.path, self.record.series.folder, self._namesakes):
            return Ruling(Fate.LISTED, f"{namesake} has that number too")
        seen = self._authorship.of(file.place, line, lines) if self._authorship else Seen.OURS
        if seen is Seen.OURS:
            return Ruling(Fate.FOLLOWS)
        return Ruling(Fate.STAYS if seen is Seen.RIVAL else Fate.LISTED, seen.value)


def history_of(branches: Branches | None) -> History | None:
    if branches is None:
        return None
    survey = branches.survey
    return History(branches.repo, survey.project.git_prefix, branches.heads, survey.tips.shallow)


def _subject(survey: Survey, inventory: Inventory, record: Record) -> Subject:
    here = _at_its_number(inventory.held, record)
    beside = names.companions(here.values())
    own = {record.path: record.name}
    own |= {path: name for path, name in here.items() if beside.get(name) == record.name}
    others = {path: name for path, name in here.items() if path not in own}
    for held in (survey.history, *survey.siblings.values()):
        others |= {path: name for path, name in _at_its_number(held, record).items() if name not in own.values()}
    hosted_as = namesakes.repository_names(survey.project)
    return Subject(record.series, record.path, own, others, inventory.labels(), inventory.snapshot.exists, hosted_as)


def _at_its_number(held: Mapping[str, Name], record: Record) -> dict[str, Name]:
    return {path: name for path, name in held.items() if name.key == record.name.key}
