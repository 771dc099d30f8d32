"""The project's own text files: where citations are looked for, and rewritten."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from floodmark.errors import describe
from floodmark.hermit import ledger
from floodmark.project import REPORTS, Project
from floodmark.records import series
from floodmark.records.snapshots import OnDisk
from floodmark.support import files, git, progress
from floodmark.support.encoding import Document, decode

# Without git there is no ignore list, so these stand in for one.
_NEVER_ENTERED = frozenset(
    (".git", ".hg", ".svn", ".floodmark", ".nox", ".tox", ".venv", "node_modules", "__pycache__")
)


def documents(project: Project, among: dict[str, Path] | None = None) -> Iterator[tuple[str, Path, bytes, Document]]:
    """Each text file's path, place on disk, bytes and text. What cannot be read is noted."""
    for path, place in progress.track(sorted((among or places(project)).items()), "searching for citations"):
        if place.is_symlink() or not place.is_file():  # a submodule is a folder
            continue
        try:
            if place.stat().st_size > files.MAX_BYTES and _starts_binary(place):
                continue
            data = files.read(place)
        except OSError as error:
            project.note(f"not searched for citations: {describe(error)}")
            continue
        if not (document := decode(data)).binary:
            yield path, place, data, document


def _starts_binary(place: Path) -> bool:
    with open(place, "rb") as stream:
        return decode(stream.read(8192)).binary


def places(project: Project) -> dict[str, Path]:
    """Each candidate's path, and where it is on disk."""
    paths: Collection[str]
    if project.repo:
        listed = git.listed_files(project.repo, project.git_prefix, "--cached", "--others", "--exclude-standard")
        paths = [path.removeprefix(project.git_prefix) for path in listed]
    else:
        paths = _walk(project.root, project.root)
    found = {path: project.root / path for path in paths}
    if (hermit := project.host.folder) and (hermit.parent == project.root or project.shares_proposals):
        found = {path: hermit.parent / path for path in _walk(hermit, hermit.parent)} | found
    for one in series.find(project):
        found |= {path: project.locate(path) for path in one.listing(OnDisk(project)) if path[-3:].lower() == ".md"}
    return {
        path: place
        for path, place in found.items()
        if path not in REPORTS and place.name != ledger.FILENAME and not files.is_temporary(place.name)
    }


def _walk(top: Path, root: Path) -> list[str]:
    found = []
    for folder, inner, filenames in os.walk(top):
        here = Path(folder)
        inner[:] = [name for name in inner if name not in _NEVER_ENTERED and not (here / name / ".git").exists()]
        found += [(here / name).relative_to(root).as_posix() for name in filenames]
    return found
