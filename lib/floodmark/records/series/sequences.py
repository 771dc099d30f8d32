"""Telling apart the sequences below one folder: by prefix, and by subfolders that restart the count."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import layouts, names, scheme
from floodmark.records.series import entries, folder_names
from floodmark.records.series.definition import Series
from floodmark.records.series.entries import NumberedPath
from floodmark.records.trees import Tree
from floodmark.support.tally import grouped, is_mostly

KNOWN_PREFIXES = ("prop", "adr", "rfc")


class Sequence(NamedTuple):
    series: Series
    entries: list[NumberedPath]
    """The readable ones."""
    is_inner: bool = False
    """It lies in the folder that was looked at, but is not that folder's own."""

    @property
    def numbers(self) -> set[int]:
        return {entry.name.number for entry in self.entries}

    def may_share_with(self, other: "Sequence") -> bool:
        """Whether it lies beside another, is numbered alike, and the two hardly ever repeat a number."""
        one, two = self.series, other.series
        # A folder that is named for a stage goes by its parent.
        is_beside = posixpath.dirname(one.folder) in (posixpath.dirname(two.folder), two.folder)
        if one.is_listed or one.prefix != two.prefix or not is_beside:
            return False
        ours, theirs = self.numbers, other.numbers
        fewer = min(len(ours), len(theirs))
        if fewer < 2 or 10 * len(ours & theirs) > fewer or 1 in ours & theirs:
            return False
        widths = [{len(entry.name.digits) for entry in each.entries} for each in (self, other)]
        they_meet = min(ours) <= max(theirs) + 1 and min(theirs) <= max(ours) + 1
        return bool(one.prefix) or (they_meet and not widths[0].isdisjoint(widths[1]))


def short_name(folder: str) -> str:
    return names.filename_of(folder).lstrip(".") or "records"


def is_excluded(project: Project, folder: str) -> bool:
    patterns = (pattern.strip("/") for pattern in project.config.exclude)
    return any(fnmatchcase(f"{folder}/", f"{pattern}/*") for pattern in patterns)


def below(project: Project, options: SeriesConfig, snapshot: Tree, *, listed_as: str = "") -> list[Sequence]:
    """The folder's own sequence, which may be empty, and then every other one in it or below it.

    One that the config lists, under the name `listed_as`, loses no subfolder to a guess.
    """
    blank = _series(project, _real_folder(project, options.dir), "", options)
    beside = (*folder_names.beside(blank.folder), *_from(blank, options.also), *_annexes(blank.folder, snapshot))
    blank = blank._replace(
        name=listed_as or short_name(options.dir), beside=tuple(dict.fromkeys(beside)), is_listed=bool(listed_as)
    )
    listing = blank.listing(snapshot)
    every = entries.below(posixpath.commonpath(blank.folders), listing)
    below = {entry.folder for entry in every} - set(blank.folders)
    starting = {folder_names.home_of(entry.folder) for entry in every if entry.name.number <= 1}
    nested = [other.dir for _, other in project.config.series if other.dir.startswith(f"{options.dir}/")]
    apart = {*nested, *(folder for folder in below if _is_apart(project, blank, folder, nested, starting))}
    every = [entry for entry in every if entry.folder not in apart and (blank.folder or blank.reaches(entry.folder))]
    readable = [entry for entry in every if entry.is_readable]
    main = with_prefix(blank, readable or every)
    if main.folder not in project.host.usual_folders and _is_named_by_date(main, listing, readable):
        return [Sequence(main._replace(is_dated=True), [])]
    if below and not listed_as:
        apart.update(_accompanying_folders(main, readable))
        readable = [entry for entry in readable if entry.folder not in apart]
    main = main._replace(apart=_from(main, apart))
    if main.scheme.prefix or not readable:
        reached = set(filter(main.reaches, {entry.folder for entry in readable}))
        return [Sequence(main, [entry for entry in readable if entry.folder in reached and main.admits(entry.name)])]
    sequences = _split(project, main, readable)
    return [_completed(sequence, sequences) for sequence in sequences]


