"""From the paths below a folder to the numbered entries among them, whichever series those may belong to."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.records import layouts, names
from floodmark.records.names import Name
from floodmark.records.trees import STAGES
from floodmark.support import regex
from floodmark.support.tally import grouped

YEARS = range(1990, 2101)
# Documents that floodmark cannot read. Unlike an image, one of these is never taken for a record's asset.
OTHER_DOCUMENTS = (".txt", ".org", ".markdown", ".mdown", ".mkd", ".asciidoc", ".html", ".pdf", ".doc", ".docx", ".odt",
                   ".rtf", ".tex", ".textile", ".typ", ".qmd", ".rmd", ".ipynb", ".wiki")  # fmt: skip
_DATE_FIRST = regex.lazy(r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}[-_]")
_COUNTS_SOMETHING_ELSE = regex.lazy(
    r"chapter|day|iteration|lesson|milestone|part|phase|release|round|session|sprint|stage|step|version|wave|week"
)


class NumberedPath(NamedTuple):
    folder: str
    name: Name
    path: str
    """Its document. For a folder that has no main one, any other, or else any file."""
    is_readable: bool = True


def is_weak(name: Name) -> bool:
    """A chapter's `02`, `PHASE-2`, or a year: a number that much else besides records has."""
    if len(name.lead) > 1 and name.lead[:2].isupper() and not counts_something_else(name.prefix):
        return False
    return len(name.digits) <= 2 or (name.number in YEARS and name.digits[0] != "0")


def counts_something_else(prefix: str) -> bool:
    return bool(_COUNTS_SOMETHING_ELSE.fullmatch(prefix))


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
            files = _files(folder, inside)
            own_name = names.filename_of(folder)
            named = [entry.name.key for entry in files if entry.name.stem == own_name] if folder != home else []
            found += (
                [entry for entry in files if entry.name.key in named] if named else files
            )  # as in `0012-x/0012-x.md`
    for owner, inside in folders.items():
        found += _folder(owner, by_folder.get(owner, []), inside)
    return found


def _numbered_folder_around(home: str, folder: str, by_folder: dict[str, list[str]]) -> str:
    for current in names.way_down(folder):
        name = len(current) > len(home) and _name_in(current, names.filename_of(current))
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
        elif name := _unread_name(path, filename):
            found.append(NumberedPath(folder, name, path, is_readable=False))
    return found


def _unread_name(path: str, filename: str) -> Name | None:
    name = _name_in(path, *posixpath.splitext(filename))
    return name or (names.parse_loosely(filename) if layouts.is_document(filename) else None)


def _name_in(path: str, stem: str, suffix: str = "") -> Name | None:
    """An archive may put the day on which it took a record before that record's name."""
    date = _DATE_FIRST.match(stem)
    if date is None or names.filename_of(posixpath.dirname(path)) not in STAGES:
        return names.parse_stem(stem, suffix)
    name = names.parse_stem(stem[date.end() :], suffix)
    return (
        name._replace(filename=stem + suffix, stem=stem, lead=date[0] + name.lead)
        if name and not is_weak(name)
        else None
    )


def is_any_document(path: str) -> bool:
    """One that floodmark can read, or not."""
    return layouts.is_document(path) or path.lower().endswith(OTHER_DOCUMENTS)


def _folder(owner: str, directly_inside: list[str], inside: list[str]) -> list[NumberedPath]:
    folder, filename = posixpath.split(owner)
    name = _name_in(owner, filename)
    if name is None:
        return []
    main = [] if names.is_dated(filename) else layouts.main_documents(directly_inside)
    any_file = min(inside, key=lambda path: (not is_any_document(path), path.count("/"), path))
    return [NumberedPath(folder, name, path) for path in main] or [
        NumberedPath(folder, name, any_file, is_readable=False)
    ]
