"""How commits stand to each other."""

from floodmark.support.git.runner import Repo, answer


def merge_bases(repo: Repo, one: str, other: str) -> list[str]:
    return (answer(repo, "merge-base", "--all", one, other) or "").split()
