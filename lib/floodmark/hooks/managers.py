"""Our command in a hook manager's config. Lines are added and removed whole, and the result is parsed to verify."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.hooks.managed_block import ManagedBlock
from floodmark.support.encoding import newline_of
from floodmark.support.errors import RefusalError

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
    for suffix in (*_YAML, ".json", ".jsonc", ".toml"):
        for stem in _STEMS:
            if (top / f"{stem}{suffix}").is_file():
                return top / f"{stem}{suffix}"
    return None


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
            if not self._is_in(self._parsed(lines), hook):
                lines = self._verified(lines, self._added(lines, hook), hook)
            if "exclude" in self._parsed(lines)[hook]:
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
        indent = _indent_of(next(filter(_is_content, lines[start + 1 :]), ""))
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

    def _is_in(self, config: Any, hook: str) -> bool:
        """Under our name, or put there by hand."""
        if not isinstance(config, dict):
            return False
        said = str(config.get(hook))
        if f"'{self.name}': " in said:
            return True
        return self.name == "floodmark" and "floodmark doctor --staged" in said and "--root" not in said

    def _added(self, lines: list[str], hook: str) -> list[str]:
        start = _heading(lines, range(len(lines)), f"{hook}:")
        if start is None:
            at = len(lines) - (lines[-1] == "")
            new = [f"{hook}:{_MARK}", f"  commands:{_MARK}", *self._entry("    ")]
            return lines[:at] + new + lines[at:]
        indent = _indent_within(lines, start)
        commands = _heading(lines, range(start, _end_of_block(lines, start)), f"{indent}commands:")
        if commands is None:
            at, new = start + 1, [f"{indent}commands:{_MARK}", *self._entry(f"{indent}  ")]
        else:
            at, new = commands + 1, self._entry(_indent_within(lines, commands))
        return lines[:at] + new + lines[at:]

    def _entry(self, indent: str) -> list[str]:
        quoted = self.run.replace("'", "''")
        return [f"{indent}{self.name}:{_MARK}", f"{indent}  run: '{quoted}'"]

    def _verified(self, before: list[str], after: list[str], hook: str) -> list[str]:
        try:
            config = self._parsed(before) or {}
            section = config.get(hook) or {}
            commands = (section.get("commands") or {}) | {self.name: {"run": self.run}}
            expected = config | {hook: section | {"commands": commands}}
        except (AttributeError, TypeError) as error:
            raise self._by_hand() from error
        if self._parsed(after) != expected:
            raise self._by_hand()
        return after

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


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _end_of_block(lines: list[str], heading: int) -> int:
    """Just past the last line that is indented under a heading."""
    end = heading + 1
    for at in range(heading + 1, len(lines)):
        if not _is_content(lines[at]):
            continue
        if len(_indent_of(lines[at])) <= len(_indent_of(lines[heading])):
            break
        end = at + 1
    return end


def _indent_within(lines: list[str], heading: int) -> str:
    for line in lines[heading + 1 : _end_of_block(lines, heading)]:
        if _is_content(line):
            return _indent_of(line)
    return _indent_of(lines[heading]) + "  "
