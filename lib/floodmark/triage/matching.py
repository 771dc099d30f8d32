"""Which filed problems are near a candidate, and whether one is so near that it is surely the same."""

import heapq
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from floodmark.triage import copies
from floodmark.triage.problems import Problem
from floodmark.triage.terms import Index

if TYPE_CHECKING:  # the optional extra
    from floodmark.triage.embeddings import Encoder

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


class Match(NamedTuple):
    position: int
    score: float
    """From 0 to 1: the cosine of the terms, blended with that of the embeddings if there are any."""
    is_same: bool
    is_near: bool


class Matcher:
    def __init__(self, filed: Sequence[Problem], encoder: "Encoder | None" = None) -> None:
        self._filed = filed
        self._encoder = encoder
        self._index = Index([problem.weighted_text for problem in filed])
        self._titles = [copies.title_key(problem.title) for problem in filed]
        self._near = _NEAR_IN_TERMS
        if encoder:
            encoder.learn([problem.text for problem in filed])
            self._near = _NEAR_IN_MEANING

    def nearest(self, problem: Problem, unfiled: Sequence[Problem] = ()) -> list[Match]:
        """Those that are the same, then the best few. Positions past the filed problems are in `unfiled`."""
        pool = [*self._filed, *unfiled]
        terms = self._index.cosines(problem.weighted_text)
        terms += [self._index.cosine(problem.weighted_text, other.weighted_text) for other in unfiled]
        scores = self._blended(problem, pool, terms)
        same = self._with_the_title(problem, unfiled) + self._near_copies(problem, pool, terms)
        best = [position for position in _highest(scores, _NEAREST) if scores[position] > 0]
        found = []
        for position in dict.fromkeys(same + best):
            is_same = position in same
            is_near = is_same or scores[position] >= self._near
            found.append(Match(position, round(scores[position], 3), is_same, is_near))
        return found

    def _with_the_title(self, problem: Problem, unfiled: Sequence[Problem]) -> list[int]:
        wanted = copies.title_key(problem.title)
        titles = self._titles + [copies.title_key(other.title) for other in unfiled]
        return [position for position, title in enumerate(titles) if title == wanted]

    def _near_copies(self, problem: Problem, pool: Sequence[Problem], terms: list[float]) -> list[int]:
        # Here the title has no extra weight, since a copy is often given a new one.
        leaders = {at: self._index.cosine(problem.text, pool[at].text) for at in _highest(terms, _RUNNERS_UP + 1)}
        found = []
        for position, cosine in leaders.items():
            # A runner-up that does not exist scores 0, as an unrelated record would.
            background = (sum(leaders.values()) - cosine) / _RUNNERS_UP
            lead = min(_LEAD, _SHARE_OF_ROOM * (1 - background))
            if cosine >= max(_COPY, background + lead) and copies.could_be_one(problem, pool[position]):
                found.append(position)
        return found

    def _blended(self, problem: Problem, pool: Sequence[Problem], terms: list[float]) -> list[float]:
        if self._encoder is None:
            return terms
        meanings = self._encoder.cosines(problem.text, [other.text for other in pool])
        return [
            _SHARE_OF_TERMS * by_terms + (1 - _SHARE_OF_TERMS) * max(by_meaning, 0)
            for by_terms, by_meaning in zip(terms, meanings, strict=True)
        ]


def _highest(scores: list[float], count: int) -> list[int]:
    return heapq.nlargest(count, range(len(scores)), key=scores.__getitem__)
