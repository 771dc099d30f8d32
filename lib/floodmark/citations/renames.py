"""Whether two files are one record, and where a record went. git alone would take two stubs for a rename."""

import functools
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, metadata, names, store
from floodmark.records.layouts import Place
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory
from floodmark.support import cache, git
from floodmark.support.encoding import plain
from floodmark.support.errors import GitError
from floodmark.support.git.log import Rename
from floodmark.support.tally import grouped

_NEIGHBOURS = 3
_FEWEST_WORDS = 50


class RecordText(Document):
    """A record's text, taken apart once however many others it is compared with. Empty if it could not be read."""

    def __init__(self, path: str, text: str, boilerplate: Collection[str] = ()) -> None:
        super().__init__(path, text)
        self._boilerplate = boilerplate

    @cached_property
    def said(self) -> metadata.Metadata:
        return metadata.extract(self.text.encode("utf-8", "replace"), self.path)

    @cached_property
    def gist(self) -> tuple[str, ...]:
        """Its title, and the words below that. Empty if it has none below."""
        words = self.text[self.title.end if self.title else self.head.body :].split()
        return (self.said.title, *words) if words else ()

    def is_copy_of(self, other: "RecordText", old: int = 0, new: int = 0) -> bool:
        """Of two with one slug: the same but for those numbers, or half the word trigrams of 50 words of their own."""
        mine, theirs = self._trigrams, other._trigrams
        return self.is_renumbered_as(other, old, new) or 4 * len(mine & theirs) >= len(mine) + len(theirs) > 0

    def is_renumbered_as(self, other: "RecordText", old: int, new: int) -> bool:
        """The two are the same, however short, but for spacing and those two numbers."""
        number = re.compile(rf"(?<![0-9])0*(?:{old}|{new})(?![0-9])")
        return number.sub("N", self.text).split() == number.sub("N", other.text).split() != []

    @cached_property
    def _trigrams(self) -> set[object]:
        lines = self.markup.masked(self.body, code=False).split("\n")
        own = (line for line in lines if line.strip() not in self._boilerplate and not line.startswith("#"))
        words = re.findall(r"\w+", " ".join(own).lower())
        return set(pairwise(pairwise(words)) if len(words) >= _FEWEST_WORDS else ())


class TextReader:
    def __init__(self, inventory: Inventory) -> None:
        self._project, self._inventory = inventory.snapshot.project, inventory

    def here(self, paths: Collection[str]) -> dict[str, RecordText]:
        texts = self._inventory.snapshot.texts(paths)
        return {path: RecordText(path, text, self._template) for path, text in texts.items()}

    def in_git(self, documents: Mapping[str, str]) -> dict[str, RecordText]:
        """`documents` gives git's name for each path's text. A text that cannot be had is like no other."""
        project, data = self._project, {}
        try:
            data = dict(git.read(project.repo, documents, project.config.remote_timeout))
        except GitError as error:
            project.note(f"records on other refs are compared by name alone, since {error.message}")
        return {path: RecordText(path, plain(data.get(path, b"")), self._template) for path in documents}

    def mistaken(self, renames: list[Rename]) -> set[Rename]:
        """The renames that git got wrong. A real one keeps its slug, its bytes, or most of the record's own words."""
        doubtful = [one for one in renames if one.old_blob != one.new_blob and _has_another_slug(one)]
        if not doubtful:
            return set()
        snapshot, prefix = self._inventory.snapshot, self._project.git_prefix
        blobs = self.in_git(
            {blob: blob for one in doubtful for blob in (one.old_blob, one.new_blob) if blob.strip("0")}
        )
        # The template's words are nobody's own, nor are those of all the latest records that were never renamed.
        renamed = {one.new.removeprefix(prefix) for one in renames}
        others = [record.path for record in self._inventory.records if record.path not in renamed][-_NEIGHBOURS:]
        usual = _words(" ".join(self._template)).union(
            set.intersection(*map(_words, snapshot.texts(others).values() or [""]))
        )
        found = set()
        for one in doubtful:
            own = _words(blobs[one.old_blob].text) - usual
            # git may name a blob that it was never given, for a file that was edited after `git mv`.
            after = (one.new_blob in blobs and blobs[one.new_blob].text) or snapshot.text(one.new.removeprefix(prefix))
            if 2 * len(own & _words(after)) <= len(own):
                found.add(one)
        return found

    @cached_property
    def _template(self) -> set[str]:
        from floodmark.records import templates

        return set(map(str.strip, templates.usual_text(self._project, self._inventory.series).split("\n")))


def _has_another_slug(rename: Rename) -> bool:
    old = layouts.name_of(rename.old)
    new = layouts.name_of(rename.new)
    return bool(old and new and old.slug and old.slug != new.slug)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text.lower()))


class Trail(NamedTuple):
    """What there is in place of a path that does not exist. All are paths from the root."""

    destination: str
    """Empty unless there is one right answer."""
    alike: list[str]
    """What has its slug, and what git says that it became."""
    at_number: list[str]


