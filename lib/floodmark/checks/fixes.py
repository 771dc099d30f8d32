"""What to do about a finding: some words, a command, or both."""

import os
import shlex
from functools import lru_cache, partial
from typing import NamedTuple

from floodmark import config
from floodmark.project import Project
from floodmark.support.words import to_run


class Blank(NamedTuple):
    """A word of a command that the reader must replace. It is shown as `<NAME>`, with which no shell runs it."""

    name: str
    before: str = ""


Argv = tuple[str | Blank, ...]


class Fix(NamedTuple):
    words: str = ""
    steps: tuple[Argv, ...] = ()
    """Commands to run one after another, in the project's root."""
    has_noxfile: bool = True
    """False if the steps lead to a checkout in which no nox session would start."""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.words, self.command)))

    @property
    def command(self) -> str:
        """The part that can be pasted."""
        lines = (" ".join(map(quoted, step)) for step in self.steps)
        ours = partial(to_run, has_noxfile=self.has_noxfile)
        return " && ".join(ours(line.partition(" ")[2]) if line.startswith("floodmark ") else line for line in lines)

    @property
    def blanks(self) -> str:
        """What the reader has to replace first."""
        return " and ".join(f"<{word.name}>" for step in self.steps for word in step if isinstance(word, Blank))

    def after(self, *steps: Argv, has_noxfile: bool) -> "Fix":
        """The same fix, in the checkout that these steps lead to."""
        return Fix(self.words, (*steps, *self.steps), has_noxfile)


def command(project: Project, *argv: str | Blank, words: str = "") -> Fix:
    """One of our own commands, aimed at the same folder as the one that printed it."""
    aim = [] if project.only_folder is None else ["--dir", project.only_folder or "."]
    if not (project.repo or project.host.folder or config.is_in(project.root)):  # nothing else marks the root
        aim += ["--root", "."]
    end = argv.index("--") if "--" in argv else len(argv)
    return Fix(words, (("floodmark", *argv[:end], *aim, *argv[end:]),))


def shell(*argv: str, words: str = "") -> Fix:
    return Fix(words, (argv,))


@lru_cache  # a report quotes the same few words for every record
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
