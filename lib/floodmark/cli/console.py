"""What scripts print and read with. Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import io
import json
import os
import re
import sys

from floodmark.cli.verbs import VERBS
from floodmark.errors import UsageError, describe

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Mapping
    from typing import TextIO

    from floodmark.cli.progress_bar import ProgressBar
    from floodmark.project import Project

BLOCK = -2
"""A hook's verdict that a write must not happen, as opposed to the hook failing."""
DOOR = "FLOODMARK_DOOR"
# Control characters and direction overrides, with which a title could repaint a terminal.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_meters: list[ProgressBar] = []


def prepare() -> None:
    if sys.stdin is None:  # Python's word for a stream that the caller closed
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:  # writing to it has to fail, or mail would count as delivered
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise be in the ANSI code page
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def show_progress() -> None:
    if sys.stderr.isatty() and not _meters:
        from floodmark.cli.progress_bar import ProgressBar

        _meters.append(ProgressBar())


def project(args: Namespace) -> Project:
    from floodmark.opening import open_project

    show_progress()
    return open_project(args.root, folder=args.dir, series=args.series, notify=note)


def out(text: str) -> None:
    if text:
        _write(sys.stdout, text)


def say(text: str) -> None:
    """To stderr. Someone who came through nox may have no `floodmark` command, so commands are shown nox's way."""
    if os.environ.get(DOOR) == "nox":
        verbs = "|".join(VERBS)
        text = re.sub(rf"\bfloodmark ({verbs})\b( ?)", lambda m: f"nox -s {m[1]}{' -- ' if m[2] else ''}", text)
    if text:
        _write(sys.stderr, text)


def note(message: str) -> None:
    say(f"note: {message}")


def error(message: str, hint: str = "") -> None:
    try:
        say(f"error: {message}" + (f"\n  {hint}" if hint else ""))
    except OSError:  # stderr is gone too, and the exit code is all that is left
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def result(args: Namespace, text: str, data: Mapping[str, object]) -> None:
    out(json.dumps({"schema": 1, **data}, indent=2) if args.format == "json" else text)


def read_input(name: str) -> str:
    """A file's text, or standard input's for `-`."""
    from floodmark.support import files
    from floodmark.support.encoding import plain

    try:
        # Not files.read: the user named it, and may well mean a pipe such as <(command).
        with open(name, "rb") if name != "-" else io.BytesIO(sys.stdin.buffer.read(files.MAX_BYTES + 1)) as stream:
            data = stream.read(files.MAX_BYTES + 1)
    except OSError as failure:
        raise UsageError(f"cannot read {describe(failure)}") from failure
    if len(data) > files.MAX_BYTES:
        raise UsageError(f"{'standard input' if name == '-' else name} is {files.TOO_LARGE}")
    return plain(data)


def _write(stream: TextIO, text: str) -> None:
    for meter in _meters:
        meter.clear()
    stream.write(re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n")) + "\n")
    stream.flush()
