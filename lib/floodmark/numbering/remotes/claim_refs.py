"""Which refs of a remote hold a series' claims, and where their copies are kept here."""

import re
from collections.abc import Iterable

from floodmark.errors import UsageError
from floodmark.numbering.tips import OWN_REFS
from floodmark.records.series import Series
from floodmark.support import git

USUAL = f"{OWN_REFS}claims/"
# git or a host gives a push to these a meaning of its own.
_TAKEN = ("tags", "remotes", "notes", "replace", "stash", "pull", "merge-requests", "for", "changes", "meta/config")


def of(repo: git.Repo, series: Series, keys: Iterable[str]) -> list[str]:
    """The configured ref, or else one for each folder that the series has been in."""
    if ref := configured(repo, series):
        return [ref]
    return sorted({USUAL + (re.sub(r"[^A-Za-z0-9_]+", "-", key).strip("-") or "root") for key in keys})


def configured(repo: git.Repo, series: Series) -> str:
    """The series' claim_ref, if it has one and that is fit to be pushed to."""
    ref = series.options.claim_ref
    if not ref:
        return ""
    hint = f"use one like {USUAL}adr"
    if not ref.startswith("refs/") or git.call(repo, "check-ref-format", ref).returncode:
        raise UsageError(f"claim_ref '{ref}' is not a full ref name", hint)
    for kind in _TAKEN:
        if f"{ref.lower()}/".startswith(f"refs/{kind}/"):
            raise UsageError(f"claim_ref '{ref}' is in refs/{kind}, which is no place for claims", hint)
    return ref


def copy_of(remote: str, ref: str) -> str:
    return f"{OWN_REFS}remotes/{remote}/{ref.removeprefix('refs/')}"
