"""A record's whole name, in a text or in the names of the files and folders that are named after it."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain
from urllib.parse import unquote

from floodmark.citations.grammar import WORD_START, WORDLIKE, Grammar
from floodmark.citations.subject import Certainty, Mention, Subject
from floodmark.markup import formats
from floodmark.records import layouts, names
from floodmark.records.layouts import placeholders_as_zeros
from floodmark.records.names import Name, is_within

_HOLDS_ASSETS = re.compile(r"(?:[-_. ](?:assets|files|images|img|media|figures|diagrams|attachments|resources))?")

REACH = 400
"""How far from a number its context is read, so that a file on one line costs no more than any other."""

_PUBLISHED_AS = (*formats.SUFFIXES, ".html")
_AFTER_A_NAME = re.compile(r"(?:\.[A-Za-z0-9]+)+|/[\w-]+\.\w+")
_JOINS_A_NAME = re.compile(r"(?<!\\)[A-Za-z0-9_-]\Z")
_PERMALINK = re.compile(r"/(?:[0-9a-f]{7,64}|v[0-9][\w.-]*)/")
_IN_A_REPOSITORY = re.compile(r"://.*/(?:blob|tree|raw|src)/|://raw\.")


def named_after(subject: Subject, paths: Iterable[str], namesakes: Iterable[str]) -> tuple[str, ...]:
    """The files and folders, such as `spikes/adr-0044-load/`, that are named after the record.

    `namesakes` are the folders of other series that have the number.
    """
    grammar, name = Grammar(subject.series, subject.labels), subject.name
    # `0100/0100-x.md` lies among others. Only in `0100-x/0100-x.md` is the folder the record's own.
    above = chain(*map(names.way_down, (*subject.series.folders, posixpath.dirname(subject.path))))
    grouping = {folder for folder in above if not (name.tail and names.filename_of(folder) == name.stem)}
    found = set()
    for path in paths:
        for entry in () if any(is_within(path, other) for other in namesakes) else names.way_down(path):
            if subject.owns(entry) or subject.rival_owns(entry):
                break
            if entry not in grouping and _is_named_after(subject, grammar, entry):
                found.add(entry)
                break
    return tuple(sorted(found))


def number_in_filename(filename: str, name: Name) -> re.Match[str] | None:
    return re.search(rf"(?<![0-9])0*{name.number}{re.escape(name.sub)}(?![0-9]|\.[0-9])", filename, re.IGNORECASE)


def holds_assets(subject: Subject, entry: str, *, is_contested: bool) -> bool:
    """A folder among the records, with the record's whole name or, if nobody else has that, its number."""
    filename, name = names.filename_of(entry), subject.name
    openings = [name.stem] if name.tail else []
    if not is_contested:
        openings += [name.short_id, name.figures]
    is_its_own = any(filename.startswith(one) and _HOLDS_ASSETS.fullmatch(filename, len(one)) for one in openings)
    return is_its_own and _is_among_the_records(subject, entry)


def _is_named_after(subject: Subject, grammar: Grammar, entry: str) -> bool:
    filename, name = placeholders_as_zeros(names.filename_of(entry)), subject.name
    number = number_in_filename(filename, name)
    if number is None or any(other.tail and other.tail in filename for other in subject.others.values()):
        return False
    if name.tail and filename.startswith(name.tail, number.end()):
        return True
    if name.number == 0:  # any draft, and any template, has that number
        return False
    if any(citation.start == number.start() for citation in grammar.citations(filename)):
        return True
    is_record = layouts.is_document(entry) and subject.series.covers(entry)
    return filename.startswith(name.digits) and not is_record and _is_among_the_records(subject, entry)


def _is_among_the_records(subject: Subject, entry: str) -> bool:
    """A series in the root has all the project's files below it, so only its own level and `assets/` count."""
    if subject.series.folder:
        return any(is_within(entry, folder) for folder in subject.series.folders)
    folder = entry.rpartition("/")[0]
    return not folder or bool(_HOLDS_ASSETS.fullmatch(f"-{folder}"))


def label_pattern(subject: Subject) -> str:
    return rf"{WORD_START}(?<![A-Za-z0-9]_)({'|'.join(map(re.escape, subject.labels))})"


