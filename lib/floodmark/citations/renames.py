"""Whether two files are one record, and where a record went. git alone would take two stubs for a rename."""

import functools
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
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
from floodmark.support.errors import GitError, UsageError
from floodmark.support.git.log import Rename
from floodmark.support.tally import grouped

_NEIGHBOURS = 3
_FEWEST_WORDS = 50


class RecordText:
    """A record's text, taken apart once however many others it is compared with. Empty if it could not be read."""

    def __init__(self, path: str, text: str, boilerplate: frozenset[str]) -> None:
        self._path, self._text, self._boilerplate = path, text, boilerplate

    @cached_property
    def said(self) -> metadata.Metadata:
        return metadata.extract(self._text.encode("utf-8", "replace"), self._path)

    @cached_property
    def gist(self) -> tuple[str, ...]:
        """Its title, and the words below that. Empty if it has none below."""
        document = Document(self._path, self._text)
        words = document.text[document.title.end if document.title else document.head.body :].split()
        return (self.said.title, *words) if words else ()

    def is_copy_of(self, other: "RecordText | None", old: int, new: int) -> bool:
        """Of two with one slug: the same but for those numbers, or half the word trigrams of 50 words of their own."""
        if other is None:
            return False
        mine, theirs = self._trigrams, other._trigrams
        return self.is_renumbered_as(other, old, new) or (
            bool(mine and theirs) and 4 * len(mine & theirs) >= len(mine) + len(theirs)
        )

    def is_renumbered_as(self, other: "RecordText", old: int, new: int) -> bool:
        """The two are the same, however short, but for spacing and those two numbers."""
        number = re.compile(rf"(?<![0-9])0*(?:{old}|{new})(?![0-9])")
        mine, theirs = (number.sub("N", side._text).split() for side in (self, other))
        return bool(mine) and mine == theirs

    @cached_property
    def _trigrams(self) -> set[tuple[str, str, str]]:
        document = Document(self._path, self._text)
        body = document.markup.masked(document.body, code=False)
        own = (line for line in body.split("\n") if line.strip() not in self._boilerplate and not line.startswith("#"))
        words = re.findall(r"\w+", " ".join(own).lower())
        if len(words) < _FEWEST_WORDS:
            return set()
        return set(zip(words, words[1:], words[2:], strict=False))


class TextReader:
    def __init__(self, repo: git.Repo, inventory: Inventory) -> None:
        self._repo, self._project, self._inventory = repo, inventory.snapshot.project, inventory

    def here(self, paths: Collection[str]) -> dict[str, RecordText]:
        texts = self._inventory.snapshot.texts(paths)
        return {path: RecordText(path, text, self._boilerplate) for path, text in texts.items()}

    def in_git(self, documents: Mapping[str, str]) -> dict[str, RecordText]:
        """`documents` gives git's name for each path's text. A text that cannot be had is like no other."""
        timeout = self._project.config.remote_timeout
        data: dict[str, bytes] = {}
        try:
            data = dict(git.read(self._repo, documents, timeout))
        except GitError as error:
            self._project.note(f"records on other refs are compared by name alone, since {error.message}")
        return {path: RecordText(path, plain(data.get(path, b"")), self._boilerplate) for path in documents}

    @cached_property
    def _boilerplate(self) -> frozenset[str]:
        from floodmark.records import templates

        template = templates.find(self._project, self._inventory.series)
        return frozenset(line.strip() for line in template.split("\n"))


def real_renames(repo: git.Repo, inventory: Inventory, found: list[Rename]) -> list[tuple[str, str]]:
    """Each old path and its new one, which is empty if the file was removed and another took its place."""
    mistaken = mistaken_renames(repo, inventory, found)
    return [(one.old, "" if one in mistaken else one.new) for one in found]


def mistaken_renames(repo: git.Repo, inventory: Inventory, found: list[Rename]) -> set[Rename]:
    """The renames that git got wrong. A real one keeps more than half of the record's own words."""
    project, doubtful = inventory.snapshot.project, list(filter(_is_doubtful, found))
    if not doubtful:
        return set()
    blobs = {blob: blob for one in doubtful for blob in (one.old_blob, one.new_blob) if blob.strip("0")}
    texts = {blob: plain(data) for blob, data in git.read(repo, blobs)}
    boilerplate = _boilerplate(project, inventory, found)
    mistaken = set()
    for one in doubtful:
        own = _words(texts.get(one.old_blob, "")) - boilerplate
        after = texts.get(one.new_blob) or inventory.snapshot.text(one.new.removeprefix(project.git_prefix))
        if 2 * len(own & _words(after)) <= len(own):
            mistaken.add(one)
    return mistaken


def _is_doubtful(rename: Rename) -> bool:
    """Neither its slug nor its bytes vouch for it."""
    old, new = layouts.name_of(rename.old), layouts.name_of(rename.new)
    return bool(old and new and old.slug and old.slug != new.slug) and rename.old_blob != rename.new_blob


