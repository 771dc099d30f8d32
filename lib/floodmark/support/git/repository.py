"""Where a repository is, and its checkouts and refs."""

import os
from pathlib import Path
from typing import NamedTuple

from floodmark.support.git.runner import (
    Repo,
    answer,
    call,
    failure,
    run,
)


class Worktree(NamedTuple):
    path: Path
    head: str | None


def find_repo(start: Path) -> Repo | None:
    """The repository around `start`. Read from disk, so that a broken git is not mistaken for no repository."""
    for top in (start, *start.parents):
        git_dir = top / ".git"
        if git_dir.is_file():
            git_dir = top / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()
        elif not git_dir.is_dir():
            continue
        pointer = git_dir / "commondir"
        common = git_dir / os.fsdecode(pointer.read_bytes()).strip() if pointer.is_file() else git_dir
        return Repo(top, git_dir.resolve(), common.resolve())
    return None


def commit_of(repo: Repo, revision: str) -> str | None:
    return answer(repo, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def current_branch(repo: Repo) -> str | None:
    return answer(repo, "symbolic-ref", "-q", "HEAD")


def shallow_commits(repo: Repo) -> list[str]:
    marker = repo.common_dir / "shallow"
    return sorted(marker.read_text(encoding="ascii").split()) if marker.exists() else []


def refs(repo: Repo) -> tuple[dict[str, str], dict[str, str]]:
    """Each direct ref's object, and each symbolic ref's target."""
    result = call(repo, "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
    if result.returncode or _has_broken_ref(result.stderr):
        raise failure(result)
    direct, symbolic = {}, {}
    for line in filter(None, os.fsdecode(result.stdout).split("\n")):
        oid, name, target = line.split(" ")
        if target:
            symbolic[name] = target
        else:
            direct[name] = oid
    return direct, symbolic


def _has_broken_ref(warnings: bytes) -> bool:
    """git only warns about one, but its commits may hold numbers. A dangling origin/HEAD holds none."""
    return any(b"broken ref" in line and not line.endswith(b"/HEAD") for line in warnings.splitlines())


def refs_containing(repo: Repo, commit: str) -> list[str]:
    listing = run(repo, "for-each-ref", "--contains", commit, "--format=%(refname) %(symref)")
    return [line.rstrip(" ") for line in os.fsdecode(listing).split("\n") if line.endswith(" ")]


def worktrees(repo: Repo) -> list[Worktree]:
    """Every checkout, the main one first. Empty when there are no linked ones."""
    if not (repo.common_dir / "worktrees").is_dir():
        return []
    result = call(repo, "worktree", "list", "--porcelain", "-z")
    # -z came with git 2.36.
    listing = run(repo, "worktree", "list", "--porcelain").replace(b"\n", b"\0") if result.returncode else result.stdout
    found = []
    for block in os.fsdecode(listing).split("\0\0"):
        facts = dict(line.partition(" ")[::2] for line in block.split("\0"))
        if "worktree" in facts and "bare" not in facts:
            head = facts.get("HEAD", "")
            found.append(Worktree(Path(facts["worktree"]).resolve(), head if head.strip("0") else None))
    return found


def main_checkout(repo: Repo) -> Path:
    """The checkout that owns the repository; this one, if the repository is bare."""
    if repo.git_dir != repo.common_dir and repo.common_dir.name == ".git":
        return repo.common_dir.parent
    return repo.top
