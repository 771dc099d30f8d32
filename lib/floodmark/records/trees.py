"""A project's files as one place has them: the disk, git's index, a commit, or the disk after a pending write."""

import errno
import os
import stat
import sys
import time
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from floodmark.markup import formats
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.metadata import Metadata, extract, unreadable
from floodmark.support import cache, files, git, progress
from floodmark.support.encoding import plain
from floodmark.support.errors import GitError
from floodmark.support.tally import grouped

ARCHIVES = ("archive", "completed")
OPEN_STAGES = ("proposed", "draft", "drafts", "todo", "to-do", "open", "pending", "new", "active")
STAGES = (
    *OPEN_STAGES, *ARCHIVES, "accepted", "approved", "archived", "closed", "deprecated", "doing", "done", "final",
    "implemented", "in-progress", "rejected", "superseded", "withdrawn",
)  # fmt: skip
"""Folders that records move between in the course of their lives, keeping their numbers."""
_NEVER_ENTERED = frozenset(
    (
        "node_modules",
        "__pycache__",
        "site-packages",
        "venv",
        ".git",
        ".hg",
        ".svn",
        ".floodmark",
        ".nox",
        ".tox",
        ".venv",
        ".cache",
    )
)
_DEEPEST = 12

_ALIAS = "alias"
_DOCUMENTS = tuple(f":(icase)*{suffix}" for suffix in formats.SUFFIXES)


def files_under(place: Path, folder: str, may_read: Callable[[Path], bool]) -> list[str] | None:
    """The paths below `folder`, which is at `place` on disk. None if there is no such folder, or it is out of bounds.

    A root holds the whole project, so of its subfolders only the stages and the numbered ones are entered.
    """
    with suppress(FileNotFoundError, NotADirectoryError):
        if os.path.lexists(place) and may_read(place):
            return _walk(os.fspath(place), folder, _DEEPEST, may_read, only_records=not folder)
    return None


def every_file(root: Path) -> list[str]:
    return _walk(os.fspath(root), "", sys.maxsize, lambda link: False, strict=False)


def belongs_to_root(subfolder: str) -> bool:
    return subfolder in STAGES or names.parse_stem(subfolder) is not None


def _walk(
    place: str,
    folder: str,
    depth: int,
    may_read: Callable[[Path], bool],
    *,
    only_records: bool = False,
    strict: bool = True,
) -> list[str]:
    lead = f"{folder}/" if folder else ""
    found, subfolders = [], []
    with os.scandir(place) as entries:
        for entry in entries:
            is_linked = entry.is_symlink() and entry.is_dir() and may_read(Path(entry)) and entry.name in ARCHIVES
            if is_linked or entry.is_dir(follow_symlinks=False):
                subfolders.append(entry.name)
            else:
                found.append(lead + entry.name)
    for name in subfolders if depth else ():
        if (
            name in _NEVER_ENTERED
            or os.path.lexists(f"{place}/{name}/.git")
            or (only_records and not belongs_to_root(name))
        ):
            continue
        with suppress(FileNotFoundError if strict else OSError):  # someone may just have removed it
            # An empty folder is listed with its slash, since its name may hold a number.
            found += _walk(f"{place}/{name}", lead + name, depth - 1, may_read, strict=strict) or [f"{lead}{name}/"]
    return found