def _is_apart(project: Project, series: Series, folder: str, nested: list[str], starting: set[str]) -> bool:
    """By the config's word. Without that, if it is for examples or images, or is named for records of its own."""
    if is_excluded(project, folder) or any(names.is_within(folder, other) for other in nested):
        return True
    home = folder_names.home_of(folder)
    is_its_own = home in starting and folder_names.strength(home) > folder_names.strength(series.folder)
    return not series.is_listed and (is_its_own or folder_names.is_aside(folder.removeprefix(series.folder)))


def _from(series: Series, folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(posixpath.relpath(folder, series.folder or ".") for folder in folders))


def _is_named_by_date(series: Series, listing: list[str], readable: list[NumberedPath]) -> bool:
    if readable:
        return len(readable) > 1 and all(names.may_be_a_date(entry.name) for entry in readable)
    if series.options.scheme == "proposal":
        return False
    inner = (path.removeprefix(series.folder) for path in listing if layouts.is_document(path))
    dated = [path for path in inner if any(map(names.is_dated, path.split("/")))]
    return len(dated) > (1 if series.scheme.prefix else 0)  # a note may be all that is left among proposals


def _annexes(folder: str, snapshot: Tree) -> Iterator[str]:
    """`adr-archive` shares the sequence of `adr`, unless both count from 1."""
    for annex in folder_names.annexes(folder):
        both = posixpath.normpath(f"{folder}/{annex}"), folder
        if snapshot.paths(both[0]) and not all(
            _has_a_first(entries.below(one, snapshot.paths(one) or ())) for one in both
        ):
            yield annex


def _accompanying_folders(series: Series, found: list[NumberedPath]) -> list[str]:
    """Translations or working papers, which mostly repeat numbers. Of two languages, the fuller is the original."""
    numbers: dict[str, set[int]] = {}
    for entry in found:
        numbers.setdefault(entry.folder, set()).add(entry.name.number)
    named = [folder for folder in numbers if folder_names.may_accompany(folder.removeprefix(series.folder))]
    accompanying = []
    for folder in sorted(named, key=lambda one: (max(numbers[one]), names.filename_of(one) == "en", one)):
        own = numbers.pop(folder)
        if 2 * len(own & set().union(*numbers.values())) > len(own):
            accompanying.append(folder)
        else:
            numbers[folder] = own
    return accompanying


def with_prefix(series: Series, found: list[NumberedPath]) -> Series:
    prefix = (
        scheme.named(series.options.scheme or "numbered").prefix
        or series.options.prefix.lower()
        or _likely_prefix(series, found)
    )
    return series._replace(prefix=prefix, labels=(prefix or folder_names.label_of(series.options.dir),))


def _likely_prefix(series: Series, found: list[NumberedPath]) -> str:
    """The prefix that most records have, preferring those in the folder itself."""
    if found:
        folders = series.folders
        return _commonest_prefix([entry for entry in found if entry.folder in folders] or found)
    if short_name(series.options.dir).lower() == "proposals" and not series.options.scheme:
        return "prop"
    return ""


def _commonest_prefix(found: list[NumberedPath]) -> str:
    """The prefix with most records. A known one, or none at all, wins unless it is clearly rarer."""
    votes = Counter(entry.name.prefix for entry in found)
    commonest = max(sorted(votes), key=votes.__getitem__)
    known = [prefix for prefix in ("", *KNOWN_PREFIXES) if 3 * votes[prefix] >= votes[commonest]]
    # Records 1 and 2, both with the prefix and without, make two series.
    first = Counter(
        prefix for prefix, number in {(entry.name.prefix, entry.name.number) for entry in found} if number in (1, 2)
    )
    if not known and first[""] == first[commonest] == 2:
        return ""
    return max(known, key=lambda prefix: (votes[prefix], prefix), default=commonest)


def _series(project: Project, folder: str, prefix: str, options: SeriesConfig) -> Series:
    key = (project.git_prefix + folder).rstrip("/")
    series = Series(short_name(folder), folder, key, prefix, (prefix or folder_names.label_of(folder),), options)
    if short_name(folder) == "specs" and (project.root / posixpath.dirname(folder) / ".specify").is_dir():
        return series._replace(has_folders=True, branches_hold_numbers=True)  # spec-kit
    return series


