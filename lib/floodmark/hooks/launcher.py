"""How another process starts this very floodmark, whether or not it is on the PATH."""

import shlex
import sys
from pathlib import Path

# -P keeps a project's own files from shadowing our imports.
MODULE = ("-P", "-m", "floodmark")
_HOME = Path(__file__).resolve().parents[2]


def environment() -> dict[str, str]:
    """A checkout that was never installed has to be put on the path."""
    return {"PYTHONPATH": str(_HOME)} if (_HOME.parent / "scripts" / "doctor.py").exists() else {}


def shell_line(*words: str) -> str:
    """One line of sh. On a machine where this Python does not exist, it tries the PATH."""
    python, arguments = shlex.quote(Path(sys.executable).as_posix()), shlex.join(words)
    settings = "".join(f"{name}={shlex.quote(value)} " for name, value in environment().items())
    here = f"{settings}{python} {' '.join(MODULE)} {arguments}"
    return f"if [ -x {python} ]; then {here}; else floodmark {arguments}; fi"
