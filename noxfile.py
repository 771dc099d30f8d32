"""floodmark's verbs as nox sessions, and this checkout's own. Only nox has to be installed."""

import os
import subprocess
import sys
import tomllib
import zlib
from importlib.util import find_spec
from pathlib import Path

import nox

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "lib"))

from floodmark.sessions import register  # noqa: E402

PROJECT = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))
GROUPS = PROJECT["dependency-groups"] | PROJECT["project"]["optional-dependencies"]
IMPORT_NAMES = {"python-frontmatter": "frontmatter", "pyyaml": "yaml"}


def python_with(*groups: str) -> Path:
    """A Python that has floodmark's dependencies and these groups: this one if it will do, else a shared venv."""
    wanted = [*PROJECT["project"]["dependencies"], *(name for g in groups for name in GROUPS[g])]
    if not groups and all(map(is_importable, wanted)):
        return Path(sys.executable)
    from filelock import FileLock  # nox brings it

    home = HERE / ".nox" / f"{'-'.join(groups) or 'run'}-{zlib.crc32(sys.version.encode()):08x}"
    python, stamp = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), home / "installed.txt"

    def is_ready() -> bool:
        return python.exists() and stamp.exists() and stamp.read_text().split("\n") == wanted

    if not is_ready():
        home.parent.mkdir(exist_ok=True)
        with FileLock(f"{home}.lock"):  # first runs may race
            if not is_ready():
                sys.stderr.write(f"installing floodmark's dependencies into {home}\n")
                pip = (str(python), "-m", "pip", "install", "--disable-pip-version-check", *wanted)
                for command in ((sys.executable, "-m", "virtualenv", "--clear", str(home)), pip):
                    # stdin and stdout belong to the verb.
                    subprocess.run([*command, "--quiet"], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
                stamp.write_text("\n".join(wanted))
    return python


def is_importable(requirement: str) -> bool:
    name = requirement.partition(">")[0].lower()
    try:
        return find_spec(IMPORT_NAMES.get(name, name)) is not None
    except ModuleNotFoundError:  # the parent of a dotted name
        return False


def run(session: nox.Session, python: Path, *args: str) -> None:
    session.run(python, *args, env={"PYTHONPATH": str(HERE / "lib")}, stderr=None)


register(python_with)


@nox.session(venv_backend="none", default=False)
def tests(session: nox.Session) -> None:
    """Run the tests. Arguments go to pytest."""
    python = python_with("tests", "embeddings") if "EMBEDDINGS_MODEL" in os.environ else python_with("tests")
    run(session, python, "-m", "pytest", *(session.posargs or ["-q", "-n", "auto"]))


@nox.session(venv_backend="none", default=False)
def lint(session: nox.Session) -> None:
    """Run ruff on source and tests, and strict mypy on the source."""
    python = python_with("lint")
    run(session, python, "-m", "ruff", "check", ".")
    run(session, python, "-m", "ruff", "format", "--check", ".")
    run(session, python, "-m", "mypy", "lib", "scripts", "training", "noxfile.py", "examples/demo.py")


@nox.session(venv_backend="none", default=False)
def bench(session: nox.Session) -> None:
    """Measure speed against its targets. With `-- triage [--embeddings]`, measure triage instead."""
    script, *rest = session.posargs if session.posargs[:1] == ["triage"] else ["speed", *session.posargs]
    python = python_with("embeddings") if "--embeddings" in rest else python_with()
    run(session, python, f"tests/benchmarks/{script}.py", *rest)


@nox.session(venv_backend="none", default=False)
def train(session: nox.Session) -> None:
    """Rebuild the weights that triage's embeddings use: `-- encoder`, `-- comparer`, or both by default."""
    for part in session.posargs or ["encoder", "comparer"]:
        run(session, python_with("embeddings"), f"training/{part}.py")


@nox.session(venv_backend="none", default=False)
def fuzz(session: nox.Session) -> None:
    """Fuzz one of `reader`, `splice` or `names`: `-- TARGET [SECONDS]`."""
    run(session, python_with("fuzz"), "tests/fuzz.py", *session.posargs)


@nox.session(venv_backend="none", default=False)
def demo(session: nox.Session) -> None:
    """Replay a collision in a scratch repository, and show it caught and repaired."""
    run(session, python_with(), "examples/demo.py")