def _real_folder(project: Project, folder: str) -> str:
    """The folder with symlinks followed, since git knows its files only by their real path."""
    real = os.path.realpath(project.root / folder)
    if not real.startswith(f"{project.root}{os.sep}"):
        return folder
    return os.path.relpath(real, project.root).replace(os.sep, "/")


def _split(project: Project, main: Series, found: list[NumberedPath]) -> list[Sequence]:
    families = _by_prefix(main, found)
    own, parts = _by_count(main, families.pop(main.prefix))
    for family in families.values():
        shared, restarted = _by_count(main, family)
        parts += [*restarted, shared]
    inner = [_inner(project, part) for part in parts if part]
    # A folder that only gathers series has none of its own.
    if (
        inner
        and not main.is_listed
        and (not own or (families and _inner(project, own).series.folder not in main.folders))
    ):
        return [*([_inner(project, own)] if own else []), *inner]
    return [Sequence(main, own), *inner]


def _by_prefix(main: Series, found: list[NumberedPath]) -> dict[str, list[NumberedPath]]:
    """The entries grouped by prefix. In the main folder, a missing or added prefix counts as a misspelling."""
    folders = main.folders
    families: dict[str, list[NumberedPath]] = {main.prefix: []}
    for entry in found:
        prefix = entry.name.prefix
        if prefix != main.prefix and (main.is_listed or entry.folder in folders) and main.admits(entry.name):
            prefix = main.prefix
        families.setdefault(prefix, []).append(entry)
    return families


def _inner(project: Project, part: list[NumberedPath]) -> Sequence:
    folder = posixpath.commonpath(list({entry.folder for entry in part}))
    return Sequence(_series(project, folder, part[0].name.prefix, SeriesConfig(folder)), part, is_inner=True)


def _by_count(main: Series, family: list[NumberedPath]) -> tuple[list[NumberedPath], list[list[NumberedPath]]]:
    """Split the entries with one prefix into those that share a count, and each subfolder that restarts it."""
    # An archive, or another stage, follows its parent's count.
    counting = {
        folder: posixpath.dirname(folder)
        for folder in {entry.folder for entry in family}
        if folder_names.is_stage(names.filename_of(folder))
    }
    counting |= dict.fromkeys(main.folders, main.folder)
    groups = grouped(family, lambda entry: counting.get(entry.folder, entry.folder))
    shared = groups.pop(main.folder, [])
    if not groups:
        return shared, []
    several_start = not main.is_listed and _count_separately([shared, *groups.values()])
    is_firm = not all(entries.is_weak(entry.name) for entry in family)
    restarted = []
    for group in groups.values():
        if (several_start and _has_a_first(group)) or (is_firm and all(entries.is_weak(entry.name) for entry in group)):
            restarted.append(group)
        else:
            shared += group
    return shared, restarted


def _count_separately(groups: list[list[NumberedPath]]) -> bool:
    """Several start at 1. If those go on without sharing another number, the 1 is only a duplicate."""
    later = [{entry.name.number for entry in group} - {0, 1} for group in groups if _has_a_first(group)]
    if len(later) < 2:
        return False
    return not all(later) or len(set().union(*later)) < sum(map(len, later))


def _has_a_first(group: list[NumberedPath]) -> bool:
    return any(entry.name.number == 1 for entry in group)


def _completed(sequence: Sequence, every: list[Sequence]) -> Sequence:
    """The sequence with its subfolders and layout filled in, from its entries and the other sequences."""
    series, found, _ = sequence
    alike = {other.series.folder for other in every if other.series.prefix in (series.prefix, *series.labels)}
    inside = [folder for folder in alike - {series.folder} if folder.startswith(posixpath.join(series.folder, ""))]
    completed = series._replace(
        subfolders=_from(series, {entry.folder for entry in found} - set(series.folders)),
        apart=series.apart if series.is_listed else (*series.apart, *_from(series, inside)),
        has_folders=series.has_folders or is_mostly([not entry.name.suffix for entry in found]),
    )
    return sequence._replace(series=completed)
