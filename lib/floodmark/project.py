"""Which project this is: its root, config, repository, host and state folder."""

import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from functools import cached_property, wraps
from pathlib import Path

from floodmark import config
from floodmark.errors import RefusalError, UsageError, describe
from floodmark.host import Host
from floodmark.support import clock, files, git, userdata

REPORTS = ("reports/integrity.md", "reports/integrity.json", "reports/dashboard.md", "reports/dashboard.html")


class Project:
    """A project, narrowed to one folder or series if the caller asked. Paths in `str` are from the root, with `/`."""

    def __init__(
        self,
        root: Path,
        folder: str | None,
        series_name: str | None,
        notify: Callable[[str], None] | None,
        find_host: Callable[[Path, Path], Host],
    ) -> None:
        self.root = root
        self.only_folder = folder
        self.only_series = series_name
        self.notes: list[str] = []
        self._notify = notify
        self._said: set[str] = set()
        self.config = config.load(root)
        self.repo = git.find_repo(root)
        self.state = self.repo.common_dir / "floodmark" if self.repo else root / ".floodmark"
        inner = root.relative_to(self.repo.top).as_posix() if self.repo else "."
        self.git_prefix = "" if inner == "." else f"{inner}/"
        self.main_root = git.main_checkout(self.repo) / inner if self.repo else root
        self.host = find_host(self.main_root, root)

    def widened(self) -> "Project":
        """The same project, without --series."""
        import copy  # few runs need it

        whole = copy.copy(self)
        whole.only_series = None
        return whole

    def start_afresh(self) -> None:
        """Forget what an earlier call worked out and said, so that the next one looks, and warns, again."""
        self._said.clear()
        for name, attribute in vars(Project).items():
            if isinstance(attribute, cached_property):
                vars(self).pop(name, None)

    def note(self, message: str) -> None:
        """Something the user should know that is not a result. It is said once a call."""
        if message in self._said:
            return
        self._said.add(message)
        self.notes.append(message)
        if self._notify:
            self._notify(message)

    def locate(self, path: str) -> Path:
        """Where a path is on disk. The host's untracked proposals are the main checkout's, also from a worktree."""
        host = self.host
        if host.folder and f"{path}/".startswith(f"{host.proposals}/") and self.shares_proposals:
            return host.folder.parent / path
        return self.root / path

    @cached_property
    def shares_proposals(self) -> bool:
        if not (self.repo and self.host.folder) or self.host.folder.parent == self.root:
            return False
        folder = self.git_prefix + self.host.proposals
        checkouts = (self.repo, self.repo._replace(top=git.main_checkout(self.repo)))
        tracked = (path for checkout in checkouts for path in git.listed_files(checkout, folder))
        return not any(path.rpartition("/")[2].upper().startswith("PROP") for path in tracked)

    def writable(self, path: Path) -> Path:
        """The path, unless a symlink or the config would take a write out of the project, or into git's own files."""
        real = Path(os.path.realpath(path))
        if path.is_relative_to(self.state) and real.is_relative_to(os.path.realpath(self.state)):
            return path
        if self._is_gits(real):
            raise RefusalError(f"{path} leads to git's own files, which floodmark leaves alone", "remove that link")
        if not (real.is_relative_to(self.root) or real.is_relative_to(self.main_root)):
            raise RefusalError(f"{path} leads out of the project through a symlink", f"change {real} yourself")
        return path

    def is_own_file(self, path: Path) -> bool:
        """Whether this is a file of the work tree, wherever symlinks lead, so that its text may go into a record."""
        real = Path(os.path.realpath(path))
        homes = (self.repo.top if self.repo else self.root, self.main_root)
        return real.is_file() and any(map(real.is_relative_to, homes)) and not self._is_gits(real)

    def _is_gits(self, real: Path) -> bool:
        """A submodule's count too. On some file systems `.GIT` and `.git.` are the same folder."""
        # A worktree may itself lie within its bare repository.
        inner = real.relative_to(self.root) if real.is_relative_to(self.root) else real
        if any(part.lower().rstrip(". ") == ".git" for part in inner.parts):
            return True
        if self.repo is None or not real.is_relative_to(self.repo.common_dir):
            return False
        return not (self.root.is_relative_to(self.repo.common_dir) and real.is_relative_to(self.root))

    def display(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)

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
            name = name or self.host.timezone()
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


def starting_afresh(function: Callable[..., object]) -> Callable[..., object]:
    """A function of the Python API, whose caller may hand in the same project again and again."""

    @wraps(function)
    def call(project: Project, *args: object, **options: object) -> object:
        project.start_afresh()
        return function(project, *args, **options)

    return call
