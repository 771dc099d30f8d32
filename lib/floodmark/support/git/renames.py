"""Which files git takes to have been renamed."""

from collections.abc import Iterable
from typing import NamedTuple

from floodmark.support.git.runner import LOG, Repo, call, run, split_fields

_DEPARTURES = ("-M", "-l0", "--diff-filter=RD", "--raw", "--no-abbrev", "-z")
# Comparing contents would otherwise make a partial clone fetch them.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": ""}


class Departure(NamedTuple):
    old: str
    new: str
    """Empty if the file was removed."""
    old_blob: str
    new_blob: str
    """All zeros if git has yet to be given it."""


def departures(repo: Repo, revisions: Iterable[str], pathspecs: Iterable[str]) -> list[Departure]:
    """Each path that left in these commits, newest first."""
    options = (*_DEPARTURES, "--topo-order", "--format=")
    return _parsed(run(repo, *LOG, *options, *revisions, "--", *pathspecs, env=_OFFLINE))


def uncommitted_departures(repo: Repo, pathspecs: Iterable[str]) -> list[Departure]:
    """The same since the last commit. git sees a rename once the new path is in the index."""
    return _parsed(run(repo, "diff-index", *_DEPARTURES, "HEAD", "--", *pathspecs, env=_OFFLINE))


def is_in_history(repo: Repo, commit: str, tip: str) -> bool:
    """False too if git no longer has the commit."""
    return call(repo, "merge-base", "--is-ancestor", commit, tip, env=_OFFLINE).returncode == 0


def _parsed(output: bytes) -> list[Departure]:
    fields = iter(split_fields(output))
    found = []
    for facts in fields:
        *_, old_blob, new_blob, status = facts.split()
        old = next(fields)
        new = next(fields) if status.startswith("R") else ""
        found.append(Departure(old, new, old_blob, new_blob))
    return found
