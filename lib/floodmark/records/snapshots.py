"""The three places that records are read from: the disk, git (the index or a commit), and a write yet to happen."""

import os
import stat
import time
from collections.abc import Collection, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol

from floodmark.errors import GitError
from floodmark.markup import formats
from floodmark.project import Project
from floodmark.records import layouts, walking
from floodmark.records.metadata import Metadata, extract, unreadable
from floodmark.support import cache, files, git, progress
from floodmark.support.encoding import plain

_ALIAS = Metadata(is_pointer=True)
_TOO_LARGE = unreadable(f"it cannot be read: {files.TOO_LARGE.format(10)}")
_DOCUMENTS = tuple(f":(icase)*{suffix}" for suffix in formats.SUFFIXES)


class Snapshot(Protocol):
    def files_under(self, folder: str) -> list[str] | None:
        """The paths below a folder, at any depth; None if there is no such folder."""

    def documents(self, *, thorough: bool = False) -> list[str]:
        """The project's documents, to look for series among. `thorough` gives every file on disk, which is slow."""

    def metadata(self, folder: str, paths: Collection[str], *, remember: bool = True) -> list[Metadata]:
        """The metadata of a series' files, in order. Each series has one cache, so a sample is not remembered."""

    def text(self, path: str) -> str:
        """A file's text; empty if it cannot be read."""

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        """The same for many files, in a fixed number of git processes."""

    def exists(self, path: str) -> bool: ...


class OnDisk:
    """Each folder is listed once, so make a new one to look again. What a sparse checkout lacks is read from git."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._listings: dict[str, list[str] | None] = {}

    @cached_property
    def _left_out(self) -> "InGit | None":
        project = self._project
        if project.repo is None:
            return None
        entries = git.outside_sparse_checkout(project.repo, _DOCUMENTS)
        absent = {path: entry for path, entry in entries.items() if not os.path.lexists(project.repo.top / path)}
        return InGit(project, project.repo, entries=absent) if absent else None

    def files_under(self, folder: str) -> list[str] | None:
        if folder not in self._listings:
            found = walking.files_under(self._project.locate(folder), folder, self._project.may_read)
            if self._left_out and (absent := self._left_out.files_under(folder)):
                found = [*(found or ()), *absent]
            self._listings[folder] = found
        return self._listings[folder]

    def documents(self, *, thorough: bool = False) -> list[str]:
        project = self._project
        if project.repo and not thorough:
            try:
                return _from_root(project, _known_to_git(project, project.repo))
            except GitError:
                pass  # the survey says so; the disk still tells where the records are
        return walking.every_file(project.root)

    def metadata(self, folder: str, paths: Collection[str], *, remember: bool = True) -> list[Metadata]:
        left_out = self._left_out
        if left_out is None:
            return self._read_all(folder, paths, remember)
        absent = [path for path in paths if left_out.exists(path)]
        present = [path for path in paths if not left_out.exists(path)]
        found = dict(zip(absent, left_out.metadata(folder, absent, remember=remember), strict=True))
        found.update(zip(present, self._read_all(folder, present, remember), strict=True))
        return [found[path] for path in paths]

    def _read_all(self, folder: str, paths: Collection[str], remember: bool) -> list[Metadata]:
        project = self._project
        store = project.cache_file("disk", project.checkout_key + folder) if remember else None
        reader = _CachingReader(project, folder, cache.load(store))
        found = [reader.read(path) for path in progress.track(paths, "reading records")]
        if reader.learned > len(paths) // 100:  # reading a few files again is cheaper than saving the rest
            cache.save(store, reader.kept)
        return found

    def text(self, path: str) -> str:
        if self._left_out and self._left_out.exists(path):
            return self._left_out.text(path)
        try:
            return plain(self._project.read(self._project.locate(path)))
        except OSError as error:
            if os.path.lexists(self._project.locate(path)):
                self._project.note(f"not read: {path}: {error.strerror}")
            return ""

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        left_out = self._left_out
        found = left_out.texts([path for path in paths if left_out.exists(path)]) if left_out else {}
        return found | {path: self.text(path) for path in paths if path not in found}

    def exists(self, path: str) -> bool:
        return os.path.exists(self._project.locate(path)) or bool(self._left_out and self._left_out.exists(path))


class _CachingReader:
    """Reads one series' files from disk, unless their stamps are known. Listing them has guarded their folders."""

    def __init__(self, project: Project, folder: str, known: dict[str, list[object]]) -> None:
        self._project = project
        self._home = home = project.locate(folder).as_posix()
        self._root = home.removesuffix(folder).rstrip("/")
        self._known = known
        self._settled = time.time_ns() - cache.SETTLED_NS
        self.kept: dict[str, Metadata] = {}
        self.learned = 0

    def read(self, path: str) -> Metadata:
        place = f"{self._root}/{path}"
        try:
            status = os.lstat(place)
            if stat.S_ISLNK(status.st_mode):
                return self._through_link(place)
            stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            if row := self._known.pop(stamp, None):
                found = self.kept[stamp] = Metadata._make(row)
                return found
            found = extract(files.read(place, status=status), path)
        except OSError as error:
            return unreadable(f"it cannot be read: {error.strerror}")
        # With no inode number the stamp could be another file's too.
        if max(status.st_mtime_ns, status.st_ctime_ns) < self._settled and status.st_ino:
            self.kept[stamp] = found
            self.learned += 1
        return found

    def _through_link(self, place: str) -> Metadata:
        if os.path.realpath(place).startswith(os.path.realpath(self._home) + os.sep) and os.path.exists(place):
            return _ALIAS
        return extract(self._project.read(Path(place)), place)


