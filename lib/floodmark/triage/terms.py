"""Text as weighted word stems, and the cosine between two such texts."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import snowballstemmer

WORD = re.compile(r"[^\W_]{2,40}")
_EMPTY_WORDS = """
about add after again all also am an and any are as at be because been before being both but by can cannot could did
didn do does doesn doing don each even for from get gets got had has have he her here his how if in into is isn it its
itself just make me more most much my no nor not now of on one only or other our out own please same she should so some
still such than that the their them then there these they this those through to too under until up us use using very
was we were what when where which while who why will with won would you your
"""
_IGNORED = frozenset(_EMPTY_WORDS.split())
_stemmer = snowballstemmer.stemmer("english")


@cache
def _stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # sendMessage is two words
    return [_stem(word) for word in WORD.findall(apart.lower()) if word not in _IGNORED]


class Index:
    """TF-IDF over a set of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(stems(text)) for text in texts]
        self._size = len(texts)
        self._frequency = Counter(stem for count in counts for stem in count)
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for position, count in enumerate(counts):
            for stem, weight in self._weights(count).items():
                self._postings.setdefault(stem, []).append((position, weight))

    def cosines(self, text: str) -> list[float]:
        scores = [0.0] * self._size
        for stem, weight in self._weights(Counter(stems(text))).items():
            for position, theirs in self._postings.get(stem, ()):
                scores[position] += weight * theirs
        return scores

    def cosine(self, one: str, other: str) -> float:
        """Between two texts that need not be in the index."""
        mine, theirs = (self._weights(Counter(stems(text))) for text in (one, other))
        return sum(weight * theirs.get(stem, 0) for stem, weight in mine.items())

    def _weights(self, counts: Counter[str]) -> dict[str, float]:
        raw = {
            stem: (1 + math.log(count)) * (1 + math.log((self._size + 2) / (max(self._frequency[stem], 1) + 1)))
            for stem, count in counts.items()
        }
        length = math.hypot(*raw.values())
        return {stem: weight / length for stem, weight in raw.items()}
