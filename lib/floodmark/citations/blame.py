"""Which record a short citation meant: the one that its author could see when the line was written."""

from enum import Enum
from pathlib import Path
from typing import NamedTuple

from floodmark.citations.subject import Subject
from floodmark.records import layouts, names
from floodmark.support import git


class History(NamedTuple):
    repo: git.Repo
    prefix: str
    """The root, from git's top level."""
    heads: list[str]
    """HEAD, and during a merge the other parent."""
    shallow: list[str]


class Seen(Enum):
    OURS = "only this record existed"
    RIVAL = "only the other record existed"
    BOTH = "both records existed when it was written"
    NEITHER = "neither record existed when it was written"
    UNKNOWN = "there is no history to tell by"


class Authorship:
    def __init__(self, history: History | None, subject: Subject, rival_is_here: bool) -> None:
        self._history, self._subject = history, subject
        self._uncommitted = Seen.OURS
        if rival_is_here:
            self._uncommitted = Seen.BOTH if history else Seen.UNKNOWN
        self._blames: dict[Path, list[str | None] | None] = {}
        self._seen: dict[str, Seen] = {}
        self._ours = _every_name(history, subject)

    def of(self, place: Path, line: int, lines: int) -> Seen:
        """For one line, counted from 1, of a file that has `lines` of them."""
        history = self._history
        if history is None or not history.heads or not place.is_relative_to(history.repo.top):
            return self._uncommitted
        if place not in self._blames:
            self._blames[place] = git.blame(history.repo, place.relative_to(history.repo.top).as_posix())
        blame = self._blames[place]
        if blame is None:
            return self._uncommitted
        if len(blame) - lines in (0, 1):
            return self._at(history, blame[line - 1])
        # git splits UTF-16 and bare CRs into other lines than we do.
        return self._at(history, blame[0]) if len(set(blame)) == 1 else Seen.UNKNOWN

    def _at(self, history: History, commit: str | None) -> Seen:
        if commit is None:
            return self._uncommitted
        if commit in history.shallow:  # where a shallow clone's history stops, everything looks new
            return Seen.UNKNOWN
        if commit not in self._seen:
            self._seen[commit] = self._read(history, commit)
        return self._seen[commit]

    def _read(self, history: History, commit: str) -> Seen:
        members = self._subject.series.members_at(history.repo, commit).values()
        held = {name for name in members if name.key == self._subject.name.key}
        present = {name.filename for name in held - names.companions(held).keys()}
        if present & self._ours:
            return Seen.BOTH if present - self._ours else Seen.OURS
        return Seen.RIVAL if present else Seen.NEITHER


def _every_name(history: History | None, subject: Subject) -> set[str]:
    """What the record is called now, and was called before."""
    paths = set(subject.own)
    if history:
        for head in history.heads:
            for path in subject.own:
                paths |= git.former_paths(history.repo, head, history.prefix + path)
    return set(map(layouts.identity, paths))
