"""Trees and blobs, many to a process."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple, TypeVar

from floodmark.support import files
from floodmark.support.git.runner import Repo, as_lines, call, checked, literal, run, split_fields
from floodmark.support.tally import grouped

T = TypeVar("T")
SYMLINK_MODE = "120000"
_BATCH_BYTES = 32 * 1024 * 1024
_FILE_AND_FOLDER_MODES = (b"100644", b"100755", b"40000")
_SEARCHED_ONE_BY_ONE = 20


class TreeEntry(NamedTuple):
    mode: str
    oid: str


def tree_files(repo: Repo, commit: str) -> dict[str, TreeEntry]:
    """The project's files in a commit, from its root."""
    found = {}
    for line in split_fields(run(repo, "ls-tree", "-rz", commit, "--", literal(repo.prefix))):
        facts, _, path = line.partition("\t")
        mode, kind, oid = facts.split(" ")
        if kind == "blob":
            found[path.removeprefix(repo.prefix)] = TreeEntry(mode, oid)
    return found


def read(repo: Repo, names: Mapping[T, str], timeout: float | None = None) -> Iterator[tuple[T, bytes]]:
    """The bytes of each named file that is there and within the size limit. A partial clone has `timeout` to fetch."""
    wanted = [key for key, name in names.items() if "\n" not in name]  # they are asked for one to a line
    answers = inspect(repo, [names[key] for key in wanted], timeout) if wanted else []
    sizes, keys = {}, defaultdict(list)
    for key, answer in zip(wanted, answers, strict=False):
        if answer and answer[1] <= files.MAX_BYTES:
            sizes[answer[0]] = answer[1]
            keys[answer[0]].append(key)
    return ((key, data) for oid, data in contents(repo, sizes) for key in keys[oid])


def inspect(repo: Repo, names: Collection[str], timeout: float | None = None) -> list[tuple[str, int] | None]:
    """The id and size of each named object, in one process; None for a missing one."""
    form = "--batch-check=%(objectname) %(objectsize)"
    output = run(repo, "cat-file", form, "--buffer", stdin=as_lines(names), timeout=timeout)
    rows = [line.rpartition(b" ") for line in output.split(b"\n")[:-1]]
    return [(oid.decode(), int(size)) if size.isdigit() else None for oid, _, size in rows]


def contents(repo: Repo, sizes: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
    """The bytes of each object, read in batches that bound the memory."""
    batch_of = {oid: total // _BATCH_BYTES for oid, total in zip(sizes, accumulate(sizes.values()), strict=True)}
    for batch in grouped(sizes, batch_of.get).values():
        output, end = run(repo, "cat-file", "--batch", "--buffer", stdin=as_lines(batch)), -1
        for oid in batch:
            start = output.index(b"\n", end + 1) + 1
            end = start + sizes[oid]
            yield oid, output[start:end]


def find_entries(
    repo: Repo, commits: Collection[str], wanted: Mapping[str, Collection[bytes]]
) -> Iterator[tuple[str, str, dict[bytes, str]]]:
    """Each commit and folder, with the ids of the wanted files and folders that it has there. No symlinks.

    Most commits share a folder's tree, which is read once, so two processes do for thousands of them.
    """
    places = [(commit, folder) for folder in wanted for commit in commits]
    if not places:
        return
    trees = inspect(repo, [f"{commit}:{folder}" for commit, folder in places])
    sharing: dict[str, dict[str, list[str]]] = {}
    for (commit, folder), tree in zip(places, trees, strict=True):
        if tree:
            sharing.setdefault(tree[0], {}).setdefault(folder, []).append(commit)
    for oid, data in contents(repo, dict(filter(None, trees))):
        for folder, having in sharing[oid].items():
            found = _entries(data, wanted[folder], len(oid) // 2)
            for commit in having:
                yield commit, folder, found


def _entries(tree: bytes, wanted: Collection[bytes], id_bytes: int) -> dict[bytes, str]:
    """The ids of the wanted names in a raw tree object, which is a run of `mode name NUL id`."""
    if len(wanted) > _SEARCHED_ONE_BY_ONE:
        rows = re.findall(rb"([0-7]+) ([^\0]+)\0(.{%d})" % id_bytes, tree, re.DOTALL)
        return {name: oid.hex() for mode, name, oid in rows if name in wanted and mode in _FILE_AND_FOLDER_MODES}
    found = {}
    for name in wanted:
        for mode in _FILE_AND_FOLDER_MODES:
            _, entry, rest = tree.partition(b"%s %s\0" % (mode, name))
            if entry:
                found[name] = rest[:id_bytes].hex()
    return found


def files_in(repo: Repo, commit: str, folders: Iterable[str]) -> list[str]:
    """Every file below these folders, at any depth."""
    return split_fields(run(repo, "ls-tree", "-rz", "--name-only", commit, "--", *map(literal, folders)))


def files_matching(repo: Repo, one: str, other: str = "") -> list[str]:
    """The project's files, untracked ones too, with a line that both patterns match. Paths are from its root."""
    return repo.from_root(_grep(repo, "--untracked", "-li", "-e", one, "--and", "-e", other).split("\0")[:-1])


def words_in_files(repo: Repo, words: Collection[str]) -> set[tuple[str, str]]:
    """Each tracked file and each of these words that it has. They are letters, digits and underscores."""
    return {row.partition("\0")[::2] for row in _grep(repo, "-owf-", stdin=os.fsencode("|".join(words))).split("\n")}


def lines_matching(repo: Repo, commit: str, one: str, other: str) -> list[tuple[str, str]]:
    """Each line of the project in a commit that both extended patterns match, in any case, with its path."""
    rows = _grep(repo, "-i", "-e", one, "--and", "-e", other, commit).split("\n")[:-1]
    return [row.removeprefix(f"{commit}:{repo.prefix}").partition("\0")[::2] for row in rows]


def _grep(repo: Repo, *args: str, stdin: bytes = b"") -> str:
    options = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-zIE")
    return os.fsdecode(checked(call(repo, "grep", *options, *args, "--", literal(repo.prefix), stdin=stdin), 1))
