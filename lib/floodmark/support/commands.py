"""Commands that are shown for the reader to run."""

import json
import os

SESSIONS = "FLOODMARK_SESSIONS"
"""Under nox this is a JSON object: for each verb that has a session, the session's name."""


def to_run(words: str) -> str:
    """`VERB ARGS` as the user can run it. Someone who came through nox may have no `floodmark` command."""
    verb, _, arguments = words.partition(" ")
    try:
        session = json.loads(os.environ.get(SESSIONS, "{}"))[verb]
    except (ValueError, TypeError, KeyError):
        return f"floodmark {words}"
    return f"nox -s {session} -- {arguments}".removesuffix(" -- ")
