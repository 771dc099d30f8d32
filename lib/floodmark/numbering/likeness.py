"""Whether two files are one record under two names."""

import re
from functools import cached_property

from floodmark.markup.document import Document
from floodmark.records import metadata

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