class InGit:
    """The documents of the index, the files of a commit, or some entries of either."""

    def __init__(
        self,
        project: Project,
        repo: git.Repo,
        commit: str | None = None,
        *,
        entries: Mapping[str, git.Entry] | None = None,
    ) -> None:
        self._project, self._repo = project, repo
        self._kind = "commit" if commit else "index"
        prefix = project.git_prefix
        if entries is None:
            entries = git.tree_files(repo, commit, prefix) if commit else git.index_files(repo, *_DOCUMENTS)
        self._entries = {path[len(prefix) :]: entry for path, entry in entries.items() if path.startswith(prefix)}
        self._folders: dict[str, list[str]] = {}
        for path in self._entries:
            self._folders.setdefault(path.rpartition("/")[0], []).append(path)

    def files_under(self, folder: str) -> list[str] | None:
        return [path for inner, paths in self._folders.items() if _is_listed(inner, folder) for path in paths] or None

    def documents(self, *, thorough: bool = False) -> list[str]:
        return [path for path in self._entries if layouts.is_document(path)]

    def metadata(self, folder: str, paths: Collection[str], *, remember: bool = True) -> list[Metadata]:
        store = self._project.cache_file(self._kind, self._project.git_prefix + folder) if remember else None
        known = cache.load(store)
        # The same bytes say something else in another markup.
        keys = {path: self._entries[path].oid + formats.suffix_of(path) for path in paths}
        found = {key: Metadata._make(known[key]) for key in keys.values() if key in known}
        missing = [path for path, key in keys.items() if key not in found]
        for path, metadata in self._read_all(missing).items():
            found[keys[path]] = metadata
        if len(missing) > len(keys) // 100:
            cache.save(store, found)
        return [self._unless_alias(path, found[keys[path]]) for path in paths]

    def _unless_alias(self, path: str, metadata: Metadata) -> Metadata:
        return _ALIAS if self._entries[path].mode == git.SYMLINK_MODE else metadata

    def _read_all(self, paths: list[str]) -> dict[str, Metadata]:
        if not paths:
            return {}
        by_oid: dict[str, list[str]] = {}
        for path in paths:
            by_oid.setdefault(self._entries[path].oid, []).append(path)
        found = dict.fromkeys(paths, _TOO_LARGE)
        sizes = self._sizes(list(by_oid))
        with progress.stage("reading records", len(sizes)) as stage:
            for oid, data in git.contents(self._repo, sizes):
                found.update((path, extract(data, path)) for path in by_oid[oid])
                stage.done += 1
        return found

    def _sizes(self, oids: list[str]) -> dict[str, int]:
        answers = git.inspect(self._repo, oids)
        if None in answers:
            raise GitError(f"git has lost the object {oids[answers.index(None)]}", "run git fsck")
        return {oid: size for oid, size in filter(None, answers) if size <= files.MAX_BYTES}

    def text(self, path: str) -> str:
        return self.texts([path])[path]

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        oids = {path: self._entries[path].oid for path in paths if path in self._entries}
        answers = git.inspect(self._repo, list(oids.values())) if oids else []
        sizes = {oid: size for oid, size in filter(None, answers) if size <= files.MAX_BYTES}
        contents = dict(git.contents(self._repo, sizes))
        return {path: plain(contents.get(oids.get(path, ""), b"")) for path in paths}

    def exists(self, path: str) -> bool:
        return path in self._entries


class WithWrite:
    """Another snapshot, with one file as it is about to be written."""

    def __init__(self, under: Snapshot, path: str, data: bytes) -> None:
        self._under, self._path, self._data = under, path, data

    def files_under(self, folder: str) -> list[str] | None:
        found = self._under.files_under(folder)
        if not _is_listed(self._path.rpartition("/")[0], folder) or self._path in (found or ()):
            return found
        return [*(found or ()), self._path]

    def documents(self, *, thorough: bool = False) -> list[str]:
        return [*self._under.documents(thorough=thorough), self._path]

    def metadata(self, folder: str, paths: Collection[str], *, remember: bool = True) -> list[Metadata]:
        own = _TOO_LARGE if len(self._data) > files.MAX_BYTES else extract(self._data, self._path)
        others = iter(self._under.metadata(folder, [path for path in paths if path != self._path], remember=remember))
        return [own if path == self._path else next(others) for path in paths]

    def text(self, path: str) -> str:
        return plain(self._data) if path == self._path else self._under.text(path)

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        found = self._under.texts(paths)
        if self._path in found:
            found[self._path] = plain(self._data)
        return found

    def exists(self, path: str) -> bool:
        return path == self._path or self._under.exists(path)


def read_blob(repo: git.Repo, name: str) -> bytes:
    """An object's bytes; none if it is missing or past the size limit."""
    sizes = {oid: size for oid, size in filter(None, git.inspect(repo, [name])[:1]) if size <= files.MAX_BYTES}
    return b"".join(data for _, data in git.contents(repo, sizes))


def _is_listed(inner: str, folder: str) -> bool:
    """Whether the files of one folder are among those under another, as on disk."""
    if folder:
        return inner == folder or inner.startswith(f"{folder}/")
    return not inner or walking.belongs_to_root(inner.partition("/")[0])


def _known_to_git(project: Project, repo: git.Repo) -> list[str]:
    """In a large repository, only the tracked documents. Even to list those is slow, so the list is kept."""
    if git.is_small(repo):
        return git.files_matching(repo, _DOCUMENTS, untracked=True)
    store = project.cache_file("documents", project.checkout_key)
    tracked = partial(git.files_matching, repo, _DOCUMENTS, untracked=False)
    return cache.until_it_changes(repo.git_dir / "index", store, tracked)


def _from_root(project: Project, paths: list[str]) -> list[str]:
    prefix = project.git_prefix
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)] if prefix else paths
