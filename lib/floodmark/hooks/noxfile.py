"""What a project's noxfile needs, whether or not floodmark is installed beside nox."""

from floodmark.hooks.wire import Step
from floodmark.project import Project
from floodmark.support import files

SESSIONS = '''\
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


floodmark_sessions(["doctor", "migrate", "allocate", "report", "renumber"])
'''


def write(project: Project) -> Step:
    """One that exists is never changed."""
    path = project.root / "noxfile.py"
    before = files.read_optional(path)
    if before is None:
        files.rewrite(project.writable(path), None, SESSIONS.encode())
        return Step(path.name, "written")
    if b"floodmark" not in before:
        return Step(path.name, "unchanged", f"for the sessions, add this at its end:\n{SESSIONS.rstrip()}")
    if before.startswith(b"from floodmark.sessions import register"):
        advice = "it fails under a nox from pipx or uv; to mend that, put this in place of floodmark's two lines:"
        return Step(path.name, "unchanged", f"{advice}\n{SESSIONS.rstrip()}")
    return Step(path.name, "unchanged")
