"""Where a repository is, and its checkouts, refs and remotes."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from floodmark.support import files
from floodmark.support.git.runner import Repo, answer, as_lines, call, checked, failure, run, split_fields

_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
_FETCH = (
    "--quiet", "--refmap=", "--no-tags", "--no-prune", "--no-prune-tags", "--no-write-fetch-head", "--no-auto-gc",
    "--no-write-commit-graph", "--no-recurse-submodules",
)  # fmt: skip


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


def find_repo(start: Path) -> Repo:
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
    return Repo(start, start / ".git", start / ".git", exists=False)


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
    if repo.git_dir != repo.common_dir and repo.common_dir.name == ".git":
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
            if (folder / ".git").is_file() and find_repo(folder).git_dir == repo.common_dir:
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


def update_refs(repo: Repo, instructions: Iterable[str]) -> None:
    run(repo, *_NO_HOOKS, "update-ref", "--stdin", stdin=as_lines(instructions))


def submodules(repo: Repo) -> list[str]:
    """Their folders, from the top level."""
    if not (repo.top / ".gitmodules").exists():
        return []
    listed = call(repo, "config", "-z", "--file", ".gitmodules", "--get-regexp", r"\.path$").stdout
    return [entry.partition("\n")[2].strip("/") for entry in split_fields(listed)]


class Line:
    """The one way to reach a remote. It has `seconds` for all that it is asked, and never prompts."""

    def __init__(self, repo: Repo, remote: str, seconds: float) -> None:
        self.repo, self.remote, self._seconds = repo, remote, seconds
        self._deadline = time.monotonic() + seconds
        ssh = os.environ.get("GIT_SSH_COMMAND") or setting(repo, "core.sshCommand") or os.environ.get("GIT_SSH", "ssh")
        # Any other program may not take OpenSSH's options.
        self._env = {"GIT_SSH_COMMAND": f"{ssh} -o BatchMode=yes"} if re.match(r"(?:\S*/)?ssh(?: |$)", ssh) else {}

    def call(self, *args: str, stdin: bytes = b"", seconds: float | None = None) -> CompletedProcess[bytes]:
        left = min(max(self._deadline - time.monotonic(), 0.01), seconds or self._seconds)
        return call(
            self.repo, *_NO_HOOKS, "-c", "credential.interactive=false", *args, stdin=stdin, env=self._env, timeout=left
        )

    def refs(self, patterns: Iterable[str], seconds: float | None = None) -> tuple[dict[str, str], str]:
        """Those of its refs that match, and the branch that its HEAD names."""
        listing = os.fsdecode(
            checked(self.call("ls-remote", "--symref", "--", self.remote, "HEAD", *patterns, seconds=seconds))
        )
        head = re.search(r"^ref: (\S+)\tHEAD$", listing, re.MULTILINE)
        found = re.findall(r"^([0-9a-f]+)\t(refs/(?!remotes/)[^\n^]+)$", listing, re.MULTILINE)
        return {ref: commit for commit, ref in found}, head[1] if head else ""

    def fetch(self, refspecs: Iterable[str], *options: str) -> str:
        """Only these refspecs are followed, whatever the remote's own are. It gives git's warnings."""
        result = self.call("fetch", *_FETCH, *options, "--stdin", "--", self.remote, stdin=as_lines(refspecs))
        checked(result)
        return failure(result).message.partition(": ")[2]


def hooks_folder(repo: Repo) -> Path:
    return repo.top / os.fsdecode(run(repo, "rev-parse", "--git-path", "hooks")).rstrip("\n")
