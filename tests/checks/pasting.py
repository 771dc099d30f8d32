"""What the tests of the gate share: dated commits, and a fix run as someone would who pasted it."""

import shlex
import subprocess

from helpers import COMMAND, Result


def commit_on(repo, branch, contents, day, start="main"):
    """Commit on a new branch, and stay there. Only the author's date is set."""
    repo.git("checkout", "-q", "-b", branch, start)
    repo.write(contents)
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", branch, "--date", f"2020-01-{day:02}T12:00:00Z")


def fixes(repo, *flags):
    return [
        line.removeprefix("  fix: ")
        for line in repo.run("doctor", *flags).err.split("\n")
        if line.startswith("  fix: ")
    ]


def paste(repo, fix):
    script = f'floodmark() {{ {shlex.join(COMMAND)} "$@"; }}\n{fix}\n'
    done = subprocess.run(["bash"], input=script, cwd=repo.path, capture_output=True, text=True, errors="replace")
    return Result(done.returncode, done.stdout, done.stderr)
