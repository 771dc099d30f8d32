"""What else around a record could be meant by its number or its name: other series, and other repositories."""

import posixpath
import re
from collections.abc import Iterable

from floodmark.project import Project
from floodmark.records import names, series
from floodmark.records.store import Record
from floodmark.support import git

_HOLDS_RECORDS = re.compile(r"adr|decision|rfc|proposal", re.IGNORECASE)


def namesake_folders(project: Project, record: Record, paths: Iterable[str]) -> list[str]:
    """Other folders that have a record with this number and label, such as another package's ADRs."""
    configured = {one.folder: one for one in series.find(project)}
    found = set()
    for path in paths:
        folder, filename = posixpath.split(path)
        name = names.parse(filename)
        if name and name.key == record.name.key and folder not in record.series.folders and record.series.admits(name):
            if folder in configured:
                if set(configured[folder].labels) & set(record.series.labels):
                    found.add(folder)
            elif name.prefix or _HOLDS_RECORDS.search(names.filename_of(folder)):
                found.add(folder)
    return sorted(found)


def as_near_as_ours(path: str, ours: str, namesakes: Iterable[str]) -> str | None:
    """A namesake folder that a short citation in this file could just as well mean."""

    def nearness(folder: str) -> tuple[bool, int]:
        home = _home(folder)
        return posixpath.dirname(path) == folder, len(home) if path.startswith(home) else -1

    return next((folder for folder in namesakes if nearness(folder) >= nearness(ours)), None)


def _home(folder: str) -> str:
    """The part of the project that a series serves, with its slash: `pkg/` for `pkg/docs/adr`."""
    usual = [tail for tail in series.USUAL_FOLDERS if f"/{folder}".endswith(f"/{tail}")]
    return folder.removesuffix(max(usual, key=len) if usual else names.filename_of(folder))


def repository_names(project: Project) -> tuple[str, ...]:
    """`owner/name` for each remote on a host, which is how a URL shows that it is about this repository."""
    hosted = (
        url for url in (git.remote_urls(project.repo) if project.repo else ()) if re.search(r"^(?!file)\w+://|@", url)
    )
    return tuple("/".join(re.split("[/:]", url.lower().rstrip("/").removesuffix(".git"))[-2:]) for url in hosted)


def note_what_is_out_of_reach(project: Project, record: Record, links: Iterable[str]) -> None:
    for path in links:
        project.note(f"{path} is a symlink to the record's old name; point it at the new one")
    if project.repo and project.git_prefix:
        citing = git.files_containing(project.repo, record.name.filename)
        if outside := [path for path in citing if not path.startswith(project.git_prefix)]:
            project.note(
                f"outside the root, and so left alone: {record.name.filename} is named in {', '.join(outside)}"
            )
