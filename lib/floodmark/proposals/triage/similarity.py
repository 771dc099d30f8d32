"""Which filed problems are near a candidate, and whether one is so near that it is surely the same."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import snowballstemmer

from floodmark.proposals.triage.candidates import Problem
from floodmark.support.tally import grouped

if TYPE_CHECKING:
    from floodmark.proposals.triage.embeddings import Encoder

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

_TITLE_WORD = re.compile(r"[^\W_]+[+#]*")  # C, C++ and C# are three words
_ARTICLES = frozenset(("a", "an", "the"))
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
# Too short or too common to be terms, yet each can turn a title into another.
_TURNING_WORD = re.compile(r"\b(?:no[tr]?|cannot|before|after|from|to)\b|n['’]t\b|(?<![\w'’])[b-z]\b[+#]*")
_FEWEST_SHARED = 3
_SAME_STATEMENT = 0.8
_FEWEST_TOLD = 2
_SHARE_TOLD = 0.75

_NEAREST = 5
# A near copy has this cosine of terms, and this lead over the runners-up, which share whatever the component or a
# template contributes. Meanings have no say: a model rates two problems of one component as alike as two wordings.
_COPY = 0.60
_LEAD = 0.35
_RUNNERS_UP = 3
# A long template can leave less room than that above the runners-up. Then a copy must take nearly all that there is.
_SHARE_OF_ROOM = 0.8
_SHARE_OF_TERMS = 0.3
# Below these scores, a record is plainly unrelated.
_NEAR_IN_TERMS = 0.12
_NEAR_IN_MEANING = 0.28


@cache
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def stems(text: str) -> list[str]:
    return list(chain.from_iterable(map(_stems_in, text.split())))


@cache
def _stems_in(written: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written)  # sendMessage is two words
    return [stem(word) for word in WORD.findall(apart.lower()) if word not in _IGNORED]


class Index:
    """TF-IDF over a set of texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        """These say how rare each term is. More to search among can be put in with `add`."""
        self._size = len(texts)
        self._terms = cache(lambda text: Counter(stems(text)))
        self._frequency = Counter(chain.from_iterable(map(self._terms, texts)))
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for position, text in enumerate(texts):
            self.add(position, text)

    def cosines(self, text: str) -> dict[int, float]:
        """By position, for those that share any term with the text."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in self._weights(text).items():
            for position, theirs in self._postings.get(term, ()):
                scores[position] += weight * theirs
        return scores

    def add(self, position: int, text: str) -> None:
        for term, weight in self._weights(text).items():
            self._postings.setdefault(term, []).append((position, weight))

    def cosine(self, one: str, other: str) -> float:
        """Between two texts that need not be in the index."""
        mine, theirs = (self._weights(text) for text in (one, other))
        return sum(weight * theirs.get(term, 0) for term, weight in mine.items())

    def _weights(self, text: str) -> dict[str, float]:
        raw = {
            term: (1 + math.log(count)) * (1 + math.log((self._size + 2) / (max(self._frequency[term], 1) + 1)))
            for term, count in self._terms(text).items()
        }
        length = math.hypot(*raw.values())
        return {term: weight / length for term, weight in raw.items()}


def title_key(title: str) -> tuple[str, ...]:
    """Equal for titles that differ only in case, punctuation, articles and word endings."""
    words = _TITLE_WORD.findall(title.casefold())
    return tuple(stem(word) for word in words if word not in _ARTICLES) or (title.casefold(),)


def could_be_one(one: Problem, other: Problem) -> bool:
    """Whether the words that they share are the problem, and not a template with its blanks filled differently."""
    if len(set(stems(one.text)) & set(stems(other.text))) < _FEWEST_SHARED:
        return False
    if _titles_conflict(one, other):
        return False
    if _has_own_subject(one, other) and _has_own_subject(other, one):
        return False
    return _is_title_told(one, other) or _is_title_told(other, one)


def _titles_conflict(one: Problem, other: Problem) -> bool:
    """Whether two titles name different versions, or differ only in a word that turns their meaning."""
    my_numbers, their_numbers = (set(_NUMBER.findall(problem.title)) for problem in (one, other))
    if my_numbers - their_numbers and their_numbers - my_numbers:
        return True
    mine, theirs = (stems(_NUMBER.sub(" ", problem.title)) for problem in (one, other))
    if mine == theirs:
        return my_numbers != their_numbers or _TURNING_WORD.findall(one.title.casefold()) != _TURNING_WORD.findall(
            other.title.casefold()
        )
    # With no statement to go by, "A blocks B" is not "B blocks A".
    return sorted(mine) == sorted(theirs) and not (one.statement and other.statement)


def _has_own_subject(problem: Problem, other: Problem) -> bool:
    """It has a word in both its title and its statement that the other never uses, such as a platform's name."""
    subject = set(stems(problem.title))
    if problem.statement:
        subject &= set(stems(problem.statement))
    return not subject <= set(stems(other.text))


