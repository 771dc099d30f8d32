"""A pretrained sentence model, run by ONNX Runtime."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

# Unless this is set before it is imported, ONNX Runtime reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy
import onnxruntime
from tokenizers import Tokenizer

from floodmark.errors import UsageError
from floodmark.support import progress
from floodmark.support.words import one_line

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
