"""One run of a verb, for every entry point but the Python API.

This is the only place where errors become exit codes, a result becomes JSON, and the reports are refreshed.
"""

from __future__ import annotations

import sys
from functools import cached_property

from floodmark import __version__
from floodmark.cli import arguments
from floodmark.cli.arguments import HelpWanted, asks_for_json, module_name, script_of
from floodmark.cli.verbs import REFRESHING
from floodmark.output import Reply, of_json, refusal_json, refusal_text, split_lines
from floodmark.support.errors import FloodmarkError, UsageError, describe

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    from floodmark.project import Project

    T = TypeVar("T")

BUG = 3
_SCHEMA = 1


class Context:
    """The entry point supplies `stdin` and `note`, so no script touches a stream of the process."""

    def __init__(self, args: Namespace, stdin: BinaryIO, note: Callable[[str], None]) -> None:
        self._args = args
        self.stdin = stdin
        self.note = note

    @cached_property
    def project(self) -> Project:
        from floodmark.commands import open_project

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


def answer(words: list[str], stdin: BinaryIO, note: Callable[[str], None]) -> Reply:
    """Run `VERB ARGS...`. It prints nothing, and every failure comes back as a reply.

    `note` hears of what is not a result, as it happens. The caller shows the reply's lines through `printable`, and
    then calls its `on_shown`.
    """
    try:
        reply = _run(words, stdin, note)
    except HelpWanted as wanted:
        return Reply(split_lines(str(wanted)))
    except Exception as error:
        reply = failure(words, error)
    if reply.data is not None and asks_for_json(words):
        reply.data = {"schema": _SCHEMA, **reply.data}
        reply.lines, reply.in_words = [of_json(reply.data)], []
    return reply


def failure(words: list[str], error: Exception) -> Reply:
    if isinstance(error, BrokenPipeError):
        error = UsageError("the output was closed before all of it was written")
    if isinstance(error, FloodmarkError | OSError):
        message = describe(error)
        hint = getattr(error, "hint", "")
        code = getattr(error, "exit_code", 2)
        remarks = refusal_text(message, hint)
    else:
        import traceback

        message = f"this is a bug in floodmark {__version__}; please report it, with what follows"
        hint, code = "".join(traceback.format_exception(error)).rstrip(), BUG
        remarks = refusal_text(message) + split_lines(hint)
    return Reply([], refusal_json(message, hint), code=failure_code(words, code), remarks=remarks)


def failure_code(words: list[str], usual: int) -> int:
    """A script whose caller reads exit codes in its own way says which one a failure has."""
    script = sys.modules.get(module_name(words[0])) if words else None
    return getattr(script, "FAILURE_CODE", usual)


def _run(words: list[str], stdin: BinaryIO, note: Callable[[str], None]) -> Reply:
    if not words:
        return Reply(code=2, remarks=split_lines(arguments.overview()))
    args = arguments.parse(words)
    context = Context(args, stdin, note)
    reply: Reply = script_of(words[0]).run(args, context)
    if words[0] in REFRESHING and args.artifacts and reply.refresh and not getattr(args, "dry_run", False):
        from floodmark.output import reports

        reports.refresh(context.project)
    return reply
