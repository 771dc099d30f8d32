"""Our command in a hook manager's config. Lines are added and removed whole, and the result is parsed to verify."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.hooks.managed_block import ManagedBlock
from floodmark.support.encoding import newline_of
from floodmark.support.errors import RefusalError
from floodmark.support.words import indent_of

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
"""prek reads it too."""
_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_YAML = (".yml", ".yaml")
_MARK = "  # floodmark init"
_FOR_PRE_COMMIT = """\
- repo: local  # floodmark init: {name}
  hooks:
    - id: {name}
      name: {name}
      language: system
      always_run: true
      pass_filenames: false
      stages: [pre-commit, pre-merge-commit]
      entry: >-
        {run}"""


def lefthook_config(top: Path) -> Path | None:
    places = (top / f"{stem}{suffix}" for suffix in (*_YAML, ".json", ".jsonc", ".toml") for stem in _STEMS)
    return next(filter(Path.is_file, places), None)


def block(path: Path, hooks: Sequence[str], prefix: str, run: str) -> ManagedBlock:
    """`prefix` tells the commands of a repository's several roots apart."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", f"floodmark {prefix}").strip("-")
    command = _Command(path, hooks, name, run)
    if path.name == PRE_COMMIT_CONFIG:
        return ManagedBlock(path, command.add_for_pre_commit, command.strip, may_delete=False)
    return ManagedBlock(path, command.add, command.strip, "to switch it on, run: lefthook install", may_delete=False)


class _Command(NamedTuple):
    path: Path
    hooks: Sequence[str]
    name: str
    run: str

    def add(self, text: str) -> str:
        if self.path.suffix not in _YAML:
            if "doctor --staged" in text:
                return text
            raise self._by_hand()
        lines = text.split(newline_of(text))
        for hook in self.hooks:
            try:
                config = self._parsed(lines) or {}
                section = config.get(hook) or {}
                commands = (section.get("commands") or {}) | {self.name: {"run": self.run}}
            except (AttributeError, TypeError) as error:
                raise self._by_hand() from error
            said = str(section)
            is_by_hand = self.name == "floodmark" and "floodmark doctor --staged" in said and "--root" not in said
            if not (is_by_hand or f"'{self.name}': " in said):
                lines = self._added(lines, hook)
                if self._parsed(lines) != config | {hook: section | {"commands": commands}}:
                    raise self._by_hand()
            if "exclude" in section:
                message = f"lefthook skips floodmark when the `exclude` of {hook} leaves no file"
                raise RefusalError(f"{message}; move that to the commands that need it, and run this again")
        return newline_of(text).join(lines)

    def add_for_pre_commit(self, text: str) -> str:
        if re.search(rf"(?m)^[^#\n]*\bid: {self.name}(?![\w-])", text):
            return text
        lines = text.split(newline_of(text))
        start = _heading(lines, range(len(lines)), "repos:")
        if start is None:
            raise self._by_hand()
        indent = indent_of(next(filter(_is_content, lines[start + 1 :]), ""))
        entry = _FOR_PRE_COMMIT.format(name=self.name, run=shlex.join(["sh", "-c", self.run]))
        after = [*lines[: start + 1], *(indent + line for line in entry.split("\n")), *lines[start + 1 :]]
        self._parsed(after)
        return newline_of(text).join(after)

    def strip(self, text: str) -> str:
        lines = text.split(newline_of(text))
        for at in reversed(range(len(lines))):
            if lines[at].strip() in (f"{self.name}:{_MARK}", f"- repo: local{_MARK}: {self.name}"):
                del lines[at : _end_of_block(lines, at)]
            elif lines[at].endswith(_MARK) and _end_of_block(lines, at) == at + 1:  # a heading with nothing left in it
                del lines[at]
        return newline_of(text).join(lines)

    def _added(self, lines: list[str], hook: str) -> list[str]:
        """Under `HOOK:` and `commands:`, either of which may have to be added too."""
        lines, among, indent = list(lines), range(len(lines)), ""
        at = len(lines) - (lines[-1] == "")
        for key in (hook, "commands"):
            start = _heading(lines, among, f"{indent}{key}:")
            if start is None:
                lines.insert(start := at, f"{indent}{key}:{_MARK}")
            at, among = start + 1, range(start + 1, _end_of_block(lines, start))
            indent = next((indent_of(lines[one]) for one in among if _is_content(lines[one])), f"{indent}  ")
        quoted = self.run.replace("'", "''")
        return [*lines[:at], f"{indent}{self.name}:{_MARK}", f"{indent}  run: '{quoted}'", *lines[at:]]

    def _parsed(self, lines: list[str]) -> Any:
        import yaml

        try:
            return yaml.load("\n".join(lines), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise self._by_hand() from error

    def _by_hand(self) -> RefusalError:
        where = " and ".join(self.hooks)
        return RefusalError(f"add a command named {self.name} to its {where} by hand, which runs:", self.run)


def _heading(lines: list[str], among: range, heading: str) -> int | None:
    """The line that holds this key, and no value."""
    return next((at for at in among if lines[at].partition(" #")[0].rstrip() == heading), None)


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _end_of_block(lines: list[str], heading: int) -> int:
    """Just past the last line that is indented under a heading."""
    end = heading + 1
    for at in range(heading + 1, len(lines)):
        if not _is_content(lines[at]):
            continue
        if len(indent_of(lines[at])) <= len(indent_of(lines[heading])):
            break
        end = at + 1
    return end
