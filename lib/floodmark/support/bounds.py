"""The one guard on reads and writes. A cloned repository's symlinks and config are someone else's input."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from floodmark.support import files, git
from floodmark.support.encoding import plain
from floodmark.support.errors import OutsideError, RefusalError, UsageError

_LONGEST_LINK = 4096


class Bounds:
    """A project's place on disk. Wherever symlinks lead, nothing is read outside its work tree, or in git's files."""

    def __init__(self, root: Path) -> None:
        repo = git.find_repo(root)
        inner = root.relative_to(repo.top)
        self.root, self.git_prefix = root, "".join(f"{part}/" for part in inner.parts)
        self.repo = repo._replace(prefix=self.git_prefix)
        self.state = repo.common_dir / "floodmark" if repo else root / ".floodmark"
        self.main_root = git.main_checkout(repo) / inner
        self._top = repo.top
        self._real_folders: dict[str, str] = {}
        self._readable_folders: set[str] = set()

    def read(self, place: Path | str, limit: int = files.MAX_BYTES) -> bytes:
        """It is quick among thousands of files: a folder is looked at once, and after that only a link or a dotfile."""
        status, (folder, name) = os.lstat(place), os.path.split(place)
        if stat.S_ISLNK(status.st_mode) or name.startswith("."):
            return files.read(self.readable(Path(place)), limit)
        if folder not in self._readable_folders:
            self.readable(Path(place))
            self._readable_folders.add(folder)
        return files.read(place, limit, status=status)

    def require_git(self, option: str, hint: str = "") -> git.Repo:
        if not self.repo:
            raise UsageError(f"{option} needs a git repository, and {self.root} is not in one", hint)
        return self.repo

    def keep_offline(self, is_offline: bool) -> None:
        """While it holds, not even a partial clone fetches what it lacks."""
        self.repo = self.repo._replace(is_offline=is_offline)

    def look_again(self) -> None:
        """Forget where folders lead."""
        self._real_folders.clear()
        self._readable_folders.clear()

    def read_optional(self, place: Path, limit: int = files.MAX_BYTES) -> bytes | None:
        return files.read_optional(self.readable(place), limit)

    def readable(self, place: Path) -> Path:
        return self._within(place, self._top)

    def writable(self, place: Path) -> Path:
        """The place, if it is within the root, and git has nothing else there than the disk shows."""
        self.look_again()
        self._within(place, self.root)
        self.check_is_checked_out(place)
        return place

    def check_is_checked_out(self, place: Path) -> None:
        """Refuse a tracked file that is absent from a sparse checkout, or a link that git could only write as text."""
        if not place.is_relative_to(self._top) or not _may_stand_for_another(self.repo, place):
            return
        path = place.relative_to(self._top).as_posix()
        tracked = git.tracked_files(self.repo._replace(prefix=""), git.literal(path)).get(path)
        if tracked and tracked.mark is git.Mark.SKIPPED and not place.exists():
            raise OutsideError(place, "it is outside the sparse checkout", "check it out: git sparse-checkout add")
        if tracked and tracked.entry.mode == git.SYMLINK_MODE and place.exists():
            raise OutsideError(place, "it is a symlink that git wrote as text", "change the file that it names")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of these paths, from the root, whose text git neither tracks nor would add. They need not exist."""
        top = os.path.join(self._top, "")
        real = {path: self._real(f"{self.root}/{path}") for path in paths}
        in_git = {path: place[len(top) :].replace(os.sep, "/") for path, place in real.items() if place.startswith(top)}
        ignored = git.ignored(self.repo, in_git.values())
        return {path for path in in_git if in_git[path] in ignored}

    def keep_private(self, record: str, target: str) -> None:
        """Refuse to name a record that git ignores in a file that git tracks, or would add."""
        is_in_work_tree = not (os.path.isabs(target) or self._is_gits(self.root / target))
        if is_in_work_tree and self.ignored([record, target]) == {record}:
            raise RefusalError(f"git ignores {record}, so it is not named in {target}", "commit both, or ignore both")

    def _within(self, place: Path, home: Path) -> Path:
        real = Path(self._real(str(place)))
        if self.repo and place.is_relative_to(self.state) and real.is_relative_to(self._real(str(self.state))):
            return place
        if self._is_gits(real):
            raise OutsideError(place, "it leads to git's own files", "remove that link")
        if not (real.is_relative_to(home) or real.is_relative_to(self.main_root)):
            raise OutsideError(place, "it leads out of the project", "put the file itself there, in place of a link")
        return place

    def _real(self, place: str) -> str:
        """`realpath`, which looks at each folder only once."""
        folder, name = os.path.split(place)
        if name in ("", ".", "..") or os.path.islink(place):
            return os.path.realpath(place)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def _is_gits(self, real: Path) -> bool:
        """A submodule's count too. On some file systems `.GIT` and `.git.` are the same folder."""
        # A worktree may itself lie within its bare repository.
        inner = real.relative_to(self._top) if real.is_relative_to(self._top) else real
        if any(part.lower().rstrip(". ") == ".git" for part in inner.parts):
            return True
        if not real.is_relative_to(self.repo.common_dir):
            return False
        return not (self._top.is_relative_to(self.repo.common_dir) and real.is_relative_to(self._top))

    def text(self, place: Path) -> str:
        """A file's text, for reading only. Empty if there is no such file."""
        return plain(self.read_optional(place) or b"")


def _may_stand_for_another(repo: git.Repo, place: Path) -> bool:
    """Whether git is worth asking about a file: it is absent from a sparse checkout, or is as short as a link."""
    if not os.path.lexists(place):
        return git.is_sparse(repo)
    is_short = place.is_file() and not place.is_symlink() and place.stat().st_size <= _LONGEST_LINK
    return is_short and b"\n" not in files.read(place)
