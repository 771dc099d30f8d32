"""What commits added, removed and said."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from floodmark.support.git.runner import LOG, Repo, answer, as_lines, literal, run, split_fields

_EVERY_PARENT = ("--full-history", "-c")
_FIRST_PARENT = ("--first-parent", "--diff-merges=first-parent")


class Change(NamedTuple):
    """The files that one commit added and removed. A rename is one of each."""

    commit: str
    time: int
    added: list[str]
    removed: list[str]


class Message(NamedTuple):
    text: str
    tree: str


def additions(
    repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str], *, first_parent: bool = False
) -> Iterator[Change]:
    """Each commit that added files, newest first. Merges count too."""
    walk = _FIRST_PARENT if first_parent else _EVERY_PARENT
    return _log(repo, revisions, (*walk, "--root", "--diff-filter=A"), pathspecs)


def changes(repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str]) -> Iterator[Change]:
    """Each commit that added or removed files, newest first. Merges count too."""
    return _log(repo, revisions, (*_EVERY_PARENT, "--root", "--diff-filter=AD"), pathspecs)


def whole_changes(repo: Repo, commits: Iterable[str]) -> Iterator[Change]:
    """All that each of these commits added and removed, anywhere. Merges and root commits are left out."""
    return _log(repo, commits, ("--no-walk", "--min-parents=1", "--max-parents=1", "--diff-filter=AD"), ())


def _log(repo: Repo, revisions: Iterable[str], options: Iterable[str], pathspecs: Iterable[str]) -> Iterator[Change]:
    wanted = as_lines(revisions)
    if not wanted:
        return
    listing = ("--no-renames", "--name-status", "-z", "--format=%x00%x00%H %ct", "--stdin")
    output = run(repo, *LOG, *options, *listing, "--", *pathspecs, stdin=wanted)
    for block in os.fsdecode(output).split("\0\0\0"):
        header, _, rest = block.lstrip("\0").partition("\0")
        if fields := list(filter(None, rest.removeprefix("\n").split("\0"))):
            commit, _, time = header.partition(" ")
            change = Change(commit, int(time or 0), [], [])
            for status, path in zip(fields[::2], fields[1::2], strict=True):
                (change.added if status.startswith("A") else change.removed).append(path)
            yield change


def removed_since(repo: Repo, commit: str, filenames: Iterable[str]) -> list[str]:
    """The commit's paths that have one of these names in them, and are no longer on disk."""
    patterns = ["*" + "".join(f"\\{letter}" for letter in filename) + "*" for filename in filenames]
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=D")
    return split_fields(run(repo, "diff-index", *options, commit, "--", *patterns))


def commits(repo: Repo, revisions: Iterable[str], most: int = -1) -> list[str]:
    return run(repo, "rev-list", f"--max-count={most}", "--stdin", stdin=as_lines(revisions)).decode().split()


def messages(repo: Repo, commit: str) -> list[Message]:
    """Those of a commit and its ancestors, newest first."""
    entries = split_fields(run(repo, *LOG, "-z", "--format=%B%n%T", commit, "--"))
    return [Message(*entry.rsplit("\n", 1)) for entry in entries]


def files_ever_in(repo: Repo, folder: str) -> list[str]:
    options = ("--all", "--full-history", "--root", "--no-renames", "--diff-filter=A", "--name-only", "-z", "--format=")
    return [path.lstrip("\n") for path in split_fields(run(repo, *LOG, *options, "--", literal(folder)))]


def merge_bases(repo: Repo, one: str, other: str) -> list[str]:
    return (answer(repo, "merge-base", "--all", one, other) or "").split()


class Commit(NamedTuple):
    """A commit, and who wrote it when. A rebase renews `committed`, and keeps `written`."""

    commit: str
    author: str
    written: int
    committed: int
    parents: tuple[str, ...]


def commit_graph(repo: Repo, tips: Collection[str], *, alone: bool = False) -> dict[str, Commit]:
    """Every commit that the tips reach, each after its parents; or `alone`, only the tips."""
    if not tips:
        return {}
    walk = ("--no-walk",) if alone else ("--topo-order", "--reverse")
    found = {}
    for entry in split_fields(
        run(repo, *LOG, *walk, "--stdin", "-z", "--format=%H %ct %P%n%at%n%ae", stdin=as_lines(tips))
    ):
        header, written, author = entry.split("\n", 2)
        commit, committed, *parents = header.split()
        found[commit] = Commit(commit, author, int(written or 0), int(committed), tuple(parents))
    return found
