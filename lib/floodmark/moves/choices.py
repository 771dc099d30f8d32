"""What the user has the last word on: files that are not edited, and `--follow` and `--keep`."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.citations.inference import Action
from floodmark.citations.texts import is_excluded, is_migration, why_never_edited
from floodmark.edits import destination
from floodmark.moves.decisions import Decisions
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.names import is_within
from floodmark.support import git
from floodmark.support.errors import RefusalError, UsageError


class Choices(NamedTuple):
    follow: Sequence[str] = ()
    """Each is FILE, FOLDER or FILE:LINE."""
    keep: Sequence[str] = ()
    exclude: Sequence[str] = ()


class _Choice(NamedTuple):
    typed: str
    paths: tuple[str, ...]
    """From here, and from the root."""
    line: int | None
    follows: bool

    def covers(self, path: str, moves: dict[str, str]) -> bool:
        """A file that moves may be given by either name."""
        spellings = (path, destination(path, moves))
        return any(chosen == "." or is_within(spelling, chosen) for spelling in spellings for chosen in self.paths)


def protect(
    project: Project, decisions: Decisions, exclude: Sequence[str], is_on_base: Callable[[str], bool]
) -> Decisions:
    """List, in place of following, what is in files that are not to be edited. A record's own text always is."""
    paths = list(dict.fromkeys(line.path for line in decisions.lines))
    binary = git.binary_files(project.repo, paths)
    reasons = {}
    for path in paths:
        if not decisions.is_of_a_record(path):
            reasons[path] = _why_not_edited(project, path, exclude, is_on_base)
        elif layouts.is_document(path):
            continue
        if path in binary:
            reasons[path] = ".gitattributes calls it binary"
        reasons[path] = why_never_edited(path) or reasons.get(path, "")
    lines = list(decisions.lines)
    for at, line in enumerate(lines):
        if reason := reasons.get(line.path):
            spots = [
                one._replace(action=Action.LISTED, reason=reason) if one.action.moves else one for one in line.spots
            ]
            lines[at] = line._replace(spots=spots)
    entries = list(decisions.entries)
    for at, entry in enumerate(entries):
        if entry.kind == "named" and entry.action.moves and is_excluded(project, entry.path, exclude):
            entries[at] = entry._replace(action=Action.LISTED, reason="it is excluded")
    return Decisions(decisions.records, entries, lines)


def _why_not_edited(project: Project, path: str, exclude: Sequence[str], is_on_base: Callable[[str], bool]) -> str:
    place = texts.place_of(project, path)
    if reason := project.host.why_off_limits(place):
        return reason
    if is_excluded(project, path, exclude):
        return "it is excluded"
    if is_migration(path) and is_on_base(path):
        return "it is a migration that the base has, whose checksum a database may hold"
    if not os.path.lexists(place):
        return "it is outside the sparse checkout"
    return ""


def apply(project: Project, decisions: Decisions, choices: Choices) -> Decisions:
    """The more exact of two choices wins. One that settles nothing is refused, since it is surely a slip."""
    chosen = [_parsed(project, typed, follows=True) for typed in choices.follow]
    chosen += [_parsed(project, typed, follows=False) for typed in choices.keep]
    if both := set(choices.follow) & set(choices.keep):
        raise UsageError(f"{min(both)} is given to both --follow and --keep")
    moves = decisions.moves()
    for choice in sorted(chosen, key=lambda choice: (choice.line is not None, len(choice.paths[0]))):
        decisions = _settled(decisions, choice, moves)
    return decisions


def _parsed(project: Project, typed: str, *, follows: bool) -> _Choice:
    numbered = re.fullmatch(r"(.+):([0-9]{1,9})", typed, re.DOTALL)
    path = (numbered[1] if numbered else typed).replace("\\", "/")
    if not path or "\0" in path:
        raise UsageError(f"'{typed}' names no file", "give FILE, or FILE:LINE")
    from_here = Path(os.path.abspath(path))
    places = [project.root / os.path.normpath(path)]
    if from_here.is_relative_to(project.root):
        places = [from_here] if os.path.lexists(from_here) else [from_here, *places]
    return _Choice(typed, tuple(map(project.display, places)), int(numbered[2]) if numbered else None, follows)


def _settled(decisions: Decisions, choice: _Choice, moves: dict[str, str]) -> Decisions:
    """Apply one --follow or --keep. A whole file covers its listed lines, but not those given to the rival."""
    entries = list(decisions.entries)
    lines = list(decisions.lines)
    settles_any = False
    action, is_whole = Action.FOLLOWS if choice.follows else Action.STAYS, choice.line is None
    for at, entry in enumerate(entries):
        if is_whole and entry.kind != "record" and choice.covers(entry.path, moves):
            settles_any = True
            if entry.action is not Action.STAYS or entry.path in choice.paths:
                entries[at] = entry._replace(action=action, reason="")
    for at, line in enumerate(lines):
        if choice.line not in (None, line.number) or not choice.covers(line.path, moves):
            continue
        settles_any, spots = True, list(line.spots)
        for index, spot in enumerate(spots):
            # A record that kept all of its file would keep the old number in its id and heading.
            is_its_own = spot.action is Action.FOLLOWS and decisions.is_of_a_record(line.path)
            if is_whole and (spot.action is Action.STAYS or is_its_own):
                continue
            if choice.follows and not spot.becomes:
                raise RefusalError(
                    f"{line.path}:{line.number} could follow any of several records", "edit that line yourself"
                )
            spots[index] = spot._replace(
                action=action, reason="", entry=spot.entry if is_whole or not choice.follows else ""
            )
        lines[at] = line._replace(spots=spots)
    if not settles_any:
        raise RefusalError(f"{choice.typed} has no citation to settle", "give FILE or FILE:LINE as renumber printed it")
    return Decisions(decisions.records, entries, lines)
