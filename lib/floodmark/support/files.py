"""Careful reads, atomic writes and locks."""

import errno
import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from floodmark.support import progress
from floodmark.support.errors import ReadOnlyError, RefusalError, UsageError

MIB = 1024 * 1024
MAX_BYTES = 10 * MIB
"""The limit for what people write: a record, an index, a config."""
MAX_STORED_BYTES = 512 * MIB
"""The limit for what programs write: our own state, a ledger, a report."""
TOO_LARGE = "larger than the {} MiB limit"
LOCK_SECONDS = 300
_IN_USE = (5, 32)  # Windows' "access denied" and "sharing violation"
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_TEMPORARY = ".floodmark-tmp-"
_BINARY = getattr(os, "O_BINARY", 0)


def read(path: str | Path, limit: int = MAX_BYTES, *, status: os.stat_result | None = None) -> bytes:
    """A regular file's bytes. Anything else is refused unopened, since a pipe or a device could block."""
    status = status or os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file", str(path))
    check_size(status.st_size, limit, path)
    descriptor = os.open(path, os.O_RDONLY | _BINARY)  # half the system calls of open(), which counts at this scale
    try:
        data = os.read(descriptor, status.st_size + 1)
        while len(data) != status.st_size and (more := os.read(descriptor, MIB)):
            data += more
            check_size(len(data), limit, path)
        return data
    finally:
        os.close(descriptor)


def read_optional(path: Path, limit: int = MAX_BYTES) -> bytes | None:
    try:
        return read(path, limit)
    except (FileNotFoundError, NotADirectoryError):
        return None


def check_size(size: int, limit: int, name: str | Path) -> None:
    if size > limit:
        raise OSError(errno.EFBIG, TOO_LARGE.format(limit // MIB), str(name))


def parse_object(data: bytes | str, path: Path) -> dict[str, Any]:
    """A JSON object. A damaged file is an error, so that no caller goes on to overwrite it."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON: {error}", "fix the file; it was left as it is") from error
    if not isinstance(value, dict):
        raise UsageError(f"{path} does not hold a JSON object", "fix the file; it was left as it is")
    return value


def write(path: Path, data: bytes, *, durable: bool = True, private: bool = False) -> None:
    """Replace or create a file of our own, whole or not at all. One that copies a user's text is `private`."""
    check_size(len(data), MAX_STORED_BYTES, path)  # or it could not be read back
    with _staged(path, data, durable, private) as temporary:
        _patiently(os.replace, temporary, path)


def rewrite(path: Path, before: bytes, after: bytes, *, may_delete: bool = False) -> None:
    """Create or replace a user's file, unless someone changed it since `before` was read."""
    if before == after:
        return
    real = Path(os.path.realpath(path))
    with _staged(real, after, durable=True) as temporary:
        now = read_optional(real, MAX_STORED_BYTES)
        if (now or b"") != before:
            raise RefusalError(f"{path} was changed by someone else meanwhile, and was left alone", "run this again")
        if now is None:
            _create(temporary, real)
        elif after or path.is_symlink() or not may_delete:
            _patiently(os.replace, temporary, real)
        else:
            real.unlink()


def _create(temporary: Path, path: Path) -> None:
    """FileExistsError if the name is taken."""
    try:
        os.link(temporary, path)
    except OSError:  # as on a file system with no hard links
        move(temporary, path)


def move(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    _patiently(os.rename, source, target)


def _patiently(rename: Callable[[Path, Path], None], source: Path, target: Path) -> None:
    """On Windows nothing can be renamed while an editor, an indexer or a virus scanner has it open."""
    for pause in _PAUSES:
        try:
            return rename(source, target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    return rename(source, target)


def append_line(path: Path, line: bytes) -> None:
    """Append a line, also after a last line that another writer left unfinished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b", buffering=0) as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(size - 1, 0))
        data = (b"" if stream.read(1) in (b"", b"\n") else b"\n") + line + b"\n"
        try:
            if stream.write(data) != len(data):
                stream.truncate(size)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error


def sweep(folder: Path) -> None:
    """Remove what a killed writer left half written. Call it only under the lock."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if is_temporary(name) and not name.startswith(f"{_TEMPORARY}{os.getpid()}-"):
                os.unlink(folder / name)


def is_temporary(filename: str) -> bool:
    return filename.startswith(_TEMPORARY)


@contextmanager
def _staged(path: Path, data: bytes, durable: bool, private: bool = False) -> Iterator[Path]:
    temporary = path.with_name(f"{_TEMPORARY}{os.getpid()}-{os.urandom(6).hex()}")
    mode = 0o600 if private or path.exists() else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, mode), "wb") as stream:
            if not private:
                _copy_permissions(path, temporary)
            stream.write(data)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        yield temporary
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _copy_permissions(source: Path, target: Path) -> None:
    try:
        status = os.stat(source)
    except FileNotFoundError:
        return
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(target, status.st_uid, status.st_gid)
    os.chmod(target, stat.S_IMODE(status.st_mode))


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Hold an OS lock, which a killed process cannot leave stuck. It is not re-entrant."""
    from filelock import FileLock, Timeout

    held = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with progress.stage("waiting for another floodmark"):
            held.acquire(timeout=LOCK_SECONDS)
    except Timeout as error:
        message = f"another floodmark has held {path} for {LOCK_SECONDS} s"
        raise UsageError(message, "let it finish, or stop that process") from error
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        raise ReadOnlyError(
            f"cannot take the lock {path}: {error.strerror}. Nothing is changed without it",
            f"allow writing to {path.parent} (in Codex's sandbox, add it to writable_roots), "
            "or use the MCP server, which runs outside the sandbox: floodmark mcp",
        ) from error
    try:
        yield
    finally:
        held.release()


def list_in(data: bytes, path: Path, key: str) -> list[Any]:
    """The list under one key of a JSON object. Empty if there is none."""
    entries = parse_object(data, path).get(key)
    if not isinstance(entries, list | None):
        raise UsageError(f"`{key}` in {path} is not a list", "fix the file; it was left as it is")
    return entries or []
