"""Whether a problem is one that is already filed. The figures here were fitted to the tuning cases and phoenix."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from floodmark.triage.embeddings import Encoder
from floodmark.triage.terms import Index, stems

MODEL = "Xenova/all-MiniLM-L6-v2"
_NEAREST = 5
_RUNNERS_UP = 3
_LONGEST_STATEMENT = 2000
# By terms alone: the cosine, and its lead over the runners-up, which share whatever the component contributes.
_SAME, _LEAD, _COPY, _NEAR, _FEWEST_SHARED = 0.37, 0.24, 0.65, 0.15, 3
# With embeddings: a logistic regression's weights, and what runners-up score when a project has enough records.
_WEIGHTS = (-0.2, 1.7, 9.8, 17.9, -45.0)  # in the order of _signs
_BIAS, _USUAL_BACKGROUND, _NEAR_IN_MEANING = 3.0, 0.3, 0.35


class Problem(NamedTuple):
    title: str
    statement: str

    @property
    def text(self) -> str:
        return f"{self.title}. {self.statement[:_LONGEST_STATEMENT]}"


class Match(NamedTuple):
    position: int
    score: float
    """From 0 to 1: the cosine of the terms, blended with that of the embeddings if there are any."""
    is_same: bool
    is_near: bool


class Matcher:
    def __init__(self, filed: Sequence[Problem], encoder: Encoder | None = None) -> None:
        self._filed, self._encoder = filed, encoder
        self._texts = [problem.text for problem in filed]
        self._index = Index(self._texts)
        self._titles: dict[frozenset[str], list[int]] = {}
        for position, problem in enumerate(filed):
            self._titles.setdefault(frozenset(stems(problem.title)), []).append(position)
        if encoder:
            encoder.learn(self._texts)

    def nearest(self, problem: Problem, unfiled: Sequence[Problem] = ()) -> list[Match]:
        """The best few, best first. Positions past the filed problems are in `unfiled`."""
        text, pool = problem.text, [*self._filed, *unfiled]
        terms = self._index.cosines(text) + [self._index.cosine(text, other.text) for other in unfiled]
        meaning = self._encoder.cosines(text, [other.text for other in pool]) if self._encoder else terms
        scores = [0.7 * by_meaning + 0.3 * by_terms for by_meaning, by_terms in zip(meaning, terms, strict=True)]
        best = heapq.nlargest(_NEAREST, range(len(pool)), key=scores.__getitem__)
        namesakes = [*self._titles.get(frozenset(stems(problem.title)), ()), *range(len(self._filed), len(pool))]
        found = []
        for position in dict.fromkeys([*best, *(at for at in namesakes if _same_title(problem, pool[at]))]):
            other = pool[position]
            background = sum([scores[at] for at in best if at != position][:_RUNNERS_UP]) / _RUNNERS_UP
            enough = len(set(stems(text)) & set(stems(other.text))) >= _FEWEST_SHARED
            is_same = _same_title(problem, other) or (enough and terms[position] >= _COPY)
            is_near = scores[position] >= (_NEAR_IN_MEANING if self._encoder else _NEAR)
            if self._encoder is None:
                is_same = is_same or (enough and terms[position] >= max(_SAME, background + _LEAD))
            elif is_near and not is_same:
                signs = _signs(self._encoder, text, other.text, meaning[position], terms[position], background)
                is_same = sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True)) + _BIAS >= 0
            if scores[position] > 0 or is_same:
                found.append(Match(position, round(scores[position], 3), is_same, is_same or is_near))
        return found


def _same_title(one: Problem, other: Problem) -> bool:
    """Word order counts: "A blocks B" is not "B blocks A"."""
    words = stems(one.title)
    return words == stems(other.title) and (len(words) >= _FEWEST_SHARED or one.title.lower() == other.title.lower())


def _signs(
    encoder: Encoder, one: str, other: str, meaning: float, terms: float, background: float
) -> tuple[float, ...]:
    beyond, weaker = encoder.beyond_shared_words(one, other), encoder.weaker_half(one, other)
    return meaning, terms, beyond, weaker, max(background, _USUAL_BACKGROUND)
