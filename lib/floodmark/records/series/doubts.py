"""In a project with no series for certain: the folders that may hold one all the same.

Starting `proposals/` beside one of those would be a guess, so the user is asked.
"""

import posixpath
from collections import Counter

from floodmark.config import SeriesConfig
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.series import discovery, entries, folder_names, sequences, signs
from floodmark.records.series.definition import OTHER_DOCUMENTS
from floodmark.records.snapshots import OnDisk, Tree
from floodmark.support import git, regex

_DIGIT = regex.lazy("[0-9]")
_MORE_THAN_CHAPTERS = 40


def folders(project: Project) -> list[str]:
    """The fullest first."""
    snapshot = OnDisk(project)
    counts = Counter(map(_home, _numbered_documents(project, snapshot)))
    homes = sorted((home for home in counts if home is not None), key=lambda home: (-counts[home], home))
    return [home for home in homes if _is_worth_a_look(project, home) and _may_be_a_series(project, home, snapshot)]


def _numbered_documents(project: Project, snapshot: Tree) -> list[str]:
    """In any format. What git ignores is mostly built or downloaded, and raises no doubt."""
    if project.repo:
        paths = git.listed_files(project.repo, "*[0-9]*", untracked=True)
    else:
        paths = list(filter(_DIGIT.search, snapshot.documents(thorough=True)))
    return [path for path in paths if layouts.is_document(path) or path.lower().endswith(OTHER_DOCUMENTS)]


def _home(path: str) -> str | None:
    """The folder of the series that it would belong to, as a numbered file or as part of a numbered folder."""
    for entry in (path, posixpath.dirname(path)):
        folder, filename = posixpath.split(entry)
        if names.parse_stem(filename) or names.parse_loosely(filename):
            return folder_names.home_of(folder)
    return None


def _is_worth_a_look(project: Project, home: str) -> bool:
    if not discovery.belongs_to(project, home):
        return False
    is_look_alike = folder_names.is_of_other_matter(home) or folder_names.is_of_chapters(home)
    return not is_look_alike or folder_names.is_for_records(names.filename_of(home))


def _may_be_a_series(project: Project, home: str, snapshot: Tree) -> bool:
    main = sequences.below(project, SeriesConfig(home), snapshot)[0]
    held = main.series.members(main.series.listing(snapshot)).values()
    numbers = {name.number for name in held}
    if folder_names.suggests_records(names.filename_of(home)):
        return len(numbers) >= 2
    readable = {entry.name.number for entry in main.entries}
    fewest = 2 if home else 3
    if len(readable) < fewest or not signs.are_most_documents(main, snapshot):
        return False
    if len(held) > _MORE_THAN_CHAPTERS or not all(map(entries.is_weak, held)):
        return True
    return not main.series.prefix and signs.have_statuses(main, snapshot)
