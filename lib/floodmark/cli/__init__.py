"""The `floodmark` command, and the only code that prints. Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import gc
import io
import os
import sys

from floodmark import output
from floodmark.cli import arguments, dispatch

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from typing import TextIO

    from floodmark.support.progress import ProgressBar

_bars: list[ProgressBar] = []

INTERRUPTED = 130


def _prepare_streams() -> None:
    if sys.stdin is None:  # Python's word for a stream that the caller closed
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:  # writing to it has to fail, or mail would count as delivered
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise be in the ANSI code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.stderr.isatty() and not _bars:
        from floodmark.support.progress import ProgressBar

        _bars.append(ProgressBar())


def _write(stream: TextIO, text: list[str]) -> None:
    for bar in _bars if text else ():
        bar.clear()
    colour = _takes_colour(stream)
    stream.write("".join(f"{output.printable(line, colour=colour)}\n" for line in text))
    stream.flush()


def _takes_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints the codes as they are. The terminals that understand them set one of these.
    is_capable = os.name != "nt" or "WT_SESSION" in os.environ or "TERM" in os.environ
    return is_capable and stream.isatty()


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if "_ARGCOMPLETE" in os.environ:
        arguments.complete()
    gc.set_threshold(100_000)  # records are many small tuples with no cycles, so frequent collection finds nothing
    _prepare_streams()
    try:
        reply = dispatch.answer(words, sys.stdin.buffer, lambda message: _write(sys.stderr, [f"note: {message}"]))
        # When this returns, all of the reply has been flushed.
        _write(sys.stderr, reply.details)
        _write(sys.stdout, reply.in_words if reply.in_words and sys.stdout.isatty() else reply.lines)
        _write(sys.stderr, reply.remarks)
        reply.on_shown()
    except KeyboardInterrupt:
        return dispatch.failure_code(words, INTERRUPTED)
    except Exception as error:
        reply = dispatch.failure(words, error)
        for stream, text in ((sys.stdout, []), (sys.stderr, reply.remarks)):  # it may be one of them that failed
            try:
                _write(stream, text)
            except OSError:  # keep Python from failing on it again at exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if argv is None and os.path.basename(sys.argv[0]) in ("floodmark", "__main__.py"):
        os._exit(reply.code)  # the process is ours and all is flushed, so freeing every module would only take time
    return reply.code
