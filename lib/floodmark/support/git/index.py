"""The index, and the files on disk as git sees them. Paths here are from the project's root."""

import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from floodmark.support.git.objects import TreeEntry
from floodmark.support.git.runner import LOCATION, Repo, call, checked, literal, run, split_fields

_SMALL_INDEX = 1024 * 1024  # about 10,000 files
_SUBMODULE_MODE = "160000"


class Mark(Enum):
    """A state of an index entry that staging the file would lose."""

    CONFLICTED = "it has an unresolved conflict"
    SKIPPED = "it is marked skip-worktree, or is outside the sparse checkout"
    ASSUMED = "it is marked assume-unchanged"
    SUBMODULE = "it is a submodule"


class Tracked(NamedTuple):
    entry: TreeEntry
    mark: Mark | None


def only_announced(repo: Repo, *pathspecs: str, env: Mapping[str, str] | None = None) -> list[str]:
    """What `git add -N` put in the index."""
    options = ("--diff-filter=A", "--name-only", "-z")
    return repo.from_root(split_fields(run(repo, "diff-files", *options, "--", *_in_root(repo, pathspecs), env=env)))


def tracked_files(repo: Repo, *pathspecs: str, env: Mapping[str, str] | None = None) -> dict[str, Tracked]:
    found = {}
    for line in split_fields(run(repo, "ls-files", "-v", "--stage", "-z", "--", *_in_root(repo, pathspecs), env=env)):
        facts, _, path = line.partition("\t")
        tag, mode, oid, stage = facts.split(" ")
        if stage != "1" and path.startswith(repo.prefix):  # not the common ancestor's side of a conflict
            found[path[len(repo.prefix) :]] = Tracked(TreeEntry(mode, oid), _mark(tag, mode, stage))
    return found


def _mark(tag: str, mode: str, stage: str) -> Mark | None:
    if stage != "0":
        return Mark.CONFLICTED
    if tag in "Ss":
        return Mark.SKIPPED
    if tag.islower():
        return Mark.ASSUMED
    return Mark.SUBMODULE if mode == _SUBMODULE_MODE else None


def index_files(repo: Repo, *pathspecs: str) -> dict[str, TreeEntry]:
    """What would be committed. This alone honours a hook's GIT_INDEX_FILE: `git commit -a` uses a temporary one."""
    env = {name: os.environ[name] for name in LOCATION if name in os.environ}
    announced = set(only_announced(repo, *pathspecs, env=env))
    return {
        path: file.entry for path, file in tracked_files(repo, *pathspecs, env=env).items() if path not in announced
    }


def not_fetched(repo: Repo) -> set[str]:
    """The objects of HEAD's files that a partial clone lacks. Reading one would fetch it."""
    listing = run(repo, "rev-list", "--objects", "--quiet", "--missing=print", "--no-walk", "--ignore-missing", "HEAD")
    return {line[1:] for line in os.fsdecode(listing).split("\n") if line.startswith("?")}


def listed_files(repo: Repo, *pathspecs: str, untracked: bool = False) -> list[str]:
    """The tracked files, and with `untracked` those too that git would add."""
    options = ["--others", "--exclude-standard"] if untracked else []
    listing = run(repo, "ls-files", "-z", "--cached", *options, "--", *_in_root(repo, pathspecs))
    return repo.from_root(dict.fromkeys(split_fields(listing)))


def modified_files(repo: Repo) -> set[str]:
    return set(repo.from_root(split_fields(run(repo, "ls-files", "-z", "--modified", "--", literal(repo.prefix)))))


def is_tracked(repo: Repo, path: str) -> bool:
    """In any case of its letters, since the file system may not tell them apart."""
    return bool(run(repo, "ls-files", "-z", "--", f":(literal,icase){repo.prefix}{path}"))


def is_small(repo: Repo) -> bool:
    """Whether walking the whole work tree takes no time to speak of."""
    index = repo.git_dir / "index"
    return not index.exists() or index.stat().st_size < _SMALL_INDEX


def is_sparse(repo: Repo) -> bool:
    return (repo.git_dir / "info" / "sparse-checkout").exists()


def ignored(repo: Repo, paths: Iterable[str]) -> set[str]:
    """Those of these paths, from the top level, that git does not track and would not add."""
    # With the index, check-ignore would walk all of it for each path.
    listed = _as_fields(f"./{path}" for path in paths)
    result = call(repo, "check-ignore", "--no-index", "-z", "--stdin", stdin=listed)
    matching = {path.removeprefix("./") for path in split_fields(checked(result, 1))}
    return matching and matching.difference(
        listed_files(repo._replace(prefix=""), literal(posixpath.commonpath(matching)))
    )


def binary_files(repo: Repo, paths: Iterable[str]) -> list[str]:
    """Those that .gitattributes marks `binary` or `-diff`."""
    fields = split_fields(run(repo, "check-attr", "-z", "--stdin", "diff", stdin=_as_paths(repo, paths)))
    return repo.from_root(path for path, value in zip(fields[::3], fields[2::3], strict=True) if value == "unset")


def filtered(repo: Repo, path: str, entry: TreeEntry) -> bytes:
    """An entry's bytes as they would be checked out."""
    return run(repo, "cat-file", "--filters", f"--path={repo.prefix}{path}", entry.oid)


def store(repo: Repo, path: str, data: bytes) -> str:
    """The id of a new blob, made as `git add` would make it."""
    return run(repo, "hash-object", "-w", f"--path={repo.prefix}{path}", "--stdin", stdin=data).decode().strip()


def stage(repo: Repo, paths: Collection[str]) -> None:
    """Make the index agree with the disk for these paths, in one atomic step."""
    if paths:
        run(repo, "update-index", "--add", "--remove", "-z", "--stdin", stdin=_as_paths(repo, paths))


def _in_root(repo: Repo, pathspecs: Collection[str]) -> Collection[str]:
    """The pathspecs, or with none the project's root, since git is asked from the top level."""
    return pathspecs or [literal(repo.prefix)]


def _as_paths(repo: Repo, paths: Iterable[str]) -> bytes:
    return _as_fields(repo.prefix + path for path in paths)


def set_entries(repo: Repo, entries: Mapping[str, TreeEntry | None]) -> None:
    """Put these entries in the index, whatever is on disk. None removes one."""
    removed = [path for path, entry in entries.items() if entry is None]
    rows = [f"{entry.mode} {entry.oid}\t{repo.prefix}{path}" for path, entry in entries.items() if entry]
    if removed:
        run(repo, "update-index", "--force-remove", "-z", "--stdin", stdin=_as_paths(repo, removed))
    if rows:
        run(repo, "update-index", "-z", "--index-info", stdin=_as_fields(rows))


def announce(repo: Repo, paths: Collection[str]) -> None:
    if paths:
        listed = _as_fields(literal(repo.prefix + path) for path in paths)
        run(repo, "add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=listed)


def _as_fields(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\0" for item in items))
