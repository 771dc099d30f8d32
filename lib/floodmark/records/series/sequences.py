"""Telling apart the sequences below one folder: by prefix, and by subfolders that restart the count."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import names
from floodmark.records.schemes import PROPOSAL, SCHEMES
from floodmark.records.series import entries, folder_names
from floodmark.records.series.definition import Series
from floodmark.records.series.entries import Entry
from floodmark.records.snapshots import Snapshot
from floodmark.records.walking import ARCHIVES

KNOWN_PREFIXES = ("prop", "adr", "rfc")


class Sequence(NamedTuple):
    series: Series
    entries: list[Entry]
    """The readable ones."""


def short_name(folder: str) -> str:
    return names.filename_of(folder).lstrip(".") or "records"


def is_excluded(project: Project, folder: str) -> bool:
    patterns = (pattern.strip("/") for pattern in project.config.exclude)
    return any(fnmatchcase(f"{folder}/", f"{pattern}/*") for pattern in patterns)


def below(project: Project, options: SeriesConfig, snapshot: Snapshot) -> list[Sequence]:
    """The folder's own sequence, which may be empty, and then every other one in it or below it."""
    home = _real_folder(project, options.dir)
    beside = (*folder_names.beside(home), *(posixpath.relpath(folder, home or ".") for folder in options.also))
    blank = _series(project, home, "", options)._replace(name=short_name(options.dir), beside=beside)
    listing = blank.listing(snapshot)
    found = [entry for entry in _entries(blank, listing) if entry.is_readable and not _is_aside(home, entry.folder)]
    main = with_prefix(blank, found or _entries(blank, listing))
    if main.scheme.prefix:
        return [Sequence(main, [entry for entry in found if entry.folder in main.folders and main.admits(entry.name)])]
    if not found:
        return [Sequence(main._replace(is_dated=any(names.is_dated(names.filename_of(path)) for path in listing)), [])]
    sequences = _split(project, main, found)
    return [_completed(sequence, sequences) for sequence in sequences]


def with_prefix(series: Series, found: list[Entry]) -> Series:
    """The prefix that the config gives; else that of most records, preferring those in the folder itself."""
    options = series.options
    prefix = (options.scheme and SCHEMES[options.scheme].prefix) or options.prefix.lower()
    if not prefix and found:
        nearest = [entry for entry in found if entry.folder in series.folders]
        prefix = _commonest_prefix(nearest or found)
    elif not prefix and short_name(options.dir).lower() == "proposals" and not options.scheme:
        prefix = PROPOSAL.prefix
    return series._replace(prefix=prefix, labels=(prefix or folder_names.label_of(options.dir),))


def _commonest_prefix(found: list[Entry]) -> str:
    """A known prefix, or none, wins unless it is clearly a stray."""
    votes = Counter(entry.name.prefix for entry in found)
    commonest = max(sorted(votes), key=votes.__getitem__)
    known = [prefix for prefix in ("", *KNOWN_PREFIXES) if 3 * votes[prefix] >= votes[commonest]]
    return max(known, key=lambda prefix: (votes[prefix], prefix), default=commonest)


def _series(project: Project, folder: str, prefix: str, options: SeriesConfig) -> Series:
    key = (project.git_prefix + folder).rstrip("/")
    series = Series(short_name(folder), folder, key, prefix, (prefix or folder_names.label_of(folder),), options)
    if short_name(folder) == "specs" and (project.root / posixpath.dirname(folder) / ".specify").is_dir():
        return series._replace(has_folders=True, branches_hold_numbers=True)  # spec-kit
    return series


def _real_folder(project: Project, folder: str) -> str:
    """git knows a symlinked folder's files only by their real path."""
    real = os.path.realpath(project.root / folder)
    if not real.startswith(f"{project.root}{os.sep}"):
        return folder
    return os.path.relpath(real, project.root).replace(os.sep, "/")


def _entries(series: Series, listing: list[str]) -> list[Entry]:
    return entries.below(posixpath.commonpath(series.folders), listing)


def _is_aside(home: str, folder: str) -> bool:
    return folder != home and folder_names.is_aside(folder.removeprefix(home))


def _split(project: Project, main: Series, found: list[Entry]) -> list[Sequence]:
    families: dict[str, list[Entry]] = {main.prefix: []}
    for entry in found:
        is_a_misspelling = entry.folder in main.folders and main.admits(entry.name)
        families.setdefault(main.prefix if is_a_misspelling else entry.name.prefix, []).append(entry)
    sequences = []
    for prefix, family in families.items():
        shared, restarted = _by_count(project, main, family)
        if prefix == main.prefix and _fills_the_folder(main, shared, len(families)):
            sequences.append(Sequence(main, shared))
        else:
            sequences += [Sequence(main, [])] if prefix == main.prefix else []
            restarted.append(shared)
        for part in filter(None, restarted):
            folder = posixpath.commonpath([entry.folder for entry in part])
            sequences.append(Sequence(_series(project, folder, prefix, SeriesConfig(folder)), part))
    return sequences


def _fills_the_folder(main: Series, shared: list[Entry], families: int) -> bool:
    """Otherwise the folder only gathers series, as `specs/` does for `specs/requirements` and `specs/tasks`."""
    return families == 1 or bool(main.options.prefix) or any(entry.folder in main.folders for entry in shared)


def _by_count(project: Project, main: Series, family: list[Entry]) -> tuple[list[Entry], list[list[Entry]]]:
    """Of the entries with one prefix: those that share a count, and those of each subfolder that has its own."""
    groups: dict[str, list[Entry]] = {}
    for entry in family:
        groups.setdefault(_counting_folder(main, entry.folder), []).append(entry)
    shared = groups.pop(main.folder, [])
    firsts = sum(_has_a_first(group) for group in (shared, *groups.values())) if groups else 0
    is_firm = bool(groups) and not _are_weak(family)
    restarted = []
    for folder, group in groups.items():
        if (firsts > 1 and _has_a_first(group)) or (is_firm and _are_weak(group)) or is_excluded(project, folder):
            restarted.append(group)
        else:
            shared += group
    return shared, restarted


def _counting_folder(main: Series, folder: str) -> str:
    """An archive counts with the folder that it is in."""
    if folder == main.folder or folder in main.folders:
        return main.folder
    parent, name = posixpath.split(folder)
    return parent if name in ARCHIVES else folder


def _has_a_first(group: list[Entry]) -> bool:
    return any(entry.name.number == 1 for entry in group)


def _are_weak(group: Iterable[Entry]) -> bool:
    return all(entries.is_weak(entry.name) for entry in group)


def _completed(sequence: Sequence, every: list[Sequence]) -> Sequence:
    """With what only the entries, and the other sequences, can tell."""
    series, found = sequence
    subfolders = {entry.folder for entry in found} - set(series.folders)
    inside = f"{series.folder}/" if series.folder else ""
    apart = [
        other.series.folder
        for other in every
        if other.entries and other.series.folder.startswith(inside) and other.series.folder != series.folder
        if other.series.prefix == series.prefix
    ]
    completed = series._replace(
        subfolders=tuple(sorted(posixpath.relpath(folder, series.folder or ".") for folder in subfolders)),
        apart=tuple(folder.removeprefix(inside) for folder in apart),
        has_folders=series.has_folders or 2 * sum(not entry.name.suffix for entry in found) > len(found),
    )
    return Sequence(completed, found)
