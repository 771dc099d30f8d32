"""Sentence embeddings: an optional extra that sees a rewording where few words are shared."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from floodmark.support import cache, progress
from floodmark.triage import model
from floodmark.triage.problems import Problem

Array = Any


class Tokens(NamedTuple):
    """One row a token."""

    ids: Array
    in_title: Array
    importance: Array
    """Sums to 1."""
    vectors: Array


class Encoder:
    def __init__(self, source: str, store: Path | None = None) -> None:
        """`source` is the model's name on Hugging Face, or a folder with its files. `store` keeps records' vectors."""
        self._model = model.Model(source)
        makers = (model.WEIGHTS / "encoder.npz", Path(model.__file__), Path(__file__))
        self._salt = hashlib.sha256(b"".join(path.read_bytes() for path in makers))
        self._store = store
        self._stored: dict[str, list[str]] = cache.load(store)
        self._encoded: dict[Problem, list[str]] = {}
        self._vectors: dict[Problem, Array] = {}

    def learn(self, problems: Sequence[Problem]) -> None:
        """Encode the filed records, and keep the result. The first time takes minutes, so an interrupt keeps it too."""
        keys = {self._key(problem): problem for problem in problems}
        missing = [key for key in keys if key not in self._stored]
        try:
            for key in progress.track(missing, "encoding records"):
                self._stored[key] = self._packed(keys[key])
        finally:
            if missing:
                cache.save(self._store, {key: self._stored[key] for key in keys if key in self._stored})

    def vectors(self, problems: Sequence[Problem]) -> Array:
        """A row of length 1 for each whole text."""
        for problem in problems:
            if problem not in self._vectors:
                self._vectors[problem] = numpy.frombuffer(b64decode(self._packed(problem)[0]), "<f4")
        return numpy.stack([self._vectors[problem] for problem in problems])

    def tokens(self, problem: Problem) -> Tokens:
        _, traits, vectors = map(b64decode, self._packed(problem))
        ids, in_title, importance = numpy.frombuffer(traits, "<f4").reshape(3, -1)
        return Tokens(ids, in_title, importance, unit(numpy.frombuffer(vectors, "i1").reshape(len(ids), -1)))

    def _key(self, problem: Problem) -> str:
        digest = self._salt.copy()
        digest.update(ascii(tuple(problem)).encode())
        return digest.hexdigest()[:24]

    def _packed(self, problem: Problem) -> list[str]:
        """Fresh results take the cache's rounded form too, so that the cache cannot change a verdict."""
        if problem not in self._encoded:
            self._encoded[problem] = self._stored.get(self._key(problem)) or self._encode(problem)
        return self._encoded[problem]

    def _encode(self, problem: Problem) -> list[str]:
        ids = self._model.ids(problem.text)
        states = self._model.states(ids)
        words = states[1:-1]  # without the start and end marks
        in_title = numpy.arange(len(words)) < len(self._model.ids(problem.title)) - 2
        importance = numpy.exp(words @ self._model.trained["importance"])
        vectors = words @ self._model.trained["projection"]
        parts = (
            unit(states.mean(0)).astype("<f4"),
            numpy.array([ids[1:-1], in_title, importance / importance.sum()], "<f4"),
            (127 * vectors / abs(vectors).max(1, keepdims=True)).round().astype("i1"),
        )
        return [b64encode(part.tobytes()).decode() for part in parts]


def unit(vectors: Array) -> Array:
    vectors = vectors.astype("f4")
    return vectors / numpy.linalg.norm(vectors, axis=-1, keepdims=True)
