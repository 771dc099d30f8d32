"""A module for each verb, and `open_project`, with which they all begin. Proposals' own verbs are in `proposals`."""

from collections.abc import Callable
from pathlib import Path

from floodmark import config
from floodmark.project import Project
from floodmark.proposals.hermit import host_in
from floodmark.support import git
from floodmark.support.errors import UsageError


class NoProjectError(UsageError):
    """Nothing here says where a project's root is."""


def open_project(
    root: str | Path | None = None,
    *,
    folder: str | Path | None = None,
    series: str | None = None,
    start: str | Path | None = None,
    notify: Callable[[str], None] | None = None,
) -> Project:
    """The project at `root`, or else the one around `folder`, `start` or the working directory."""
    home = None
    if root is not None:
        home = Path(root).resolve()
        if not home.is_dir():
            raise UsageError(f"--root {root} is not a folder")
    if folder is None:
        home = home or _root_around(Path(start or ".").resolve())
        return Project(home, None, series, notify, host_in)
    place = _find_folder(Path(folder), home)
    home = home or _find_root(place) or place
    if not place.is_relative_to(home):
        raise UsageError(f"--dir {folder} is outside the root, {home}")
    inner = "/".join(place.relative_to(home).parts)
    return Project(home, inner, series, notify, host_in)


def _root_around(here: Path) -> Path:
    root = _find_root(here)
    if root is None:
        message = f"{here} is not in a git repository, and no {config.FILENAME} or hermit folder is above it"
        raise NoProjectError(message, "name the project's folder with --root DIR")
    return root


def _find_folder(folder: Path, root: Path | None) -> Path:
    """--dir is from --root if that is given, else from here, else from the project's root, as fixes print it."""
    for base in (root, Path.cwd(), root or _find_root(Path.cwd())):
        if base and (base / folder).is_dir():
            return (base / folder).resolve()
    raise UsageError(f"--dir {folder} is not a folder", "create it first to start a series there")


def _find_root(start: Path) -> Path | None:
    repo = git.find_repo(start)
    for folder in (start, *start.parents):
        if repo and folder == repo.top:
            return folder
        in_main_checkout = git.main_checkout(repo) / folder.relative_to(repo.top) if repo else folder
        if host_in(folder, in_main_checkout).folder or config.find(folder):
            return folder
    return None
