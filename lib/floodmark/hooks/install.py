"""The three forms of init. Each is idempotent, and none overwrites what someone else wrote."""

import json
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from floodmark import config
from floodmark.errors import UsageError
from floodmark.hooks import launcher
from floodmark.project import Project
from floodmark.records import series
from floodmark.support import files, git, jsonedit
from floodmark.support.encoding import decode, newline_of

_NOXFILE = "from floodmark.sessions import register\nregister()\n"
_HOOK_MARK = "# floodmark: refuse a record whose number is taken. `init --git-hook` keeps the next line up to date."
_CLAUDE_HOOKS = {"PreToolUse": ("Write|Edit", "pre-write"), "SessionStart": ("", "session-start")}
_NOTE_MARK = "<!-- floodmark -->"
_NOTE = f"""{_NOTE_MARK}
## Numbered records

Allocate, never number by hand. To add a proposal or an ADR, run `floodmark allocate SLUG` (or
`nox -s allocate -- SLUG`): it creates the file and prints its id. Then fill that file in.
"""


class Step(NamedTuple):
    path: str
    outcome: Literal["written", "unchanged", "refused"]
    advice: str = ""


def init(project: Project, *, git_hook: bool = False, claude: bool = False) -> list[Step]:
    steps: list[Step] = []
    with project.lock():
        if git_hook:
            steps += _git_hooks(project)
        if claude:
            steps += [_claude_settings(project), _agent_note(project)]
        return steps or [_config(project), _noxfile(project)]


def _put(project: Project, path: Path, before: bytes | None, after: bytes) -> Step:
    files.rewrite(path, before, after)
    return Step(project.display(path), "unchanged" if before == after else "written")


def _config(project: Project) -> Step:
    if found := config.find(project.root):
        return Step(found[0].name, "unchanged")
    lines = ["version = 1"]
    for one in series.find(project) or [series.first_series(project)]:
        project.writable(project.locate(one.folder)).mkdir(parents=True, exist_ok=True)
        name = one.name if re.fullmatch(r"[A-Za-z0-9_-]+", one.name) else _quoted(one.name)
        lines += ["", f"[series.{name}]", f"dir = {_quoted(one.folder or '.')}", f'scheme = "{one.scheme.name}"']
    return _put(project, project.writable(project.root / config.FILENAME), None, "\n".join([*lines, ""]).encode())


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _noxfile(project: Project) -> Step:
    path = project.root / "noxfile.py"
    before = files.read_optional(path)
    if before is None:
        return _put(project, project.writable(path), None, _NOXFILE.encode())
    advice = "" if b"floodmark" in before else f"for the sessions, add these two lines to it:\n{_NOXFILE.rstrip()}"
    return Step(path.name, "unchanged", advice)


def _git_hooks(project: Project) -> list[Step]:
    if project.repo is None:
        raise UsageError(f"--git-hook needs a git repository, and {project.root} is not in one")
    scope = ("--root", project.git_prefix.rstrip("/")) if project.git_prefix else ()
    if project.only_folder is not None and not project.config.series:
        raise UsageError("a hook cannot find a series that only --dir names", "first run: floodmark init --dir PATH")
    line = launcher.shell_line("doctor", "--staged", "--new-only", *scope) + " >/dev/null || exit $?"
    mark = f"{_HOOK_MARK} ({project.git_prefix})" if scope else _HOOK_MARK
    folder = git.hooks_folder(project.repo)
    # A merge with no conflicts runs only the second.
    return [_git_hook(project, folder / name, mark, line) for name in ("pre-commit", "pre-merge-commit")]


def _git_hook(project: Project, path: Path, mark: str, line: str) -> Step:
    before = files.read_optional(path)
    lines = ["#!/bin/sh", mark, "", ""] if before is None else decode(before).text.split("\n")
    if mark not in lines and any(theirs.startswith(_HOOK_MARK) for theirs in lines):  # ours, for another root
        lines[1:1] = [mark, ""]
    if mark not in lines[:-1] or path.is_symlink():
        return _advise(project, path, lines, line)
    lines[lines.index(mark) + 1] = line
    step = _put(project, path, before, decode(before or b"").encode("\n".join(lines)))
    path.chmod(path.stat().st_mode | 0o111)
    return step


def _advise(project: Project, path: Path, lines: list[str], line: str) -> Step:
    by_hand = any(re.match(r"[^#]*\bfloodmark doctor --staged", theirs) for theirs in lines)
    if line in lines or (by_hand and not project.git_prefix):
        return Step(project.display(path), "unchanged")
    return Step(project.display(path), "refused", f"that hook is someone else's; add this line to it:\n{line}")


def _claude_settings(project: Project) -> Step:
    path = project.writable(project.root / ".claude" / "settings.json")
    before = files.read_optional(path)
    existing = before if before and before.strip() else None
    current = files.parse_object(existing, path).get("hooks", {}) if existing else {}
    hooks = json.loads(json.dumps(current))
    try:
        for event, (matcher, name) in _CLAUDE_HOOKS.items():
            _wire(hooks.setdefault(event, []), matcher, name)
    except (AttributeError, TypeError) as error:
        raise UsageError(f"`hooks` in {path} is not shaped as Claude Code expects", "mend it first") from error
    return _put(
        project,
        path,
        before,
        existing if existing and hooks == current else jsonedit.with_value(existing, "hooks", hooks),
    )


def _wire(groups: list[Any], matcher: str, name: str) -> None:
    command = launcher.shell_line("hook", name)
    for hook in (hook for group in groups for hook in group.get("hooks", [])):
        theirs = str(hook.get("command"))
        if "floodmark" in theirs and f"hook {name}" in theirs:
            if theirs.startswith("if [ -x ") and theirs.endswith("; fi"):  # ours, perhaps from another install
                hook["command"] = command
            return
    groups.append({**({"matcher": matcher} if matcher else {}), "hooks": [{"type": "command", "command": command}]})


def _agent_note(project: Project) -> Step:
    path = project.writable(project.root / "CLAUDE.md")
    before = files.read_optional(path)
    document = decode(before or b"")
    text = document.text
    if _NOTE_MARK not in text:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        text += (gap + _NOTE).replace("\n", newline_of(text))
    return _put(project, path, before, document.encode(text))
