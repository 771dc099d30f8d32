"""Trees and blobs, many to a process."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from floodmark.support.git.runner import Repo, as_lines, literal, run, split_fields

SYMLINK_MODE = "120000"
_BATCH_BYTES = 32 * 1024 * 1024


class Entry(NamedTuple):
    mode: str
    oid: str


def folder_listing(repo: Repo, commit: str, folders: Iterable[str]) -> list[str]:
    """The paths directly in these folders, each given with its trailing slash."""
    return split_fields(run(repo, "ls-tree", "-z", "--name-only", commit, "--", *map(literal, folders)))


def tree_files(repo: Repo, commit: str, folder: str) -> dict[str, Entry]:
    listing = run(repo, "ls-tree", "-rz", commit, "--", literal(folder))
    found = {}
    for line in split_fields(listing):
        facts, _, path = line.partition("\t")
        mode, kind, oid = facts.split(" ")
        if kind == "blob":
            found[path] = Entry(mode, oid)
    return found


def inspect(repo: Repo, names: Collection[str]) -> list[tuple[str, int] | None]:
    """The id and size of each named object, in one process; None for a missing one."""
    output = run(repo, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer", stdin=as_lines(names))
    rows = [line.rpartition(b" ") for line in output.split(b"\n")[:-1]]
    return [(oid.decode(), int(size)) if size.isdigit() else None for oid, _, size in rows]


def contents(repo: Repo, sizes: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
    """The bytes of each object, read in batches that bound the memory."""
    batches: list[list[str]] = []
    room = 0
    for oid, size in sizes.items():
        if room <= 0:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append(oid)
        room -= size
    for batch in batches:
        output = run(repo, "cat-file", "--batch", "--buffer", stdin=as_lines(batch))
        end = -1
        for oid in batch:
            start = output.index(b"\n", end + 1) + 1
            end = start + sizes[oid]
            yield oid, output[start:end]
