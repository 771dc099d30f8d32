"""Whether the words around a citation are those of one record's title, or of its rival's."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_WORD = re.compile(r"[A-Z]?[a-z\xdf-\u024f]+|[A-Z]+(?![a-z])|[^\W\d_\x00-\u024f]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$")
_STEM_LENGTH = 6
_SAY_NOTHING = (
    "the and for not but are was its has have can may per via see use with from into over than that this then only "
    "when where what which who why how all any one two each every never always must should will own new our out "
    "off also they their there does rather instead adr rfc prop proposal decision record"
)


class Leaning(NamedTuple):
    """How many words of each side's titles a text has, that the other side's lack."""

    ours: int
    theirs: int


def stems(text: str) -> set[str]:
    return _all_stems(text) - _EMPTY


def _all_stems(text: str) -> set[str]:
    return {_ENDING.sub("", word.lower())[:_STEM_LENGTH] for word in _WORD.findall(text) if len(word) > 2}


_EMPTY = _all_stems(_SAY_NOTHING)


class Titles:
    def __init__(self, ours: Iterable[str], theirs: Iterable[str]) -> None:
        our_words, their_words = stems(" ".join(ours)), stems(" ".join(theirs))
        self._ours, self._theirs = our_words - their_words, their_words - our_words

    def leaning(self, text: str) -> Leaning:
        said = stems(text)
        return Leaning(len(said & self._ours), len(said & self._theirs))


def resemble(one: str, other: str) -> bool:
    """Whether one line may be the other, reworded or wrapped anew."""
    first, second = stems(one), stems(other)
    shared = len(first & second)
    return shared >= 3 and 3 * shared >= 2 * min(len(first), len(second))
