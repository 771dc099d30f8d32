"""Finding the series of a project that configures none, and telling them from chapters, notes and fixtures."""

import posixpath
import re
from collections.abc import Iterable

from floodmark import config
from floodmark.config import SeriesConfig
from floodmark.markup import formats
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.metadata import Metadata
from floodmark.records.series import entries, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.sequences import KNOWN_PREFIXES, Sequence
from floodmark.records.trees import ARCHIVES, OnDisk, Tree
from floodmark.support import regex
from floodmark.support.encoding import plain

_FURNITURE = regex.lazy(r"readme|index|template|agents|claude|contributing", re.IGNORECASE)
_SAMPLE = 10
_NUMBERED_TEMPLATES = ("0000-template", "000-template")

_DIGIT = regex.lazy("[0-9]")


def documents_in(sequence: Sequence, snapshot: Tree) -> list[str]:
    """Those in the folders that hold its records, less READMEs and the like."""
    folders = set(sequence.series.folders)
    inside = (path for path in sequence.series.listing(snapshot) if posixpath.dirname(path) in folders)
    return [path for path in inside if layouts.is_document(path) and not _FURNITURE.search(names.filename_of(path))]


def are_most_documents(sequence: Sequence, snapshot: Tree) -> bool:
    """Those with another prefix may be a series beside this one, so only the unnumbered ones tell against it."""
    unnumbered = [path for path in documents_in(sequence, snapshot) if not _is_plainly_numbered(path)]
    return len({entry.name.number for entry in sequence.entries}) >= 2 * len(unnumbered)


def _is_plainly_numbered(path: str) -> bool:
    name = layouts.name_of(path)
    return name is not None and (name.lead.isupper() or not name.lead)


def has_a_template(sequence: Sequence, snapshot: Tree) -> bool:
    """One in the folder; or a numbered one beside it, as rust-lang/rfcs has beside its `text/`."""
    folder = sequence.series.folder
    inside = [posixpath.join(folder, stem) for stem in (*_NUMBERED_TEMPLATES, "template", "TEMPLATE")]
    beside = [posixpath.join(posixpath.dirname(folder), stem) for stem in _NUMBERED_TEMPLATES]
    return any(snapshot.exists(stem + suffix) for stem in (*inside, *beside) for suffix in formats.SUFFIXES)


def have_statuses(sequence: Sequence, snapshot: Tree) -> bool:
    return _nearly_all([bool(found.status) for found in _sample(sequence, snapshot)])


def are_titled_as_records(sequence: Sequence, snapshot: Tree) -> bool:
    """As in `# ADR-0003: Use a queue`."""
    return _nearly_all([folder_names.suggests_records(found.heading_label) for found in _sample(sequence, snapshot)])


