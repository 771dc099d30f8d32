"""Lines that this branch wrote about a record under a number that the record has since left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from floodmark.citations.find import Finder
from floodmark.citations.history import History, Seen, was_replayed
from floodmark.citations.inference import Action, Inference, Ruling
from floodmark.citations.subject import Certainty, Cited, Mention, Subject
from floodmark.citations.texts import Text
from floodmark.records.store import Record
from floodmark.support import git

_MAY_FOLLOW = (Certainty.CERTAIN, Certainty.SHORT, Certainty.FOREIGN)


class Stale(NamedTuple):
    line: Cited
    mention: Mention
    ruling: Ruling


def citations(history: History, was: Subject, record: Record, files: list[Text], tips: list[str]) -> Iterator[Stale]:
    """`was` is the record under its former name, which some commit of `tips` has."""
    finder, new = Finder(was), record.name
    lines = (line for file in files if not was.rival_owns(file.path) for line in finder.lines(file))
    # A line that gives the new number too is telling of the move.
    cited = [
        one for one in lines if one.has(*_MAY_FOLLOW) and not re.search(f"{new.digits}| {new.number}(?: |$)", one.text)
    ]
    if not cited:
        return
    inference = Inference(history, was, cited)
    arrivals = inference.arrivals
    born = arrivals.added(arrivals.our_paths, tips)
    moved = arrivals.added([history.git_path(record.path)], history.heads)
    for line in cited:
        commit, seen = inference.origins.get(line.key, (None, None))
        if commit is None or commit.commit not in arrivals.unmerged:
            continue
        # The record had its old number then. A rebase onto the move hides that from all but the dates.
        had_it = seen in (Seen.OURS, Seen.BOTH)
        if not (
            had_it or (born and moved and was_replayed(commit) and born.written <= commit.written < moved.committed)
        ):
            continue
        for mention in (mention for mention in line.mentions if mention.certainty in _MAY_FOLLOW):
            ruling = Ruling(Action.FOLLOWS)
            if mention.certainty is not Certainty.CERTAIN and not (
                had_it and (ruling := inference.rule(line, mention)).action.moves
            ):
                ruling = _by_words_and_dates(inference, line, mention, commit, moved)
            if ruling.action.moves and mention.certainty is Certainty.FOREIGN:
                ruling = Ruling(Action.LISTED, mention.certainty.value)
            if ruling.action is not Action.STAYS:
                yield Stale(line, mention, ruling)


def _by_words_and_dates(
    inference: Inference, line: Cited, mention: Mention, commit: git.Commit, moved: git.Commit | None
) -> Ruling:
    """If the move could see the commit, its line was listed then, and left on purpose."""
    said, arrivals = inference.leaning(line, mention), inference.arrivals
    if (
        said.theirs > said.ours
        or line.has(Certainty.RIVAL)
        or not moved
        or git.is_in_history(arrivals.history.repo, commit.commit, moved.commit)
    ):
        return Ruling(Action.STAYS)
    if said.ours > said.theirs:
        return Ruling(Action.INFERRED, "it was written before the move, and has this record's words")
    if all(rival.came_after(commit, or_at_once=False) for rival in arrivals.theirs):
        return Ruling(Action.INFERRED, "it was written before the move, and before the other record arrived")
    return Ruling(Action.LISTED, "it was written when two records had that number")
