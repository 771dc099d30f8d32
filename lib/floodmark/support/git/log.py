"""What commits added, moved and said."""

import os
from collections.abc import Iterable, Iterator

from floodmark.support.git.runner import (
    LOG,
    Repo,
    as_lines,
    run,
    split_fields,
)


def additions(
    repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str], *, first_parent: bool = False
) -> Iterator[tuple[str, int, list[str]]]:
    """Each commit that added files, newest first, with its time and their paths. Merges count too."""
    walk = ("--first-parent", "--diff-merges=first-parent") if first_parent else ("--full-history", "-c")
    options = ("--root", "--no-renames", "--diff-filter=A", "--name-only", "-z", "--format=%x00%x00%H %ct", "--stdin")
    wanted = as_lines(revisions)
    output = run(repo, *LOG, *walk, *options, "--", *pathspecs, stdin=wanted) if wanted else b""
    for block in os.fsdecode(output).split("\0\0\0"):
        header, _, names = block.lstrip("\0").partition("\0")
        if paths := [path for path in names.removeprefix("\n").split("\0") if path]:
            commit, _, when = header.partition(" ")
            yield commit, int(when or 0), paths


def commits(repo: Repo, revisions: Iterable[str], most: int = -1) -> list[str]:
    return run(repo, "rev-list", f"--max-count={most}", "--stdin", stdin=as_lines(revisions)).decode().split()


def messages(repo: Repo, commit: str) -> list[str]:
    return split_fields(run(repo, *LOG, "-z", "--format=%B", commit, "--"))


def renames(repo: Repo, commit: str) -> list[tuple[str, str]]:
    """The Markdown files that a commit moved, each as its old path and its new."""
    options = ("-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R")
    fields = split_fields(run(repo, "diff-tree", *options, commit, "--", ":(icase)*.md"))
    return list(zip(fields[1::3], fields[2::3], strict=True))
