"""Disposable caches in the state folder. A missing, damaged, outdated or unwritable one only costs time."""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from floodmark.support import files

SETTLED_NS = 2_000_000_000
"""A file that is fresher could change again within one timestamp tick (two seconds on FAT), so it is not cached."""
# The code whose answers are cached. When it changes, so may they.
_PRODUCERS = ("markup", "records", "records/series", "numbering", "support", "support/git")


@cache
def _code_checksum() -> int:
    checksum = 0
    for package in _PRODUCERS:
        folder = Path(__file__).parents[1] / package
        for name in sorted(os.listdir(folder)):  # every run pays for this, and `rglob` takes several times as long
            if name.endswith(".py"):
                checksum = zlib.crc32(files.read(f"{folder}/{name}"), checksum)
    return checksum


def _seal(body: bytes) -> bytes:
    return b"floodmark-cache 1 %08x\n" % zlib.crc32(body, _code_checksum())


def load(path: Path | None) -> dict[str, Any]:
    if path is not None:
        with suppress(OSError, ValueError):
            seal, _, body = files.read(path, files.MAX_STORED_BYTES).partition(b"\n")
            if seal + b"\n" == _seal(body):
                return dict(json.loads(body))
    return {}


def save(path: Path | None, value: dict[str, Any]) -> None:
    if path is not None:
        body = json.dumps(value, separators=(",", ":"), check_circular=False).encode()
        with suppress(OSError):
            files.write(path, _seal(body) + body, durable=False, private=True)


def remembered(path: Path | None, stamp: list[object], work_out: Callable[[], list[Any]]) -> list[Any]:
    """An answer that stays the same for as long as its stamp does."""
    known = load(path)
    if known.get("stamp") != stamp:
        known = {"stamp": stamp, "answer": work_out()}
        save(path, known)
    return list(known["answer"])
