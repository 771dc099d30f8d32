"""The nox door. In a noxfile whose nox is installed beside floodmark:

from floodmark.sessions import register
register()
"""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import nox
import nox.registry

from floodmark.cli.verbs import TABLE
from floodmark.hooks import launcher
from floodmark.support.commands import SESSIONS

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
        command = [str(python()), *launcher.MODULE, verb, *session.posargs]
        env = {**os.environ, **launcher.environment(), SESSIONS: json.dumps(_still_ours())}
        if code := subprocess.run(command, cwd=session.invoked_from, env=env, check=False).returncode:
            raise SystemExit(code)

    session.__doc__ = TABLE[verb].summary
    return session


def _still_ours() -> dict[str, str]:
    """The noxfile may have gone on to give one of the names to a session of its own."""
    registered = nox.registry.get()
    return {verb: name for verb, (name, session) in _ours.items() if registered.get(name) is session}
