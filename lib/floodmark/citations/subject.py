"""The record whose citations are wanted, what else its number could mean, and what is found of it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from floodmark.citations.texts import Text
from floodmark.project import Project
from floodmark.records import layouts, names, series
from floodmark.records.layouts import Place
from floodmark.records.names import Name, is_within
from floodmark.records.series.definition import Series
from floodmark.records.series.folder_names import USUAL_FOLDERS
from floodmark.records.store import Inventory, Record
from floodmark.support import git
from floodmark.support.tally import grouped

if TYPE_CHECKING:
    from floodmark.numbering.survey import Survey

_HOLDS_RECORDS = re.compile(r"adr|decision|rfc|proposal", re.IGNORECASE)
_HOSTED = re.compile(r"^(?!file)\w+://|@")


class Subject(NamedTuple):
    series: Series
    path: str
    own: dict[str, Name]
    """Its path, and those of the translations and addenda that move with it."""
    others: dict[str, Name]
    """Every other file that has, or had, its number."""
    labels: tuple[str, ...]
    exists: Callable[[str], bool]
    titles: dict[str, str]
    """Of the records at its number that are in this tree, by path."""
    hosted_as: tuple[str, ...]
    """The repository's `owner/name` on its hosts, if it has any."""
    ceiling: int
    """A number above this is far above the series' mark, and so is another body's."""
    named_after: tuple[str, ...] = ()
    """The files and folders that are no records, but have its number in their names."""

    @property
    def name(self) -> Name:
        return self.own[self.path]

    def owns(self, path: str) -> bool:
        """Whether a file is the record, or part of it."""
        return any(is_within(path, layouts.entry_of(*own)) for own in self.own.items())

    def rival_owns(self, path: str) -> bool:
        return any(is_within(path, layouts.entry_of(*other)) for other in self.others.items())


class Subjects:
    """A series' records as subjects. `drafts` are those that wait for a number."""

    def __init__(self, inventory: Inventory, survey: "Survey", drafts: Sequence[Record] = ()) -> None:
        self._inventory = inventory
        self._records = grouped([*inventory.records, *drafts], lambda record: record.key)
        here = [*inventory.held.items(), *((draft.path, draft.name) for draft in drafts)]
        elsewhere = [item for held in (survey.history, *survey.siblings.values()) for item in held.items()]
        self._here, self._elsewhere = (grouped(items, lambda item: item[1].key) for items in (here, elsewhere))
        self._hosted_as = repository_names(survey.project)
        self._ceiling = survey.mark + survey.project.config.outlier_gap

    def of(self, record: Record) -> Subject:
        """It may be a record under a name that it once had."""
        key, inventory = record.key, self._inventory
        here = dict(self._here.get(key, ()))
        beside, entry = names.companions(here.values()), record.entry
        own = {record.path: record.name}
        own |= {
            path: name
            for path, name in here.items()
            if beside.get(name) == record.name or layouts.entry_of(path, name) == entry
        }
        others = {path: name for path, name in self._elsewhere.get(key, ()) if name not in own.values()}
        others |= {path: name for path, name in here.items() if path not in own}
        titles = {one.path: one.title for one in (*self._records.get(key, ()), record)}
        exists = inventory.snapshot.exists
        return Subject(
            record.series, record.path, own, others, inventory.labels, exists, titles, self._hosted_as, self._ceiling
        )


class Certainty(Enum):
    CERTAIN = "it is this record"
    KEY = "it stands beside this record's path"
    SHORT = "it is whichever record had the number when the line was written"
    DOUBTFUL = "it may not be a citation at all"
    FOREIGN = "this file also cites numbers far above the series', so it may be another body's"
    RIVAL = "it is another record with this number"
    ANOTHER = "it is something else"


class Mention(NamedTuple):
    """The span of the number alone."""

    start: int
    end: int
    certainty: Certainty
    name: Name | None = None
    """The record's name that the number is part of, if one is spelled out."""
    tail_length: int = 0
    """How much of that name follows the number as written, less its suffix."""
    named: str = ""
    """The file or folder of `named_after` that it is part of the name of, if any."""


class Cited(NamedTuple):
    """A line, counted from 1, and its mentions. Their spans are within the line."""

    file: Text
    number: int
    text: str
    mentions: list[Mention]
    around: str
    """The lines before and after it, unless they have mentions of their own."""

    @property
    def key(self) -> tuple[str, int]:
        return self.file.path, self.number

    def has(self, *certainties: Certainty) -> bool:
        return any(mention.certainty in certainties for mention in self.mentions)


def namesake_folders(project: Project, ours: Series, name: Name, paths: Iterable[str]) -> list[str]:
    """Other folders that have a record with this number and label, such as another package's ADRs."""
    alike = [
        one
        for one in layouts.places(paths)
        if one.name.key == name.key and ours.admits(one.name) and not ours.covers(one.path)
    ]
    labels = {one.folder: one.labels for one in reversed(series.find(project) if alike else [])}

    def is_cited_alike(place: Place) -> bool:
        if place.folder in labels:
            return not set(ours.labels).isdisjoint(labels[place.folder])
        beside = filter(None, map(names.parse, project.list_folder(project.locate(place.folder))))
        # Alone, or as a folder, `adr-0012-spike` is only named after our record.
        counts_on = any(other.prefix == place.name.prefix != "" and other.number != name.number for other in beside)
        return bool(_HOLDS_RECORDS.search(names.filename_of(place.folder))) or (counts_on and not place.inner)

    return sorted({place.folder for place in filter(is_cited_alike, alike)})


def as_near_as_ours(path: str, ours: str, namesakes: Iterable[str]) -> str | None:
    """A namesake folder that a short citation in this file could just as well mean."""
    return next((folder for folder in namesakes if _nearness(path, folder) >= _nearness(path, ours)), None)


def _nearness(path: str, folder: str) -> tuple[bool, int]:
    # The part of the project that a series serves, with its slash: `pkg/` for `pkg/docs/adr`.
    usual = [tail for tail in USUAL_FOLDERS if f"/{folder}".endswith(f"/{tail}")]
    home = folder.removesuffix(max(usual, key=len, default=names.filename_of(folder)))
    return posixpath.dirname(path) == folder, len(home) if path.startswith(home) else -1


def repository_names(project: Project) -> tuple[str, ...]:
    """`owner/name` for each remote on a host, which is how a URL shows that it is about this repository."""
    urls = (url.lower().rstrip("/").removesuffix(".git") for url, _ in git.remotes(project.repo).values())
    return tuple("/".join(re.split("[/:]", url)[-2:]) for url in urls if _HOSTED.search(url))