def _sample(sequence: Sequence, snapshot: Tree) -> list[Metadata]:
    paths = sorted(entry.path for entry in sequence.entries)
    return snapshot.metadata(sequence.series.folder, paths[:: max(len(paths) // _SAMPLE, 1)], remember=False)


def _nearly_all(answers: list[bool]) -> bool:
    return 5 * sum(answers) >= 4 * len(answers)


def usual_folders(project: Project) -> list[str]:
    place = project.root / ".adr-dir"
    pointer = plain(project.read(place)).strip() if place.is_file() and project.may_read(place) else ""
    named = config.inner_folder(pointer) if pointer else None
    return [*project.host.usual_folders, *folder_names.USUAL_FOLDERS, *([] if named is None else [named])]


def in_usual_folders(project: Project, snapshot: Tree) -> list[list[Sequence]]:
    """For each of those folders that holds a series: that one, and then the others below it."""
    found = {}
    for folder in usual_folders(project):
        if snapshot.paths(folder) is None or sequences.is_excluded(project, folder):
            continue
        main, *others = sequences.below(project, SeriesConfig(folder), snapshot)
        if folder in project.host.usual_folders or _fills_a_usual_folder(main, snapshot):
            found[main.series.folder] = [main, *further(project, folder, others, snapshot)]
    return list(found.values())


def elsewhere(project: Project, snapshot: Tree, known: list[Sequence], *, thorough: bool = False) -> list[Sequence]:
    """The series in folders of any other name. A lone record in a folder whose name says nothing is a last resort."""
    found = list(known)
    lone: list[Sequence] = []
    passed_over: list[Sequence] = []
    for home in _candidates(project, snapshot.documents(thorough=thorough), known):
        if any(home in one.series.folders for one in found):
            continue
        main, *others = sequences.below(project, SeriesConfig(home), snapshot)
        if _is_series(project, home, main, snapshot):
            is_lone = len(main.entries) == 1 and not _is_named(home)
            (lone if is_lone else found).append(main)
        else:
            passed_over.append(main)
        found += further(project, home, _not_among(found, others), snapshot)
    if isinstance(snapshot, OnDisk):
        for one in found:
            _note_what_may_share_its_numbers(project, one, passed_over)
    return found[len(known) :] if found else lone


def _note_what_may_share_its_numbers(project: Project, own: Sequence, passed_over: list[Sequence]) -> None:
    """As where records are moved to a folder for each release. Papers about them would repeat their numbers."""
    series = own.series
    numbers = {entry.name.number for entry in own.entries}
    folders = []
    for other in passed_over:
        if series.prefix and other.series.prefix == series.prefix and _are_side_by_side(series, other.series):
            theirs = {entry.name.number for entry in other.entries}
            if 2 * len(theirs - numbers) > len(theirs):
                folders.append(other.series.folder)
    if folders:
        project.note(
            f"the {series.prefix.upper()} numbers in {', '.join(folders)} were not counted; "
            f"if they share the sequence of {series.place}, name those folders in its `also` in the config"
        )


def _are_side_by_side(one: Series, other: Series) -> bool:
    return other.folder not in one.folders and posixpath.dirname(one.folder) == posixpath.dirname(other.folder)


def _not_among(found: list[Sequence], others: list[Sequence]) -> list[Sequence]:
    taken = {(one.series.folder, one.series.prefix) for one in found}
    return [one for one in others if (one.series.folder, one.series.prefix) not in taken]


def further(project: Project, home: str, others: Iterable[Sequence], snapshot: Tree) -> list[Sequence]:
    """Which of the sequences beside a folder's own are series too. Only a folder for records vouches for subfolders."""
    near = [one for one in others if _is_named(home) or one.series.folder == home]
    return [one for one in near if _is_series(project, home, one, snapshot, is_main=False)]


def is_kept_by_a_tool(series: Series) -> bool:
    """By spec-kit, or by Backlog.md."""
    return series.branches_hold_numbers or folder_names.is_backlog(series.folder)


def _is_named(home: str) -> bool:
    return folder_names.suggests_records(names.filename_of(home)) or folder_names.is_backlog(home)


def in_the_root(project: Project, snapshot: Tree) -> list[list[Sequence]]:
    """The root holds all sorts of files, so only unmistakable names make it a series."""
    main, *others = sequences.below(project, SeriesConfig(""), snapshot)
    documents = [entry.name for entry in main.entries if entry.name.suffix]
    if len(documents) < 3 and all(entry.folder not in ("", *ARCHIVES) for entry in main.entries):
        return []
    is_known = documents and main.series.prefix in KNOWN_PREFIXES
    if is_known or any(map(entries.has_padded_number, documents)):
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
        elif _DIGIT.search(own_name) and folder_names.is_for_records(names.filename_of(posixpath.dirname(folder))):
            weights.setdefault(posixpath.dirname(folder), 0)
        if _DIGIT.search(own_name) or _DIGIT.search("".join(by_folder[folder])):  # few folders, so the rest cost little
            for place in filter(None, (layouts.split(posixpath.join(folder, name)) for name in by_folder[folder])):
                weights[place.folder] = weights.get(place.folder, 0) + _weight(place.name)
    return weights


def _weight(name: names.Name) -> int:
    """Three are worth a look: three records with a firm number, two with a padded one, or one that is called an ADR."""
    if folder_names.suggests_records(name.prefix):
        return 3
    if entries.has_padded_number(name):
        return 2
    return 0 if entries.is_weak(name) else 1


def _is_worth_a_look(project: Project, home: str, weight: int) -> bool:
    if weight < 3 and not _is_named(home):
        return False
    return belongs_to(project, home) and not folder_names.is_of_other_matter(home)


def belongs_to(project: Project, home: str) -> bool:
    if folder_names.is_not_the_projects(home) or sequences.is_excluded(project, home):
        return False
    parents = (home.rsplit("/", depth)[0] for depth in range(home.count("/") + 1))
    return not home or not any(config.is_in(project.root / parent) for parent in parents)  # a project of its own


def _fills_a_usual_folder(main: Sequence, snapshot: Tree) -> bool:
    """Whether a usual folder is a series: it has records or is empty, and is not mostly unnumbered."""
    series = main.series
    if series.is_dated or (main.entries and series.prefix in ("", *KNOWN_PREFIXES)):
        return True
    if not main.entries and series.members(series.listing(snapshot)):
        return folder_names.is_for_records(names.filename_of(series.folder)) or not documents_in(main, snapshot)
    return 2 * len(main.entries) >= len(documents_in(main, snapshot))


def _is_series(project: Project, home: str, sequence: Sequence, snapshot: Tree, *, is_main: bool = True) -> bool:
    series = sequence.series
    if _is_passed_over(project, home, series.folder):
        return False
    firm = [entry.name.number for entry in sequence.entries if not entries.is_weak(entry.name)]
    if is_main and _is_vouched_for(sequence, snapshot):
        return True
    if not firm or _are_often_repeated(firm):
        return False
    if _is_named(home):
        return min(firm) <= 1 or (len(firm) >= 2 and len(sequence.entries) >= 3)
    return _is_unmistakable(sequence, firm, snapshot)


def _is_passed_over(project: Project, home: str, folder: str) -> bool:
    inner = folder[len(home) :]
    is_look_alike = folder_names.is_not_the_projects(inner) or folder_names.is_of_other_matter(inner)
    return is_look_alike or sequences.is_excluded(project, folder)


def _are_often_repeated(numbers: list[int]) -> bool:
    """As in notes *about* records."""
    return len(numbers) > 5 and 10 * len(set(numbers)) < 7 * len(numbers)


def _is_vouched_for(main: Sequence, snapshot: Tree) -> bool:
    """By the tool that keeps it, or by a folder that could hardly hold anything else."""
    series = main.series
    if is_kept_by_a_tool(series):
        return True
    if not folder_names.is_for_records(names.filename_of(series.folder)):
        return _is_named(series.folder) and len(main.entries) >= 3 and _all_look_like_records(main, snapshot)
    if main.entries:
        return _has_more_than_a_stray(main, snapshot)
    return series.is_dated or bool(series.members(series.listing(snapshot)))


def _all_look_like_records(sequence: Sequence, snapshot: Tree) -> bool:
    """Whether the files have statuses, which in `proposals/` tells `07-slug.md` from a chapter."""
    numbers = [entry.name.number for entry in sequence.entries]
    is_plain = not sequence.series.prefix and not _are_often_repeated(numbers)
    return is_plain and are_most_documents(sequence, snapshot) and have_statuses(sequence, snapshot)


def _has_more_than_a_stray(sequence: Sequence, snapshot: Tree) -> bool:
    if len(sequence.entries) >= 3 or not all(entries.is_weak(entry.name) for entry in sequence.entries):
        return True
    return not sequence.series.prefix and are_most_documents(sequence, snapshot)


def _is_unmistakable(sequence: Sequence, firm: list[int], snapshot: Tree) -> bool:
    """In a folder whose name says nothing, the records have to."""
    series = sequence.series
    if not series.folder:
        return len(firm) >= 3 and _is_a_series_in_the_root(sequence, snapshot)
    is_dense = 2 * len(firm) >= max(firm)
    if is_dense and folder_names.suggests_records(series.prefix):
        return True
    if len(firm) < 2 or not are_most_documents(sequence, snapshot):
        return False
    return _have_the_marks_of_records(sequence, len(firm), snapshot)


def _is_a_series_in_the_root(sequence: Sequence, snapshot: Tree) -> bool:
    """`bip-0009` is, and `ISSUE-2-NOTES` is not."""
    prefix = sequence.series.prefix
    is_padded = any(entries.has_padded_number(entry.name) for entry in sequence.entries)
    return bool(prefix) and (is_padded or folder_names.suggests_records(prefix) or have_statuses(sequence, snapshot))


def _have_the_marks_of_records(sequence: Sequence, count: int, snapshot: Tree) -> bool:
    if count >= 3 and has_a_template(sequence, snapshot):
        return True
    return (count >= 4 and have_statuses(sequence, snapshot)) or are_titled_as_records(sequence, snapshot)
