"""Disposable caches in the state folder. A missing, damaged, outdated or unwritable one only costs time."""

import json
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from floodmark.support import files

# The code whose answers are cached. When it changes, so may they.
_PRODUCERS = ("records/metadata.py", "records/frontmatter/reader.py", "records/markups/markdown.py", "records/names.py",
              "support/encoding.py", "numbering/sources/history.py")  # fmt: skip


@cache
def _code_checksum() -> int:
    return zlib.crc32(b"".join((Path(__file__).parents[1] / name).read_bytes() for name in _PRODUCERS))


def _seal(body: bytes) -> bytes:
    return b"floodmark-cache 1 %08x\n" % zlib.crc32(body, _code_checksum())


def load(path: Path | None) -> dict[str, Any]:
    if path is not None:
        with suppress(OSError, ValueError):
            seal, _, body = files.read(path, limit=None).partition(b"\n")
            if seal + b"\n" == _seal(body):
                return dict(json.loads(body))
    return {}


def save(path: Path | None, value: dict[str, Any]) -> None:
    if path is not None:
        body = json.dumps(value, separators=(",", ":"), check_circular=False).encode()
        with suppress(OSError):
            files.write(path, _seal(body) + body, durable=False)
