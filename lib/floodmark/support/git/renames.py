"""Which files git takes to have been renamed."""

from collections.abc import Iterable

from floodmark.support.git.runner import LOG, Repo, call, run, split_fields

_DEPARTURES = ("-M", "-l0", "--diff-filter=RD", "--name-status", "-z")
# Comparing contents would otherwise make a partial clone fetch them.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": ""}


def departures(repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str]) -> list[tuple[str, str]]:
    """Each path that left in these commits, newest first, and its new path. That is empty if it was removed."""
    options = (*_DEPARTURES, "--topo-order", "--format=")
    return _pairs(run(repo, *LOG, *options, *revisions, "--", *pathspecs, env=_OFFLINE))


def uncommitted_departures(repo: Repo, pathspecs: Iterable[str]) -> list[tuple[str, str]]:
    """The same since the last commit. git sees a rename once the new path is in the index."""
    return _pairs(run(repo, "diff-index", *_DEPARTURES, "HEAD", "--", *pathspecs, env=_OFFLINE))


def is_in_history(repo: Repo, commit: str, tip: str) -> bool:
    """False too if git no longer has the commit."""
    return call(repo, "merge-base", "--is-ancestor", commit, tip, env=_OFFLINE).returncode == 0


def _pairs(output: bytes) -> list[tuple[str, str]]:
    fields = iter(split_fields(output))
    found = []
    for status in fields:
        old = next(fields)
        found.append((old, next(fields) if status.strip().startswith("R") else ""))
    return found
