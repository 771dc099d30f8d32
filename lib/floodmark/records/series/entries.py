"""From the paths below a folder to the numbered entries among them, whichever series those may belong to."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.records import layouts, names
from floodmark.records.names import Name
from floodmark.support import regex
from floodmark.support.tally import grouped

YEARS = range(1990, 2101)
_COUNTS_SOMETHING_ELSE = regex.lazy(
    r"chapter|day|iteration|lesson|milestone|part|phase|release|round|session|sprint|stage|step|version|wave|week"
)


class NumberedPath(NamedTuple):
    folder: str
    name: Name
    path: str
    """Its document. For a folder that has none, any file in it."""
    is_readable: bool = True


def is_weak(name: Name) -> bool:
    """A chapter's `02`, `PHASE-2`, or a year: a number that much else besides records has."""
    if name.lead[:2].isupper() and not _COUNTS_SOMETHING_ELSE.fullmatch(name.prefix):
        return False
    return len(name.digits) <= 2 or (name.number in YEARS and name.digits[0] != "0")


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and int(word) in YEARS


def has_padded_number(name: Name) -> bool:
    return len(name.digits) >= 3 and name.digits[0] == "0"


def below(home: str, paths: Iterable[str]) -> list[NumberedPath]:
    """Nothing inside a numbered folder is an entry of its own, unless that folder only groups records."""
    by_folder = grouped(paths, lambda path: path.rpartition("/")[0])
    found = []
    folders: dict[str, list[str]] = {}
    for folder, inside in by_folder.items():
        if owner := _numbered_folder_around(home, folder, by_folder):
            folders.setdefault(owner, []).extend(inside)
        else:
            found += _files(folder, inside)
    for owner, inside in folders.items():
        found += _folder(owner, by_folder.get(owner, []), inside)
    return found


def _numbered_folder_around(home: str, folder: str, by_folder: dict[str, list[str]]) -> str:
    current = home
    for part in filter(None, folder.removeprefix(home).split("/")):
        current = posixpath.join(current, part)
        name = names.parse_stem(part)
        if name and not _is_group(name, by_folder.get(current, [])):
            return current
    return ""


def _is_group(name: Name, paths: list[str]) -> bool:
    """`2024/0012-x.md` and `oauth2/0012-x.md` are files in a subfolder. So is `0012-x/0012-x.md`."""
    inside = list(filter(None, (names.parse(names.filename_of(path)) for path in paths)))
    if is_weak(name) and not all(map(is_weak, inside)):
        return True
    if inside and is_year(name.filename):
        return True
    return any(inner.stem == name.stem for inner in inside) and not layouts.main_documents(paths)


def _files(folder: str, paths: list[str]) -> list[NumberedPath]:
    found = []
    skip = len(folder) + 1 if folder else 0
    for path in paths:
        filename = path[skip:]
        if name := names.parse(filename):
            found.append(NumberedPath(folder, name, path))
        elif name := _unread_name(filename):
            found.append(NumberedPath(folder, name, path, is_readable=False))
    return found


def _unread_name(filename: str) -> Name | None:
    if layouts.is_document(filename):
        return names.parse_loosely(filename)
    return names.parse_stem(*posixpath.splitext(filename))


def _folder(owner: str, directly_inside: list[str], inside: list[str]) -> list[NumberedPath]:
    folder, filename = posixpath.split(owner)
    name = names.parse_stem(filename)
    if name is None:
        return []
    readable = [NumberedPath(folder, name, path) for path in layouts.main_documents(directly_inside)]
    return readable or [NumberedPath(folder, name, min(directly_inside or inside), is_readable=False)]
