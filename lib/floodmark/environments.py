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
    pyproject = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))
    known = pyproject["dependency-groups"] | pyproject["project"]["optional-dependencies"]
    wanted = [*pyproject["project"]["dependencies"], *(one for group in groups for one in known[group])]
    if not groups and all(map(_is_importable, wanted)):
        return Path(sys.executable)
    from filelock import FileLock

    home = checkout / ".nox" / f"{'-'.join(groups) or 'run'}-{zlib.crc32(sys.version.encode()):08x}"
    python, stamp = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), home / "installed.txt"
    home.parent.mkdir(exist_ok=True)
    with FileLock(f"{home}.lock"):  # first runs may race
        if not (python.exists() and stamp.exists() and stamp.read_text().split("\n") == wanted):
            sys.stderr.write(f"installing floodmark's dependencies into {home}\n")
            _run_quietly(sys.executable, "-m", "virtualenv", "--clear", str(home))
            _run_quietly(str(python), "-m", "pip", "install", "--disable-pip-version-check", *wanted)
            stamp.write_text("\n".join(wanted))
    return python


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
