"""Running git, with nothing in the user's environment or config changing an answer."""

import os
import signal
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.support.errors import GitError

# A hook inherits these, and they would point every question at the hook's own worktree.
LOCATION = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_DROPPED = (*LOCATION, "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_FLUSH": "0",
    # Never prompt.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": os.environ.get("GIT_ASKPASS", "")
    if {"CI", "JENKINS_URL"} & os.environ.keys()
    else "",  # a job's gives credentials
    "DISPLAY": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
OFFLINE = {"GIT_ALLOW_PROTOCOL": ""}
"""With this, not even a partial clone fetches what it lacks."""
# User config must not change an answer.
LOG = ("-c", "log.follow=false", "log", "--no-show-signature", "--no-color", "--no-notes", "--encoding=UTF-8")


class Repo(NamedTuple):
    top: Path
    git_dir: Path
    common_dir: Path
    prefix: str = ""
    """The project's root, from the top level, with its slash."""
    is_offline: bool = False
    exists: bool = True
    """A project without git has a Repo too. It is false, and git's answer to every question about it is empty."""

    def __bool__(self) -> bool:
        return self.exists

    def from_root(self, paths: Iterable[str]) -> list[str]:
        """Those of these paths from the top level that are in the project, from its root."""
        return [path[len(self.prefix) :] for path in paths if path.startswith(self.prefix)]


def call(
    repo: Repo, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git, whatever its exit code. With a timeout it has no terminal, so that ssh cannot prompt either."""
    if not repo:
        return subprocess.CompletedProcess(args, 0, b"", b"")
    inherited = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    environment = {**inherited, **_ENVIRONMENT, **(OFFLINE if repo.is_offline else {}), **(env or {})}
    try:
        if timeout is None:
            done = subprocess.run(
                ["git", *args], cwd=repo.top, env=environment, input=stdin, capture_output=True, check=False
            )
            return subprocess.CompletedProcess(args, done.returncode, done.stdout, done.stderr)
        return _timed(repo, args, stdin, environment, timeout)
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}", "install git, or put it on the PATH") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git gave no answer within {timeout:.0f} s") from error


def _timed(
    repo: Repo, args: Sequence[str], stdin: bytes, environment: dict[str, str], timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Its output goes to files, since an ssh that lingers would keep a pipe open."""
    from tempfile import TemporaryFile

    packs = repo.common_dir / "objects" / "pack"
    unfinished = set(packs.glob("tmp_*"))
    with TemporaryFile() as out, TemporaryFile() as err:
        streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": out, "stderr": err}
        with subprocess.Popen(
            ["git", *args], cwd=repo.top, env=environment, start_new_session=True, **streams
        ) as process:
            try:
                process.communicate(stdin, timeout)
            except BaseException:  # in its own session, Ctrl-C does not reach it
                kill_group(process)
                for pack in set(packs.glob("tmp_*")) - unfinished:
                    pack.unlink(missing_ok=True)
                raise
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(args, process.returncode, out.read(), err.read())


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """Stop a process started in its own session, and its children with it: they would keep our pipes open."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)  # on which git removes its lock files
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            os.killpg(process.pid, signal.SIGKILL)
        return
    import psutil  # Windows has no process groups

    family = []
    with suppress(psutil.Error):
        family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in family:
        with suppress(psutil.Error):
            child.kill()


def run(repo: Repo, *args: str, **options: Any) -> bytes:
    """The output of a `call` that has to succeed."""
    return checked(call(repo, *args, **options))


def checked(result: subprocess.CompletedProcess[bytes], none: int = 0) -> bytes:
    """Its output, if it succeeded. `none` is the exit code, if any, by which it says that it found nothing."""
    if result.returncode not in (0, none):
        raise failure(result)
    return result.stdout


def failure(result: subprocess.CompletedProcess[bytes]) -> GitError:
    verb = next(word for word in result.args if not word.startswith("-") and "=" not in word)
    said = [line.strip() for line in os.fsdecode(result.stderr).splitlines() if line.strip()]
    return GitError(f"git {verb} failed: {'; '.join(said[:3]) or f'exit {result.returncode}'}")


def answer(repo: Repo, *args: str) -> str | None:
    return os.fsdecode(checked(call(repo, *args), 1)).strip() or None


def split_fields(output: bytes) -> list[str]:
    return [field for field in os.fsdecode(output).split("\0") if field]


def as_lines(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\n" for item in items))


def literal(path: str) -> str:
    return f":(literal){path}" if path else "."
