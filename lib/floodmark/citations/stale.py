"""Lines that this branch wrote about a record under a number that the record has since left."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.citations.find import Finder
from floodmark.citations.history import History, Seen, was_replayed
from floodmark.citations.inference import Action, Inference, Origin, Ruling
from floodmark.citations.subject import Certainty, Cited, Mention, Subject
from floodmark.citations.texts import Text
from floodmark.project import Project
from floodmark.records.store import Record
from floodmark.support import git

_UNSURE = Ruling(Action.LISTED, "it was written when two records had that number")


class Stale(NamedTuple):
    line: Cited
    mention: Mention
    ruling: Ruling


def changed_on_the_branch(project: Project, history: History, merge_base: str) -> list[Text]:
    paths = history.repo.from_root(git.changed_between(history.repo, merge_base, history.heads[0]))
    places = {path: project.locate(path) for path in paths}
    return list(texts.documents(project, texts.without_generated(project, places)))


def citations(history: History, was: Subject, record: Record, files: list[Text], tips: list[str]) -> Iterator[Stale]:
    """`was` is the record under its former name, which some commit of `tips` has."""
    finder = Finder(was)
    cited = [line for file in files for line in finder.lines(file) if _is_in_question(line, was, record)]
    if not cited:
        return
    move = _Move(history, Inference(history, was, cited), record, tips)
    for line in cited:
        for mention in line.mentions:
            ruling = move.rule(line, mention)
            if ruling.action is not Action.STAYS:
                yield Stale(line, mention, ruling)


def _is_in_question(line: Cited, was: Subject, record: Record) -> bool:
    """A line that gives the new number too is telling of the move."""
    gives_both = record.name.digits in line.text or f" {record.name.number} " in f"{line.text} "
    return (
        line.has(Certainty.CERTAIN, Certainty.SHORT, Certainty.FOREIGN)
        and not gives_both
        and not was.rival_owns(line.file.path)
    )


class _Move:
    def __init__(self, history: History, inference: Inference, record: Record, tips: list[str]) -> None:
        arrivals = inference.arrivals
        self._repo, self._inference, self._arrivals = history.repo, inference, arrivals
        self._born = arrivals.added(arrivals.our_paths, tips)
        self._moved = arrivals.added([history.git_path(record.path)], history.heads)

    def rule(self, line: Cited, mention: Mention) -> Ruling:
        origin = self._inference.origins.get(line.key)
        if origin is None or origin.commit is None or origin.commit.commit not in self._arrivals.unmerged:
            return Ruling(Action.STAYS)
        if mention.certainty not in (Certainty.CERTAIN, Certainty.SHORT, Certainty.FOREIGN) or not self._was_before(
            origin, origin.commit
        ):
            return Ruling(Action.STAYS)
        if mention.certainty is Certainty.CERTAIN:
            return Ruling(Action.FOLLOWS)
        ruling = self._rule_on_a_short_one(line, mention, origin.commit, origin.seen)
        if ruling.action.moves and mention.certainty is Certainty.FOREIGN:
            return Ruling(Action.LISTED, mention.certainty.value)
        return ruling

    def _was_before(self, origin: Origin, commit: git.Commit) -> bool:
        """Whether the record had its old number then. A rebase onto the move hides that from all but the dates."""
        if origin.seen in (Seen.OURS, Seen.BOTH):
            return True
        if self._born is None or self._moved is None or not was_replayed(commit):
            return False
        return self._born.written <= commit.written < self._moved.committed

    def _rule_on_a_short_one(self, line: Cited, mention: Mention, commit: git.Commit, seen: Seen) -> Ruling:
        if seen in (Seen.OURS, Seen.BOTH) and (ruling := self._inference.rule(line, mention)).action.moves:
            return ruling
        said = self._inference.leaning(line, mention)
        if said.theirs > said.ours or line.has(Certainty.RIVAL) or self._mover_had(commit):
            return Ruling(Action.STAYS)
        if said.ours > said.theirs:
            return Ruling(Action.INFERRED, "it was written before the move, and has this record's words")
        if all(rival.came_after(commit, or_at_once=False) for rival in self._arrivals.theirs):
            return Ruling(Action.INFERRED, "it was written before the move, and before the other record arrived")
        return _UNSURE

    def _mover_had(self, commit: git.Commit) -> bool:
        """Whether the move could see this commit. If so, its line was listed then, and left on purpose."""
        if self._moved is None:
            return True
        return not git.commits(self._repo, [commit.commit, f"^{self._moved.commit}"], most=1)
