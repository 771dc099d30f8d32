"""Where a repository is, and its checkouts, refs and remotes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.support import files
from floodmark.support.git.runner import Repo, answer, call, failure, run


class Worktree(NamedTuple):
    path: Path
    head: str | None
    branch: str | None = None


class Refs(NamedTuple):
    direct: dict[str, str]
    """Each ref's object."""
    symbolic: dict[str, str]
    """Each symbolic ref's target."""
    current: str | None
    """The branch that is checked out, if it has a commit."""


class RemoteUrls(NamedTuple):
    fetch: str
    push: list[str]


def find_repo(start: Path) -> Repo | None:
    """The repository around `start`. Read from disk, so that a broken git is not mistaken for no repository."""
    for top in (start, *start.parents):
        git_dir = top / ".git"
        if git_dir.is_file():
            git_dir = top / os.fsdecode(files.read(git_dir)).removeprefix("gitdir:").strip()
        elif not git_dir.is_dir():
            continue
        pointer = git_dir / "commondir"
        common = git_dir / os.fsdecode(files.read(pointer)).strip() if pointer.is_file() else git_dir
        return Repo(top, git_dir.resolve(), common.resolve())
    return None


def commit_of(repo: Repo, revision: str) -> str | None:
    return answer(repo, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def current_branch(repo: Repo) -> str | None:
    return answer(repo, "symbolic-ref", "-q", "HEAD")


def shallow_commits(repo: Repo) -> list[str]:
    marker = repo.common_dir / "shallow"
    return sorted(marker.read_text(encoding="ascii").split()) if marker.exists() else []


def refs(repo: Repo) -> Refs:
    result = call(repo, "for-each-ref", "--format=%(HEAD)%(objectname) %(refname) %(symref)")
    if result.returncode or _has_broken_ref(result.stderr):
        raise failure(result)
    direct, symbolic, current = {}, {}, None
    for line in filter(None, os.fsdecode(result.stdout).split("\n")):
        oid, name, target = line[1:].split(" ")
        if target:
            symbolic[name] = target
            continue
        direct[name] = oid
        if line.startswith("*"):
            current = name
    return Refs(direct, symbolic, current)


def _has_broken_ref(warnings: bytes) -> bool:
    """git only warns about one, but its commits may hold numbers. A dangling origin/HEAD holds none."""
    return any(b"broken ref" in line and not line.endswith(b"/HEAD") for line in warnings.splitlines())


def refs_containing(repo: Repo, commit: str) -> list[str]:
    listing = run(repo, "for-each-ref", "--contains", commit, "--format=%(refname) %(symref)")
    return [line.rstrip(" ") for line in os.fsdecode(listing).split("\n") if line.endswith(" ")]


def worktrees(repo: Repo) -> list[Worktree]:
    """Every checkout, the main one first. Empty when there are no linked ones.

    If the main one cannot be found, its path is that of git's own folder.
    """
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
            path = Path(facts["worktree"]).resolve()
            if path == repo.common_dir:
                path = _checkout_apart(repo) or path
            found.append(Worktree(path, head if head.strip("0") else None, facts.get("branch")))
    return found


def main_checkout(repo: Repo) -> Path:
    """The checkout that owns the repository; this one, if the repository is bare or that cannot be found."""
    if repo.git_dir == repo.common_dir:
        return repo.top
    if repo.common_dir.name == ".git":
        return repo.common_dir.parent
    return _checkout_apart(repo) or repo.top


def _checkout_apart(repo: Repo) -> Path | None:
    """The main checkout of a submodule or of a --separate-git-dir repository, which `git worktree` does not know."""
    if repo.git_dir == repo.common_dir:
        return repo.top
    config = (f"--git-dir={repo.common_dir}", "config")
    if named := answer(repo, *config, "--get", "core.worktree"):
        return (repo.common_dir / named).resolve()
    if answer(repo, *config, "--type=bool", "--get", "core.bare") == "true":
        return None
    # --separate-git-dir leaves no pointer back. But the checkout is usually close by, and its .git file proves it.
    for folder in _neighbours(repo):
        with suppress(OSError):
            found = find_repo(folder) if (folder / ".git").is_file() else None
            if found and found.git_dir == repo.common_dir:
                return folder.resolve()
    return None


def _neighbours(repo: Repo) -> Iterator[Path]:
    yield from (*repo.top.parents, *repo.common_dir.parents)
    for parent in {repo.top.parent, repo.common_dir.parent}:
        with suppress(OSError):
            yield from parent.iterdir()


def remotes(repo: Repo) -> dict[str, RemoteUrls]:
    """Where each remote is read and written, after any `insteadOf`."""
    found: dict[str, RemoteUrls] = {}
    listing = os.fsdecode(run(repo, "remote", "-v"))
    for name, url, use in re.findall(r"^(.+)\t(.+) \((fetch|push)\)", listing, re.MULTILINE):
        if use == "fetch":
            found[name] = RemoteUrls(url, [])
        elif name in found:
            found[name].push.append(url)
    return found


def setting(repo: Repo, name: str) -> str | None:
    return answer(repo, "config", "--get", name)


def setting_scope(repo: Repo, name: str) -> str:
    """Whose config gives the value: system, global, local, worktree or command. Empty if none does."""
    return (answer(repo, "config", "--show-scope", "--get", name) or "").partition("\t")[0]


def hooks_folder(repo: Repo) -> Path:
    return repo.top / os.fsdecode(run(repo, "rev-parse", "--git-path", "hooks")).rstrip("\n")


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
