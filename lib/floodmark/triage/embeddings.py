"""Sentence embeddings: an optional extra that sees a rewording where few words are shared."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from floodmark import cache, progress
from floodmark.errors import UsageError
from floodmark.triage.terms import WORD, stems

_FILES = ("onnx/model.onnx", "tokenizer.json")
_MOST_TOKENS = 128


class Encoder:
    def __init__(self, model: str, store: Path | None = None) -> None:
        """`model` is a name on Hugging Face, or a folder with the same files. `store` keeps records' vectors."""
        try:
            import numpy
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            weights, vocabulary = (_locate(model, name) for name in _FILES)
        except ImportError as error:
            hint = 'install it from a checkout: pip install ".[embeddings]"'
            raise UsageError(
                f"embeddings need floodmark's `embeddings` extra, and {error.name} is missing", hint
            ) from error
        self._numpy: Any = numpy
        self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(vocabulary).compile()
        self._truncation = Truncation(max_length=_MOST_TOKENS)
        self._store = store
        self._vectors = {key: numpy.frombuffer(b64decode(row), "<f4") for key, row in cache.load(store).items()}
        self._tokens = lru_cache(256)(self._run)

    def learn(self, texts: Sequence[str]) -> None:
        """Encode the filed records, and keep their vectors for next time."""
        known = len(self._vectors)
        kept = {_key(text): self._vector(text) for text in progress.track(texts, "encoding records")}
        if len(self._vectors) > known:
            cache.save(self._store, {key: b64encode(vector.tobytes()).decode() for key, vector in kept.items()})

    def cosines(self, text: str, others: Sequence[str]) -> list[float]:
        vector = self._vector(text)
        return [float(vector @ self._vector(other)) for other in others]

    def beyond_shared_words(self, one: str, other: str) -> float:
        """The cosine once the words that both use, such as a component's name, are taken out."""
        shared = set(stems(one)) & set(stems(other))
        left = [
            WORD.sub(lambda word: "" if shared.intersection(stems(word[0])) else word[0], text) for text in (one, other)
        ]
        return self.cosines(left[0], left[1:])[0]

    def weaker_half(self, one: str, other: str) -> float:
        """How well the worse-matched half of the tokens find a counterpart. Another problem leaves many without."""
        mine, theirs = (self._unit(self._tokens(text)) for text in (one, other))
        pairs = mine[1:-1] @ theirs[1:-1].T
        best = sorted([*pairs.max(0), *pairs.max(1)]) if pairs.size else [0, 0]
        return float(self._numpy.mean(best[: len(best) // 2]))

    def _vector(self, text: str) -> Any:
        if (key := _key(text)) not in self._vectors:
            self._vectors[key] = self._unit(self._tokens(text).mean(0)).astype("<f4")
        return self._vectors[key]

    def _unit(self, vectors: Any) -> Any:
        return vectors / self._numpy.linalg.norm(vectors, axis=-1, keepdims=True)

    def _run(self, text: str) -> Any:
        """One text at a time, since padding to a batch would let a neighbour change its last digits."""
        ids = self._numpy.array([self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], "int64")
        return self._session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][
            0
        ]


def _key(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


def _locate(model: str, filename: str) -> str:
    """The network is used once, if the model is not on this machine yet."""
    if Path(model).is_dir():
        if not Path(model, filename).is_file():
            raise UsageError(f"the model folder {model} has no {filename}")
        return str(Path(model, filename))
    from huggingface_hub import hf_hub_download

    with suppress(OSError, ValueError):
        return str(hf_hub_download(model, filename, local_files_only=True))
    try:
        return str(hf_hub_download(model, filename))
    except Exception as error:  # its HTTP client's errors share no base with its own
        raise UsageError(
            f"cannot download {model}: {error}", "set `embeddings` to a folder that holds the model"
        ) from error
