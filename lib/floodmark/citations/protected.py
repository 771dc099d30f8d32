"""The files whose citations are listed, and not rewritten unless the user says so."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from floodmark.project import Project
from floodmark.records import layouts, names

_BY_SUFFIX = {
    ".pdf": "it is a PDF",
    **dict.fromkeys((".patch", ".diff"), "it is a patch, which has to match what it is applied to"),
    **dict.fromkeys((".jsonl", ".ndjson"), "it is a log, which is only ever added to"),
}
_MIGRATIONS = re.compile(r"(?:^|/)(?:[\w.]*[-_])?(?:migrations?|migrate|drizzle|db/changelog|alembic/versions)/", re.I)
_VERSIONED = re.compile(r"(?:^|/)(?:[Vm]?[0-9]|[0-9a-f]{12}_)[^/]*(?:/[^/]+)?$|\.sql$")
_FLYWAY = re.compile(r"V[0-9][0-9._]*__.*\.sql")
_LOCK = re.compile(r".*(?:\.lock|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl|toml))|go\.sum|npm-shrinkwrap\.json")
_RECORDING = re.compile(r"\.(?:cast|har|vcr|ttyrec)$|(?:^|/)_*(?:(?:vcr_)?cassettes|recordings)_*/")


def is_excluded(project: Project, path: str, globs: Iterable[str] = ()) -> bool:
    """By the config or by these globs. One matches a file or any folder above it; with no `/`, at any depth."""
    parts = path.split("/")
    above = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    for written in (*project.config.renumber_exclude, *globs):
        glob = written.removeprefix("./").rstrip("/")
        spellings = {glob.lstrip("/"), glob.replace("**/", "").lstrip("/")}
        candidates = above if "/" in written.rstrip("/") else [*above, *parts]
        if any(fnmatchcase(candidate, spelling) for candidate in candidates for spelling in spellings):
            return True
    return False


def is_migration(path: str) -> bool:
    if _FLYWAY.fullmatch(names.filename_of(path)):
        return True
    folder = _MIGRATIONS.search(path)
    return bool(folder and _VERSIONED.search(path[folder.end() :])) and not layouts.is_document(path)


def why_never_edited(path: str) -> str:
    """Empty unless a tool wrote the file, and would notice a change."""
    if _LOCK.fullmatch(names.filename_of(path)):
        return "it is a lock file"
    if _RECORDING.search(path) and not layouts.is_document(path):
        return "it is a recording"
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower(), "")
