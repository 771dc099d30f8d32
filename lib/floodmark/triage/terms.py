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
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # sendMessage is two words
    return [stem(word) for word in WORD.findall(apart.lower()) if word not in _IGNORED]


class Index:
    """TF-IDF over a set of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(stems(text)) for text in texts]
        self._size = len(texts)
        self._frequency = Counter(term for count in counts for term in count)
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for position, count in enumerate(counts):
            for term, weight in self._weights(count).items():
                self._postings.setdefault(term, []).append((position, weight))

    def cosines(self, text: str) -> list[float]:
        scores = [0.0] * self._size
        for term, weight in self._weights(Counter(stems(text))).items():
            for position, theirs in self._postings.get(term, ()):
                scores[position] += weight * theirs
        return scores

    def cosine(self, one: str, other: str) -> float:
        """Between two texts that need not be in the index."""
        mine, theirs = (self._weights(Counter(stems(text))) for text in (one, other))
        return sum(weight * theirs.get(term, 0) for term, weight in mine.items())

    def _weights(self, counts: Counter[str]) -> dict[str, float]:
        raw = {
            term: (1 + math.log(count)) * (1 + math.log((self._size + 2) / (max(self._frequency[term], 1) + 1)))
            for term, count in counts.items()
        }
        length = math.hypot(*raw.values())
        return {term: weight / length for term, weight in raw.items()}
