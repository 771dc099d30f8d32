"""Where a file, and each of its lines, came from."""

import os
from collections.abc import Collection, Iterable

from floodmark.support.git.runner import LOG, Repo, call, failure, literal, run, split_fields

_MOST_LINE_RANGES = 200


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
            first, count = int(numbers[1]), int(numbers[2])
            found.update(dict.fromkeys(range(first, first + count), commit.decode()))
    return found


def latest_changes(repo: Repo, head: str, most: int) -> list[tuple[str, list[str]]]:
    """The latest commits along the first parents, newest first, each with the files that it changed."""
    walk = ("--first-parent", "--diff-merges=first-parent", f"--max-count={most}")
    options = ("--root", "--no-renames", "--no-relative", "--name-only", "-z", "--format=%x01%H")
    found: list[tuple[str, list[str]]] = []
    for field in split_fields(run(repo, *LOG, *walk, *options, head, "--")):
        if field.startswith("\x01"):
            found.append((field[1:], []))
        else:
            found[-1][1].append(field.removeprefix("\n"))
    return found


def checked_out_lately(repo: Repo, most: int) -> list[str]:
    """The commits that HEAD's reflog has, newest first."""
    listed = call(repo, "rev-list", "--walk-reflogs", f"--max-count={most}", "HEAD", "--").stdout
    return list(dict.fromkeys(listed.decode().split()))


def changed_between(repo: Repo, old: str, new: str) -> list[str]:
    """The files that `new` adds or changes. No blob is read."""
    options = ("-r", "-z", "--no-renames", "--name-only", "--diff-filter=AM")
    return split_fields(run(repo, "diff-tree", *options, old, new, "--"))


def lines_matching(repo: Repo, commit: str, folder: str, patterns: Iterable[str]) -> list[tuple[str, str]]:
    """Each line of a commit's text files that all of these extended patterns match, in any case, with its path."""
    conditions = [word for pattern in patterns for word in ("--and", "-e", pattern)][1:]
    options = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-zIiE")
    result = call(repo, "grep", *options, *conditions, commit, "--", literal(folder))
    if result.returncode not in (0, 1):
        raise failure(result)
    rows = (row.partition("\0") for row in os.fsdecode(result.stdout).split("\n"))
    return [(path.removeprefix(f"{commit}:"), text) for path, found, text in rows if found]
