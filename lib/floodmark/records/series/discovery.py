"""Finding the series of a project that configures none, and telling them from chapters, notes and fixtures."""

import posixpath
import re
from collections.abc import Iterable

from floodmark import config
from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.series import entries, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.sequences import KNOWN_PREFIXES, Sequence
from floodmark.records.snapshots import Snapshot
from floodmark.support import files
from floodmark.support.encoding import plain

_FURNITURE = re.compile(r"readme|index|template|agents|claude|contributing", re.IGNORECASE)
_DIGIT = re.compile("[0-9]")
_SAMPLE = 10
_NUMBERED_TEMPLATES = ("0000-template.md", "000-template.md")


def usual_folders(project: Project) -> list[str]:
    pointer = plain(files.read_optional(project.root / ".adr-dir") or b"").strip()
    named = config.inner_folder(pointer) if pointer else None
    return [*project.host.usual_folders, *folder_names.USUAL_FOLDERS, *([] if named is None else [named])]


def in_usual_folders(project: Project, snapshot: Snapshot) -> list[list[Sequence]]:
    """For each of those folders that holds a series: that one, and then the others below it."""
    found = {}
    for folder in usual_folders(project):
        if snapshot.files_under(folder) is None or sequences.is_excluded(project, folder):
            continue
        main, *others = sequences.below(project, SeriesConfig(folder), snapshot)
        if folder in project.host.usual_folders or _fills_a_usual_folder(main, snapshot):
            found[main.series.folder] = [main, *further(project, folder, others, snapshot)]
    return list(found.values())


def elsewhere(project: Project, snapshot: Snapshot, known: list[Sequence], *, thorough: bool = False) -> list[Sequence]:
    """The series in folders of any other name. A lone record in a folder whose name says nothing is a last resort."""
    found = list(known)
    lone: list[Sequence] = []
    for home in _candidates(project, snapshot.documents(thorough=thorough), known):
        if any(home in one.series.folders for one in found):
            continue
        main, *others = sequences.below(project, SeriesConfig(home), snapshot)
        if _is_series(project, home, main, snapshot):
            is_lone = len(main.entries) == 1 and not _is_named(home)
            (lone if is_lone else found).append(main)
        found += further(project, home, _not_among(found, others), snapshot)
    return found[len(known) :] if found else lone


def _not_among(found: list[Sequence], others: list[Sequence]) -> list[Sequence]:
    taken = {(one.series.folder, one.series.prefix) for one in found}
    return [one for one in others if (one.series.folder, one.series.prefix) not in taken]


def further(project: Project, home: str, others: Iterable[Sequence], snapshot: Snapshot) -> list[Sequence]:
    """Which of the sequences beside a folder's own are series too. Only a folder for records vouches for subfolders."""
    near = [one for one in others if _is_named(home) or one.series.folder == home]
    return [one for one in near if _is_series(project, home, one, snapshot, is_main=False)]


def is_kept_by_a_tool(series: Series) -> bool:
    """By spec-kit, or by Backlog.md."""
    return series.branches_hold_numbers or folder_names.is_backlog(series.folder)


def _is_named(home: str) -> bool:
    return folder_names.suggests_records(names.filename_of(home)) or folder_names.is_backlog(home)


def in_the_root(project: Project, snapshot: Snapshot) -> list[list[Sequence]]:
    """The root holds all sorts of files, so only unmistakable names make it a series."""
    main, *others = sequences.below(project, SeriesConfig(""), snapshot)
    documents = [entry.name for entry in main.entries if entry.name.suffix]
    is_known = documents and main.series.prefix in KNOWN_PREFIXES
    if is_known or any(map(entries.is_padded, documents)):
        return [[main, *further(project, "", others, snapshot)]]
    return []


def _candidates(project: Project, documents: list[str], known: list[Sequence]) -> list[str]:
    """Outer folders first, since those decide whether their subfolders count for themselves."""
    homes: dict[str, int] = {}
    if (project.root / ".specify").is_dir():
        homes["specs"] = 0
    for folder, weight in _weights(documents, {folder for one in known for folder in one.series.folders}).items():
        home = folder_names.home_of(folder)
        homes[home] = homes.get(home, 0) + weight
    return sorted(home for home, weight in homes.items() if _is_worth_a_look(project, home, weight))


def _weights(documents: list[str], settled: set[str]) -> dict[str, int]:
    """How much each folder looks like a series. One that is named for records may hold dated or unreadable ones."""
    by_folder: dict[str, list[str]] = {}
    for path in documents:
        folder, _, filename = path.rpartition("/")
        by_folder.setdefault(folder, []).append(filename)
    weights: dict[str, int] = {}
    for folder in by_folder.keys() - settled:
        own_name = names.filename_of(folder)
        if folder_names.is_for_records(own_name):
            weights.setdefault(folder, 0)
        if _DIGIT.search(own_name) or _DIGIT.search("".join(by_folder[folder])):  # few folders, so the rest cost little
            for place in filter(None, (layouts.split(posixpath.join(folder, name)) for name in by_folder[folder])):
                weights[place.folder] = weights.get(place.folder, 0) + _weight(place.name)
    return weights


