"""Which files there are: in a commit, in the index, or anywhere in history."""

from collections.abc import Iterable

from floodmark.support.git.objects import Entry
from floodmark.support.git.runner import LOG, Repo, literal, run, split_fields

_SMALL_INDEX = 1024 * 1024  # about 10,000 files


def files_in(repo: Repo, commit: str, folders: Iterable[str]) -> list[str]:
    """Every file below these folders, at any depth."""
    return split_fields(run(repo, "ls-tree", "-rz", "--name-only", commit, "--", *map(literal, folders)))


def files_matching(repo: Repo, pathspecs: Iterable[str], *, untracked: bool) -> list[str]:
    options = ["--others", "--exclude-standard"] if untracked else []
    return split_fields(run(repo, "ls-files", "-z", "--cached", *options, "--", *pathspecs))


def is_small(repo: Repo) -> bool:
    """Whether walking the whole work tree takes no time to speak of."""
    index = repo.git_dir / "index"
    return not index.exists() or index.stat().st_size < _SMALL_INDEX


def outside_sparse_checkout(repo: Repo, pathspecs: Iterable[str]) -> dict[str, Entry]:
    if not (repo.git_dir / "info" / "sparse-checkout").exists():
        return {}
    found = {}
    for line in split_fields(run(repo, "ls-files", "-z", "-t", "--stage", "--", *pathspecs)):
        if line.startswith("S "):
            facts, _, path = line.partition("\t")
            _, mode, oid, _ = facts.split(" ")
            found[path] = Entry(mode, oid)
    return found


def files_ever_in(repo: Repo, folder: str) -> list[str]:
    options = ("--all", "--full-history", "--root", "--no-renames", "--diff-filter=A", "--name-only", "-z", "--format=")
    return [path.lstrip("\n") for path in split_fields(run(repo, *LOG, *options, "--", literal(folder)))]