class Speller:
    def __init__(self, text: str, path: str, subject: Subject) -> None:
        self._text, self._path, self._subject = text, path, subject
        known = [*subject.own.items(), *subject.others.items()]
        self._longest_first = sorted(known, key=lambda item: -len(item[1].tail))

    def name_at(self, start: int, end: int) -> Mention | None:
        """None unless the number is part of the name of a record that has or had it, or of something named after it."""
        for entry in self._subject.named_after:
            if self._spells(entry, start):
                return Mention(start, end, Certainty.CERTAIN, named=entry)
        for path, name in self._longest_first:
            tail = _tail_pattern(name.tail, bool(name.suffix)).match(self._text, end)
            if tail is None or self._text[start:end].lower() != (name.figures).lower():
                continue
            before = self._before_name(start, name)
            if before is not None:
                certainty = self._whose(path, name, before, tail.end())
                return Mention(start, end, certainty, name, len(tail[0])) if certainty else None
        return None

    def _spells(self, entry: str, start: int) -> bool:
        filename = names.filename_of(entry)
        span = self._whole_filename(placeholders_as_zeros(filename), start)
        if span is None:
            return False
        folder = _folder_at_the_end(unquote(self._text[max(span[0] - REACH, 0) : span[0]]))
        if _is_permalink(folder):
            return False
        if self._could_be_the_record(filename) and not self._text.startswith("/", span[1]):
            return bool(folder) and self._resolve(folder, filename, entry) == entry
        if found := self._resolve(folder, filename, entry):
            return found == entry
        return _ends_alike(folder, entry) or not (folder or filename.isdigit())

    def _whole_filename(self, filename: str, start: int) -> tuple[int, int] | None:
        """The span of a filename written round the number at `start`, unless it is part of a longer name."""
        number = number_in_filename(filename, self._subject.name)
        if number is None or number.start() > start:
            return None
        first = start - number.start()
        written = _tail_pattern(filename, True).match(self._text, first)
        if written is None or _JOINS_A_NAME.search(self._text[max(first - 2, 0) : first]):
            return None
        return None if re.compile(r"\.\w").match(self._text, written.end()) else written.span()

    def _could_be_the_record(self, filename: str) -> bool:
        name = self._subject.name
        spellings = (
            name.filename,
            name.stem,
            name.digits,
            *(f"{label}-{name.digits}" for label in self._subject.labels),
        )
        return filename.lower() in map(str.lower, spellings)

    def _before_name(self, start: int, name: Name) -> str | None:
        """What precedes the name. None if its prefix is missing, or a longer word runs into it."""
        before = unquote(self._text[max(start - REACH, 0) : start])
        if not before.lower().endswith(name.lead.lower()):
            return None
        before = re.sub(rf"(?i){re.escape(name.lead) or f'{label_pattern(self._subject)}[-_]?'}\Z", "", before)
        return None if re.search(rf"(?<!\\){WORDLIKE}[-_]?\Z", before) else before

    def _whose(self, path: str, name: Name, before: str, end: int) -> Certainty | None:
        """Our name, unless it is really an image's, a folder's, or that of a namesake in another folder."""
        after = self._text[end : end + REACH]
        if path not in self._subject.own:
            return Certainty.RIVAL if name.tail or name.suffix else None
        folder = _folder_at_the_end(before)
        if self._is_another_kind_of_file(path, name, after) or _is_permalink(folder):
            return Certainty.ANOTHER
        if self._is_in_another_repository(folder):
            return Certainty.DOUBTFUL  # many repositories have a 0001-record-architecture-decisions.md
        entry = layouts.entry_of(path, name)
        if (folder or _AFTER_A_NAME.match(after)) and (found := self._resolve(folder, name.filename, entry)):
            return Certainty.CERTAIN if found == entry else Certainty.ANOTHER
        if name in self._subject.others.values():
            return Certainty.DOUBTFUL  # the same filename, in the archive
        return Certainty.CERTAIN if name.tail or name.lead or _ends_alike(folder, entry) else None

    def _is_another_kind_of_file(self, path: str, name: Name, after: str) -> bool:
        suffix = _AFTER_A_NAME.match(after)
        if not name.suffix and after.startswith("/"):  # a file in a record that is a folder
            return False
        if suffix and suffix[0].lower() not in _PUBLISHED_AS:
            return True
        return after.startswith("/") and self._subject.exists(path.removesuffix(name.suffix))

    def _is_in_another_repository(self, folder: str) -> bool:
        hosted_as = self._subject.hosted_as
        is_ours = not hosted_as or any(f"/{hosted}/" in folder.lower() for hosted in hosted_as)
        return not is_ours and bool(_IN_A_REPOSITORY.search(folder))

    def _resolve(self, folder: str, filename: str, ours: str) -> str | None:
        """The file that a path leads to, from the citing file's folder or else from the root."""
        for base in (posixpath.dirname(self._path), ""):
            place = posixpath.normpath(posixpath.join(base, folder, filename)).lstrip("/")
            if place == ours or self._subject.exists(place):
                return place
        return None


def _folder_at_the_end(before: str) -> str:
    """The path that leads up to a name, with its last slash."""
    written = re.split(r"[^\w./%~:@+\\-]", before)[-1].replace("\\", "/")
    written = re.sub(r"^(?:xref|link|include|image):+", "", written)  # AsciiDoc
    return written[: written.rfind("/") + 1]


def _is_permalink(folder: str) -> bool:
    """At that commit or tag, the old name is the right one."""
    return "://" in folder and bool(_PERMALINK.search(folder))


def _ends_alike(folder: str, entry: str) -> bool:
    """Whether a path that leads nowhere here, as in a URL, ends in the folder that holds the entry."""
    return names.filename_of(folder.rstrip("/")) == names.filename_of(posixpath.dirname(entry))


@cache
def _tail_pattern(tail: str, is_file: bool) -> re.Pattern[str]:
    """A pattern for a name's whole tail, as written or URL-encoded, with its accents composed or not."""
    if not tail and is_file:
        return re.compile(rf"(?=(?:{'|'.join(map(re.escape, _PUBLISHED_AS))})\b)", re.IGNORECASE)
    spellings = {"".join(map(_as_written, unicodedata.normalize(form, tail))) for form in ("NFC", "NFD")}
    return re.compile(rf"(?:{'|'.join(spellings)})(?![-_][^\W_]|{WORDLIKE}|\.[0-9])", re.IGNORECASE)


def _as_written(letter: str) -> str:
    encoded = "".join(f"%{byte:02X}" for byte in letter.encode(errors="replace"))
    return f"(?:{re.escape(letter)}|{encoded})"