class Tree(ABC):
    """Paths are from the root."""

    def __init__(self, project: Project, cache_key: str) -> None:
        self.project, self._cache_key = project, cache_key

    @abstractmethod
    def paths(self, under: str) -> list[str] | None:
        """The files below a folder, at any depth; None if there is no such folder."""

    @abstractmethod
    def every_document(self) -> list[str]:
        """Ignored ones too, and on disk every other file, which is slow."""

    def about_documents(self, work_out: Callable[[list[str]], list[str]]) -> list[str]:
        """What a function makes of the documents that git knows."""
        return work_out(self.every_document())

    @property
    def lacks_untracked(self) -> bool:
        """Whether `about_documents` passes over untracked files, since looking for them would take too long."""
        return False

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, paths: Collection[str]) -> Iterator[tuple[str, bytes | OSError]]:
        """Each file's bytes, or why it cannot be read. In any order, and in a fixed number of git processes."""

    @abstractmethod
    def stamps(self, folder: str, paths: Collection[str]) -> list[str]:
        """For each of a series' files, what changes whenever its bytes do. Empty if there is no such thing."""

    def metadata(self, folder: str, paths: Collection[str], which: str = "") -> list[Metadata]:
        """That of a series' files, in order. `which` names a cache for other files than its records."""
        store = self.project.cache_file("records", f"{self._cache_key}{folder} {which}")
        known = cache.load(store) | {_ALIAS: Metadata(is_pointer=True)}
        stamps = dict(zip(paths, self.stamps(folder, paths), strict=True))
        found = {path: Metadata._make(known[stamp]) for path, stamp in stamps.items() if stamp in known}
        missing = [path for path in paths if path not in found]
        for _, (path, data) in zip(progress.track(missing, "reading records"), self.read(missing), strict=True):
            if isinstance(data, OSError):
                found[path] = unreadable(f"it cannot be read: {data.strerror}")
                stamps[path] = ""
            else:
                found[path] = extract(data, path)
        if sum(bool(stamps[path]) for path in missing) > len(paths) // 100:  # a few are quicker to read again
            cache.save(store, {stamp: found[path] for path, stamp in stamps.items() if stamp})
        return [found[path] for path in paths]

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        """In order. One that is absent is empty, and so, with a note, is one that cannot be read."""
        found = dict.fromkeys(paths, "")
        for path, data in self.read(paths):
            if isinstance(data, bytes):
                found[path] = plain(data)
            elif self.exists(path):
                self.project.note(f"not read: {path}: {data.strerror}")
        return found

    def text(self, path: str) -> str:
        return self.texts([path])[path]


