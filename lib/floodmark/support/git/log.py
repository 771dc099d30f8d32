"""History: what commits added, removed, renamed and said, and who wrote each line."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from floodmark.support.git.runner import LOG, OFFLINE, Repo, answer, as_lines, call, failure, literal, run, split_fields

_EVERY_PARENT = ("--full-history", "-c")
_FIRST_PARENT = ("--first-parent", "--diff-merges=first-parent")

_RENAMES = ("-M", "-l0", "--diff-filter=RD", "--raw", "--no-abbrev", "-z")

_MOST_LINE_RANGES = 200


class Change(NamedTuple):
    """The files that one commit added and removed. A rename is one of each."""

    commit: str
    committed: int
    time: int
    """By its author's clock, which a rebase leaves alone."""
    added: list[str]
    removed: list[str]
    modified: list[str]
    """Only if they were asked for."""


class Message(NamedTuple):
    text: str
    tree: str


def additions(
    repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str], *, first_parent: bool = False
) -> Iterator[Change]:
    """Each commit that added files, newest first. Merges count too."""
    walk = _FIRST_PARENT if first_parent else _EVERY_PARENT
    return _log(repo, revisions, (*walk, "--root", "--diff-filter=A"), pathspecs)


def changes(repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str], kinds: str = "AD") -> Iterator[Change]:
    """Each commit that added or removed files, or with M among the `kinds` modified any; newest first. Merges too."""
    return _log(repo, revisions, (*_EVERY_PARENT, "--root", f"--diff-filter={kinds}"), pathspecs)


def whole_changes(repo: Repo, commits: Iterable[str]) -> Iterator[Change]:
    """All that each of these commits added and removed, anywhere. Merges and root commits are left out."""
    return _log(repo, commits, ("--no-walk", "--min-parents=1", "--max-parents=1", "--diff-filter=ADM"), ())


def latest_changes(repo: Repo, head: str, most: int) -> Iterator[Change]:
    """The latest commits along the first parents, newest first."""
    return _log(repo, [head], (*_FIRST_PARENT, "--root", f"--max-count={most}"), ())


def _log(repo: Repo, revisions: Iterable[str], options: Iterable[str], pathspecs: Iterable[str]) -> Iterator[Change]:
    wanted = as_lines(revisions)
    if not wanted:
        return
    listing = ("--no-renames", "--name-status", "-z", "--format=%x00%x00%H %ct %at", "--stdin")
    output = run(repo, *LOG, *options, *listing, "--", *pathspecs, stdin=wanted)
    for block in os.fsdecode(output).split("\0\0\0"):
        header, _, rest = block.lstrip("\0").partition("\0")
        if fields := list(filter(None, rest.removeprefix("\n").split("\0"))):
            commit, committed, time = header.split(" ")
            paths: dict[str, list[str]] = {"A": [], "D": [], "M": []}
            for status, path in zip(fields[::2], fields[1::2], strict=True):  # a merge has a letter for each parent
                paths["A" if status[0] == "A" else "D" if status.strip("M") else "M"].append(path)
            yield Change(commit, int(committed), int(time or 0), *paths.values())


def removed_since(repo: Repo, commit: str, filenames: Iterable[str]) -> list[str]:
    """The commit's paths that have one of these names in them, and are no longer on disk."""
    patterns = ["*" + "".join(f"\\{letter}" for letter in filename) + "*" for filename in filenames]
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=D")
    return split_fields(run(repo, "diff-index", *options, commit, "--", *patterns))


def commits(repo: Repo, revisions: Iterable[str], most: int = -1) -> list[str]:
    return run(repo, "rev-list", f"--max-count={most}", "--stdin", stdin=as_lines(revisions)).decode().split()


def messages(repo: Repo, *commits: str) -> list[Message]:
    """Those of some commits and their ancestors, newest first."""
    entries = split_fields(run(repo, *LOG, "-z", "--format=%B%n%T", *commits, "--"))
    return [Message(*entry.rsplit("\n", 1)) for entry in entries]


def subjects(repo: Repo, commits: Iterable[str]) -> dict[str, str]:
    listed = run(repo, *LOG, "--no-walk", "--stdin", "-z", "--format=%H %s", stdin=as_lines(commits))
    return {entry.partition(" ")[0]: entry for entry in split_fields(listed)}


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