class Renames:
    """Make one for many links. It reads nothing until it is asked, and then asks git only once."""

    def __init__(self, inventory: Inventory, every_series: Iterable[Series] = ()) -> None:
        """Links into the other series are followed too, in the inventory's snapshot."""
        self._project, self._inventory = inventory.snapshot.project, inventory
        self._every_series = list(dict.fromkeys((inventory.series, *every_series)))
        self._listed = functools.cache(self._list)

    def trail(self, path: str, source: str = "") -> Trail:
        """A record that replaced another under the same slug is not where its own link, in `source`, leads."""
        for series in self._every_series:
            lost = place_in(series, path)
            if not (lost and series.admits(lost.name)):
                continue
            inventory, by_slug = self._listed(series)
            namesakes = by_slug.get(lost.name.slug, [])
            renamed = self._existing(self._renamed.get(lost.path, ()))
            same = self._existing(_counterpart(lost, place) for place in _same_among(namesakes, lost.name))
            agreed = set(same or renamed).intersection(renamed or same)
            alike = self._existing({*renamed, *(_counterpart(lost, place) for place in namesakes)} - {source})
            destination = "".join(agreed - {source}) if len(agreed) == 1 >= len(renamed) else ""
            return Trail(
                destination, alike, [one.path for one in inventory.by_key.get(lost.name.key, []) if one.path != source]
            )
        return Trail("", [], [])

    def _list(self, series: Series) -> tuple[Inventory, dict[str, list[Place]]]:
        """A series' inventory, and its files by slug. A translation has a slug of its own, but a pointer has not."""
        inventory = self._inventory
        if series != inventory.series:
            inventory = store.load(self._project, series, inventory.snapshot)
        slugs = {record.name.slug for record in inventory.records}
        paths = [record.path for record in inventory.records]
        paths += [path for path, name in inventory.held.items() if name.slug not in slugs]
        return inventory, grouped(layouts.places(paths), lambda place: place.name.slug) | {"": []}

    def _existing(self, paths: Iterable[str]) -> list[str]:
        return sorted(path for path in set(paths) if exists_in(self._inventory, path))

    @cached_property
    def _renamed(self) -> dict[str, set[str]]:
        """Each former path, and the last one of each file that has had it. A folder goes where its document does."""
        latest: dict[str, str] = {}
        found: dict[str, set[str]] = {}
        for old, new in self._renames():
            latest[old] = latest.get(new, new)
            if not latest[old]:
                continue
            found.setdefault(old, set()).add(latest[old])
            before = layouts.split(old)
            after = layouts.split(latest[old])
            if before and after and before.inner:
                found.setdefault(before.entry, set()).add(after.entry)
        return found

    def _renames(self) -> list[tuple[str, str]]:
        """Each old path and its new one, which is empty if the file was removed and another took its place."""
        project = self._project
        pathspecs = sorted(pathspec for series in self._every_series for pathspec in series.pathspecs)
        try:
            if not (head := git.commit_of(project.repo, "HEAD")):
                return []
            found = git.uncommitted_renames(project.repo, pathspecs) + _committed(project, head, pathspecs)
        except GitError as error:
            lacking = "this partial clone lacks the old contents by which git tells a rename"
            project.note(f"links are followed by slug alone, since {lacking if 'promisor' in error.message else error}")
            return []
        mistaken, prefix = TextReader(self._inventory).mistaken(found), project.git_prefix
        return [
            (one.old.removeprefix(prefix), "" if one in mistaken else one.new.removeprefix(prefix)) for one in found
        ]


def place_in(series: Series, path: str) -> Place | None:
    """The record that a path would be, or be part of, if it were one of this series'."""
    for entry in names.way_down(path) if series.has_folders else ():
        folder, filename = posixpath.split(entry)
        is_a_file = entry == path and posixpath.splitext(filename)[1][1:].isalpha()
        if not is_a_file and folder in series.folders and (name := names.parse_stem(filename)):
            return Place(folder, name, path[len(entry) + 1 :])
    return layouts.split_draft(path) if series.covers(path) else None


def exists_in(inventory: Inventory, path: str) -> bool:
    """Also a folder, which git knows only by its files."""
    snapshot = inventory.snapshot
    if path in inventory.held or snapshot.exists(path):
        return True
    return not layouts.is_document(path) and bool(snapshot.paths(path))


def _same_among(namesakes: list[Place], lost: Name) -> list[Place]:
    """The files with the lost slug that can be the same record. Another number needs the same time too."""
    at_its_number = [place for place in namesakes if place.name.key == lost.key]
    return at_its_number or [place for place in namesakes if place.name.words == lost.words]


def _counterpart(lost: Place, found: Place) -> str:
    """The path in the found record that matches the lost one: its document, its folder or another file."""
    if lost.name.suffix or layouts.is_main_document(lost.inner):
        return found.path
    return found._replace(inner=lost.inner).path


def _committed(project: Project, head: str, pathspecs: list[str]) -> list[git.Rename]:
    """Remembered, since a link that stays broken would have all of the history read at every commit."""
    file = project.cache_file("renames", " ".join((project.checkout_key, *pathspecs)))
    known = cache.load(file)
    shallow = git.shallow_commits(project.repo)
    revisions, older = [head], []
    if known.get("shallow") == shallow and git.is_in_history(project.repo, known["head"], head):
        revisions = [head, f"^{known['head']}"]
        older = list(map(git.Rename._make, known["departures"]))
    found = git.renames(project.repo, revisions, pathspecs) + older
    cache.save(file, {"head": head, "shallow": shallow, "departures": found})
    return found
