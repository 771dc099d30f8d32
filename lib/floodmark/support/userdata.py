"""The per-user data folder, and its list of the projects that this user works in."""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

from floodmark.support import stored


class Enrolment(NamedTuple):
    root: str
    dir: str | None = None


def folder() -> Path:
    if chosen := os.environ.get("FLOODMARK_DATA_DIR"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("floodmark", appauthor=False)


def enrol(root: Path, only_folder: str | None) -> None:
    """One file a project, so that no two writers ever meet."""
    key = os.fsencode(f"{root}\0{only_folder}")
    entry = folder() / "projects" / f"{zlib.crc32(key):08x}{zlib.adler32(key):08x}.json"
    if not entry.exists():
        stored.save(entry, Enrolment(str(root), only_folder))


def enrolled() -> list[Path]:
    return sorted((folder() / "projects").glob("*.json"))
