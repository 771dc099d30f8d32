"""Telling a renamed record from two that only look alike.

git takes any two files that are half the same for a rename, and two short records from one template are.
"""

import re
from contextlib import suppress

from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records import layouts, templates
from floodmark.records.store import Inventory
from floodmark.support import files, git
from floodmark.support.encoding import plain
from floodmark.support.git.renames import Departure

_NEIGHBOURS = 3


def sifted(project: Project, repo: git.Repo, inventory: Inventory, found: list[Departure]) -> list[tuple[str, str]]:
    """Each old path and its new one, which is empty if the file was removed and another took its place."""
    mistaken = _mistaken(project, repo, inventory, found)
    return [(one.old, "" if one in mistaken else one.new) for one in found]


def _mistaken(project: Project, repo: git.Repo, inventory: Inventory, found: list[Departure]) -> set[Departure]:
    """A record that was really renamed keeps more than half of the words that are its own."""
    doubtful = list(filter(_is_doubtful, found))
    if not doubtful:
        return set()
    texts = _texts(repo, [blob for one in doubtful for blob in (one.old_blob, one.new_blob) if blob.strip("0")])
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


def _texts(repo: git.Repo, blobs: list[str]) -> dict[str, str]:
    sizes = {oid: size for oid, size in filter(None, git.inspect(repo, blobs)) if size <= files.MAX_BYTES}
    return {oid: plain(data) for oid, data in git.contents(repo, sizes)}


def _boilerplate(project: Project, inventory: Inventory, found: list[Departure]) -> set[str]:
    """The words of the template, and those that the latest records which were never renamed all have."""
    renamed = {one.new.removeprefix(project.git_prefix) for one in found}
    others = [record.path for record in inventory.records if record.path not in renamed]
    each = [_words(text) for text in inventory.snapshot.texts(others[-_NEIGHBOURS:]).values()]
    common = set.intersection(*each) if each else set()
    with suppress(UsageError):  # a template that is missing is for `allocate` to report
        common |= _words(templates.find(project, inventory.series))
    return common


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text.lower()))
