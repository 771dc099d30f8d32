"""Our own files in JSON, and the per-user folder. A NamedTuple's annotations are the check of what is read back."""

import json
import os
import zlib
from binascii import a2b_base64, b2a_base64
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from floodmark.support import cache, files
from floodmark.support.errors import UsageError

T = TypeVar("T")
DAMAGE = (KeyError, TypeError, ValueError, AttributeError, RecursionError)
"""What `typed`, or a look into its argument, raises if that has another shape."""


def typed(value: object, kind: type[T]) -> T:
    """A JSON value as that type. A list or an object becomes a NamedTuple, and base64 becomes bytes."""
    return cast("T", _typed(value, kind))


def dumps(value: object) -> bytes:
    return json.dumps(value, default=_plain).encode() + b"\n"


def save(path: Path, value: NamedTuple, *, private: bool = False) -> None:
    files.write(path, versioned(value), private=private)


def load(path: Path, kind: type[T], hint: str = "") -> T | None:
    """A file of version 1, or None if it is absent."""
    data = files.read_optional(path, files.MAX_STORED_BYTES)
    if data is None:
        return None
    value = files.parse_object(data, path)
    if value.get("version") != 1:
        raise UsageError(f"{path} has format version {value.get('version')}, not 1", "upgrade floodmark")
    try:
        return typed(value, kind)
    except DAMAGE as error:
        raise UsageError(f"{path} is damaged: {error}", hint) from error


def _plain(value: bytes | Enum) -> object:
    return value.value if isinstance(value, Enum) else b2a_base64(value, newline=False).decode()


def _typed(value: Any, kind: Any) -> Any:
    origin = get_origin(kind)
    arguments = get_args(kind)
    if origin is UnionType or origin is Union:
        return None if value is None and NoneType in arguments else _typed(value, arguments[0])
    if origin is dict:
        return {_typed(key, arguments[0]): _typed(item, arguments[1]) for key, item in value.items()}
    if origin is list:
        return [_typed(item, arguments[0]) for item in _typed(value, list)]
    if hasattr(kind, "_fields"):
        given = value if isinstance(value, dict) else dict(zip(kind._fields, _typed(value, list), strict=True))
        if unknown := given.keys() - {"version", *kind._fields}:  # it would be lost when the file is next written
            raise ValueError(f"it has the unknown key {min(unknown)!r}")
        return kind(**{key: _typed(given[key], kind.__annotations__[key]) for key in kind._fields if key in given})
    if kind is bytes:
        return a2b_base64(value, strict_mode=True)
    if issubclass(kind, Enum):
        return kind(value)
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


class Enrolment(NamedTuple):
    root: str
    dir: str | None = None


def user_folder() -> Path:
    if chosen := os.environ.get("FLOODMARK_DATA_DIR"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("floodmark", appauthor=False)


def enrol(root: Path, only_folder: str | None, memo: Path | None) -> None:
    """One file a project, so that no two writers ever meet. `memo` caches its path, as platformdirs loads slowly."""
    key = os.fsencode(f"{root}\0{only_folder}")
    settings = repr([key, *map(os.environ.get, ("FLOODMARK_DATA_DIR", "XDG_DATA_HOME", "HOME", "LOCALAPPDATA"))])
    if os.path.exists(cache.load(memo).get(settings, "")):
        return
    entry = user_folder() / "projects" / f"{zlib.crc32(key):08x}{zlib.adler32(key):08x}.json"
    if not entry.exists():
        save(entry, Enrolment(str(root), only_folder))
    cache.save(memo, {settings: str(entry)})


def enrolled_projects() -> list[Path]:
    return sorted((user_folder() / "projects").glob("*.json"))


def versioned(value: NamedTuple) -> bytes:
    return dumps({"version": 1, **value._asdict()})
