"""The project's own text files: where citations are looked for, and rewritten."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import describe
from floodmark.hermit import paths as hermit_paths
from floodmark.project import REPORTS, Project
from floodmark.records import layouts, series
from floodmark.records.snapshots import OnDisk
from floodmark.support import files, git, progress
from floodmark.support.encoding import Decoded, decode

_NEVER_IN_TEXT = re.compile(rb"[\x01-\x06\x0e-\x19]|\0{4}")  # a lone NUL may be a slip
# Without git there is no ignore list, so these stand in for one.
_NEVER_ENTERED = frozenset(
    (".git", ".hg", ".svn", ".floodmark", ".nox", ".tox", ".venv", "node_modules", "__pycache__")
)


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
            if _NEVER_IN_TEXT.search(opening) and decode(opening).binary:
                continue
            data = files.read(place)
        except OSError as error:
            project.note(f"not searched for citations: {describe(error)}")
            continue
        if not (document := decode(data)).binary:
            yield Text(path, place, data, document)
        elif not _NEVER_IN_TEXT.search(data):
            project.note(f"not searched for citations: {path}: it holds a NUL")


def places(project: Project) -> dict[str, Path]:
    """Each candidate's path, and where it is on disk. Records and hermit's files count even if git ignores them."""
    found = {}
    if (hermit := hermit_paths.searched_folder(project)) and project.may_read(hermit):
        found = {path: hermit.parent / path for path in _walk(hermit, hermit.parent)}
    found |= {path: project.root / path for path in _not_ignored(project)}
    for one in series.find(project):
        found |= {path: project.locate(path) for path in one.listing(OnDisk(project)) if layouts.is_document(path)}
    return without_generated(found)


def place_of(project: Project, path: str) -> Path:
    """Where one of `places` is. From a linked worktree, hermit's untracked files are the main checkout's."""
    place, hermit = project.locate(path), hermit_paths.searched_folder(project)
    if hermit and path.startswith(f"{hermit.name}/") and not place.exists():
        return hermit.parent / path
    return place


def without_generated(found: dict[str, Path]) -> dict[str, Path]:
    return {path: place for path, place in found.items() if not _is_generated(path, place)}


def not_checked_out(project: Project) -> Iterator[Text]:
    """The text files outside a sparse checkout, as the index has them. What a partial clone lacks is noted."""
    if project.repo is None:
        return
    by_oid: dict[str, list[str]] = {}
    for git_path, file in git.tracked_files(project.repo, project.git_prefix).items():
        path = git_path.removeprefix(project.git_prefix)
        if file.mark is git.Mark.SKIPPED and not os.path.lexists(project.root / path) and path not in REPORTS:
            by_oid.setdefault(file.entry.oid, []).append(path)
    for oid, data in _blobs(project, project.repo, by_oid):
        if not (document := decode(data)).binary:
            yield from (Text(path, project.root / path, data, document) for path in by_oid[oid])


def _blobs(project: Project, repo: git.Repo, paths: dict[str, list[str]]) -> Iterator[tuple[str, bytes]]:
    if not paths:
        return
    absent = git.not_fetched(repo) & paths.keys()
    if absent:
        first = min(path for oid in absent for path in paths[oid])
        project.note(f"not searched for citations, being outside this sparse, partial clone: {first} and others")
    yield from git.blobs(repo, git.inspect(repo, paths.keys() - absent))


def _not_ignored(project: Project) -> list[str]:
    if project.repo is None:
        return _walk(project.root, project.root)
    listed = git.listed_files(project.repo, project.git_prefix, "--cached", "--others", "--exclude-standard")
    return [path.removeprefix(project.git_prefix) for path in listed]


def _is_generated(path: str, place: Path) -> bool:
    return path in REPORTS or hermit_paths.is_history(place) or files.is_temporary(place.name)


def _walk(top: Path, root: Path) -> list[str]:
    found = []
    for folder, inner, filenames in os.walk(top):
        here = Path(folder)
        inner[:] = [name for name in inner if name not in _NEVER_ENTERED and not (here / name / ".git").exists()]
        found += [(here / name).relative_to(root).as_posix() for name in filenames]
    return found
