"""Which record a short citation means, when two have its number.

If only one of them existed where the line was written, that settles it. After a rebase or a squash both did, and the
line is then inferred to be ours only if it came with our record and nothing speaks for the other.
"""

import re
from bisect import bisect_left
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from floodmark.citations import blame, reflog, words
from floodmark.citations.blame import UNCOMMITTED, History
from floodmark.citations.find import Finder
from floodmark.citations.lineage import Lineage, Seen, was_replayed
from floodmark.citations.subject import Certainty, Cited, Mention, Subject
from floodmark.support import git
from floodmark.support.git import provenance

_BESIDE = 40
_NEAR = 160
_NO_HISTORY = "there is no history to tell by"
_SPEAKS_OF_THE_RIVAL = "its words are those of the other record"


class Fate(Enum):
    FOLLOWS = "follows"
    INFERRED = "inferred"
    LISTED = "listed"
    STAYS = "stays"

    @property
    def moves(self) -> bool:
        return self in (Fate.FOLLOWS, Fate.INFERRED)


class Ruling(NamedTuple):
    fate: Fate
    reason: str = ""


class Origin(NamedTuple):
    """Where a line was written. `commit` is None if it is not committed."""

    commit: git.Commit | None
    seen: Seen


class Inference:
    def __init__(self, history: History | None, subject: Subject, cited: list[Cited]) -> None:
        """`cited` is every line that mentions the number."""
        self._history, self._subject, self._cited = history, subject, cited
        self.lineage = Lineage(history, subject, subject.titles) if history else None
        self._rival_is_here = not subject.titles.keys().isdisjoint(subject.others)
        rivals = self.lineage.rivals if self.lineage else subject.others
        ours = [subject.name.slug, subject.titles.get(subject.path, "")]
        theirs = [f"{name.slug} {subject.titles.get(path, '')}" for path, name in rivals.items()]
        self._titles = words.Titles(ours, theirs)

    @cached_property
    def origins(self) -> dict[tuple[str, int], Origin]:
        """By each line's key. A line is left out if there is no telling."""
        uncommitted = Origin(None, Seen.BOTH if self._rival_is_here else Seen.OURS)
        if self._history is None or self.lineage is None:
            return {}
        wrote = blame.commits_of(self._history, self._cited)
        commits = git.commit_graph(self._history.repo, set(wrote.values()) - {UNCOMMITTED}, alone=True)
        known = {commit: Origin(commits[commit], seen) for commit, seen in self.lineage.seen_in(commits).items()}
        return {key: known.get(commit, uncommitted) for key, commit in wrote.items()}

    def rule(self, line: Cited, mention: Mention) -> Ruling:
        origin = self.origins.get(line.key)
        if origin is None or self.lineage is None:
            return self.by_its_place(line, mention) or Ruling(Fate.LISTED, _NO_HISTORY)
        if origin.seen is Seen.OURS and not self._may_have_come_with_the_rival(self.lineage, line, mention, origin):
            return Ruling(Fate.FOLLOWS)
        if origin.seen is Seen.RIVAL and not self.lineage.ours.includes(origin.commit):
            return Ruling(Fate.STAYS)
        return self.by_its_place(line, mention) or self._by_its_commit(self.lineage, line, mention, origin)

    def rule_for_a_draft(self, line: Cited, mention: Mention) -> Ruling:
        """Every draft has the same placeholder, and so do templates and guides."""
        if self._subject.owns(line.file.path):
            return Ruling(Fate.FOLLOWS)
        if self._subject.rival_owns(line.file.path):
            return Ruling(Fate.STAYS)
        if _nearest_name(line, mention) is Certainty.CERTAIN:
            return Ruling(Fate.INFERRED, "the same line names this record")
        origin = self.origins.get(line.key)
        if not (origin and self.lineage and self.lineage.ours.includes(origin.commit)):
            return Ruling(Fate.STAYS)
        said = self.leaning(line, mention)
        if said.ours and not said.theirs:
            return Ruling(Fate.INFERRED, "it came with this draft, and has its words")
        return Ruling(Fate.LISTED, "any draft could be meant")

    def was_there_before(self, path: str) -> bool:
        """Whether a file or a folder is older than this record, and so not named after it."""
        history, before = self._history, self.lineage.before_ours if self.lineage else None
        if history is None or before is None or "\n" in path:
            return False
        return any(git.inspect(history.repo, [f"{before}:{history.git_path(path)}"]))

    def leaning(self, line: Cited, mention: Mention, reach: int = _NEAR) -> words.Leaning:
        return self._titles.leaning(_window(line, mention, reach))

    def _may_have_come_with_the_rival(self, lineage: Lineage, line: Cited, mention: Mention, origin: Origin) -> bool:
        """A branch may cite its record in a commit before the one that adds it, and then be rebased onto ours."""
        if origin.commit is None or not any(rival.includes(origin.commit) for rival in lineage.theirs):
            return False
        return was_replayed(origin.commit) or bool(self.leaning(line, mention).theirs)

    def by_its_place(self, line: Cited, mention: Mention) -> Ruling | None:
        """None unless its line names one of the records, or its file is one of them."""
        nearest, beside = _nearest_name(line, mention), self.leaning(line, mention, _BESIDE)
        if nearest is Certainty.RIVAL:
            return Ruling(Fate.LISTED, "the same line names the other record")
        if nearest is None and self._subject.rival_owns(line.file.path):
            return Ruling(Fate.LISTED, "it is in the other record")
        if nearest is None and not self._subject.owns(line.file.path):
            return None
        if beside.theirs and not beside.ours:
            return Ruling(Fate.LISTED, _SPEAKS_OF_THE_RIVAL)
        return Ruling(Fate.INFERRED, "the same line names this record" if nearest else "it is in this record")

    def _by_its_commit(self, lineage: Lineage, line: Cited, mention: Mention, origin: Origin) -> Ruling:
        commit = origin.commit
        if any(rival.includes(commit) for rival in lineage.theirs):
            with_both = lineage.ours.includes(commit)
            return Ruling(Fate.LISTED, "it came with both records" if with_both else "it came with the other record")
        if not lineage.ours.includes(commit):
            return Ruling(Fate.LISTED, origin.seen.value)
        if self._is_inherited(line, mention):
            return Ruling(Fate.LISTED, "a line like it was there before this record")
        if self._was_written_blind(lineage, line, origin):
            said = self.leaning(line, mention, _BESIDE)
            if said.theirs > said.ours:
                return Ruling(Fate.LISTED, _SPEAKS_OF_THE_RIVAL)
            return Ruling(Fate.INFERRED, "it was written for this record before the other arrived")
        return self._written_beside_the_rival(lineage, line, mention, commit)

    def _was_written_blind(self, lineage: Lineage, line: Cited, origin: Origin) -> bool:
        """Before its author could see the rival. The reflog knows; dates only suggest, as amending keeps them."""
        if self._remembered is not None and origin.seen is Seen.BOTH:
            return line.key in self._remembered
        if line.key in (self._remembered or ()):
            return True
        return origin.commit is not None and _predates_the_rivals(lineage, origin.commit, origin.seen)

    @cached_property
    def _remembered(self) -> set[tuple[str, int]] | None:
        if self._history is None or self.lineage is None:
            return None
        return reflog.lines_from_before_the_rival(self._history, self.lineage, self._cited)

    def _written_beside_the_rival(
        self, lineage: Lineage, line: Cited, mention: Mention, commit: git.Commit | None
    ) -> Ruling:
        """Its author may have had both records in view, so having come with ours is not enough."""
        said = self.leaning(line, mention)
        wider = self._titles.leaning(f"{_window(line, mention, _NEAR)} {line.around}")
        if self._speaks_of_the_rival(line, mention) or wider.theirs > wider.ours:
            return Ruling(Fate.LISTED, _SPEAKS_OF_THE_RIVAL)
        is_aware = commit in self._commits_that_cite_the_rival
        if lineage.ours.is_birth(commit) and not is_aware and self._remembered is None:
            return Ruling(Fate.INFERRED, "it was written in the commit that added this record")
        if said.ours > said.theirs or (wider.ours and not wider.theirs and not is_aware):
            return Ruling(Fate.INFERRED, "it came with this record, and has its words")
        return Ruling(Fate.LISTED, "it was written after the other record arrived")

    def _speaks_of_the_rival(self, line: Cited, mention: Mention) -> bool:
        said, beside = self.leaning(line, mention), self.leaning(line, mention, _BESIDE)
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
            is_gone = (path, text) not in self._present_lines
            if is_gone and (path == line.file.path or text == line.text.strip()):
                return True
            if words.resemble(text, _window(line, mention, _NEAR)) and (is_gone or text == line.text.strip()):
                return True
        return False

    @cached_property
    def _present_lines(self) -> set[tuple[str, str]]:
        return {(line.file.path, line.text.strip()) for line in self._cited}

    @cached_property
    def _earlier_lines(self) -> list[tuple[str, str]]:
        """The short citations of the number from before this record came."""
        history, subject = self._history, self._subject
        if history is None or self.lineage is None or self.lineage.before_ours is None:
            return []
        labels = "|".join(re.sub(r"\W", ".", label) for label in subject.labels)
        patterns = (labels, f"(^|[^0-9])0*{subject.name.number}([^0-9]|$)")
        finder, found = Finder(subject), []
        for git_path, text in provenance.lines_matching(
            history.repo, self.lineage.before_ours, history.repo.prefix, patterns
        ):
            path = git_path.removeprefix(history.repo.prefix)
            if any(mention.certainty is Certainty.SHORT for mention in finder.mentions(text, path)):
                found.append((path, text.strip()))
        return found


def _predates_the_rivals(lineage: Lineage, commit: git.Commit, seen: Seen) -> bool:
    """Dates are in whole seconds. A tie counts only if our record is in the commit too."""
    return all(rival.came_after(commit, or_at_once=seen is not Seen.RIVAL) for rival in lineage.theirs)


def _nearest_name(line: Cited, mention: Mention) -> Certainty | None:
    """Whose link or id, on the same line, is the nearest."""
    at = bisect_left(line.mentions, (mention.start,))
    near = line.mentions[max(at - _NEAR, 0) : at + _NEAR]  # a minified file is all one line
    named = [other for other in near if other.certainty in (Certainty.CERTAIN, Certainty.RIVAL) and not other.named]
    return min(named, key=lambda other: _distance(mention, other)).certainty if named else None


def _distance(mention: Mention, name: Mention) -> int:
    return max(name.start - mention.end, mention.start - name.end - name.tail_length)


def _window(line: Cited, mention: Mention, reach: int) -> str:
    return line.text[max(mention.start - reach, 0) : mention.end + reach]
