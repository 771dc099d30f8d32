"""How another process starts this very floodmark, whether or not it is on the PATH.

Only files in git's own folder may name this machine's Python. A file that can be committed starts the launcher script
there, and in a clone that has none it tries the PATH.
"""

import shlex
import sys
from pathlib import Path

# -P keeps a project's own files from shadowing our imports.
MODULE = ("-P", "-m", "floodmark")
SCRIPT = "launcher"
"""In the state folder."""
_HOME = Path(__file__).resolve().parents[2]
_FIND_SCRIPT = f'launcher="$(git rev-parse --git-common-dir 2>/dev/null)/floodmark/{SCRIPT}"'


def environment() -> dict[str, str]:
    """A checkout that was never installed has to be put on the path."""
    return {"PYTHONPATH": str(_HOME)} if (_HOME.parent / "scripts/doctor.py").exists() else {}


def script() -> bytes:
    line = _through_this_python('"$@"', hook="the hook that runs $0")
    return f"#!/bin/sh\n# floodmark launcher, version 1. `floodmark init` writes it.\n{line}\n".encode()


def local_line(words: list[str]) -> str:
    """One line of sh, for a hook that stays on this machine."""
    return _through_this_python(shlex.join(words), hook="$0")


def shared_line(words: list[str], hook: str) -> str:
    """One line of sh, for a hook that can be committed."""
    arguments = shlex.join(words)
    return f'{_FIND_SCRIPT}; if [ -f "$launcher" ]; then sh "$launcher" {arguments}; {_or_the_path(arguments, hook)}'


def agent_sh(event: str) -> str:
    """It exits 2 when floodmark does, and else 0: some agents take any failure for a refusal.

    An agent runs it wherever it has changed folder to, which may be in another repository.
    """
    choose = 'if [ -f "$launcher" ]; then set -- sh "$launcher"; else set -- floodmark; fi'
    find = _FIND_SCRIPT.replace("git rev-parse", 'git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute')
    return f'{find}; {choose}; "$@" hook {event}; [ $? != 2 ] || exit 2'


def agent_powershell(event: str) -> str:
    """Without floodmark there is no last exit code, which makes it 0."""
    return f"floodmark hook {event}; exit $LASTEXITCODE"


def agent_command(event: str) -> str:
    """For settings that give every platform one command: sh stops at `exec`, which PowerShell on Windows lacks."""
    return f"exec sh -c {shlex.quote(agent_sh(event))}; {agent_powershell(event)}"


def _through_this_python(arguments: str, hook: str) -> str:
    settings = "".join(f"{name}={shlex.quote(value)} " for name, value in environment().items())
    python = settings + shlex.quote(Path(sys.executable).as_posix())
    has_floodmark = f"{python} -P -c 'import floodmark' 2>/dev/null"
    return f"if {has_floodmark}; then {python} {' '.join(MODULE)} {arguments}; {_or_the_path(arguments, hook)}"


def _or_the_path(arguments: str, hook: str) -> str:
    """The end of an `if`. A floodmark that is missing stops nobody's work."""
    complaint = f"floodmark was not found, so nothing was checked. To fix {hook}, install floodmark and run its init."
    return f'elif floodmark --version >/dev/null 2>&1; then floodmark {arguments}; else echo "{complaint}" >&2; fi'
