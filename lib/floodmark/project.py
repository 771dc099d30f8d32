"""Which project this is: its root, config, repository, host and state folder."""

import os
import re
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, tzinfo
from functools import cached_property, wraps
from pathlib import Path
from typing import NamedTuple

from floodmark import config
from floodmark.support import clock, files, git, stored
from floodmark.support.bounds import Bounds
from floodmark.support.errors import GitError, OutsideError, UsageError, describe

REPORTS = ("reports/integrity.md", "reports/integrity.json", "reports/dashboard.md", "reports/dashboard.html")


class Host(NamedTuple):
    folder: Path | None = None
    """None if the project has no such harness. From a linked worktree, it is the main checkout's."""
    proposals: str = ""
    """The folder, from the root, in which it keeps proposals."""
    usual_folders: tuple[str, ...] = ()
    """Every folder in which it might keep them."""
    proposal_template: Path | None = None
    own_files: tuple[str, ...] = ()
    """The names of the files that it keeps ids in. They are neither searched nor rewritten as text."""
    off_limits: Path | None = None
    """A folder in which one unexpected change would break it."""
    timezone: Callable[[Callable[[Path], bytes | None]], object] = lambda read: None

    def why_off_limits(self, place: Path) -> str:
        """Empty if the file may be changed."""
        if self.off_limits and place.is_relative_to(self.off_limits):
            return f"its host's {self.off_limits.name}/ is never written to"
        return ""


class Project(Bounds):
    """A project, narrowed to one folder or series if the caller asked. Paths in `str` are from the root, with `/`."""

    def __init__(
        self,
        root: Path,
        folder: str | None,
        series_name: str | None,
        notify: Callable[[str], None] | None,
        find_host: Callable[[Path, Path], Host],
    ) -> None:
        super().__init__(root)
        self.only_folder = folder
        self.only_series = series_name
        self.notes: list[str] = []
        self._notify = notify
        self._said: set[str] = set()
        self.swept: set[Path] = set()
        self.config = config.load(root)
        self.readable(self.state)  # without git it lies among the project's files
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
        self.swept.clear()
        self.look_again()
        self.keep_offline(is_offline=False)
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

    def has(self, path: str) -> bool:
        """Whether anything is on disk under this path, be it a broken link."""
        return os.path.lexists(self.locate(path))

    @cached_property
    def shares_proposals(self) -> bool:
        if not self.host.folder or self.host.folder.parent == self.root:
            return False
        folder = self.git_prefix + self.host.proposals
        checkouts = (self.repo, self.repo._replace(top=git.main_checkout(self.repo)))
        tracked = (path for checkout in checkouts for path in git.listed_files(checkout, git.literal(folder)))
        return not any(path.rpartition("/")[2].upper().startswith("PROP") for path in tracked)

    def may_read(self, place: Path) -> bool:
        """For a file that the caller can do without. If it is out of bounds, a note names it."""
        try:
            return bool(self.readable(place))
        except OutsideError as error:
            self.note(f"not read: {self.display(place)}: {error.strerror}")
            return False

    def list_folder(self, place: Path) -> list[str]:
        """The names in a folder, in order. Empty if there is none, or it cannot be read."""
        try:
            return sorted(os.listdir(place)) if self.may_read(place) else []
        except OSError:
            return []

    @property
    def has_tracked_config(self) -> bool:
        """Then the config may be someone else's, and can name nothing outside the project."""
        return git.is_tracked(self.repo, config.place_in(self.root).name)

    def display(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)

    def path_of(self, typed: str) -> str:
        """From the root, for a path that was typed from here or from there. It need not exist yet."""
        places = [Path(os.path.abspath(os.path.join(start, typed))) for start in (Path.cwd(), self.root)]
        inside = sorted(
            (place for place in places if place.is_relative_to(self.root)), key=lambda one: not one.exists()
        )
        if not inside:
            raise UsageError(f"{typed} is outside the project")
        if not inside[0].exists():
            self.note(f"there is no {typed}")
        return "/".join(inside[0].relative_to(self.root).parts)

    def way_to(self, place: Path) -> str:
        """From the root, so that a report names no folder of one machine."""
        with suppress(ValueError):  # on Windows it may be on another drive
            return Path(os.path.relpath(place, self.root)).as_posix()
        return str(place)

    def portable(self, complaint: str) -> str:
        """What git or the system said, with the paths in it from the root."""
        for folder in (self.state, self.root):
            complaint = complaint.replace(f"{folder}{os.sep}", f"{self.way_to(folder)}/".removeprefix("./"))
        return complaint

    def state_file(self, kind: str, key: str) -> Path:
        readable = re.sub(r"[^A-Za-z0-9]+", "-", key).strip("-")[-60:] or "root"
        return self.state / kind / f"{readable}-{zlib.crc32(os.fsencode(key)):08x}.json"

    def cache_file(self, kind: str, key: str) -> Path | None:
        """None where even making the state folder would put something new among the user's files."""
        return self.state_file("cache", f"{kind} {key}") if self.repo or self.state.is_dir() else None

    @property
    def checkout_key(self) -> str:
        """Tells this root from the others that share the state folder, and survives moving the repository."""
        return f"{self.repo.git_dir.name if self.repo.git_dir != self.repo.common_dir else ''}:{self.git_prefix}"

    @property
    def journal(self) -> Path:
        return self.state_file("journal", self.checkout_key)

    @contextmanager
    def lock(self, *, dry_run: bool = False) -> Iterator[None]:
        """The one lock that every writer in every worktree takes. Writing also enrols the project for status.

        A dry run takes none, and so writes nothing at all.
        """
        if dry_run:
            yield
            return
        with files.lock(self.state / "lock"):
            try:
                stored.enrol(
                    self.main_root if self.main_root.is_dir() else self.root,
                    self.only_folder,
                    self.cache_file("enrolled", ""),
                )
            except OSError as error:
                self.note(f"`status --all` will not cover this project: {describe(error)}")
            yield

    @cached_property
    def zone(self) -> tzinfo:
        name: object = self.config.timezone or None
        try:
            name = name or self.host.timezone(self.read_optional)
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
    def remotes(self) -> Collection[str]:
        with suppress(GitError):  # the survey will say so
            return git.remotes(self.repo)
        return ()

    @cached_property
    def user(self) -> str:
        import getpass

        name = git.setting(self.repo, "user.name") or git.setting(self.repo, "user.email")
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
