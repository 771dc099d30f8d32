"""The pretrained model, with the changes that training/encoder.py made to it."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy
import torch
import transformers

from floodmark.errors import UsageError
from floodmark.support.encoding import one_line
from floodmark.triage.matching import MODEL

WEIGHTS = Path(__file__).with_name("weights")
MOST_TOKENS = 128
_CHECKSUM = 0xF1105928  # of the matrices that weights/encoder.npz was trained to change


class Model:
    def __init__(self, source: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with numpy.load(WEIGHTS / "encoder.npz") as arrays:
            self.trained = {name: array.astype("f4") for name, array in arrays.items()}
        try:
            self._tokenizer, self._network = _load(source)
            _adapt(self._network, self.trained)
        except Exception as error:  # the hub's, the tokenizer's and PyTorch's errors share no base
            hint = f"set `embeddings` to {MODEL}, or to a folder that holds its files"
            raise UsageError(f"cannot load the model {source}: {one_line(str(error))}", hint) from error

    def ids(self, text: str) -> list[int]:
        """A record may quote `<pad>` or `<s>`, which would otherwise be taken for the model's own marks."""
        valid = text.encode("utf-8", "replace").decode()
        found = self._tokenizer(valid, truncation=True, max_length=MOST_TOKENS, split_special_tokens=True)
        return list(found.input_ids)

    def states(self, ids: list[int]) -> Any:
        """A row for each token. One text at a time, since in a batch its neighbours would change its last digits."""
        with torch.inference_mode():
            return self._network(torch.tensor([ids])).last_hidden_state[0].numpy()


def _load(source: str) -> tuple[Any, Any]:
    """Downloads once, if the model is not on this machine yet. Nothing that is loaded can run code."""

    def load(*, offline: bool) -> tuple[Any, Any]:
        network = transformers.MPNetModel.from_pretrained(source, local_files_only=offline, use_safetensors=True)
        tokenizer = transformers.MPNetTokenizer.from_pretrained(source, local_files_only=offline)
        if len(tokenizer) != network.config.vocab_size:  # without its file, it would silently know no words
            raise OSError("its tokenizer.json is missing, or is another model's")
        return tokenizer, network.eval()

    with suppress(OSError):
        return load(offline=True)
    return load(offline=False)


def _adapt(network: Any, trained: dict[str, Any]) -> None:
    checksum = 0
    for name, layer in network.named_modules():
        if f"{name}.down" in trained:
            checksum = zlib.crc32(layer.weight.data[0].numpy().tobytes(), checksum)
            down, up = (torch.from_numpy(trained[f"{name}.{part}"]) for part in ("down", "up"))
            layer.weight.data = layer.weight.data.addmm(up.T, down.T)
    if checksum != _CHECKSUM:
        raise ValueError("it has other weights")
