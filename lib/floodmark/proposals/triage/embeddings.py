"""Sentence embeddings: an optional extra that finds a neighbour with which few words are shared."""

import hashlib
import os
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from floodmark.support.words import one_line

# Unless this is set before it is imported, ONNX Runtime reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy
import onnxruntime
from tokenizers import Tokenizer

from floodmark.project import Project
from floodmark.support import cache, progress
from floodmark.support.errors import UsageError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model of that name, exported to ONNX
_STORED_AS = "<f2"


_FILES = ("onnx/model.onnx", "tokenizer.json")
_MOST_TOKENS = 256
_FATAL_ONLY = 4  # what goes wrong is raised as well, and need not be printed


class Model:
    def __init__(self, source: str | Path) -> None:
        """From a folder, or by its name on Hugging Face."""
        try:
            network, tokenizer = (_locate(source, name) for name in _FILES)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            options = onnxruntime.SessionOptions()
            options.log_severity_level = _FATAL_ONLY
            self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
            self.fingerprint = self.vector("What this gives tells one model from another.").tobytes()
        except Exception as error:  # the hub's, the tokenizer's and the runtime's errors share no base
            first_sentence = one_line(str(error)).partition(". ")[0]
            raise UsageError(f"cannot load the model {source}: {first_sentence}") from error

    def vector(self, text: str) -> Any:
        """The mean of the tokens' states, with length 1. One text at a time, as a batch would pad to its longest."""
        tokens = self._tokenizer.encode(text.encode("utf-8", "replace").decode())
        offered = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {one.name: numpy.array([offered[one.name]], "int64") for one in self._session.get_inputs()}
        (states,) = self._session.run(None, inputs)[0]
        mean = numpy.atleast_2d(states).mean(axis=0)
        return mean / numpy.linalg.norm(mean)


def _locate(source: str | Path, name: str) -> Path:
    if isinstance(source, Path):
        if not (source / name).is_file():
            raise FileNotFoundError(f"it has no {name}")
        return source / name
    from huggingface_hub import hf_hub_download

    with suppress(FileNotFoundError):  # once it is here, the network is never asked again
        return Path(hf_hub_download(source, name, local_files_only=True))
    with progress.stage(f"downloading {source}"):
        return Path(hf_hub_download(source, name))


class Encoder:
    def __init__(self, model: Model, store: Path | None = None) -> None:
        """`store` keeps the records' vectors from one run to the next."""
        self._model = model
        self._store = store
        self._vectors: dict[str, Any] = {}

    def learn(self, texts: Sequence[str]) -> None:
        """Encode the filed records, and keep the result. Thousands take minutes, so an interrupt keeps it too."""
        stored = cache.load(self._store)
        keys = {text: self._key(text) for text in texts}
        for text, key in keys.items():
            if key in stored:
                self._vectors[text] = numpy.frombuffer(b64decode(stored[key]), _STORED_AS)
        missing = [text for text in keys if text not in self._vectors]
        if not missing:
            return
        try:
            for text in progress.track(missing, "encoding records"):
                self._vector(text)
        finally:
            encoded = {key: self._vectors[text] for text, key in keys.items() if text in self._vectors}
            cache.save(self._store, {key: b64encode(vector.tobytes()).decode() for key, vector in encoded.items()})

    def cosines(self, text: str, others: Sequence[str]) -> list[float]:
        if not others:
            return []
        matrix = numpy.array([self._vector(other) for other in others], "f4")
        return [min(float(cosine), 1) for cosine in matrix @ self._vector(text)]

    def _vector(self, text: str) -> Any:
        """A text's vector. A fresh one is rounded as a stored one is, so that the cache cannot change an answer."""
        if text not in self._vectors:
            self._vectors[text] = self._model.vector(text).astype(_STORED_AS)
        return self._vectors[text]

    def _key(self, text: str) -> str:
        return hashlib.sha256(self._model.fingerprint + ascii(text).encode()).hexdigest()[:24]


def encoder_for(project: Project) -> Encoder | None:
    """With the configured model, else the default, else none. No model decides a stop, so triage can go on without."""
    store = project.cache_file("vectors", project.git_prefix)
    configured = project.config.embeddings
    if configured and configured != DEFAULT_MODEL:
        try:
            return Encoder(Model(_source(project, configured)), store)
        except UsageError as error:
            project.note(f"using {DEFAULT_MODEL} in place of the configured `embeddings`: {error.message}")
    try:
        return Encoder(Model(DEFAULT_MODEL), store)
    except UsageError as error:
        project.note(f"comparing words only, not meanings: {error.message}")
        return None


def _source(project: Project, configured: str) -> str | Path:
    folder = project.root / os.path.expanduser(configured)
    if os.path.isdir(folder):
        if project.has_tracked_config and not project.may_read(folder):
            raise UsageError("a config that git tracks cannot name a folder outside the project")
        return folder
    return configured
