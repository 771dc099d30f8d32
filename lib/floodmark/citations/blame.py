"""Which record a short citation meant: the one that its author could see when the line was written."""

from enum import Enum
from pathlib import Path

from floodmark.citations.find import Subject
from floodmark.numbering.branches import Branches
from floodmark.records import names
from floodmark.support import git


class Meant(Enum):
    OURS = "only this record existed"
    RIVAL = "only the other record existed"
    BOTH = "both records existed when it was written"
    NEITHER = "neither record existed when it was written"
    UNKNOWN = "there is no history to tell by"


class Authorship:
    def __init__(self, branches: Branches | None, subject: Subject, rival_is_here: bool) -> None:
        self._branches, self._subject = branches, subject
        self._uncommitted = (Meant.BOTH if branches else Meant.UNKNOWN) if rival_is_here else Meant.OURS
        self._blames: dict[Path, list[str | None] | None] = {}
        self._commits: dict[str, Meant] = {}
        self._ours = {name.filename for name in subject.own.values()}
        if branches:
            prefix = branches.survey.project.git_prefix
            for head in branches.heads:
                for path in subject.own:
                    self._ours |= set(map(names.filename_of, git.former_paths(branches.repo, head, prefix + path)))

    def of(self, place: Path, line: int, lines: int) -> Meant:
        """For one line, counted from 1, of a file that has `lines` of them."""
        branches = self._branches
        if branches is None or not place.is_relative_to(branches.repo.top):
            return self._uncommitted
        if place not in self._blames:
            path = place.relative_to(branches.repo.top).as_posix()
            self._blames[place] = git.blame(branches.repo, path) if branches.heads else None
        blame = self._blames[place]
        if blame is None:
            return self._uncommitted
        if len(blame) - lines not in (0, 1):  # git splits UTF-16 and bare CRs into other lines than we do
            return self._at(branches, blame[0]) if len(set(blame)) == 1 else Meant.UNKNOWN
        return self._at(branches, blame[line - 1])

    def _at(self, branches: Branches, commit: str | None) -> Meant:
        if commit is None:
            return self._uncommitted
        if commit in branches.survey.tips.shallow:  # where a shallow clone's history stops, everything looks new
            return Meant.UNKNOWN
        if commit not in self._commits:
            held = {name for name in branches.files_at(commit).values() if name.key == self._subject.name.key}
            seen = {name.filename for name in held - names.companions(held).keys()}
            if seen & self._ours:
                self._commits[commit] = Meant.BOTH if seen - self._ours else Meant.OURS
            else:
                self._commits[commit] = Meant.RIVAL if seen else Meant.NEITHER
        return self._commits[commit]
