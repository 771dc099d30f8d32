"""A small trained network that says whether two texts state one problem.

It sees no words, only how well each token finds a counterpart in the other text, and in the neighbouring records. A
token that matches the neighbours just as well, such as a component's name, is no sign of the same problem.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy

from floodmark.triage.embeddings import Array, Encoder, Tokens, unit
from floodmark.triage.model import WEIGHTS
from floodmark.triage.problems import Problem

NEIGHBOURS = 8
_COPY = 0.8  # two records this alike are one problem filed twice, and must not explain each other away


class Signs(NamedTuple):
    """What the network sees of a candidate and one record."""

    whole: Array
    candidate: Array
    """One row a token."""
    candidate_shares: Array
    """Two ways to average those rows: evenly, and by importance."""
    record: Array
    record_shares: Array


def confidences(found: Sequence[Signs]) -> list[float]:
    """Above 0 where it is the same problem."""
    return [float(numpy.mean([network(weights, one) for weights in _networks()])) for one in found]


def network(weights: Mapping[str, Array], signs: Signs) -> Array:
    """Training runs this on batches of PyTorch tensors, so it keeps to what those share with NumPy's arrays."""

    def layer(name: str, inputs: Array) -> Array:
        return inputs @ weights[name] + weights[f"{name}_bias"]

    hidden = layer("whole", signs.whole)
    for side in ("candidate", "record"):
        tokens = layer(f"{side}_2", layer(f"{side}_1", getattr(signs, side)).clip(0)).clip(0)
        averages = getattr(signs, f"{side}_shares") @ tokens
        hidden = hidden + layer(f"{side}_3", averages.reshape(*averages.shape[:-2], -1))
    return layer("out", hidden.clip(0))[..., 0]


def signs_of(encoder: Encoder, candidate: Problem, nearest: Sequence[Problem], terms: Sequence[float]) -> list[Signs]:
    """For each of the nearest records. `terms` are their TF-IDF cosines with the candidate."""
    problems = [candidate, *nearest]
    texts, vectors = [encoder.tokens(problem) for problem in problems], encoder.vectors(problems)
    cosines, counterparts, by_terms = vectors @ vectors.T, _counterparts(texts), numpy.array([0, *terms])
    found = []
    for at in range(1, len(problems)):
        others = [other for other in range(1, len(problems)) if other != at and cosines[at, other] < _COPY]
        pair = [cosines[0, at], by_terms[at], *numpy.log([len(texts[0].ids), len(texts[at].ids)])]
        around = _leaders(numpy.stack([cosines[0], cosines[at], by_terms])[:, others])
        whole = numpy.concatenate([pair, around.ravel()], dtype="f4")
        mine, theirs = _side(texts[0], counterparts[0], at, others), _side(texts[at], counterparts[at], 0, others)
        found.append(Signs(whole, *mine, *theirs))
    return found


def _counterparts(texts: Sequence[Tokens]) -> list[Array]:
    """For each text, [token, measure, other text]: the closest token there, the very same token, and the gist."""
    ids, vectors = (numpy.concatenate([getattr(text, part) for text in texts]) for part in ("ids", "vectors"))
    starts = numpy.cumsum([0, *(len(text.ids) for text in texts[:-1])])
    closest, same = (numpy.maximum.reduceat(grid, starts, 1) for grid in (vectors @ vectors.T, ids[:, None] == ids))
    gists = unit(numpy.stack([text.importance @ text.vectors for text in texts]))
    return list(numpy.split(numpy.stack([closest, same, vectors @ gists.T], 1), starts[1:]))


def _side(text: Tokens, counterparts: Array, opposite: int, others: list[int]) -> tuple[Array, Array]:
    count = len(text.ids)
    rarity = numpy.log1p(text.ids)  # the vocabulary is roughly in order of frequency
    traits = numpy.stack([text.in_title, rarity, numpy.log(text.importance * count)], 1)
    rows = [counterparts[..., opposite], _leaders(counterparts[..., others]).reshape(count, -1), traits]
    return numpy.concatenate(rows, 1, dtype="f4"), numpy.array([numpy.full(count, 1 / count), text.importance], "f4")


def _leaders(scores: Array) -> Array:
    """Along the last axis: the best, the mean of the next two, and of the rest. Missing neighbours score 0."""
    ranked = numpy.zeros((*scores.shape[:-1], NEIGHBOURS - 1), "f4")
    ranked[..., : scores.shape[-1]] = -numpy.sort(-scores)
    return numpy.stack([ranked[..., 0], ranked[..., 1:3].mean(-1), ranked[..., 3:].mean(-1)], -1)


@cache
def _networks() -> list[dict[str, Array]]:
    """Several, trained from different seeds. Their mean is steadier than any one."""
    with numpy.load(WEIGHTS / "comparer.npz") as arrays:
        stacked = dict(arrays)
    return [dict(zip(stacked, member, strict=True)) for member in zip(*stacked.values(), strict=True)]
