"""What a rule yields, and how findings are matched with older ones and with the config."""

import os
import re
import shlex
from typing import Literal, NamedTuple

from floodmark.config import Acceptance
from floodmark.project import Project
from floodmark.records import layouts

Severity = Literal["error", "warning"]


class Holder(NamedTuple):
    """One of the records in a collision."""

    path: str
    refs: tuple[str, ...]
    """The branches that have it, by short name, the current one first. For a record on the base, only the base."""
    is_here: bool
    moves: bool
    """It is to be renumbered."""
    idle: str = ""
    """Why its refs will probably never be merged. Empty if they may be."""


class Finding(NamedTuple):
    rule: str
    severity: Severity
    number: int | None
    paths: tuple[str, ...]
    message: str
    fix: str
    refs: tuple[str, ...] = ()
    subject: str = ""
    """What tells this fault from another of the same rule in the same files: the id, the field, the link."""
    holders: tuple[Holder, ...] = ()
    """For a collision, its records. The one that keeps the number is first."""
    line: int | None = None
    """Where the fault is in the first of `paths`, counted from 1."""
    fixable: bool = False
    """`doctor --fix` would mend it."""

    def is_within(self, old: "Finding") -> bool:
        """Whether this is the old fault, or what is left of it, wherever its files have moved in the series."""
        if (self.rule, self.number, self.subject) != (old.rule, old.number, old.subject):
            return False
        mine = {layouts.identity(path) for path in self.paths}
        theirs = {layouts.identity(path) for path in old.paths}
        return len(self.paths) <= len(old.paths) and mine <= theirs


class Blank(NamedTuple):
    """A word of a command that the reader must replace. It is shown as `<NAME>`, with which no shell runs it."""

    name: str
    before: str = ""


class _Fix(str):
    """A fix that is a command, or ends in one. It carries the command, since a filename could pass for one."""

    command = ""


def shell(line: str) -> str:
    """A command whose words are quoted already."""
    fix = _Fix(line)
    fix.command = line
    return fix


def command(project: Project, *words: str | Blank) -> str:
    """A command to copy, aimed at the same folder as the one that printed it."""
    if project.only_folder is not None:
        words += ("--dir", project.only_folder or ".")
    return shell(" ".join(map(quoted, ("floodmark", *words))))


def advice(prose: str, then: str) -> str:
    fix = _Fix(f"{prose}: {then}")
    fix.command = command_in(then)
    return fix


def command_in(fix: str) -> str:
    """The part of a fix that can be pasted. Empty if there is none."""
    return fix.command if isinstance(fix, _Fix) else ""


def blanks(fix: str) -> list[str]:
    return re.findall(r"(?<=[ =])<[A-Z_]+>(?= |$)", fix)


def quoted(word: str | Blank) -> str:
    """A word for the shell, in characters that are printed as they are and that command no CI runner."""
    if isinstance(word, Blank):
        return f"{shlex.quote(word.before) if word.before else ''}<{word.name}>"
    if word.isprintable() and "##" not in word:
        return shlex.quote(word)
    return f"$'{''.join(map(_escaped, word))}'"


def _escaped(character: str) -> str:
    if character.isprintable() and character not in "'\\#":
        return character
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(character))


def accepts(acceptance: Acceptance, finding: Finding) -> bool:
    """With paths, a third record at an accepted number is a new finding."""
    if acceptance.rule != finding.rule or acceptance.number not in (-1, finding.number):
        return False
    if not acceptance.paths:
        return True
    return bool(finding.paths) and set(finding.paths) <= set(acceptance.paths)


def without(findings: list[Finding], old: list[Finding]) -> list[Finding]:
    known: dict[tuple[str, int | None], list[Finding]] = {}
    for finding in old:
        known.setdefault((finding.rule, finding.number), []).append(finding)
    new = []
    for finding in findings:
        alike = known.get((finding.rule, finding.number), [])
        if not any(finding.is_within(earlier) for earlier in alike):
            new.append(finding)
    return new