def _boilerplate(project: Project, inventory: Inventory, found: list[Rename]) -> set[str]:
    """The words of the template, and those that the latest records which were never renamed all have."""
    renamed = {one.new.removeprefix(project.git_prefix) for one in found}
    others = [record.path for record in inventory.records if record.path not in renamed]
    each = [_words(text) for text in inventory.snapshot.texts(others[-_NEIGHBOURS:]).values()]
    common = set.intersection(*each) if each else set()
    from floodmark.records import templates

    with suppress(UsageError):  # a template that is missing is for `allocate` to report
        common |= _words(templates.find(project, inventory.series))
    return common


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

    def __init__(self, project: Project, inventory: Inventory, every_series: Iterable[Series] = ()) -> None:
        """Links into the other series are followed too, in the inventory's snapshot."""
        self._project, self._inventory = project, inventory
        self._every_series = list(dict.fromkeys((inventory.series, *every_series)))
        self._listed = functools.cache(self._list)

    def destination(self, path: str) -> str:
        """Where a record's document, its folder or a file in that folder is now. Empty if that cannot be told."""
        return self.trail(path).destination

    def trail(self, path: str, source: str = "") -> Trail:
        """A record that replaced another under the same slug is not where its own link, in `source`, leads."""
        for series in self._every_series:
            place = place_in(series, path)
            if place and series.admits(place.name):
                destination, *others = self._trail(series, place)
                alike, at_number = ([one for one in paths if one != source] for paths in others)
                return Trail("" if destination == source else destination, alike, at_number)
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

    def _trail(self, series: Series, lost: Place) -> Trail:
        inventory, by_slug = self._listed(series)
        namesakes = by_slug.get(lost.name.slug, [])
        renamed = self._existing(self._renamed.get(lost.path, ()))
        same = self._existing(_counterpart(lost, place) for place in _same_among(namesakes, lost.name))
        agreed = renamed
        if same:
            agreed = [path for path in same if path in renamed or not renamed]
        alike = self._existing([*renamed, *(_counterpart(lost, place) for place in namesakes)])
        destination = agreed[0] if len(agreed) == 1 and len(renamed) <= 1 else ""
        return Trail(destination, alike, [one.path for one in inventory.by_key.get(lost.name.key, [])])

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
            before, after = layouts.split(old), layouts.split(latest[old])
            if before and after and before.inner:
                found.setdefault(before.entry, set()).add(after.entry)
        return found

    def _renames(self) -> list[tuple[str, str]]:
        project = self._project
        pathspecs = [pathspec for series in self._every_series for pathspec in series.pathspecs]
        try:
            head = project.repo and git.commit_of(project.repo, "HEAD")
            if not (project.repo and head):
                return []
            found = git.uncommitted_renames(project.repo, pathspecs)
            found += _committed(project, project.repo, head, sorted(pathspecs))
            pairs = real_renames(project.repo, self._inventory, found)
        except GitError as error:
            reason = error.message
            if "promisor" in reason:
                reason = "this partial clone lacks the old contents by which git tells a rename"
            project.note(f"links are followed by slug alone, since {reason}")
            return []
        return [(old.removeprefix(project.git_prefix), new.removeprefix(project.git_prefix)) for old, new in pairs]


def place_in(series: Series, path: str) -> Place | None:
    """The record that a path would be, or be part of, if it were one of this series'."""
    if series.has_folders:
        parts = path.split("/")
        for depth, part in enumerate(parts):
            folder, name = "/".join(parts[:depth]), names.parse_stem(part)
            if name and folder in series.folders and not _is_a_file(parts[depth:]):
                return Place(folder, name, "/".join(parts[depth + 1 :]))
    return layouts.split_draft(path) if series.covers(path) else None


def exists_in(inventory: Inventory, path: str) -> bool:
    """Also a folder, which git knows only by its files."""
    snapshot = inventory.snapshot
    if path in inventory.held or snapshot.exists(path):
        return True
    return not layouts.is_document(path) and bool(snapshot.paths(path))


def _is_a_file(parts: list[str]) -> bool:
    return len(parts) == 1 and posixpath.splitext(parts[0])[1][1:].isalpha()


def _same_among(namesakes: list[Place], lost: Name) -> list[Place]:
    """The files with the lost slug that can be the same record. Another number needs the same time too."""
    at_its_number = [place for place in namesakes if place.name.key == lost.key]
    return at_its_number or [place for place in namesakes if place.name.words == lost.words]


def _counterpart(lost: Place, found: Place) -> str:
    """The path in the found record that matches the lost one: its document, its folder or another file."""
    if lost.name.suffix or layouts.is_main_document(lost.inner):
        return found.path
    return found._replace(inner=lost.inner).path


def _committed(project: Project, repo: git.Repo, head: str, pathspecs: list[str]) -> list[git.Rename]:
    """Remembered, since a link that stays broken would have all of the history read at every commit."""
    file = project.cache_file("renames", " ".join((project.checkout_key, *pathspecs)))
    known, shallow = cache.load(file), git.shallow_commits(repo)
    revisions, older = [head], []
    if known.get("shallow") == shallow and git.is_in_history(repo, known["head"], head):
        revisions, older = [head, f"^{known['head']}"], [git.Rename(*row) for row in known["departures"]]
    found = git.renames(repo, revisions, pathspecs) + older
    cache.save(file, {"head": head, "shallow": shallow, "departures": found})
    return found