class InGit(Tree):
    """The documents of the index, the files of a commit, or some entries of either."""

    def __init__(
        self, project: Project, commit: str = "", *, entries: Mapping[str, git.TreeEntry] | None = None
    ) -> None:
        super().__init__(project, f"{'commit' if commit else 'index'} {project.git_prefix}")
        if entries is None:
            entries = git.tree_files(project.repo, commit) if commit else git.index_files(project.repo, *_DOCUMENTS)
        self._repo, self._entries = project.repo, entries
        self._folders = grouped(entries, lambda path: path.rpartition("/")[0])
        self._ordered = sorted(self._folders)  # `0` follows `/`, so a folder's subfolders are one slice of these

    def paths(self, under: str) -> list[str] | None:
        near = self._ordered[
            bisect_left(self._ordered, under) : bisect_left(self._ordered, f"{under}0") if under else None
        ]
        return [path for inner in near if _is_listed(inner, under) for path in self._folders[inner]] or None

    def every_document(self) -> list[str]:
        return [path for path in self._entries if layouts.is_document(path)]

    def exists(self, path: str) -> bool:
        return path in self._entries

    def read(self, paths: Collection[str]) -> Iterator[tuple[str, bytes | OSError]]:
        left = set(paths)
        for path, data in git.read(self._repo, {path: self._entries[path].oid for path in paths if self.exists(path)}):
            left.remove(path)
            yield path, data
        for path in left:
            if self.exists(path) and not any(git.inspect(self._repo, [self._entries[path].oid])):
                raise GitError(f"git has lost the object {self._entries[path].oid}", "run git fsck")
            yield path, OSError(errno.EFBIG, files.TOO_LARGE.format(files.MAX_BYTES // files.MIB))

    def stamps(self, folder: str, paths: Collection[str]) -> list[str]:
        """The same bytes say something else in another markup."""
        entries = ((self._entries[path], formats.suffix_of(path)) for path in paths)
        return [_ALIAS if entry.mode == git.SYMLINK_MODE else entry.oid + suffix for entry, suffix in entries]


class OnDisk(Tree):
    """Each folder is listed once, so make a new one to look again. What a sparse checkout lacks is read from git."""

    def __init__(self, project: Project, pending: Mapping[str, bytes] = {}, gone: Collection[str] = ()) -> None:
        """`pending` are files as they are about to be written, and `gone` those that are about to be moved away."""
        super().__init__(project, f"disk {project.checkout_key}")
        self._pending, self._gone = pending, gone
        self._listings: dict[str, list[str] | None] = {}
        absent = left_out(project, *_DOCUMENTS) if git.is_sparse(project.repo) else {}
        self._left_out = InGit(project, entries=absent) if absent else None

    def paths(self, under: str) -> list[str] | None:
        if under not in self._listings:
            found = files_under(self.project.locate(under), under, self.project.may_read)
            found = [path for path in found if path not in self._gone] if found and self._gone else found
            more = [path for path in self._pending if _is_listed(path.rpartition("/")[0], under)]
            more += (self._left_out and self._left_out.paths(under)) or ()
            self._listings[under] = list(dict.fromkeys([*(found or ()), *more])) if more else found
        return self._listings[under]

    def every_document(self) -> list[str]:
        return [*every_file(self.project.root), *self._pending]

    def about_documents(self, work_out: Callable[[list[str]], list[str]]) -> list[str]:
        project, repo = self.project, self.project.repo
        with suppress(GitError):  # the survey says so; the disk still tells where the records are
            if repo and not self.lacks_untracked:
                return work_out([*git.listed_files(repo, *_DOCUMENTS, untracked=True), *self._pending])
            if repo:
                stamp = _stamp(str(repo.git_dir / "index"), "", time.time_ns() - cache.SETTLED_NS)
                store = project.cache_file("documents", project.checkout_key) if stamp else None
                known = cache.remembered(store, [stamp], lambda: work_out(git.listed_files(repo, *_DOCUMENTS)))
                return [*known, *work_out(list(self._pending))]
        return super().about_documents(work_out)

    @property
    def lacks_untracked(self) -> bool:
        return not git.is_small(self.project.repo)

    def exists(self, path: str) -> bool:
        is_there = path in self._pending or os.path.exists(self.project.locate(path)) or self._is_left_out(path)
        return is_there and path not in self._gone

    def read(self, paths: Collection[str]) -> Iterator[tuple[str, bytes | OSError]]:
        folder_of = lru_cache(lambda folder: str(self.project.locate(folder)))  # a Path for each file is slow
        for path in paths:
            folder, _, name = path.rpartition("/")
            try:
                if path in self._pending:
                    files.check_size(len(self._pending[path]), files.MAX_BYTES, path)
                    yield path, self._pending[path]
                elif not self._is_left_out(path):
                    yield path, self.project.read(os.path.join(folder_of(folder), name))
            except OSError as error:
                yield path, error
        if self._left_out:
            yield from self._left_out.read(list(filter(self._is_left_out, paths)))

    def stamps(self, folder: str, paths: Collection[str]) -> list[str]:
        home = self.project.locate(folder).as_posix()
        root = home.removesuffix(folder).rstrip("/")
        settled = time.time_ns() - cache.SETTLED_NS
        return ["" if path in self._pending else _stamp(f"{root}/{path}", home, settled) for path in paths]

    def _is_left_out(self, path: str) -> bool:
        return self._left_out is not None and self._left_out.exists(path) and path not in self._pending


def left_out(project: Project, *pathspecs: str) -> dict[str, git.TreeEntry]:
    """The tracked files that git has left off the disk, as outside a sparse checkout."""
    tracked = git.tracked_files(project.repo, *pathspecs)
    return {
        path: file.entry for path, file in tracked.items() if file.mark is git.Mark.SKIPPED and not project.has(path)
    }


def _stamp(place: str, home: str, settled: int) -> str:
    """What changes whenever a file does, or empty if it is too fresh. A link within the series is an alias."""
    try:
        status = os.lstat(place)
    except OSError:
        return ""
    if stat.S_ISLNK(status.st_mode):
        is_alias = os.path.realpath(place).startswith(os.path.realpath(home) + os.sep) and os.path.exists(place)
        return _ALIAS if is_alias else ""
    # With no inode number the stamp could be another file's too.
    if status.st_mtime_ns < settled and status.st_ctime_ns < settled and status.st_ino:
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return ""


def _is_listed(inner: str, folder: str) -> bool:
    """Whether the files of one folder are among those under another, as on disk."""
    if folder:
        return names.is_within(inner, folder)
    return not inner or belongs_to_root(inner.partition("/")[0])
