"""Whether two files are one record under two names.

git's word is not enough: it takes two files that are half the same for a rename, and two stubs of one template are.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property

from floodmark.errors import GitError, UsageError
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, metadata
from floodmark.records.store import Inventory
from floodmark.support import git
from floodmark.support.encoding import plain
from floodmark.support.git.renames import Departure

_NEIGHBOURS = 3
_FEWEST_WORDS = 50


class Text:
    """A record's text, taken apart once however many others it is compared with. Empty if it could not be read."""

    def __init__(self, path: str, text: str, boilerplate: frozenset[str]) -> None:
        self._path, self._text, self._boilerplate = path, text, boilerplate

    @cached_property
    def is_pointer(self) -> bool:
        return metadata.extract(self._text.encode("utf-8", "replace"), self._path).is_pointer

    def shares_most_with(self, other: "Text") -> bool:
        """Half their word trigrams, in at least 50 words of their own: two fresh stubs are not the same record."""
        mine, theirs = self._trigrams, other._trigrams
        return bool(mine and theirs) and 4 * len(mine & theirs) >= len(mine) + len(theirs)

    def is_renumbered_as(self, other: "Text", old: int, new: int) -> bool:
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


class Reader:
    def __init__(self, repo: git.Repo, inventory: Inventory) -> None:
        self._repo, self._project, self._inventory = repo, inventory.snapshot.project, inventory

    def here(self, paths: Collection[str]) -> dict[str, Text]:
        texts = self._inventory.snapshot.texts(paths)
        return {path: Text(path, text, self._boilerplate) for path, text in texts.items()}

    def in_git(self, documents: Mapping[str, str]) -> dict[str, Text]:
        """`documents` gives git's name for each path's text. A text that cannot be had is like no other."""
        timeout = self._project.config.remote_timeout
        data: dict[str, bytes] = {}
        try:
            data = dict(git.read(self._repo, documents, timeout))
        except GitError as error:
            self._project.note(f"records on other refs are compared by name alone, since {error.message}")
        return {path: Text(path, plain(data.get(path, b"")), self._boilerplate) for path in documents}

    @cached_property
    def _boilerplate(self) -> frozenset[str]:
        from floodmark.records import templates

        template = templates.find(self._project, self._inventory.series)
        return frozenset(line.strip() for line in template.split("\n"))


def sifted(project: Project, repo: git.Repo, inventory: Inventory, found: list[Departure]) -> list[tuple[str, str]]:
    """Each old path and its new one, which is empty if the file was removed and another took its place."""
    mistaken = _mistaken(project, repo, inventory, found)
    return [(one.old, "" if one in mistaken else one.new) for one in found]


def _mistaken(project: Project, repo: git.Repo, inventory: Inventory, found: list[Departure]) -> set[Departure]:
    """A record that was really renamed keeps more than half of the words that are its own."""
    doubtful = list(filter(_is_doubtful, found))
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


def _is_doubtful(departure: Departure) -> bool:
    """Neither its slug nor its bytes vouch for it."""
    old, new = layouts.name_of(departure.old), layouts.name_of(departure.new)
    return bool(old and new and old.slug and old.slug != new.slug) and departure.old_blob != departure.new_blob


def _boilerplate(project: Project, inventory: Inventory, found: list[Departure]) -> set[str]:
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