def _weight(name: names.Name) -> int:
    """Three are worth a look: three records with a firm number, or one that is called an ADR."""
    if folder_names.suggests_records(name.prefix):
        return 3
    return 0 if entries.is_weak(name) else 1


def _is_worth_a_look(project: Project, home: str, weight: int) -> bool:
    if weight < 3 and not _is_named(home):
        return False
    if folder_names.is_not_the_projects(home) or sequences.is_excluded(project, home):
        return False
    parents = (home.rsplit("/", depth)[0] for depth in range(home.count("/") + 1))
    return not home or not any(config.is_in(project.root / parent) for parent in parents)  # a project of its own


def _fills_a_usual_folder(main: Sequence, snapshot: Snapshot) -> bool:
    """It has records, or is still empty. A folder of unnumbered documents is something else."""
    series = main.series
    if series.is_dated or (main.entries and series.prefix in ("", *KNOWN_PREFIXES)):
        return True
    return 2 * len(main.entries) >= len(_documents(main, snapshot))


def _documents(sequence: Sequence, snapshot: Snapshot) -> list[str]:
    """Those in the folders that hold its records, less READMEs and the like."""
    folders = set(sequence.series.folders)
    inside = (path for path in sequence.series.listing(snapshot) if posixpath.dirname(path) in folders)
    return [path for path in inside if layouts.is_document(path) and not _FURNITURE.search(names.filename_of(path))]


def _is_series(project: Project, home: str, sequence: Sequence, snapshot: Snapshot, *, is_main: bool = True) -> bool:
    series = sequence.series
    if folder_names.is_not_the_projects(series.folder[len(home) :]) or sequences.is_excluded(project, series.folder):
        return False
    firm = [entry.name.number for entry in sequence.entries if not entries.is_weak(entry.name)]
    if is_main and _is_vouched_for(sequence, firm, snapshot):
        return True
    if not firm or _are_often_repeated(firm):
        return False
    if _is_named(home):
        return _are_enough(firm, len(sequence.entries))
    return _is_unmistakable(project, sequence, firm, snapshot)


def _are_often_repeated(numbers: list[int]) -> bool:
    """As in notes *about* records."""
    return len(numbers) > 5 and 10 * len(set(numbers)) < 7 * len(numbers)


def _are_enough(firm: list[int], records: int) -> bool:
    return min(firm) <= 1 or (len(firm) >= 2 and records >= 3)


def _is_vouched_for(main: Sequence, firm: list[int], snapshot: Snapshot) -> bool:
    """By the tool that keeps it, or by a folder that could hardly hold anything else."""
    series = main.series
    if is_kept_by_a_tool(series):
        return True
    if not folder_names.is_for_records(names.filename_of(series.folder)):
        return False
    if main.entries:
        return bool(firm) or len(main.entries) >= 3
    return series.is_dated or bool(series.members(series.listing(snapshot)))


def _is_unmistakable(project: Project, sequence: Sequence, firm: list[int], snapshot: Snapshot) -> bool:
    """In a folder whose name says nothing, the records have to."""
    series = sequence.series
    is_dense = 2 * len(firm) >= max(firm)
    if not series.folder:
        return bool(series.prefix) and len(firm) >= 3
    if is_dense and folder_names.suggests_records(series.prefix):
        return True
    if len(firm) < 3 or not _are_most_documents(sequence, snapshot):
        return False
    return _has_numbered_template(project, sequence) or (len(firm) >= 4 and _have_statuses(sequence, snapshot))


def _has_numbered_template(project: Project, sequence: Sequence) -> bool:
    """As rust-lang/rfcs has, beside its `text/`."""
    folder = project.root / sequence.series.folder
    return any((place / name).is_file() for place in (folder, folder.parent) for name in _NUMBERED_TEMPLATES)


def _have_statuses(sequence: Sequence, snapshot: Snapshot) -> bool:
    paths = sorted(entry.path for entry in sequence.entries)
    sample = paths[:: max(len(paths) // _SAMPLE, 1)]
    stated = [found for found in snapshot.metadata(sequence.series.folder, sample, remember=False) if found.status]
    return 5 * len(stated) >= 4 * len(sample)


def _are_most_documents(sequence: Sequence, snapshot: Snapshot) -> bool:
    """Those with another prefix may be a series beside this one, so only the unnumbered ones tell against it."""
    unnumbered = [path for path in _documents(sequence, snapshot) if not _is_plainly_numbered(path)]
    return len({entry.name.number for entry in sequence.entries}) >= 2 * len(unnumbered)


def _is_plainly_numbered(path: str) -> bool:
    name = layouts.name_of(path)
    return name is not None and (name.lead.isupper() or not name.lead)
