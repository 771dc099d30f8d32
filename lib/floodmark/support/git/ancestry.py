"""How commits stand to each other, and fetching the history that it takes to tell."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.support.git.runner import LOG, Repo, answer, as_lines, run


class Commit(NamedTuple):
    authored: int
    committed: int
    parents: list[str]


def merge_bases(repo: Repo, one: str, other: str) -> list[str]:
    return (answer(repo, "merge-base", "--all", one, other) or "").split()


def commit_graph(repo: Repo, tips: Iterable[str]) -> dict[str, Commit]:
    """Every commit that the tips reach, each after its parents."""
    options = ("--topo-order", "--reverse", "--format=%H,%at,%ct,%P", "--stdin")
    graph = {}
    for line in run(repo, *LOG, *options, "--", stdin=as_lines(tips)).decode().splitlines():
        commit, authored, committed, parents = line.split(",")
        graph[commit] = Commit(int(authored or 0), int(committed or 0), parents.split())
    return graph


def fetch_history(repo: Repo, source: str, name: str, timeout: float) -> None:
    """Make refs/remotes/NAME/* the branches of a remote or a URL, with all of their history and of HEAD's."""
    options = ["--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head"]
    if (repo.common_dir / "shallow").exists():
        options.append("--unshallow")
    run(repo, "fetch", *options, "--", source, f"+refs/heads/*:refs/remotes/{name}/*", timeout=timeout)


def default_branch(repo: Repo, remote: str, timeout: float) -> str:
    """The branch that a remote's HEAD names. Empty if it names none."""
    listing = os.fsdecode(run(repo, "ls-remote", "--symref", "--", remote, "HEAD", timeout=timeout))
    match = re.match(r"ref: refs/heads/(.+)\tHEAD", listing)
    return match[1] if match else ""
