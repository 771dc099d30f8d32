"""Which record a short citation means, when two have its number.

If only one of them existed where the line was written, that settles it. After a rebase or a squash both did, and the
line is then inferred to be ours only if it came with our record and nothing speaks for the other.
"""

import re
from bisect import bisect_left
from enum import Enum
from functools import cached_property
from typing import NamedTuple, cast

from floodmark.citations.find import Finder
from floodmark.citations.history import (
    UNCOMMITTED,
    Arrivals,
    History,
    Seen,
    commits_of,
    lines_from_before_the_rival,
    was_replayed,
)
from floodmark.citations.subject import Certainty, Cited, Mention, Subject
from floodmark.support import git

_WORD = re.compile(r"[A-Z]?[a-z\xdf-\u024f]+|[A-Z]+(?![a-z])|[^\W\d_\x00-\u024f]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$")
_STEM_LENGTH = 6
_SAY_NOTHING = (
    "the and for not but are was its has have can may per via see use with from into over than that this then only "
    "when where what which who why how all any one two each every never always must should will own new our out "
    "off also they their there does rather instead adr rfc prop proposal decision record"
)

_BESIDE = 40
_NEAR = 160
_NO_HISTORY = "there is no history to tell by"
_SPEAKS_OF_THE_RIVAL = "its words are those of the other record"


class Leaning(NamedTuple):
    """How many words of each side's titles a text has, that the other side's lack."""

    ours: int
    theirs: int


def word_stems(text: str) -> set[str]:
    return _all_stems(text) - _EMPTY


def _all_stems(text: str) -> set[str]:
    return {_ENDING.sub("", word.lower())[:_STEM_LENGTH] for word in _WORD.findall(text) if len(word) > 2}


_EMPTY = _all_stems(_SAY_NOTHING)


def resemble(one: str, other: str) -> bool:
    """Whether one line may be the other, reworded or wrapped anew."""
    first = word_stems(one)
    second = word_stems(other)
    shared = len(first & second)
    return shared >= 3 and 3 * shared >= 2 * min(len(first), len(second))


class Action(Enum):
    FOLLOWS = "follows"
    INFERRED = "inferred"
    LISTED = "listed"
    STAYS = "stays"

    @property
    def moves(self) -> bool:
        return self in (Action.FOLLOWS, Action.INFERRED)


class Ruling(NamedTuple):
    action: Action
    reason: str = ""


class Origin(NamedTuple):
    """Where a line was written. `commit` is None if it is not committed."""

    commit: git.Commit | None
    seen: Seen


