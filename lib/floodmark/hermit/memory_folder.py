"""Where operator memory is, and whether it may be written to."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import RefusalError, UsageError
from floodmark.project import Project
from floodmark.support import files, git

INDEX = "MEMORY.md"
VARIABLE = "FLOODMARK_MEMORY"
_CLAUDE_SETTING = "autoMemoryDirectory"


class Folder(NamedTuple):
    path: Path
    is_users_choice: bool
    """Only then may it lie outside the project: a repository's files are someone else's input."""


def find(project: Project) -> Folder:
    if named := os.environ.get(VARIABLE):
        return Folder(_named(named, project.root, VARIABLE), is_users_choice=True)
    if project.config.memory:
        path = _named(project.config.memory, project.root, "`memory` in the config")
        return Folder(path, is_users_choice=not path.is_relative_to(project.root) and not project.has_tracked_config)
    if project.host.folder:
        return Folder(_claude_codes_own(project), is_users_choice=True)
    return Folder(project.state / "memory", is_users_choice=False)


def for_reading(project: Project) -> list[Folder]:
    """Also where floodmark 0.1 kept a hermit's memory, which is not always where Claude Code looks."""
    folders = [find(project)]
    if project.host.folder and not (project.config.memory or os.environ.get(VARIABLE)):
        former = _claude_home() / "projects" / _key(project.host.folder.parent) / "memory"
        folders.append(Folder(former, is_users_choice=True))
    return list(dict.fromkeys(folders))


def for_writing(project: Project) -> Path:
    folder = find(project)
    if folder.is_users_choice:
        return folder.path
    if project.config.memory and not folder.path.is_relative_to(project.root):
        raise RefusalError(
            f"the config that git tracks names a memory folder outside the project, {folder.path}",
            f"if that folder is yours, name it in {VARIABLE}",
        )
    project.writable(folder.path / INDEX)
    return project.writable(folder.path)


def _named(written: str, base: Path, where: str) -> Path:
    if "\0" in written:
        raise UsageError(f"{where} holds a NUL character")
    try:
        path = Path(os.path.normpath(base / Path(written).expanduser()))
    except RuntimeError as error:
        raise UsageError(f"{where} is {written}, and there is no such home folder", "give the whole path") from error
    if path.name == INDEX:
        return path.parent
    return path


def _claude_codes_own(project: Project) -> Path:
    for name in ("settings.json", "settings.local.json"):
        settings = project.root / ".claude" / name
        if project.may_read(settings) and _CLAUDE_SETTING.encode() in (project.read_optional(settings) or b""):
            project.note(f"{_CLAUDE_SETTING} in .claude/{name} is not followed; name that folder in {VARIABLE}")
    home = _claude_home()
    if chosen := _chosen_in(home / "settings.json"):
        return chosen
    # Claude Code heeds the one variable only together with the other.
    if os.environ.get("CLAUDE_CONFIG_DIR") and (key := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")):
        return home / "projects" / key / "memory"
    repository = git.main_checkout(project.repo) if project.repo else project.root
    return home / "projects" / _key(repository) / "memory"


def _chosen_in(settings: Path) -> Path | None:
    data = files.read_optional(settings)
    if data is None or _CLAUDE_SETTING.encode() not in data:
        return None
    written = files.parse_object(data, settings).get(_CLAUDE_SETTING)
    if written is None:
        return None
    where = f"{_CLAUDE_SETTING} in {settings}"
    if not isinstance(written, str) or not (written.startswith("~/") or os.path.isabs(written)):
        raise UsageError(f"{where} must be an absolute path, or begin with ~/")
    return _named(written, settings.parent, where)


def _claude_home() -> Path:
    return _named(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", Path.cwd(), "CLAUDE_CONFIG_DIR")


def _key(repository: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(repository))
