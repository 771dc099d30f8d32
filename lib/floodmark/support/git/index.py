"""The index, and the files on disk as git sees them."""

import os
from collections.abc import Iterable

from floodmark.support.git.objects import Entry
from floodmark.support.git.runner import (
    LOCATION,
    Repo,
    call,
    failure,
    literal,
    run,
    split_fields,
)


def index_files(repo: Repo, pathspec: str) -> dict[str, Entry]:
    """What would be committed. This alone honours a hook's GIT_INDEX_FILE: `git commit -a` uses a temporary one."""
    env = {name: os.environ[name] for name in LOCATION if name in os.environ}
    found = {}
    for line in split_fields(run(repo, "ls-files", "--stage", "-z", "--", pathspec, env=env)):
        facts, _, path = line.partition("\t")
        mode, oid, stage = facts.split(" ")
        if stage != "1":  # the common ancestor's side of a conflict
            found[path] = Entry(mode, oid)
    only_announced = run(repo, "diff-files", "--diff-filter=A", "--name-only", "-z", "--", pathspec, env=env)
    for path in split_fields(only_announced):  # `git add -N`
        found.pop(path, None)
    return found


def listed_files(repo: Repo, folder: str, *options: str) -> list[str]:
    return list(dict.fromkeys(split_fields(run(repo, "ls-files", "-z", *options, "--", literal(folder)))))


def ignored(repo: Repo, paths: Iterable[str]) -> set[str]:
    result = call(repo, "check-ignore", "-z", "--stdin", stdin=os.fsencode("".join(f"./{path}\0" for path in paths)))
    if result.returncode not in (0, 1):
        raise failure(result)
    return {path.removeprefix("./") for path in split_fields(result.stdout)}


def files_containing(repo: Repo, text: str) -> list[str]:
    return split_fields(call(repo, "grep", "--no-color", "-lzIF", "-e", text).stdout)


def stage(repo: Repo, paths: Iterable[str]) -> None:
    """Make the index agree with the disk for these paths, in one atomic step."""
    run(repo, "update-index", "--add", "--remove", "-z", "--stdin", stdin=os.fsencode("".join(f"{p}\0" for p in paths)))