class Inference:
    def __init__(self, history: History | None, subject: Subject, cited: list[Cited]) -> None:
        """`cited` is every line that mentions the number."""
        self._history, self._subject, self._cited = history, subject, cited
        rivals = self.arrivals.rivals if history else subject.others
        ours = [subject.name.slug, subject.titles.get(subject.path, "")]
        theirs = [f"{name.slug} {subject.titles.get(path, '')}" for path, name in rivals.items()]
        self._our_words = word_stems(" ".join(ours))
        self._their_words = word_stems(" ".join(theirs))

    @cached_property
    def arrivals(self) -> Arrivals:
        """Only for a project that has a history, as any with `origins` does."""
        return Arrivals(cast("History", self._history), self._subject)

    @cached_property
    def origins(self) -> dict[tuple[str, int], Origin]:
        """By each line's key. A line is left out if there is no telling."""
        uncommitted = Origin(
            None, Seen.OURS if self._subject.titles.keys().isdisjoint(self._subject.others) else Seen.BOTH
        )
        if self._history is None:
            return {}
        wrote = commits_of(self._history, self._cited)
        commits = git.commit_graph(self._history.repo, set(wrote.values()) - {UNCOMMITTED}, alone=True)
        known = {commit: Origin(commits[commit], seen) for commit, seen in self.arrivals.seen_in(commits).items()}
        switched = (self._history.repo.git_dir / "HEAD").stat().st_mtime
        for line in self._cited if self.arrivals.ours.birth else ():
            # What is uncommitted comes along from another branch, where the number may be the rival's.
            if wrote.get(line.key) == UNCOMMITTED and line.file.place.stat().st_mtime < switched:
                del wrote[line.key]
        return {key: known.get(commit, uncommitted) for key, commit in wrote.items()}

    def rule(self, line: Cited, mention: Mention) -> Ruling:
        origin = self.origins.get(line.key)
        if origin is None:
            return self.by_its_place(line, mention) or Ruling(Action.LISTED, _NO_HISTORY)
        if origin.seen is Seen.OURS and not self._may_have_come_with_the_rival(line, mention, origin):
            return Ruling(Action.FOLLOWS)
        if origin.seen is Seen.RIVAL and not self.arrivals.ours.includes(origin.commit):
            return Ruling(Action.STAYS)
        return self.by_its_place(line, mention) or self._by_its_commit(line, mention, origin)

    def rule_for_a_draft(self, line: Cited, mention: Mention) -> Ruling:
        """Every draft has the same placeholder, and so do templates and guides."""
        if self._subject.owns(line.file.path):
            return Ruling(Action.FOLLOWS)
        if self._subject.rival_owns(line.file.path):
            return Ruling(Action.STAYS)
        if _nearest_name(line, mention) is Certainty.CERTAIN:
            return Ruling(Action.INFERRED, "the same line names this record")
        origin = self.origins.get(line.key)
        if not (origin and self.arrivals.ours.includes(origin.commit)):
            return Ruling(Action.STAYS)
        said = self.leaning(line, mention)
        if said.ours and not said.theirs:
            return Ruling(Action.INFERRED, "it came with this draft, and has its words")
        return Ruling(Action.LISTED, "any draft could be meant")

    def was_there_before(self, path: str) -> bool:
        """Whether a file or a folder is older than this record, and so not named after it."""
        history = self._history
        if not (history and (before := self.arrivals.before_ours)) or "\n" in path:
            return False
        return any(git.inspect(history.repo, [f"{before}:{history.git_path(path)}"]))

    def leaning(self, line: Cited, mention: Mention, reach: int = _NEAR, more: str = "") -> Leaning:
        said = word_stems(f"{_window(line, mention, reach)} {more}")
        ours = self._our_words
        theirs = self._their_words
        return Leaning(len(said & ours - theirs), len(said & theirs - ours))

    def _may_have_come_with_the_rival(self, line: Cited, mention: Mention, origin: Origin) -> bool:
        """A branch may cite its record in a commit before the one that adds it, and then be rebased onto ours."""
        if origin.commit is None or not any(rival.includes(origin.commit) for rival in self.arrivals.theirs):
            return False
        return was_replayed(origin.commit) or bool(self.leaning(line, mention).theirs)

    def by_its_place(self, line: Cited, mention: Mention) -> Ruling | None:
        """None unless its line names one of the records, or its file is one of them."""
        nearest = _nearest_name(line, mention)
        beside = self.leaning(line, mention, _BESIDE)
        if nearest is Certainty.RIVAL:
            return Ruling(Action.LISTED, "the same line names the other record")
        if nearest is None and self._subject.rival_owns(line.file.path):
            return Ruling(Action.LISTED, "it is in the other record")
        if nearest is None and not self._subject.owns(line.file.path):
            return None
        if beside.theirs and not beside.ours:
            return Ruling(Action.LISTED, _SPEAKS_OF_THE_RIVAL)
        return Ruling(Action.INFERRED, "the same line names this record" if nearest else "it is in this record")

    def _by_its_commit(self, line: Cited, mention: Mention, origin: Origin) -> Ruling:
        commit = origin.commit
        if any(rival.includes(commit) for rival in self.arrivals.theirs):
            with_both = self.arrivals.ours.includes(commit)
            return Ruling(Action.LISTED, "it came with both records" if with_both else "it came with the other record")
        if not self.arrivals.ours.includes(commit):
            return Ruling(Action.LISTED, origin.seen.value)
        if self._is_inherited(line, mention):
            return Ruling(Action.LISTED, "a line like it was there before this record")
        if self._was_written_blind(line, origin):
            said = self.leaning(line, mention, _BESIDE)
            if said.theirs > said.ours:
                return Ruling(Action.LISTED, _SPEAKS_OF_THE_RIVAL)
            return Ruling(Action.INFERRED, "it was written for this record before the other arrived")
        return self._written_beside_the_rival(line, mention, commit)

    def _was_written_blind(self, line: Cited, origin: Origin) -> bool:
        """Before its author could see the rival. The reflog knows; dates only suggest, as amending keeps them."""
        if self._remembered is not None and (origin.seen is Seen.BOTH or line.key in self._remembered):
            return line.key in self._remembered
        # Dates are in whole seconds. A tie counts only if our record is in the commit too.
        commit, at_once = origin.commit, origin.seen is not Seen.RIVAL
        return commit is not None and all(
            rival.came_after(commit, or_at_once=at_once) for rival in self.arrivals.theirs
        )

    @cached_property
    def _remembered(self) -> set[tuple[str, int]] | None:
        return lines_from_before_the_rival(self.arrivals, self._cited)

    def _written_beside_the_rival(self, line: Cited, mention: Mention, commit: git.Commit | None) -> Ruling:
        """Rule on a line whose author may have seen both records, so that its words have to decide."""
        said = self.leaning(line, mention)
        wider = self.leaning(line, mention, more=line.around)
        if self._speaks_of_the_rival(line, mention) or wider.theirs > wider.ours:
            return Ruling(Action.LISTED, _SPEAKS_OF_THE_RIVAL)
        is_aware = commit in self._commits_that_cite_the_rival
        if commit == self.arrivals.ours.birth and not is_aware and self._remembered is None:
            return Ruling(Action.INFERRED, "it was written in the commit that added this record")
        if said.ours > said.theirs or (wider.ours and not wider.theirs and not is_aware):
            return Ruling(Action.INFERRED, "it came with this record, and has its words")
        return Ruling(Action.LISTED, "it was written after the other record arrived")

    def _speaks_of_the_rival(self, line: Cited, mention: Mention) -> bool:
        said = self.leaning(line, mention)
        beside = self.leaning(line, mention, _BESIDE)
        return said.theirs > said.ours or 0 < beside.theirs >= beside.ours

    @cached_property
    def _commits_that_cite_the_rival(self) -> set[git.Commit | None]:
        found = set()
        for line in self._cited:
            short = [mention for mention in line.mentions if mention.certainty is Certainty.SHORT]
            cites = line.has(Certainty.RIVAL) or any(self._speaks_of_the_rival(line, mention) for mention in short)
            if cites and line.key in self.origins:
                found.add(self.origins[line.key].commit)
        return found

    def _is_inherited(self, line: Cited, mention: Mention) -> bool:
        """Blame gives a line to whoever last edited or moved it, though the citation in it may be older."""
        for path, text in self._earlier_lines:
            is_same = text == line.text.strip()
            is_alike = resemble(text, _window(line, mention, _NEAR))
            is_gone = (path, text) not in self._present_lines
            if (is_same or is_alike or path == line.file.path) if is_gone else (is_same and is_alike):
                return True
        return False

    @cached_property
    def _present_lines(self) -> set[tuple[str, str]]:
        return {(line.file.path, line.text.strip()) for line in self._cited}

    @cached_property
    def _earlier_lines(self) -> list[tuple[str, str]]:
        """The short citations of the number from before this record came."""
        subject, before = self._subject, self.arrivals.before_ours
        labels = "|".join(re.sub(r"\W", ".", label) for label in subject.labels)
        number, finder = f"(^|[^0-9])0*{subject.name.number}([^0-9]|$)", Finder(subject)
        return [
            (path, text.strip())
            for path, text in (git.lines_matching(self.arrivals.history.repo, before, labels, number) if before else ())
            if any(mention.certainty is Certainty.SHORT for mention in finder.mentions(text, path))
        ]


def _nearest_name(line: Cited, mention: Mention) -> Certainty | None:
    """Whose link or id, on the same line, is the nearest."""
    at = bisect_left(line.mentions, (mention.start,))
    near = line.mentions[max(at - _NEAR, 0) : at + _NEAR]  # a minified file is all one line
    named = [other for other in near if other.certainty in (Certainty.CERTAIN, Certainty.RIVAL) and not other.named]
    named.sort(key=lambda name: max(name.start - mention.end, mention.start - name.end - name.tail_length))
    return named[0].certainty if named else None


def _window(line: Cited, mention: Mention, reach: int) -> str:
    return line.text[max(mention.start - reach, 0) : mention.end + reach]
