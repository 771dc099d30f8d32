"""What git's config says, and which settings files come with the repository."""

import os
from pathlib import Path

from floodmark.support.git.runner import (
    Repo,
    answer,
    run,
)


def setting(repo: Repo, name: str) -> str | None:
    return answer(repo, "config", "--get", name)


def setting_scope(repo: Repo, name: str) -> str:
    """Whose config gives the value: system, global, local, worktree or command. Empty if none does."""
    return (answer(repo, "config", "--show-scope", "--get", name) or "").partition("\t")[0]


def remote_urls(repo: Repo) -> list[str]:
    return [
        line.partition(" ")[2]
        for line in (answer(repo, "config", "--get-regexp", r"^remote\..*\.url$") or "").split("\n")
    ]


def is_tracked(repo: Repo, path: str) -> bool:
    """In any case of its letters, since the file system may not tell them apart."""
    return bool(run(repo, "ls-files", "-z", "--", f":(literal,icase){path}"))


def hooks_folder(repo: Repo) -> Path:
    return repo.top / os.fsdecode(run(repo, "rev-parse", "--git-path", "hooks")).rstrip("\n")
