"""Where a record's whole name is spelled out, there is no doubt about whose number it is."""

import posixpath
import re
from functools import cache
from urllib.parse import unquote

from floodmark.citations.grammar import WORD_START, WORDLIKE
from floodmark.citations.subject import Certainty, Mention, Subject
from floodmark.records import markups, names
from floodmark.records.names import Name

REACH = 400
"""How far from a number its context is read, so that a file on one line costs no more than any other."""

_PUBLISHED_AS = (*markups.SUFFIXES, ".html")
_AFTER_A_NAME = re.compile(r"(?:\.[A-Za-z0-9]+)+|/[\w-]+\.\w+")
_PERMALINK = re.compile(r"/(?:[0-9a-f]{7,64}|v[0-9][\w.-]*)/")
_IN_A_REPOSITORY = re.compile(r"://.*/(?:blob|tree|raw|src)/|://raw\.")


def label_pattern(subject: Subject) -> str:
    return rf"{WORD_START}(?<![A-Za-z0-9]_)({'|'.join(map(re.escape, subject.labels))})"


class Speller:
    def __init__(self, text: str, path: str, subject: Subject) -> None:
        self._text, self._path, self._subject = text, path, subject
        known = [*subject.own.items(), *subject.others.items()]
        self._longest_first = sorted(known, key=lambda item: -len(item[1].tail))

    def name_at(self, start: int, end: int) -> Mention | None:
        """None unless the number is part of the name of a record that has, or had, it."""
        for path, name in self._longest_first:
            tail = _tail_pattern(name.tail).match(self._text, end)
            if tail is None or self._text[start:end].lower() != (name.digits + name.sub).lower():
                continue
            before = self._before_name(start, name)
            if before is not None:
                certainty = self._whose(path, name, before, tail.end())
                return Mention(start, end, certainty, name, tail.end())
        return None

    def _before_name(self, start: int, name: Name) -> str | None:
        """What precedes the name. None if its prefix is missing, or a longer word runs into it."""
        before = unquote(self._text[max(start - REACH, 0) : start])
        if not before.lower().endswith(name.lead.lower()):
            return None
        if name.lead:
            before = before[: -len(name.lead)]
        else:
            before = re.sub(rf"(?i){label_pattern(self._subject)}[-_]?$", "", before)
        return None if re.search(rf"(?<!\\){WORDLIKE}[-_]?$", before) else before

    def _whose(self, path: str, name: Name, before: str, end: int) -> Certainty:
        """Our name, unless it is really an image's, a folder's, or that of a namesake in another folder."""
        after = self._text[end : end + REACH]
        if path not in self._subject.own or self._is_another_kind_of_file(path, name, after):
            return Certainty.ANOTHER
        written = re.split(r"[^\w./%~:@+\\-]", before)[-1].replace("\\", "/")
        folder = written[: written.rfind("/") + 1]
        if "://" in folder and _PERMALINK.search(folder):
            return Certainty.ANOTHER  # at that commit or tag the old name is the right one
        if self._is_in_another_repository(folder):
            return Certainty.DOUBTFUL  # many repositories have a 0001-record-architecture-decisions.md
        if (folder or _AFTER_A_NAME.match(after)) and (found := self._resolve(folder, name, path)):
            return Certainty.CERTAIN if found == path else Certainty.ANOTHER
        return self._by_name_alone(path, name, folder)

    def _is_another_kind_of_file(self, path: str, name: Name, after: str) -> bool:
        suffix = _AFTER_A_NAME.match(after)
        if suffix and suffix[0].lower() not in _PUBLISHED_AS:
            return True
        return after.startswith("/") and self._subject.exists(path.removesuffix(name.suffix))

    def _is_in_another_repository(self, folder: str) -> bool:
        hosted_as = self._subject.hosted_as
        is_ours = not hosted_as or any(f"/{hosted}/" in folder.lower() for hosted in hosted_as)
        return not is_ours and bool(_IN_A_REPOSITORY.search(folder))

    def _resolve(self, folder: str, name: Name, ours: str) -> str | None:
        """The file that a path leads to, from the citing file's folder or else from the root."""
        for base in (posixpath.dirname(self._path), ""):
            place = posixpath.normpath(posixpath.join(base, folder, name.filename)).lstrip("/")
            if place == ours or self._subject.exists(place):
                return place
        return None

    def _by_name_alone(self, path: str, name: Name, folder: str) -> Certainty:
        if any(other.filename == name.filename for other in self._subject.others.values()):
            return Certainty.DOUBTFUL  # the same filename, in the archive
        in_our_folder = names.filename_of(folder.rstrip("/")) == names.filename_of(posixpath.dirname(path))
        return Certainty.CERTAIN if name.tail or name.lead or in_our_folder else Certainty.ANOTHER


@cache
def _tail_pattern(tail: str) -> re.Pattern[str]:
    """A name's tail as written or URL-encoded, and nothing that would make it a longer name."""
    if not tail:
        return re.compile(rf"(?=(?:{'|'.join(map(re.escape, _PUBLISHED_AS))})\b)", re.IGNORECASE)
    letters = "".join(f"(?:{re.escape(letter)}|{_url_encoded(letter)})" for letter in tail)
    return re.compile(rf"{letters}(?![-_][^\W_]|{WORDLIKE})", re.IGNORECASE)


def _url_encoded(letter: str) -> str:
    return "".join(f"%{byte:02X}" for byte in letter.encode(errors="replace"))