class Rename(NamedTuple):
    old: str
    new: str
    """Empty if the file was removed."""
    old_blob: str
    new_blob: str
    """All zeros if git has yet to be given it."""


def renames(repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str]) -> list[Rename]:
    """Each path that left in these commits, newest first."""
    options = (*_RENAMES, "--topo-order", "--format=")
    return _parsed(run(repo, *LOG, *options, *revisions, "--", *pathspecs, env=OFFLINE))


def uncommitted_renames(repo: Repo, pathspecs: Iterable[str]) -> list[Rename]:
    """The same since the last commit. git sees a rename once the new path is in the index."""
    return _parsed(run(repo, "diff-index", *_RENAMES, "HEAD", "--", *pathspecs, env=OFFLINE))


def is_in_history(repo: Repo, commit: str, tip: str) -> bool:
    """False too if git no longer has the commit."""
    return call(repo, "merge-base", "--is-ancestor", commit, tip, env=OFFLINE).returncode == 0


def _parsed(output: bytes) -> list[Rename]:
    fields = iter(split_fields(output))
    found = []
    for facts in fields:
        *_, old_blob, new_blob, status = facts.split()
        old = next(fields)
        new = next(fields) if status.startswith("R") else ""
        found.append(Rename(old, new, old_blob, new_blob))
    return found


def former_paths(repo: Repo, revision: str, path: str) -> set[str]:
    """Every path that git's rename detection gives this file in the history of `revision`."""
    options = ("--follow", "-M", "--name-status", "--diff-filter=RC", "-z", "--format=")
    fields = split_fields(run(repo, *LOG, *options, revision, "--", literal(path)))
    found = set()
    for kind, before in zip(fields[::3], fields[1::3], strict=True):
        if not kind.strip().startswith("R"):  # a copy's source is another record
            break
        found.add(before)
    return found


def blame(repo: Repo, path: str, lines: Collection[int], since: str | bytes) -> dict[int, str] | None:
    """The commit that wrote each of these lines, or with none given, every line. Uncommitted ones are left out.

    `since` is the commit to start from, or the file's bytes if no commit has them. None if git has not
    that many lines, as when a filter stores something else in the file's place.
    """
    options = ["--incremental", "-w", "--root", "--no-textconv", "--ignore-revs-file="]
    if len(lines) <= _MOST_LINE_RANGES:
        options += [f"-L{line},{line}" for line in lines]
    if isinstance(since, str):
        result = call(repo, "blame", *options, since, "--", path)
    else:
        result = call(repo, "blame", *options, "--contents", "-", "--", path, stdin=since)
    if b"has only" in result.stderr:
        return None
    if result.returncode and not (b"no such path" in result.stderr or b"no such ref" in result.stderr):
        raise failure(result)
    found: dict[int, str] = {}
    for line in result.stdout.split(b"\n"):
        commit, *numbers = line.split(b" ")
        if len(commit) >= 40 and len(numbers) == 3 and commit.strip(b"0"):
            first = int(numbers[1])
            count = int(numbers[2])
            found.update(dict.fromkeys(range(first, first + count), commit.decode()))
    return found


def reflog(repo: Repo, most: int, ref: str = "HEAD") -> list[str]:
    """The commits that a reflog has, newest first."""
    listed = call(repo, "rev-list", "--walk-reflogs", f"--max-count={most}", ref, "--").stdout
    return list(dict.fromkeys(listed.decode().split()))


def changed_between(repo: Repo, old: str, new: str) -> list[str]:
    """The files that `new` adds or changes, from the project's root. No blob is read."""
    options = ("-r", "-z", "--no-renames", "--name-only", "--diff-filter=AM")
    return repo.from_root(split_fields(run(repo, "diff-tree", *options, old, new, "--")))


def changed_on_disk(repo: Repo, head: str, pathspecs: Iterable[str]) -> set[str]:
    """The files whose content is not a commit's, be that staged or not. A file that was only touched is not one."""
    return set(
        split_fields(run(repo, "diff", "--no-renames", "--no-relative", "--name-only", "-z", head, "--", *pathspecs))
    )
