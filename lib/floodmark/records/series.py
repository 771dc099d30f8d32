"""Finding a project's series, and inferring each one's scheme from its filenames."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from floodmark.config import FILENAME, SeriesConfig, suggestion
from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records import names
from floodmark.records.names import Name
from floodmark.records.schemes import NUMBERED, PROPOSAL, SCHEMES, Scheme, conventions
from floodmark.records.schemes.conventions import Naming
from floodmark.records.snapshots import OnDisk, Snapshot, list_folder
from floodmark.support import files, git
from floodmark.support.encoding import plain

ARCHIVES = ("archive", "completed")
USUAL_FOLDERS = (
    "proposals",
    "docs/proposals",
    "doc/adr",
    "docs/adr",
    "docs/adrs",
    "docs/decisions",
    ".decisions",
    "docs/architecture/decisions",
    ".ai/repo/adrs",
    "rfcs",
)
_KNOWN_PREFIXES = ("prop", "adr", "rfc")
_FURNITURE = re.compile(r"readme|index|template|agents|claude|contributing", re.IGNORECASE)


class NoSeriesError(UsageError):
    """The project has no numbered records anywhere that we look."""


class Series(NamedTuple):
    name: str
    folder: str
    key: str
    """The folder from the git top level: the same in every worktree and clone."""
    prefix: str
    labels: tuple[str, ...]
    """What citations call a record, in lower case: `adr` in `ADR 12`."""
    options: SeriesConfig

    @property
    def scheme(self) -> Scheme:
        if self.options.scheme:
            return SCHEMES[self.options.scheme]
        return PROPOSAL if self.prefix == PROPOSAL.prefix else NUMBERED

    @property
    def folders(self) -> tuple[str, ...]:
        return self.folder, *(posixpath.join(self.folder, archive) for archive in ARCHIVES)

    def admits(self, name: Name) -> bool:
        """Also a name that drops the series' prefix, or adds the one that it is cited by."""
        if name.prefix == self.prefix or name.prefix in self.labels:
            return True
        return not name.prefix and not self.scheme.prefix and name.digits[0] == "0"

    def members(self, paths: Iterable[str], known: Mapping[str, Name] | None = None) -> dict[str, Name]:
        """Those of these paths that hold one of the series' numbers. The ones in `known` need no second look."""
        folders, found = self.folders, {}
        for path in paths:
            if known and (name := known.get(path)):
                found[path] = name
                continue
            folder, _, filename = path.rpartition("/")
            if folder in folders and (name := names.parse(filename)) and self.admits(name):
                found[path] = name
        return found

    def moved_to(self, key: str) -> "Series":
        """The same series in another folder, with paths from git's top level."""
        return self._replace(folder=key, key=key)

    def covers(self, path: str) -> bool:
        """Whether a file lies where the series keeps its records."""
        return posixpath.dirname(path) in self.folders

    def listing(self, snapshot: Snapshot) -> list[str]:
        return _listing(self.folder, snapshot.names) or []

    def members_under(self, root: Path) -> dict[str, Name]:
        """What holds its numbers in another checkout."""
        return self.members(_listing(self.folder, lambda folder: list_folder(root / folder)) or [])

    def members_at(self, repo: git.Repo, commit: str, known: Mapping[str, Name] | None = None) -> dict[str, Name]:
        """What holds its numbers in a commit."""
        lead = self._git_prefix
        places = [posixpath.join(lead + folder, "") for folder in self.folders]
        return self.members([path.removeprefix(lead) for path in git.folder_listing(repo, commit, places)], known)

    @property
    def pathspecs(self) -> list[str]:
        """What to ask git about, to see all of its files."""
        if self.key:
            return [git.literal(self.key)]
        return [f":(glob,icase){posixpath.join(folder, '*.md')}" for folder in self.folders]

    def naming(self, known: Mapping[str, Name]) -> Naming:
        if self.scheme.prefix:
            return Naming(f"{self.scheme.prefix.upper()}-", max(self.options.padding, 3), "-")
        return conventions.naming(self.prefix, self.options, known)

    @property
    def _git_prefix(self) -> str:
        return posixpath.join(self.key.removesuffix(self.folder), "")


