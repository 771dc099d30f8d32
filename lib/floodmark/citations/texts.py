"""The project's own text files: where citations are looked for, and rewritten."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import describe
from floodmark.project import REPORTS, Project
from floodmark.records import layouts, series, walking
from floodmark.records.snapshots import OnDisk, left_out
from floodmark.support import files, git, progress
from floodmark.support.encoding import Decoded, decode
from floodmark.support.words import some

_NEVER_IN_TEXT = re.compile(rb"[\x01-\x06\x0e-\x19]|\0{4}")  # a lone NUL may be a slip


class Text(NamedTuple):
    path: str
    place: Path
    data: bytes
    document: Decoded


def documents(project: Project, among: dict[str, Path] | None = None) -> Iterator[Text]:
    """Each text file, in order. What cannot be read is noted."""
    if among is None:
        among = places(project)
    for path, place in progress.track(sorted(among.items()), "searching for citations"):
        # A submodule is a folder, and a link within the project is searched under its target's name.
        if not place.is_file() or not project.may_read(place) or place.is_symlink():
            continue
        try:
            with open(place, "rb") as stream:
                opening = stream.read(8192)
            if _NEVER_IN_TEXT.search(opening) and decode(opening).fault:
                continue
            data = files.read(place)
        except OSError as error:
            project.note(f"not searched for citations: {describe(error)}")
            continue
        if not (document := decode(data)).fault:
            yield Text(path, place, data, document)
        elif not _NEVER_IN_TEXT.search(data):
            project.note(f"not searched for citations: {path}: {document.fault}")


def places(project: Project) -> dict[str, Path]:
    """Each candidate's path, and where it is on disk. Records and the host's files count even if git ignores them."""
    found = {}
    if (host := _hosts_folder(project)) and project.may_read(host):
        found = {f"{host.name}/{path}": host / path for path in walking.every_file(host)}
    visible = git.listed_files(project.repo, untracked=True) if project.repo else walking.every_file(project.root)
    found |= {path: project.root / path for path in visible}
    for one in series.find(project):
        found |= {path: project.locate(path) for path in one.listing(OnDisk(project)) if layouts.is_document(path)}
    return without_generated(project, found)


def place_of(project: Project, path: str) -> Path:
    """Where one of `places` is. From a linked worktree, the host's untracked files are the main checkout's."""
    place, host = project.locate(path), _hosts_folder(project)
    if host and path.startswith(f"{host.name}/") and not place.exists():
        return host.parent / path
    return place


def without_generated(project: Project, found: dict[str, Path]) -> dict[str, Path]:
    return {
        path: place
        for path, place in found.items()
        if not (path in REPORTS or place.name in project.host.own_files or files.is_temporary(place.name))
    }


def _hosts_folder(project: Project) -> Path | None:
    """If what it holds cites this checkout's records. git ignores it, so it has to be walked."""
    home = project.host.folder
    return home if home and (home.parent == project.root or project.shares_proposals) else None


def not_checked_out(project: Project) -> Iterator[Text]:
    """The text files outside a sparse checkout, as the index has them. What a partial clone lacks is noted."""
    entries = {path: entry.oid for path, entry in left_out(project).items() if path not in REPORTS}
    if not (project.repo and entries):
        return
    not_fetched = git.not_fetched(project.repo)
    if absent := sorted(path for path, oid in entries.items() if oid in not_fetched):
        project.note(f"not searched for citations, being outside this sparse, partial clone: {some(absent)}")
    for path, data in git.read(project.repo, {path: oid for path, oid in entries.items() if oid not in not_fetched}):
        if not (document := decode(data)).fault:
            yield Text(path, project.root / path, data, document)
