"""The three places that records are read from: the disk, git (the index or a commit), and a write yet to happen."""

import os
import posixpath
import time
from collections.abc import Collection
from typing import Protocol

from floodmark.errors import GitError
from floodmark.project import Project
from floodmark.records.metadata import Metadata, extract, unreadable
from floodmark.support import cache, files, git, progress
from floodmark.support.encoding import plain

# A file this fresh could change again within the same timestamp tick (two seconds on FAT), so it is not cached.
_SETTLED_NS = 2_000_000_000
_ALIAS = Metadata(is_pointer=True)


class Snapshot(Protocol):
    def names(self, folder: str) -> list[str] | None:
        """What is directly in a folder; None if there is no such folder."""

    def metadata(self, folder: str, paths: Collection[str]) -> list[Metadata]:
        """The metadata of a series' files, in order."""

    def text(self, path: str) -> str:
        """A file's text; empty if it cannot be read."""

    def exists(self, path: str) -> bool: ...


def list_folder(folder: str | os.PathLike[str]) -> list[str] | None:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return None


class OnDisk:
    def __init__(self, project: Project) -> None:
        self._project = project

    def names(self, folder: str) -> list[str] | None:
        return list_folder(self._project.locate(folder))

    def metadata(self, folder: str, paths: Collection[str]) -> list[Metadata]:
        home = str(self._project.locate(folder))
        store = self._project.cache_file("disk", self._project.checkout_key + folder)
        known, kept = cache.load(store), {}
        settled = time.time_ns() - _SETTLED_NS
        skip = len(folder) + 1 if folder else 0
        found, learned = [], 0
        for path in progress.track(paths, "reading records"):
            place = f"{home}/{path[skip:]}"
            try:
                status = os.lstat(place)
                if is_link := status.st_mode & 0o170000 == 0o120000:
                    if os.path.realpath(place).startswith(os.path.realpath(home) + os.sep) and os.path.exists(place):
                        found.append(_ALIAS)
                        continue
                    status = os.stat(place)
                stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                if row := known.pop(stamp, None):
                    metadata = kept[stamp] = Metadata._make(row)
                else:
                    metadata = extract(files.read(place, status=status))
                    # With no inode number the stamp could be another file's too.
                    if max(status.st_mtime_ns, status.st_ctime_ns) < settled and status.st_ino and not is_link:
                        kept[stamp] = metadata
                        learned += 1
            except OSError as error:
                metadata = unreadable(f"it cannot be read: {error.strerror}")
            found.append(metadata)
        if learned > len(paths) // 100:  # reading a few files again is cheaper than saving the rest
            cache.save(store, kept)
        return found

    def text(self, path: str) -> str:
        try:
            return plain(files.read(self._project.locate(path)))
        except OSError:
            return ""

    def exists(self, path: str) -> bool:
        return os.path.exists(self._project.locate(path))


class InGit:
    """The Markdown files of the index, or of a commit."""

    def __init__(self, project: Project, repo: git.Repo, commit: str | None = None) -> None:
        self._project, self._repo, self._kind = project, repo, "commit" if commit else "index"
        prefix = project.git_prefix
        entries = git.tree_files(repo, commit, prefix) if commit else git.index_files(repo, ":(icase)*.md")
        self._entries = {path[len(prefix) :]: entry for path, entry in entries.items() if path.startswith(prefix)}
        self._folders: dict[str, list[str]] = {}
        for path in self._entries:
            folder, _, filename = path.rpartition("/")
            self._folders.setdefault(folder, []).append(filename)

    def names(self, folder: str) -> list[str] | None:
        return self._folders.get(folder)

    def metadata(self, folder: str, paths: Collection[str]) -> list[Metadata]:
        store = self._project.cache_file(self._kind, self._project.git_prefix + folder)
        known = cache.load(store)
        oids = dict.fromkeys(self._entries[path].oid for path in paths)
        found = {oid: Metadata._make(known[oid]) for oid in oids if oid in known}
        if missing := [oid for oid in oids if oid not in found]:
            sizes = self._sizes(missing)
            found |= dict.fromkeys(missing, unreadable(f"it cannot be read: {files.TOO_LARGE}"))
            with progress.stage("reading records", len(sizes)) as stage:
                for oid, data in git.contents(self._repo, sizes):
                    found[oid] = extract(data)
                    stage.done += 1
            if len(missing) > len(oids) // 100:
                cache.save(store, found)
        entries = (self._entries[path] for path in paths)
        return [_ALIAS if entry.mode == git.SYMLINK_MODE else found[entry.oid] for entry in entries]

    def _sizes(self, oids: list[str]) -> dict[str, int]:
        answers = git.inspect(self._repo, oids)
        if None in answers:
            raise GitError(f"git has lost the object {oids[answers.index(None)]}", "run git fsck")
        return {oid: size for oid, size in filter(None, answers) if size <= files.MAX_BYTES}

    def text(self, path: str) -> str:
        return plain(read_blob(self._repo, self._entries[path].oid)) if path in self._entries else ""

    def exists(self, path: str) -> bool:
        return path in self._entries


class WithWrite:
    """Another snapshot, with one file as it is about to be written."""

    def __init__(self, under: Snapshot, path: str, data: bytes) -> None:
        self._under, self._path, self._data = under, path, data

    def names(self, folder: str) -> list[str] | None:
        found = self._under.names(folder)
        home, filename = posixpath.split(self._path)
        return found if folder != home or filename in (found or ()) else [*(found or ()), filename]

    def metadata(self, folder: str, paths: Collection[str]) -> list[Metadata]:
        too_large = len(self._data) > files.MAX_BYTES
        own = unreadable(f"it cannot be read: {files.TOO_LARGE}") if too_large else extract(self._data)
        others = iter(self._under.metadata(folder, [path for path in paths if path != self._path]))
        return [own if path == self._path else next(others) for path in paths]

    def text(self, path: str) -> str:
        return plain(self._data) if path == self._path else self._under.text(path)

    def exists(self, path: str) -> bool:
        return path == self._path or self._under.exists(path)


def read_blob(repo: git.Repo, name: str) -> bytes:
    """An object's bytes; none if it is missing or past the size limit."""
    sizes = {oid: size for oid, size in filter(None, git.inspect(repo, [name])[:1]) if size <= files.MAX_BYTES}
    return b"".join(data for _, data in git.contents(repo, sizes))
