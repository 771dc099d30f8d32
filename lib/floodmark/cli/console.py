"""The only code that prints. Results go to stdout, and everything else to stderr."""

from __future__ import annotations

import io
import json
import os
import re
import sys

from floodmark.render import lines

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from typing import TextIO

    from floodmark.cli.progress_bar import ProgressBar
    from floodmark.render.reply import Reply

SESSIONS = "FLOODMARK_SESSIONS"
"""The nox door sets this to a JSON object: for each verb that has a session, the session's name."""
_bars: list[ProgressBar] = []


def prepare() -> None:
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would otherwise be in the ANSI code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.stderr.isatty() and not _bars:
        from floodmark.cli.progress_bar import ProgressBar

        _bars.append(ProgressBar())


def show(reply: Reply) -> None:
    """When this returns, all of the reply has been flushed."""
    _say(reply.details)
    _write(sys.stdout, reply.lines)
    _say(reply.remarks)


def note(message: str) -> None:
    _say([f"note: {message}"])


def last_words(text: list[str]) -> None:
    """Say why the run failed, when it may be one of the streams that did."""
    try:
        sys.stdout.flush()
    except OSError:
        _abandon(sys.stdout)
    try:
        _say(text)
    except OSError:  # the exit code is all that is left
        _abandon(sys.stderr)


def _abandon(stream: TextIO) -> None:
    """Stop Python from failing on the stream again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stand_in_for_closed_streams() -> None:
    if sys.stdin is None:  # Python's word for a stream that the caller closed
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:  # writing to it has to fail, or mail would count as delivered
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115


def _say(text: list[str]) -> None:
    if text and (sessions := _nox_sessions()):
        text = [_through_nox(line, sessions) for line in text]
    _write(sys.stderr, text)


def _nox_sessions() -> dict[str, str]:
    try:
        return dict(json.loads(os.environ.get(SESSIONS, "{}")))
    except (ValueError, TypeError):  # someone else set it
        return {}


def _through_nox(line: str, sessions: dict[str, str]) -> str:
    """Someone who came through nox may have no `floodmark` command, so a verb that has a session is shown by that."""

    def as_session(match: re.Match[str]) -> str:
        verb, space = match.groups()
        if verb not in sessions:
            return match[0]
        return f"nox -s {sessions[verb]} -- " if space else f"nox -s {sessions[verb]}"

    command = re.compile(r"(?<![\w/.-])floodmark ([\w-]+)( ?)")
    spans = lines.spans_of(line)
    return lines.joined(*(lines.coloured(command.sub(as_session, text), colour) for text, colour in spans))


def _write(stream: TextIO, text: list[str]) -> None:
    if not text:
        return
    for bar in _bars:
        bar.clear()
    colour = _takes_colour(stream)
    stream.write("".join(f"{lines.shown(line, colour=colour)}\n" for line in text))
    stream.flush()


def _takes_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints the codes as they are. The terminals that understand them set one of these.
    is_capable = os.name != "nt" or "WT_SESSION" in os.environ or "TERM" in os.environ
    return is_capable and stream.isatty()
