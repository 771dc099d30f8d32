"""What else around a record could be meant by its number or its name: other series, and other repositories."""

import posixpath
import re
from collections.abc import Iterable

from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.layouts import Place
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.support import git

_HOLDS_RECORDS = re.compile(r"adr|decision|rfc|proposal", re.IGNORECASE)
_HOSTED = re.compile(r"^(?!file)\w+://|@")


def namesake_folders(project: Project, ours: Series, name: Name, paths: Iterable[str]) -> list[str]:
    """Other folders that have a record with this number and label, such as another package's ADRs."""
    alike = []
    for path in paths:
        place = layouts.split(path) if str(name.number) in path else None
        if place and place.name.key == name.key and ours.admits(place.name) and not ours.covers(path):
            alike.append(place)
    known = series.find(project) if alike else []
    return sorted({place.folder for place in alike if _is_cited_alike(project, place, ours, known)})


def _is_cited_alike(project: Project, place: Place, ours: Series, known: list[Series]) -> bool:
    for other in known:
        if other.folder == place.folder:
            return not set(other.labels).isdisjoint(ours.labels)
    if _HOLDS_RECORDS.search(names.filename_of(place.folder)):
        return True
    # Alone, or as a folder, `adr-0012-spike` is only named after our record.
    return bool(place.name.prefix and not place.inner) and _has_other_numbers(project, place)


def _has_other_numbers(project: Project, place: Place) -> bool:
    beside = filter(None, map(names.parse, project.list_folder(project.locate(place.folder))))
    return any(name.prefix == place.name.prefix and name.number != place.name.number for name in beside)


def as_near_as_ours(path: str, ours: str, namesakes: Iterable[str]) -> str | None:
    """A namesake folder that a short citation in this file could just as well mean."""
    for folder in namesakes:
        if _nearness(path, folder) >= _nearness(path, ours):
            return folder
    return None


def _nearness(path: str, folder: str) -> tuple[bool, int]:
    # The part of the project that a series serves, with its slash: `pkg/` for `pkg/docs/adr`.
    usual = [tail for tail in series.USUAL_FOLDERS if f"/{folder}".endswith(f"/{tail}")]
    home = folder.removesuffix(max(usual, key=len, default=names.filename_of(folder)))
    return posixpath.dirname(path) == folder, len(home) if path.startswith(home) else -1


def repository_names(project: Project) -> tuple[str, ...]:
    """`owner/name` for each remote on a host, which is how a URL shows that it is about this repository."""
    if project.repo is None:
        return ()
    found = []
    for url, _ in git.remotes(project.repo).values():
        if _HOSTED.search(url):
            parts = re.split("[/:]", url.lower().rstrip("/").removesuffix(".git"))
            found.append("/".join(parts[-2:]))
    return tuple(found)
