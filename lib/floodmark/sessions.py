"""The nox door. In any noxfile:

from floodmark.sessions import register
register()
"""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import nox

from floodmark.cli.console import DOOR
from floodmark.cli.verbs import VERBS
from floodmark.hooks import launcher


def register(python: Callable[[], str | Path] = lambda: sys.executable) -> None:
    """Add a session for every verb. Only doctor, which changes nothing, runs by default."""
    for verb, summary in VERBS.items():
        session = _session(verb, python)
        session.__doc__ = summary
        nox.session(name=verb, venv_backend="none", default=verb == "doctor")(session)


def _session(verb: str, python: Callable[[], str | Path]) -> Callable[[nox.Session], None]:
    def session(session: nox.Session) -> None:
        # Not session.run, which would mix stderr into stdout and turn every failure into exit 1.
        command = [str(python()), *launcher.MODULE, verb, *session.posargs]
        env = {**os.environ, **launcher.environment(), DOOR: "nox"}
        if code := subprocess.run(command, cwd=session.invoked_from, env=env, check=False).returncode:
            raise SystemExit(code)

    return session
