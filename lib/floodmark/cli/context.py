"""What a script is given besides its arguments."""

from __future__ import annotations

from functools import cached_property

from floodmark.errors import UsageError, describe

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    from floodmark.project import Project

    T = TypeVar("T")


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

    def call(self, function: Callable[..., T], *arguments: object, **keywords: object) -> T:
        """Call a verb's function on the project. Each of its keywords that is also an option gets that option."""
        options = {name: getattr(self._args, name) for name in function.__kwdefaults__ or () if name in self._args}
        return function(self.project, *arguments, **options | keywords)

    def read(self, name: str) -> str:
        """A file's text, or standard input's for `-`."""
        from floodmark.support import files
        from floodmark.support.encoding import plain

        if name == "-":
            return plain(self.read_stdin(files.MAX_BYTES))
        try:
            # Not files.read: the user named it, and may well mean a pipe such as <(command).
            with open(name, "rb") as stream:
                return plain(_up_to(files.MAX_BYTES, stream, name))
        except OSError as failure:
            raise UsageError(f"cannot read {describe(failure)}") from failure

    def read_stdin(self, limit: int) -> bytes:
        return _up_to(limit, self.stdin, "standard input")

    def takes_only(self, mode: str, *options: str) -> None:
        """Refuse any option that this mode of a verb would pass over. `options` are those that it reads."""
        for name, flag in self._args.given.items():
            if name not in (*options, "root", "dir", "series", "format", "artifacts"):
                raise UsageError(f"{flag} does not go with {mode}", "leave it out, or give it in a second command")


def _up_to(limit: int, stream: BinaryIO, name: str) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise UsageError(f"{name} is larger than the {limit >> 20} MiB limit")
    return data
