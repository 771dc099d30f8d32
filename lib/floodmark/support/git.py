"""Every call to git: small named questions over one runner. Paths are from the top level, with `/`."""

import os
import signal
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import GitError

SYMLINK_MODE = "120000"
# A hook inherits these, and they would point every question at the hook's own worktree.
_LOCATION = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_DROPPED = (*_LOCATION, "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_FLUSH": "0",
    # Never prompt.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
# User config must not change an answer.
_LOG = ("-c", "log.follow=false", "log", "--no-show-signature", "--no-color", "--no-notes", "--encoding=UTF-8")
_BATCH_BYTES = 32 * 1024 * 1024


class Repo(NamedTuple):
    top: Path
    git_dir: Path
    common_dir: Path


class Worktree(NamedTuple):
    path: Path
    head: str | None


class Entry(NamedTuple):
    mode: str
    oid: str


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


def call(
    repo: Repo, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git, whatever its exit code. With a timeout it has no terminal, so that ssh cannot prompt either."""
    inherited = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    try:
        process = subprocess.Popen(
            ["git", *args],
            cwd=repo.top,
            env={**inherited, **_ENVIRONMENT, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=timeout is not None,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}", "install git, or put it on the PATH") from error
    with process:
        try:
            out, err = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired as error:
            kill_group(process)
            raise GitError(f"git gave no answer within {timeout:g} s") from error
    return subprocess.CompletedProcess(args, process.returncode, out, err)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """Stop a process started in its own session, and its children with it."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def run(
    repo: Repo, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
) -> bytes:
    result = call(repo, *args, stdin=stdin, env=env, timeout=timeout)
    if result.returncode:
        raise failure(result)
    return result.stdout


def failure(result: subprocess.CompletedProcess[bytes]) -> GitError:
    verb = next(word for word in result.args if not word.startswith("-") and "=" not in word)
    said = [line.strip() for line in os.fsdecode(result.stderr).splitlines() if line.strip()]
    return GitError(f"git {verb} failed: {'; '.join(said[:3]) or f'exit {result.returncode}'}")


def _answer(repo: Repo, *args: str) -> str | None:
    """For the commands that say "none" with exit 1."""
    result = call(repo, *args)
    if result.returncode not in (0, 1):
        raise failure(result)
    return os.fsdecode(result.stdout).strip() or None


def _fields(output: bytes) -> list[str]:
    return [field for field in os.fsdecode(output).split("\0") if field]


def _lines(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\n" for item in items))


def literal(path: str) -> str:
    return f":(literal){path}" if path else "."


def setting(repo: Repo, name: str) -> str | None:
    return _answer(repo, "config", "--get", name)


def commit_of(repo: Repo, revision: str) -> str | None:
    return _answer(repo, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def current_branch(repo: Repo) -> str | None:
    return _answer(repo, "symbolic-ref", "-q", "HEAD")


def merge_bases(repo: Repo, one: str, other: str) -> list[str]:
    return (_answer(repo, "merge-base", "--all", one, other) or "").split()


def shallow_commits(repo: Repo) -> list[str]:
    marker = repo.common_dir / "shallow"
    return sorted(marker.read_text(encoding="ascii").split()) if marker.exists() else []


def refs(repo: Repo) -> tuple[dict[str, str], dict[str, str]]:
    """Each direct ref's object, and each symbolic ref's target."""
    result = call(repo, "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
    # git only warns about a broken ref, but its commits may hold numbers. A dangling origin/HEAD holds none.
    broken = [line for line in result.stderr.splitlines() if b"broken ref" in line and not line.endswith(b"/HEAD")]
    if result.returncode or broken:
        raise failure(result)
    rows = [line.split(" ") for line in os.fsdecode(result.stdout).split("\n") if line]
    return {name: oid for oid, name, to in rows if not to}, {name: to for _, name, to in rows if to}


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


def additions(
    repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str], *, first_parent: bool = False
) -> Iterator[tuple[str, int, list[str]]]:
    """Each commit that added files, newest first, with its time and their paths. Merges count too."""
    walk = ("--first-parent", "--diff-merges=first-parent") if first_parent else ("--full-history", "-c")
    options = ("--root", "--no-renames", "--diff-filter=A", "--name-only", "-z", "--format=%x00%x00%H %ct", "--stdin")
    wanted = _lines(revisions)
    output = run(repo, *_LOG, *walk, *options, "--", *pathspecs, stdin=wanted) if wanted else b""
    for block in os.fsdecode(output).split("\0\0\0"):
        header, _, names = block.lstrip("\0").partition("\0")
        if paths := [path for path in names.removeprefix("\n").split("\0") if path]:
            commit, _, when = header.partition(" ")
            yield commit, int(when or 0), paths


def commits(repo: Repo, revisions: Iterable[str], most: int = -1) -> list[str]:
    return run(repo, "rev-list", f"--max-count={most}", "--stdin", stdin=_lines(revisions)).decode().split()


def messages(repo: Repo, commit: str) -> list[str]:
    return _fields(run(repo, *_LOG, "-z", "--format=%B", commit, "--"))


def renames(repo: Repo, commit: str) -> list[tuple[str, str]]:
    """The Markdown files that a commit moved, each as its old path and its new."""
    options = ("-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R")
    fields = _fields(run(repo, "diff-tree", *options, commit, "--", ":(icase)*.md"))
    return list(zip(fields[1::3], fields[2::3], strict=True))


def former_paths(repo: Repo, revision: str, path: str) -> set[str]:
    """Every path that git's rename detection gives this file in the history of `revision`."""
    options = ("--follow", "-M", "--name-status", "--diff-filter=RC", "-z", "--format=")
    fields = _fields(run(repo, *_LOG, *options, revision, "--", literal(path)))
    found = set()
    for kind, before in zip(fields[::3], fields[1::3], strict=True):
        if not kind.strip().startswith("R"):  # a copy's source is another record
            break
        found.add(before)
    return found


def folder_listing(repo: Repo, commit: str, folders: Iterable[str]) -> list[str]:
    """The paths directly in these folders, each given with its trailing slash."""
    return _fields(run(repo, "ls-tree", "-z", "--name-only", commit, "--", *map(literal, folders)))


def tree_files(repo: Repo, commit: str, folder: str) -> dict[str, Entry]:
    listing = run(repo, "ls-tree", "-rz", commit, "--", literal(folder))
    found = {}
    for line in _fields(listing):
        facts, _, path = line.partition("\t")
        mode, kind, oid = facts.split(" ")
        if kind == "blob":
            found[path] = Entry(mode, oid)
    return found


def index_files(repo: Repo, pathspec: str) -> dict[str, Entry]:
    """What would be committed. This alone honours a hook's GIT_INDEX_FILE: `git commit -a` uses a temporary one."""
    env = {name: os.environ[name] for name in _LOCATION if name in os.environ}
    found = {}
    for line in _fields(run(repo, "ls-files", "--stage", "-z", "--", pathspec, env=env)):
        facts, _, path = line.partition("\t")
        mode, oid, stage = facts.split(" ")
        if stage != "1":  # the common ancestor's side of a conflict
            found[path] = Entry(mode, oid)
    only_announced = run(repo, "diff-files", "--diff-filter=A", "--name-only", "-z", "--", pathspec, env=env)
    for path in _fields(only_announced):  # `git add -N`
        found.pop(path, None)
    return found


def listed_files(repo: Repo, folder: str, *options: str) -> list[str]:
    return list(dict.fromkeys(_fields(run(repo, "ls-files", "-z", *options, "--", literal(folder)))))


def ignored(repo: Repo, paths: Iterable[str]) -> set[str]:
    result = call(repo, "check-ignore", "-z", "--stdin", stdin=os.fsencode("".join(f"./{path}\0" for path in paths)))
    if result.returncode not in (0, 1):
        raise failure(result)
    return {path.removeprefix("./") for path in _fields(result.stdout)}


def inspect(repo: Repo, names: Collection[str]) -> list[tuple[str, int] | None]:
    """The id and size of each named object, in one process; None for a missing one."""
    output = run(repo, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer", stdin=_lines(names))
    rows = [line.rpartition(b" ") for line in output.split(b"\n")[:-1]]
    return [(oid.decode(), int(size)) if size.isdigit() else None for oid, _, size in rows]


def contents(repo: Repo, sizes: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
    """The bytes of each object, read in batches that bound the memory."""
    batches: list[list[str]] = []
    room = 0
    for oid, size in sizes.items():
        if room <= 0:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append(oid)
        room -= size
    for batch in batches:
        output = run(repo, "cat-file", "--batch", "--buffer", stdin=_lines(batch))
        end = -1
        for oid in batch:
            start = output.index(b"\n", end + 1) + 1
            end = start + sizes[oid]
            yield oid, output[start:end]


def blame(repo: Repo, path: str) -> list[str | None] | None:
    """The commit that wrote each line of the file on disk (None: uncommitted). None if git has no such file."""
    result = call(repo, "blame", "--incremental", "-w", "--root", "--no-textconv", "--ignore-revs-file=", "--", path)
    if result.returncode:
        if b"no such path" in result.stderr or b"no such ref" in result.stderr:
            return None
        raise failure(result)
    authors: dict[int, str | None] = {}
    for line in result.stdout.split(b"\n"):
        commit, *numbers = line.split(b" ")
        if len(commit) >= 40 and len(numbers) == 3:
            first, count = int(numbers[1]), int(numbers[2])
            authors.update(dict.fromkeys(range(first, first + count), commit.decode() if commit.strip(b"0") else None))
    return [authors[number] for number in sorted(authors)]


def remote_urls(repo: Repo) -> list[str]:
    return [
        line.partition(" ")[2]
        for line in (_answer(repo, "config", "--get-regexp", r"^remote\..*\.url$") or "").split("\n")
    ]


def files_containing(repo: Repo, text: str) -> list[str]:
    return _fields(call(repo, "grep", "--no-color", "-lzIF", "-e", text).stdout)


def stage(repo: Repo, paths: Iterable[str]) -> None:
    """Make the index agree with the disk for these paths, in one atomic step."""
    run(repo, "update-index", "--add", "--remove", "-z", "--stdin", stdin=os.fsencode("".join(f"{p}\0" for p in paths)))


def hooks_folder(repo: Repo) -> Path:
    return repo.top / os.fsdecode(run(repo, "rev-parse", "--git-path", "hooks")).rstrip("\n")
