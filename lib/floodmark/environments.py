"""The Pythons that a checkout's nox sessions run in. It needs only what nox itself brings."""

import os
import subprocess
import sys
import tomllib
import zlib
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement

_IMPORT_NAMES = {"python-frontmatter": "frontmatter", "pyyaml": "yaml"}


def python_with(checkout: Path, *groups: str) -> Path:
    """A Python that has floodmark's dependencies and these groups or extras: this one if it will do, else a venv."""
    wanted = _requirements(checkout, groups)
    if not groups and all(map(_is_importable, wanted)):
        return Path(sys.executable)
    from filelock import FileLock

    name = "-".join(groups) or "run"
    venv = _Venv(checkout / ".nox" / f"{name}-{zlib.crc32(sys.version.encode()):08x}", wanted)
    if not venv.is_ready():
        venv.home.parent.mkdir(exist_ok=True)
        with FileLock(f"{venv.home}.lock"):  # first runs may race
            if not venv.is_ready():
                venv.create()
    return venv.python


class _Venv:
    def __init__(self, home: Path, wanted: list[str]) -> None:
        self.home = home
        self.python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._wanted = wanted
        self._stamp = home / "installed.txt"

    def is_ready(self) -> bool:
        return self.python.exists() and self._stamp.exists() and self._stamp.read_text().split("\n") == self._wanted

    def create(self) -> None:
        sys.stderr.write(f"installing floodmark's dependencies into {self.home}\n")
        _run_quietly(sys.executable, "-m", "virtualenv", "--clear", str(self.home))
        _run_quietly(str(self.python), "-m", "pip", "install", "--disable-pip-version-check", *self._wanted)
        self._stamp.write_text("\n".join(self._wanted))


def _requirements(checkout: Path, groups: tuple[str, ...]) -> list[str]:
    pyproject = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))
    known = pyproject["dependency-groups"] | pyproject["project"]["optional-dependencies"]
    wanted = list(pyproject["project"]["dependencies"])
    for group in groups:
        wanted += known[group]
    return wanted


def _is_importable(written: str) -> bool:
    """Or is not needed on this platform."""
    requirement = Requirement(written)
    if requirement.marker and not requirement.marker.evaluate():
        return True
    name = requirement.name.lower()
    return find_spec(_IMPORT_NAMES.get(name, name)) is not None


def _run_quietly(*command: str) -> None:
    # stdin and stdout belong to the verb.
    subprocess.run([*command, "--quiet"], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
