"""The files and folders that are named after a record, such as `spikes/adr-0044-load/` and its own asset folder."""

import posixpath
import re
from collections.abc import Iterable

from floodmark.citations import placeholders
from floodmark.citations.grammar import Grammar
from floodmark.citations.subject import Subject
from floodmark.records import layouts, names
from floodmark.records.names import Name, is_within

_HOLDS_ASSETS = re.compile(r"(?:[-_. ](?:assets|files|images|img|media|figures|diagrams|attachments|resources))?")


def after(subject: Subject, paths: Iterable[str], namesakes: Iterable[str]) -> tuple[str, ...]:
    """The outermost part of each path that is. `namesakes` are the folders of other series that have the number."""
    grammar = Grammar(subject.series, subject.labels)
    grouping = _folders_that_group_records(subject)
    found = set()
    for path in paths:
        if any(is_within(path, other) for other in namesakes):
            continue
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):
            entry = "/".join(parts[:depth])
            if subject.owns(entry) or subject.rival_owns(entry):
                break
            if entry in grouping:
                continue
            if _is_named_after(subject, grammar, entry):
                found.add(entry)
                break
    return tuple(sorted(found))


def _folders_that_group_records(subject: Subject) -> set[str]:
    """`0100/0100-x.md` lies among others. Only in `0100-x/0100-x.md` is the folder the record's own."""
    found = set()
    for folder in (*subject.series.folders, posixpath.dirname(subject.path)):
        parts = folder.split("/")
        found |= {"/".join(parts[:depth]) for depth in range(1, len(parts) + 1)}
    name = subject.name
    return {folder for folder in found if not (name.tail and names.filename_of(folder) == name.stem)}


def number_in(filename: str, name: Name) -> re.Match[str] | None:
    return re.search(rf"(?<![0-9])0*{name.number}{re.escape(name.sub)}(?![0-9]|\.[0-9])", filename, re.IGNORECASE)


def holds_assets(subject: Subject, entry: str, *, is_contested: bool) -> bool:
    """A folder among the records, with the record's whole name or, if nobody else has that, its number."""
    filename, name = names.filename_of(entry), subject.name
    openings = [name.stem] if name.tail else []
    if not is_contested:
        openings += [name.short_id, name.digits + name.sub]
    is_its_own = any(filename.startswith(one) and _HOLDS_ASSETS.fullmatch(filename, len(one)) for one in openings)
    return is_its_own and _is_among_the_records(subject, entry)


def _is_named_after(subject: Subject, grammar: Grammar, entry: str) -> bool:
    filename, name = placeholders.as_zeros(names.filename_of(entry)), subject.name
    number = number_in(filename, name)
    if number is None or _has_a_rivals_slug(subject, filename):
        return False
    if name.tail and filename.startswith(name.tail, number.end()):
        return True
    if name.number == 0:  # any draft, and any template, has that number
        return False
    if any(citation.start == number.start() for citation in grammar.citations(filename)):
        return True
    return filename.startswith(name.digits) and _is_kept_beside_the_records(subject, entry)


def _is_kept_beside_the_records(subject: Subject, entry: str) -> bool:
    is_record = layouts.is_document(entry) and subject.series.covers(entry)
    return not is_record and _is_among_the_records(subject, entry)


def _has_a_rivals_slug(subject: Subject, filename: str) -> bool:
    return any(other.tail and other.tail in filename for other in subject.others.values())


def _is_among_the_records(subject: Subject, entry: str) -> bool:
    """A series in the root has all the project's files below it, so only its own level and `assets/` count."""
    if subject.series.folder:
        return any(is_within(entry, folder) for folder in subject.series.folders)
    folder = entry.rpartition("/")[0]
    return not folder or bool(_HOLDS_ASSETS.fullmatch(f"-{folder}"))