def _is_title_told(problem: Problem, other: Problem) -> bool:
    """The other says what this title says. Boilerplate has little to do with the title above it."""
    title = set(stems(problem.title))
    if title and title <= set(stems(other.text)):
        return True
    mine = set(stems(problem.statement))
    theirs = set(stems(other.statement))
    told = len(title & theirs)
    if len(mine & theirs) >= _SAME_STATEMENT * len(mine | theirs):
        return told >= _FEWEST_TOLD
    return told >= max(_FEWEST_TOLD, _SHARE_TOLD * len(title))


class Match(NamedTuple):
    position: int
    score: float
    """From 0 to 1: the cosine of the terms, blended with that of the embeddings if there are any."""
    is_same: bool
    is_near: bool


class Matcher:
    def __init__(self, filed: Sequence[Problem], encoder: "Encoder | None" = None) -> None:
        self._encoder = encoder
        self._index = Index([problem.weighted_text for problem in filed])
        self._pool = list(filed)
        self._by_title = grouped(range(len(filed)), lambda position: title_key(filed[position].title))
        if encoder:
            encoder.learn([problem.text for problem in filed])

    def add(self, problem: Problem) -> None:
        """Compare later problems with this one too. It takes the next position."""
        self._index.add(len(self._pool), problem.weighted_text)
        self._by_title.setdefault(title_key(problem.title), []).append(len(self._pool))
        self._pool.append(problem)

    def nearest(self, problem: Problem) -> list[Match]:
        """Those that are the same, then the best few."""
        scores = terms = self._index.cosines(problem.weighted_text)
        if self._encoder:
            meanings = enumerate(self._encoder.cosines(problem.text, [other.text for other in self._pool]))
            scores = {
                at: _SHARE_OF_TERMS * terms.get(at, 0) + (1 - _SHARE_OF_TERMS) * max(one, 0) for at, one in meanings
            }
        same = self._by_title.get(title_key(problem.title), []) + self._near_copies(problem, terms)
        best = [position for position in _highest(scores, _NEAREST) if scores[position] > 0]
        near, found = _NEAR_IN_MEANING if self._encoder else _NEAR_IN_TERMS, []
        for position in dict.fromkeys(same + best):
            score = scores.get(position, 0.0)
            found.append(Match(position, round(score, 3), position in same, position in same or score >= near))
        return found

    def _near_copies(self, problem: Problem, terms: dict[int, float]) -> list[int]:
        # Here the title has no extra weight, since a copy is often given a new one.
        leaders = {at: self._index.cosine(problem.text, self._pool[at].text) for at in _highest(terms, _RUNNERS_UP + 1)}
        found = []
        for position, cosine in leaders.items():
            # A runner-up that does not exist scores 0, as an unrelated record would.
            background = (sum(leaders.values()) - cosine) / _RUNNERS_UP
            lead = min(_LEAD, _SHARE_OF_ROOM * (1 - background))
            if cosine >= max(_COPY, background + lead) and could_be_one(problem, self._pool[position]):
                found.append(position)
        return found


def _highest(scores: dict[int, float], count: int) -> list[int]:
    """The positions with the best scores. Of two alike, the earlier."""
    return heapq.nlargest(count, scores, key=lambda position: (scores[position], -position))
