"""What a project's noxfile needs, whether or not floodmark is installed beside nox."""

import json
import re

from floodmark.changes import applying
from floodmark.changes.changeset import plan_file
from floodmark.hooks.wire import Step
from floodmark.project import Project

_MAIN_VERBS = ("doctor", "migrate", "allocate", "report", "renumber")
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
    except ImportError:
        pass  # This nox has no floodmark beside it, as under pipx or uv. Use the command.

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
    sessions = f"{_FUNCTION}\n\nfloodmark_sessions({json.dumps(_MAIN_VERBS)})"
    if before is None:
        applying.save(project, plan_file(project, path, None, f"{sessions}\n".encode()))
        return Step(path.name, "written")
    if not re.search(rb"floodmark[._]sessions|from floodmark import", before):
        return Step(path.name, "unchanged", f"for the sessions, add this at its end:\n{sessions}")
    return Step(path.name, "unchanged")
