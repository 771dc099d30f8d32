"""What a script is given besides its arguments."""

from __future__ import annotations

from functools import cached_property

from floodmark.errors import UsageError, describe

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable
    from typing import BinaryIO

    from floodmark.project import Project


class Context:
    """The door supplies `stdin` and `note`, so no script touches a stream of the process."""

    def __init__(self, args: Namespace, stdin: BinaryIO, note: Callable[[str], None]) -> None:
        self._args = args
        self.stdin = stdin
        self.note = note

    @cached_property
    def project(self) -> Project:
        from floodmark.opening import open_project

        return open_project(self._args.root, folder=self._args.dir, series=self._args.series, notify=self.note)

    def read(self, name: str) -> str:
        """A file's text, or standard input's for `-`."""
        from floodmark.support import files
        from floodmark.support.encoding import plain

        try:
            data = self._first_bytes(name, files.MAX_BYTES + 1)
        except OSError as failure:
            raise UsageError(f"cannot read {describe(failure)}") from failure
        if len(data) > files.MAX_BYTES:
            source = "standard input" if name == "-" else name
            raise UsageError(f"{source} is {files.TOO_LARGE}")
        return plain(data)

    def _first_bytes(self, name: str, count: int) -> bytes:
        if name == "-":
            return self.stdin.read(count)
        # Not files.read: the user named it, and may well mean a pipe such as <(command).
        with open(name, "rb") as stream:
            return stream.read(count)
