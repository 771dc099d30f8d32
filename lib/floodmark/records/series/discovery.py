"""Finding the series that no config lists. One table of evidence tells them from chapters, notes and fixtures."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from floodmark import config
from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.metadata import Metadata
from floodmark.records.names import Name
from floodmark.records.series import entries, folder_names, sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.sequences import Sequence
from floodmark.records.trees import Tree
from floodmark.support import git, regex
from floodmark.support.encoding import plain
from floodmark.support.errors import GitError
from floodmark.support.tally import grouped

_CERTAIN, _IN_DOUBT = 4, 2
"""With so many points a folder is a series, or is named as one that may be."""
_SAMPLE = 10
_MOST_CHAPTERS = 40
_WORTH_A_LOOK = 3
_DIGIT = regex.lazy("[0-9]")
_YEAR = regex.lazy("/(?:19|20)[0-9]{2}")
_TEMPLATE = regex.lazy(r"(?:.*/)?(0+-)?template\.\w+", re.IGNORECASE)


class Candidate:
    """A sequence, and the evidence that it is a series. `home` is the folder in or below which it was found."""

    def __init__(self, snapshot: Tree, sequence: Sequence, home: str, usual: list[str]) -> None:
        self.sequence, self._snapshot, self.home = sequence, snapshot, home
        self.series = series = sequence.series
        self.is_main = not sequence.is_inner
        self._listing = series.listing(snapshot)
        self._names = [entry.name for entry in sequence.entries] or list(series.members(self._listing).values())
        self._numbers = sequence.numbers
        self.is_usual = self.is_main and series.options.dir in usual

    @cached_property
    def points(self) -> int:
        series = self.series
        if series.is_dated:
            return _CERTAIN * (self.is_usual or is_kept_by_a_tool(series) or folder_names.strength(series.folder) == 2)
        if not self._names:
            is_waiting = self.is_usual and not self._unnumbered
            return _CERTAIN * (is_waiting or series.branches_hold_numbers or self.is_the_hosts)
        total = sum(points for points, holds in self._evidence_of_names() if holds)
        if total < _CERTAIN and self._numbers:  # the rest can only add, and takes reading
            total += sum(points for points, holds in self._evidence_of_texts() if holds)
        if total == 1 and sum(map(entries.has_padded_number, self._names)) > 1:  # little else is numbered as `0002` is
            total = _IN_DOUBT
        return total if self.is_usual or is_kept_by_a_tool(series) else self._less_look_alikes(total)

    def _less_look_alikes(self, total: int) -> int:
        """These may have every mark of records, so they are at most asked about."""
        folder, count = self.series.folder, len(self._names)
        if folder_names.is_of_other_matter(folder) or entries.counts_something_else(self.series.prefix):
            return min(total - 3, _IN_DOUBT)
        are_papers_about_records = count > 5 and 10 * len({name.number for name in self._names}) < 7 * count
        return min(total, _IN_DOUBT) if are_papers_about_records and folder_names.strength(folder) < 2 else total

    @property
    def is_certain(self) -> bool:
        return self.points >= _CERTAIN

    @property
    def has_moved(self) -> bool:
        """It has only the stubs that say where its records went."""
        return bool(self._numbers) and all(said.is_pointer for said in self._sample)

    @property
    def is_in_use(self) -> bool:
        return bool(self._names) or self.series.is_dated

    def _evidence_of_names(self) -> Iterator[tuple[int, bool]]:
        series, numbers, first = self.series, self._numbers, self._names[0]
        strength = folder_names.strength(series.folder) if self.is_main or series.folder != self.home else 0
        is_padded = any(map(entries.has_padded_number, self._names))
        is_prefixed = folder_names.suggests_records(series.prefix)
        yield 9, self.is_main and (is_kept_by_a_tool(series) or self.is_the_hosts)
        yield 4, strength == 2  # named for ADRs, decisions or RFCs
        yield 3, strength == 1  # named like `proposals` or `peps`
        yield 3, self.is_usual or (not series.folder and is_padded)
        yield (
            3,
            not strength and folder_names.strength(self.home) > 0 and (1 in numbers or len(self._names) > 1),
        )  # in one
        yield 2, is_prefixed
        yield 1, is_prefixed and 2 * len(numbers) > max(numbers, default=0)  # papers about records name only some
        yield 1, len(numbers) >= 3 or min(numbers, default=2) <= 1
        yield 1, bool(numbers) and len(numbers) >= 2 * len(self._unnumbered)
        yield -2, numbers == {0} or (len(self._names) <= _MOST_CHAPTERS and all(map(entries.is_weak, self._names)))
        is_a_word = first.lead[1:].rstrip("-_ .").islower() and not (is_padded or is_prefixed)
        yield -3, is_a_word and len(self._names) == 1 and bool(self._unnumbered)  # `oauth2.md`, among other notes

    def _evidence_of_texts(self) -> Iterator[tuple[int, bool]]:
        are_several = len(self._numbers) >= 3
        yield 2, are_several and self._has_a_template()
        yield 2, are_several and _nearly_all([bool(said.status) for said in self._sample])
        if not folder_names.suggests_records(self.series.prefix):
            yield 3, _nearly_all([folder_names.suggests_records(said.heading_label) for said in self._sample])

    @property
    def is_the_hosts(self) -> bool:
        return self.series.folder in self._snapshot.project.host.usual_folders

    @cached_property
    def _unnumbered(self) -> list[str]:
        """The documents beside its records, less READMEs, and those that may be another prefix's series."""
        folders = set(self.series.folders)
        own = {entry.path for entry in self.sequence.entries}
        beside = (path for path in self._listing if path not in own and path.rpartition("/")[0] in folders)
        return [path for path in beside if layouts.may_be_a_draft(path) and not _has_a_firm_number(path)]

    def _has_a_template(self) -> bool:
        """One in the folder; or a numbered one beside it, as rust-lang/rfcs has beside its `text/`."""
        folder = self.series.folder
        beside = posixpath.join(posixpath.dirname(folder), "0000-template.md")
        return any(map(_TEMPLATE.fullmatch, self._listing)) or self._snapshot.exists(beside)

    @cached_property
    def _sample(self) -> list[Metadata]:
        paths = sorted(entry.path for entry in self.sequence.entries)
        return self._snapshot.metadata(
            self.series.folder, paths[:: len(paths) // _SAMPLE + 1], f"sample {self.series.prefix}"
        )


def _nearly_all(answers: list[bool]) -> bool:
    return 5 * sum(answers) >= 4 * len(answers)


def _has_a_firm_number(path: str) -> bool:
    name = layouts.name_of(path)
    return name is not None and not entries.is_weak(name)


def is_kept_by_a_tool(series: Series) -> bool:
    """By spec-kit, or by Backlog.md."""
    return series.branches_hold_numbers or folder_names.is_backlog(series.folder)


def usual_folders(project: Project) -> list[str]:
    place = project.root / ".adr-dir"
    pointer = plain(project.read(place)).strip() if place.is_file() and project.may_read(place) else ""
    named = config.inner_folder(pointer) if pointer else None
    return [*project.host.usual_folders, *folder_names.USUAL_FOLDERS, *([] if named is None else [named])]


def candidates(project: Project, snapshot: Tree, homes: Iterable[str], known: list[Sequence]) -> list[Candidate]:
    """What is or may be a series, in and below these folders. No record is in two, nor in one and a `known` one."""
    usual = usual_folders(project)
    taken = {entry.path for one in known for entry in one.entries}
    settled = {folder for one in known for folder in one.series.folders}
    places = {(one.series.folder, one.series.prefix) for one in known}
    found = []
    for one in _each_candidate(snapshot, homes, usual, taken):
        series, paths = one.series, [entry.path for entry in one.sequence.entries]
        if (series.folder, series.prefix) in places or not taken.isdisjoint(paths) or one.points < _IN_DOUBT:
            continue
        is_ours = one.is_usual or one.home == project.only_folder or _is_the_projects(project, series.folder)
        if is_ours and not sequences.is_excluded(project, series.folder):
            found.append(one)
            places.add((series.folder, series.prefix))
            if one.is_certain:
                taken.update(paths)
                settled.update(series.folders)
    # A stray among another series' records is set aside there.
    return [one for one in found if one.is_certain or settled.isdisjoint(_owners(one.series.folder))]


def _each_candidate(snapshot: Tree, homes: Iterable[str], usual: list[str], taken: set[str]) -> Iterator[Candidate]:
    """A record's own folder has none. Only a folder for records speaks for its subfolders."""
    for home in dict.fromkeys(homes):
        numbered = (folder for folder in names.way_down(home) if names.parse_stem(names.filename_of(folder)))
        if all(taken.isdisjoint(layouts.main_documents(snapshot.paths(folder) or ())) for folder in numbered):
            for sequence in sequences.below(snapshot.project, SeriesConfig(home), snapshot):
                if not sequence.is_inner or sequence.series.folder == home or folder_names.strength(home):
                    yield Candidate(snapshot, sequence, home, usual)


def _owners(folder: str) -> list[str]:
    """Itself, and its parent if it is named after a record."""
    parent, name = posixpath.split(folder)
    return (
        [folder, parent] if (numbered := names.parse_stem(name)) and entries.has_padded_number(numbered) else [folder]
    )


def _is_the_projects(project: Project, folder: str) -> bool:
    """Neither a fixture nor a copy, nor part of a project with a config of its own."""
    if folder_names.is_not_the_projects(folder) or sequences.is_excluded(project, folder):
        return False
    return not any(config.is_in(project.root / parent) for parent in names.way_down(folder))


def likely_homes(paths: Iterable[str], *, thorough: bool = False) -> list[str]:
    """The folders that these files make worth a look. Outer ones come first, and decide about their subfolders."""
    weights: Counter[str] = Counter()
    held: dict[str, list[Name]] = {}
    for folder, inside in grouped(paths, lambda path: path.rpartition("/")[0]).items():
        parent, _, own_name = folder.rpartition("/")
        if folder_names.is_for_records(own_name):
            weights[folder] += _WORTH_A_LOOK
        if name := names.parse_stem(own_name):
            held.setdefault(parent, []).append(name)
        filenames = [path[len(folder) :].lstrip("/") for path in inside]
        if _DIGIT.search("".join(filenames)):  # few folders, so the rest cost little
            held.setdefault(folder, []).extend(filter(None, map(names.of_any_file, filenames)))
            weights[folder] += sum(map(names.is_dated, filenames)) if thorough else 0
    for folder, numbered in held.items():
        # Only reading tells chapters from records, so `01` and `02` wait until one is repeated, or nothing is found.
        is_read = thorough or len({(name.prefix, name.key) for name in numbered}) < len(numbered)
        for name in numbered[:: len(numbered) // _MOST_CHAPTERS + 1]:
            weights[folder] += (is_read or not entries.is_weak(name)) + entries.has_padded_number(name)
            weights[folder] += _WORTH_A_LOOK * folder_names.suggests_records(name.prefix)
    homes: Counter[str] = Counter()
    for folder, weight in weights.items():
        if weight or (held.get(folder) and folder_names.strength(folder_names.home_of(folder))):
            homes[folder_names.home_of(folder)] += weight
    worth = (
        home for home, weight in homes.items() if weight + (not home) >= _WORTH_A_LOOK or folder_names.strength(home)
    )
    return sorted(
        home for home in worth if home in folder_names.USUAL_FOLDERS or not folder_names.is_not_the_projects(home)
    )


def signs(project: Project, snapshot: Tree) -> list[str]:
    """The folders that have held records, or are meant to: be those dated, deleted or yet to come."""
    paths = snapshot.about_documents(list)
    with suppress(GitError):  # the survey will say so
        paths += project.repo.from_root(git.files_ever_in(project.repo, project.git_prefix))
    meant = [f"{folder}/tasks" for folder in folder_names.BACKLOGS if snapshot.exists(f"{folder}/config.yml")]
    meant += project.repo.from_root(filter(folder_names.strength, git.submodules(project.repo)))
    documents = {path for path in paths if layouts.is_document(path)}
    dated = likely_homes((path for path in documents if _YEAR.search(path)), thorough=True)
    homes = dict.fromkeys([*meant, *likely_homes(documents), *dated])
    return [home for home in homes if _is_the_projects(project, home) and not folder_names.is_of_other_matter(home)]
