"""What a project's noxfile needs, whether or not floodmark is installed beside nox."""

import json
import re
import textwrap
from collections.abc import Iterable

from floodmark.hooks.wire import Step
from floodmark.project import Project
from floodmark.support import files

_MAIN_VERBS = ("doctor", "migrate", "allocate", "report", "renumber")
_VERBS_OF_0_1 = (
    *_MAIN_VERBS,
    *("next", "init", "hook", "list", "resolve-id", "act", "patch", "ask", "signal", "status", "mail", "triage"),
)
"""Each had a session, which someone's CI may run."""
_BARE_REGISTER = re.compile(rb"^from floodmark\.sessions import register\b.*^register\(\)", re.MULTILINE | re.DOTALL)
_FUNCTION = '''\
import logging
import shutil
import subprocess

import nox


def floodmark_sessions(verbs, prefix=""):
    """A session for each of these verbs, unless there is one of that name already."""
    try:
        from floodmark.sessions import register

        return register(only=verbs, prefix=prefix)
    except (ImportError, TypeError):
        pass  # This nox has no floodmark beside it, as under pipx or uv, or only an old one. Use the command.

    def run(session):
        if not shutil.which("floodmark"):
            session.error("floodmark is not on the PATH. Install it: pipx install <PATH-OR-GIT-URL>")
        command = ["floodmark", session.name[len(prefix) :], *session.posargs]
        if code := subprocess.call(command, cwd=session.invoked_from):
            raise SystemExit(code)

    logging.getLogger("nox").addFilter(lambda record: record.msg != "uv binary not found.")
    for verb in verbs:
        if prefix + verb in nox.registry.get():
            logging.getLogger("nox").warning(f"{prefix}{verb} is this project's own session, not floodmark's.")
        else:
            nox.session(name=prefix + verb, python=False, default=verb == "doctor")(run)
'''


def write(project: Project) -> Step:
    """One that exists is never changed."""
    path = project.root / "noxfile.py"
    before = project.read_optional(path)
    if before is None:
        files.rewrite(project.writable(path), None, f"{_sessions(_MAIN_VERBS)}\n".encode())
        return Step(path.name, "written")
    if not re.search(rb"floodmark[._]sessions|from floodmark import", before):
        return Step(path.name, "unchanged", f"for the sessions, add this at its end:\n{_sessions(_MAIN_VERBS)}")
    if _BARE_REGISTER.search(before):
        advice = "it fails under a nox from pipx or uv; to mend that, put this in place of floodmark's two lines:"
        return Step(path.name, "unchanged", f"{advice}\n{_sessions(_VERBS_OF_0_1)}")
    return Step(path.name, "unchanged")


def _sessions(verbs: Iterable[str]) -> str:
    call = f"floodmark_sessions({json.dumps(list(verbs))})"
    return f"{_FUNCTION}\n\n{textwrap.fill(call, 100, subsequent_indent=' ' * 4, break_on_hyphens=False)}"
