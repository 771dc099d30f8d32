"""floodmark's verbs as nox sessions, and this checkout's own. Only nox has to be installed."""

import os
import shutil
import subprocess
import sys
import tomllib
import zlib
from importlib.util import find_spec
from pathlib import Path

import nox
from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "lib"))

from floodmark.sessions import register  # noqa: E402

_IMPORT_NAMES = {"python-frontmatter": "frontmatter", "pyyaml": "yaml"}


def python_with(*groups: str) -> Path:
    """A Python with floodmark's dependencies and these groups: this one if it will do, else a venv."""
    pyproject = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))
    known = pyproject["dependency-groups"] | pyproject["project"]["optional-dependencies"]
    wanted = [*pyproject["project"]["dependencies"], *(one for group in groups for one in known[group])]
    if not groups and all(map(_is_importable, wanted)):
        return Path(sys.executable)
    from filelock import FileLock

    home = HERE / ".nox" / f"{'-'.join(groups) or 'run'}-{zlib.crc32(sys.version.encode()):08x}"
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


# doctor, migrate, allocate, report, and a session for every other verb.
register(python_with)


@nox.session(venv_backend="none", default=False)
def tests(session: nox.Session) -> None:
    """Run the tests. Arguments go to pytest."""
    if shutil.which("npm") and not (HERE / ".nox/node/node_modules/husky").exists():  # else its test is skipped
        session.run("npm", "install", "--silent", "--prefix", ".nox/node", "husky@9", external=True)
    run(session, ["tests", "embeddings"], "-m", "pytest", *(session.posargs or ["-q", "-n", "auto"]))


@nox.session(default=False)
def lowest(session: nox.Session) -> None:
    """Run the tests on the lowest version of each dependency that we allow."""
    pyproject = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))
    pinned = [one.replace(">=", "==") for one in pyproject["project"]["dependencies"]]
    session.install(*pinned, *pyproject["dependency-groups"]["tests"])
    session.run("python", "-m", "pytest", *(session.posargs or ["-q", "-n", "auto"]))


@nox.session(venv_backend="none", default=False)
def lint(session: nox.Session) -> None:
    """Run ruff on source and tests, strict mypy on the source, and check the direction of imports."""
    run(session, ["lint"], "-m", "ruff", "check", ".")
    run(session, ["lint"], "-m", "ruff", "format", "--check", ".")
    run(session, ["lint"], "-m", "mypy", "lib", "scripts", "noxfile.py", "examples/demo.py")
    session.run(python_with("lint").with_name("lint-imports"), env={"PYTHONPATH": str(HERE / "lib")})


@nox.session(venv_backend="none", default=False)
def bench(session: nox.Session) -> None:
    """Run a script in tests/benchmarks/: `-- [NAME] [ARGUMENTS]`. The default is `speed`."""
    name, arguments = "speed", session.posargs
    if arguments and (HERE / f"tests/benchmarks/{arguments[0]}.py").is_file():
        name, *arguments = arguments
    groups = ["embeddings" if "--embeddings" in arguments else "bench"]
    run(session, groups, f"tests/benchmarks/{name}.py", *arguments)


@nox.session(venv_backend="none", default=False)
def fuzz(session: nox.Session) -> None:
    """Fuzz one of `reader`, `splice` or `names`: `-- TARGET [SECONDS]`."""
    run(session, ["fuzz"], "tests/fuzz.py", *session.posargs)


@nox.session(venv_backend="none", default=False)
def demo(session: nox.Session) -> None:
    """Replay a collision in a scratch repository, and show it caught and repaired."""
    run(session, [], "examples/demo.py")


def run(session: nox.Session, groups: list[str], *arguments: str) -> None:
    """Run a Python that has these dependency groups, on this checkout's code."""
    session.run(python_with(*groups), *arguments, env={"PYTHONPATH": str(HERE / "lib")}, stderr=None)
