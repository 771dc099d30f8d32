"""Whether a problem is one that is already filed."""

import heapq
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from floodmark.triage.problems import Problem
from floodmark.triage.terms import Index, stems

if TYPE_CHECKING:  # the optional extra
    from floodmark.triage.comparer import Signs
    from floodmark.triage.embeddings import Encoder

MODEL = "sentence-transformers/all-mpnet-base-v2"
NEAREST = 5
_RUNNERS_UP = 3
# Fitted to the tuning cases and phoenix: the cosine of the terms, and its lead over the runners-up, which share
# whatever the component contributes.
_SAME, _LEAD, _COPY, _NEAR, _FEWEST_SHARED = 0.37, 0.24, 0.65, 0.15, 3
# With embeddings, fitted likewise: the comparer's confidence, and the score.
_SAME_IN_MEANING, _NEAR_IN_MEANING = 1.0, 0.35
# The model reads about this many characters. A long text often opens by retelling the record that it follows up, so
# the more of it goes unread, the surer the comparer has to be.
_READ, _DOUBT_IF_UNREAD = 500, 6.0


class Match(NamedTuple):
    position: int
    score: float
    """From 0 to 1: the cosine of the terms, blended with that of the embeddings if there are any."""
    is_same: bool
    is_near: bool


class Matcher:
    def __init__(self, filed: Sequence[Problem], encoder: "Encoder | None" = None) -> None:
        self._filed, self._encoder = filed, encoder
        self._index = Index([problem.text for problem in filed])
        self._titles: dict[frozenset[str], list[int]] = {}
        for position, problem in enumerate(filed):
            self._titles.setdefault(frozenset(stems(problem.title)), []).append(position)
        if encoder:
            encoder.learn(filed)

    def nearest(self, problem: Problem, unfiled: Sequence[Problem] = ()) -> list[Match]:
        """The best few, best first. Positions past the filed problems are in `unfiled`."""
        text, pool = problem.text, [*self._filed, *unfiled]
        terms = self._terms(text, unfiled)
        if self._encoder and pool:
            scores, confidence = _by_meaning(self._encoder, problem, pool, terms)
            best = sorted(confidence, key=confidence.__getitem__, reverse=True)
        else:
            scores, confidence = terms, {}
            best = heapq.nlargest(NEAREST, range(len(pool)), key=scores.__getitem__)
        found = []
        for position in dict.fromkeys([*best, *self._namesakes(problem, pool)]):
            if position in confidence:
                threshold = _SAME_IN_MEANING + _DOUBT_IF_UNREAD * max(0, 1 - _READ / len(text))
                is_same = confidence[position] >= threshold
            else:
                is_same = _stands_out(position, best, terms) and _share_enough(problem, pool[position])
            is_same = is_same or _is_copy(problem, pool[position], terms[position])
            found.append(self._match(position, scores[position], is_same))
        return [match for match in found if scores[match.position] > 0 or match.is_same]

    def _terms(self, text: str, unfiled: Sequence[Problem]) -> list[float]:
        return self._index.cosines(text) + [self._index.cosine(text, other.text) for other in unfiled]

    def _namesakes(self, problem: Problem, pool: Sequence[Problem]) -> list[int]:
        alike = [*self._titles.get(frozenset(stems(problem.title)), ()), *range(len(self._filed), len(pool))]
        return [position for position in alike if _same_title(problem, pool[position])]

    def _match(self, position: int, score: float, is_same: bool) -> Match:
        is_near = score >= (_NEAR_IN_MEANING if self._encoder else _NEAR)
        return Match(position, round(score, 3), is_same, is_same or is_near)


def _stands_out(position: int, best: Sequence[int], terms: Sequence[float]) -> bool:
    runners_up = [terms[other] for other in best if other != position][:_RUNNERS_UP]
    return terms[position] >= max(_SAME, sum(runners_up) / _RUNNERS_UP + _LEAD)


def _share_enough(one: Problem, other: Problem) -> bool:
    return len(set(stems(one.text)) & set(stems(other.text))) >= _FEWEST_SHARED


def _is_copy(one: Problem, other: Problem, cosine: float) -> bool:
    return _same_title(one, other) or (cosine >= _COPY and _share_enough(one, other))


def shortlist(
    encoder: "Encoder", problem: Problem, pool: Sequence[Problem], terms: Sequence[float]
) -> tuple[list[float], dict[int, "Signs"]]:
    """Every record's score, and what the comparer needs to know of the best few, by position."""
    from floodmark.triage import comparer

    meanings = encoder.vectors(pool) @ encoder.vectors([problem])[0]
    scores = [0.85 * float(by_meaning) + 0.15 * by_terms for by_meaning, by_terms in zip(meanings, terms, strict=True)]
    best = heapq.nlargest(comparer.NEIGHBOURS, range(len(pool)), key=scores.__getitem__)
    signs = comparer.signs_of(encoder, problem, [pool[at] for at in best], [terms[at] for at in best])
    return scores, dict(zip(best[:NEAREST], signs, strict=False))


def _by_meaning(
    encoder: "Encoder", problem: Problem, pool: Sequence[Problem], terms: Sequence[float]
) -> tuple[list[float], dict[int, float]]:
    from floodmark.triage import comparer

    scores, signs = shortlist(encoder, problem, pool, terms)
    return scores, dict(zip(signs, comparer.confidences(list(signs.values())), strict=True))


def _same_title(one: Problem, other: Problem) -> bool:
    """Word order counts: "A blocks B" is not "B blocks A"."""
    words = stems(one.title)
    return words == stems(other.title) and (len(words) >= _FEWEST_SHARED or one.title.lower() == other.title.lower())