def find(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """Every series of the project, whatever --series says. It may be none."""
    snapshot = snapshot or OnDisk(project)
    configured = {options.dir: (name, options) for name, options in project.config.series}
    if (only := project.only_folder) is not None:
        configured = {only: configured.get(only) or (_short_name(only), SeriesConfig(only))}
    if configured:
        return [
            _infer(project, name, options, _listing(options.dir, snapshot.names) or [])
            for name, options in configured.values()
        ]
    found: dict[str, Series] = {}
    for folder in _candidates(project):
        if (paths := _listing(folder, snapshot.names)) is not None:
            series = _infer(project, _short_name(folder), SeriesConfig(folder), paths)
            if _is_series(series, paths) or folder in project.host.usual_folders:
                found.setdefault(series.folder, series)
    if not found:
        return _in_root(project, snapshot)
    taken = Counter(series.name for series in found.values())
    return [series._replace(name=series.folder) if taken[series.name] > 1 else series for series in found.values()]


def selected(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """The series that a reading verb covers."""
    found = find(project, snapshot)
    if not found:
        looked = ", ".join(_candidates(project))
        hint = f"pass --dir PATH, name the folder in {FILENAME}, or start one: floodmark allocate SLUG"
        raise NoSeriesError(f"no numbered records under {project.root}; looked in {looked} and the root", hint)
    found = [_named(found, project.only_series)] if project.only_series else found
    snapshot = snapshot or OnDisk(project)
    absent = [
        one.folder for one in found if one.options in dict(project.config.series).values() and _is_absent(one, snapshot)
    ]
    if len(absent) == len(found):
        hint = "correct `dir` in the config, or start the series: floodmark allocate SLUG"
        raise NoSeriesError(f"no numbered records under {project.root}; looked in {', '.join(absent)}", hint)
    if absent and isinstance(snapshot, OnDisk):
        project.note(f"configured, but not there: {', '.join(absent)}")
    return found


def present(project: Project, snapshot: Snapshot | None = None) -> list[Series]:
    """The same, for the verbs to which having no series is no error."""
    try:
        return selected(project, snapshot)
    except NoSeriesError:
        return []


def _is_absent(one: Series, snapshot: Snapshot) -> bool:
    return all(snapshot.names(folder) is None for folder in one.folders)


def single(project: Project) -> Series:
    """The series for a verb that needs exactly one. With none yet, the `proposals/` that allocate would start."""
    found = find(project) or [first_series(project)]
    wanted = project.only_series or (project.config.default_series if project.only_folder is None else "")
    if wanted:
        return _named(found, wanted)
    if len(found) > 1:
        choices = ", ".join(series.name for series in found)
        raise UsageError(f"this project has several series: {choices}", "pass --series NAME, or set default_series")
    return found[0]


def first_series(project: Project) -> Series:
    folder = project.host.proposals or "proposals"
    return _infer(project, "proposals", SeriesConfig(folder), [])


def _named(found: list[Series], wanted: str) -> Series:
    for series in found:
        if wanted.rstrip("/") in (series.name, series.folder):
            return series
    raise UsageError(f"no series is named '{wanted}'", suggestion(wanted, [series.name for series in found]))


def _candidates(project: Project) -> list[str]:
    pointer = plain(files.read_optional(project.root / ".adr-dir") or b"").strip()
    folder = posixpath.normpath(pointer.replace("\\", "/"))
    inside = pointer and folder.split("/")[0] not in ("", "..") and "\0" not in folder
    return [*project.host.usual_folders, *USUAL_FOLDERS, *(["" if folder == "." else folder] if inside else [])]


def _listing(folder: str, list_names: Callable[[str], list[str] | None]) -> list[str] | None:
    places = [folder, *(posixpath.join(folder, archive) for archive in ARCHIVES)]
    listed = [(f"{place}/" if place else "", list_names(place)) for place in places]
    if all(found is None for _, found in listed):
        return None
    return [lead + filename for lead, found in listed for filename in found or ()]


def _short_name(folder: str) -> str:
    return names.filename_of(folder).lstrip(".") or "records"


def _infer(project: Project, name: str, options: SeriesConfig, paths: list[str]) -> Series:
    folder = _real_folder(project, options.dir)
    word = _short_name(options.dir).lower()
    cited_as = "rfc" if "rfc" in word else "adr" if "adr" in word or "decision" in word else ""
    if options.scheme == "proposal" or options.prefix:
        prefix = "prop" if options.scheme == "proposal" else options.prefix.lower()
    else:
        votes = Counter(parsed.prefix for path in paths if (parsed := names.parse(path.rpartition("/")[2])))
        usual = "prop" if word == "proposals" and not options.scheme else ""
        prefix = max(sorted(votes), key=lambda seen: (seen in ("", *_KNOWN_PREFIXES), votes[seen], seen), default=usual)
        if votes and 3 * votes[prefix] < max(votes.values()):  # a known prefix wins unless it is clearly a stray
            prefix = max(sorted(votes), key=lambda seen: votes[seen])
    labels = (prefix,) if prefix else (cited_as or "adr",)
    return Series(name, folder, (project.git_prefix + folder).rstrip("/"), prefix, labels, options)


def _real_folder(project: Project, folder: str) -> str:
    """git knows a symlinked folder's files only by their real path."""
    real = os.path.realpath(project.root / folder)
    if not real.startswith(f"{project.root}{os.sep}"):
        return folder
    return os.path.relpath(real, project.root).replace(os.sep, "/")


def _is_series(series: Series, paths: list[str]) -> bool:
    """It has records, or is still empty. A folder of unnumbered documents is something else."""
    parsed = (names.parse(names.filename_of(path)) for path in paths)
    if series.prefix in ("", *_KNOWN_PREFIXES) and any(name and series.admits(name) for name in parsed):
        return True
    documents = [
        path for path in paths if path.lower().endswith(".md") and not _FURNITURE.search(names.filename_of(path))
    ]
    return 2 * len(series.members(documents)) >= len(documents)


def _in_root(project: Project, snapshot: Snapshot) -> list[Series]:
    """The root holds all sorts of files, so only unmistakable names make it a series."""
    paths = _listing("", snapshot.names) or []
    series = _infer(project, "records", SeriesConfig(""), paths)
    members = series.members(paths).values()
    padded = any(len(name.digits) >= 3 and name.digits[0] == "0" for name in members)
    return [series] if padded or (members and series.prefix in _KNOWN_PREFIXES) else []
