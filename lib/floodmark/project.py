"""Which project this is: its root, config, repository, hermit folder and state folder."""

import copy
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from pathlib import Path

from floodmark import config
from floodmark.errors import RefusalError, UsageError, describe
from floodmark.support import clock, files, git, userdata

HERMIT_NAMES = (".hermit", ".claude-code-hermit")
REPORTS = ("reports/integrity.md", "reports/integrity.json", "reports/dashboard.md", "reports/dashboard.html")


class NoProjectError(UsageError):
    """Nothing here says where a project's root is."""


class Project:
    """A project, narrowed to one folder or series if the caller asked. Paths in `str` are from the root, with `/`."""

    def __init__(
        self, root: Path, folder: str | None, series_name: str | None, notify: Callable[[str], None] | None
    ) -> None:
        self.root = root
        self.only_folder = folder
        self.only_series = series_name
        self.notes: list[str] = []
        self._notify = notify
        self.config = config.load(root)
        self.repo = git.find_repo(root)
        self.state = self.repo.common_dir / "floodmark" if self.repo else root / ".floodmark"
        inner = root.relative_to(self.repo.top).as_posix() if self.repo else "."
        self.git_prefix = "" if inner == "." else f"{inner}/"
        self.main_root = git.main_checkout(self.repo) / inner if self.repo else root
        self.hermit = _hermit_in(self.main_root) or _hermit_in(root)

    def widened(self) -> "Project":
        """The same project, without --series."""
        whole = copy.copy(self)
        whole.only_series = None
        return whole

    def note(self, message: str) -> None:
        """Something the user should know that is not a result."""
        if message not in self.notes:
            self.notes.append(message)
            if self._notify:
                self._notify(message)

    def locate(self, path: str) -> Path:
        """Where a path is on disk. Untracked hermit proposals are the main checkout's, also from a worktree."""
        if self.hermit and f"{path}/".startswith(f"{self.hermit.name}/proposals/") and self.shares_proposals:
            return self.hermit.parent / path
        return self.root / path

    @cached_property
    def shares_proposals(self) -> bool:
        if not (self.repo and self.hermit) or self.hermit.parent == self.root:
            return False
        folder = f"{self.git_prefix}{self.hermit.name}/proposals"
        checkouts = (self.repo, self.repo._replace(top=git.main_checkout(self.repo)))
        tracked = (path for checkout in checkouts for path in git.listed_files(checkout, folder))
        return not any(path.rpartition("/")[2].upper().startswith("PROP") for path in tracked)

    def writable(self, path: Path) -> Path:
        """The path, unless a symlink would take a write out of the project."""
        real = Path(os.path.realpath(path))
        if not any(real.is_relative_to(home) for home in (self.root, self.main_root, self.state)):
            raise RefusalError(f"{path} leads out of the project through a symlink", f"change {real} yourself")
        return path

    def display(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)

    @property
    def desk(self) -> Path:
        """Where OPERATOR.md, sessions/ and compiled/ are read from."""
        return self.hermit or self.root

    def shared_file(self, name: str) -> Path:
        """One of the files that hermit keeps in its state/."""
        return self.hermit / "state" / name if self.hermit else self.state / name

    def state_file(self, kind: str, key: str) -> Path:
        readable = re.sub(r"[^A-Za-z0-9]+", "-", key).strip("-")[-60:] or "root"
        return self.state / kind / f"{readable}-{zlib.crc32(os.fsencode(key)):08x}.json"

    def cache_file(self, kind: str, key: str) -> Path | None:
        """None where even making the state folder would put something new among the user's files."""
        return self.state_file("cache", f"{kind} {key}") if self.repo or self.state.is_dir() else None

    @property
    def checkout_key(self) -> str:
        """Tells this root from the others that share the state folder, and survives moving the repository."""
        linked = self.repo and self.repo.git_dir != self.repo.common_dir
        return f"{self.repo.git_dir.name if self.repo and linked else ''}:{self.git_prefix}"

    @property
    def journal(self) -> Path:
        return self.state_file("journal", self.checkout_key)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """The one lock that every writer in every worktree takes. Writing also enrols the project for status."""
        with files.lock(self.state / "lock"):
            try:
                userdata.enrol(self.main_root if self.main_root.is_dir() else self.root, self.only_folder)
            except OSError as error:
                self.note(f"`status --all` will not cover this project: {describe(error)}")
            yield

    @cached_property
    def zone(self) -> tzinfo:
        name: object = self.config.timezone or None
        try:
            if name is None and self.hermit and (data := files.read_optional(self.hermit / "config.json")) is not None:
                name = files.parse_object(data, self.hermit / "config.json").get("timezone")
        except (OSError, UsageError) as error:
            self.note(f"using UTC: {describe(error)}")
        if name is None:
            return UTC
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(str(name))
        except (KeyError, ValueError, OSError):
            self.note(f"unknown timezone {name!r} in the config; using UTC")
            return UTC

    def now(self) -> datetime:
        return clock.now(self.zone)

    @cached_property
    def user(self) -> str:
        import getpass

        name = self.repo and (git.setting(self.repo, "user.name") or git.setting(self.repo, "user.email"))
        try:
            return name or getpass.getuser()
        except (KeyError, OSError):  # a container's uid may have no account
            return "unknown"


def open_project(
    root: str | Path | None = None,
    *,
    folder: str | Path | None = None,
    series: str | None = None,
    start: str | Path | None = None,
    notify: Callable[[str], None] | None = None,
) -> Project:
    """The project at `root`, or else the one around `folder`, `start` or the working directory."""
    home = None if root is None else Path(root).resolve()
    if home and not home.is_dir():
        raise UsageError(f"--root {root} is not a folder")
    if folder is None:
        here = Path(start or ".").resolve()
        home = home or _find_root(here)
        if home is None:
            message = f"{here} is not in a git repository, and no {config.FILENAME} or hermit folder is above it"
            raise NoProjectError(message, "name the project's folder with --root DIR")
        return Project(home, None, series, notify)
    place = _find_folder(Path(folder), home)
    home = home or _find_root(place) or place
    if not place.is_relative_to(home):
        raise UsageError(f"--dir {folder} is outside the root, {home}")
    inner = place.relative_to(home).as_posix()
    return Project(home, "" if inner == "." else inner, series, notify)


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
        twin = git.main_checkout(repo) / folder.relative_to(repo.top) if repo else folder
        if _hermit_in(folder) or _hermit_in(twin) or config.find(folder):
            return folder
    return None


def _hermit_in(folder: Path) -> Path | None:
    present = [folder / name for name in HERMIT_NAMES if (folder / name).is_dir()]
    return max(present, key=lambda path: (path / "proposals").is_dir(), default=None)
