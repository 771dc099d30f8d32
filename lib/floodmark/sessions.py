"""The verbs as nox sessions. In a noxfile whose nox is installed beside floodmark, call `register()`."""

import json
import logging
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import nox
import nox.registry

from floodmark.cli.verbs import TABLE
from floodmark.hooks import launcher
from floodmark.support.words import SESSIONS

_LOGGER = logging.getLogger("nox")
_ours: dict[str, tuple[str, object]] = {}
"""For each verb, the name that it was registered under, and the session."""


def register(
    python: Callable[[], str | Path] = lambda: sys.executable, *, only: Iterable[str] | None = None, prefix: str = ""
) -> None:
    """Add a session for every verb, or `only` for those. A session that the noxfile already has is kept.

    Only doctor, which changes nothing, runs by default.
    """
    _LOGGER.addFilter(_is_worth_saying)
    for verb in _chosen(only):
        name = prefix + verb
        if name in nox.registry.get():
            _LOGGER.warning(f"{name} is this project's own session; for floodmark's, use register(prefix=...).")
            continue
        declare = nox.session(name=name, venv_backend="none", default=verb == "doctor")
        _ours[verb] = name, declare(_session(verb, python))


def _chosen(only: Iterable[str] | None) -> list[str]:
    if only is None:
        return list(TABLE)
    verbs = [only] if isinstance(only, str) else list(only)
    for verb in verbs:
        if verb not in TABLE:
            raise ValueError(f"floodmark has no verb {verb!r}; the verbs are {', '.join(TABLE)}")
    return verbs


def _is_worth_saying(record: logging.LogRecord) -> bool:
    """nox looks for uv before every session, even one that makes no environment."""
    return record.msg != "uv binary not found."


def _session(verb: str, python: Callable[[], str | Path]) -> Callable[[nox.Session], None]:
    def session(session: nox.Session) -> None:
        # Not session.run, which would mix stderr into stdout and turn every failure into exit 1.
        ours = [str(python()), *launcher.MODULE]
        env = {**os.environ, **launcher.environment(), SESSIONS: json.dumps(_ways_to_run(session, ours[0]))}
        command = [*ours, verb, *session.posargs]
        if code := subprocess.run(command, cwd=session.invoked_from, env=env, check=False).returncode:
            raise SystemExit(code)

    session.__doc__ = TABLE[verb]
    return session


def _ways_to_run(session: nox.Session, python: str) -> dict[str, str]:
    """What the user has to type, from where they ran nox, to start each verb."""

    def nearby(place: str) -> str:  # reports show these commands, and hold no absolute path
        with suppress(ValueError):  # on Windows it may be on another drive
            place = os.path.relpath(place, session.invoked_from)
        return Path(place).as_posix()

    noxfile = nearby(session._runner.global_config.noxfile)
    start = ["nox"] if noxfile == "noxfile.py" else ["nox", "-f", noxfile]
    registered = nox.registry.get()  # the noxfile may have given one of our names to a session of its own since
    ways = {
        verb: shlex.join([*start, "-s", name]) for verb, (name, one) in _ours.items() if registered.get(name) is one
    }
    if not shutil.which("floodmark"):
        settings = [f"{name}={shlex.quote(nearby(value))}" for name, value in launcher.environment().items()]
        ways[""] = " ".join([*settings, shlex.join([nearby(python), *launcher.MODULE])])
    return ways
