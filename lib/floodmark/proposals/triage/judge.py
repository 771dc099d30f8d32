"""Handing the judgement to the user's own command, and believing only a reply that checks out."""

import json
import os
import subprocess
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast

from floodmark.proposals.triage.candidates import Candidate, Condition, Failure, applicable_conditions
from floodmark.support import files, git
from floodmark.support.errors import UsageError, describe
from floodmark.support.words import one_line


class Ruling(NamedTuple):
    """Neither a failure nor a duplicate means CREATE."""

    failure: Failure | None = None
    duplicate_of: str = ""
    reason: str = ""


def ask(
    command: str, timeout: float, candidate: Candidate, evidence: Mapping[str, object], open_ids: Collection[str]
) -> Ruling:
    asked = [
        {"failed_condition": one.name, "code": one.code, "fails_when": one.reason}
        for one in applicable_conditions(candidate)
    ]
    request = {"schema": 1, "candidate": candidate._asdict(), "evidence": evidence, "conditions": asked}
    try:
        reply = json.loads(_run(command, json.dumps(request).encode(), timeout))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the judge's reply is not JSON: {error}") from error
    return _ruling(reply, candidate, open_ids)


def _ruling(reply: object, candidate: Candidate, open_ids: Collection[str]) -> Ruling:
    if not isinstance(reply, dict) or _text(reply, "verdict").upper() not in ("CREATE", "SUPPRESS", "DUPLICATE"):
        raise UsageError('the judge must reply with an object whose "verdict" is CREATE, SUPPRESS or DUPLICATE')
    verdict = _text(reply, "verdict").upper()
    if verdict == "DUPLICATE":
        return _duplicate(reply, open_ids)
    if verdict == "SUPPRESS":
        return Ruling(_failure(reply, candidate))
    return Ruling()


def _duplicate(reply: Mapping[str, object], open_ids: Collection[str]) -> Ruling:
    twin = str(reply.get("duplicate_of"))
    if twin not in open_ids:
        raise UsageError(
            'the judge said DUPLICATE, but its "duplicate_of" is not one of the open records that it was shown'
        )
    return Ruling(duplicate_of=twin, reason=_text(reply, "reason") or "the judge found it to be the same problem")


def _failure(reply: Mapping[str, object], candidate: Candidate) -> Failure:
    condition = _condition_named(reply, candidate)
    excerpt = _text(reply, "excerpt")
    if not excerpt or excerpt not in one_line(f"{candidate.title} {candidate.evidence}"):
        raise UsageError('the judge said SUPPRESS, but its "excerpt" is not a quotation from the candidate')
    return Failure(condition, _text(reply, "reason") or condition.reason, excerpt)


def _condition_named(reply: Mapping[str, object], candidate: Candidate) -> Condition:
    """By its name or its code, in either key. If both keys are given, they have to agree."""
    names = [reply[key] for key in ("failed_condition", "code") if key in reply]
    for condition in applicable_conditions(candidate):
        if names and all(name in (condition.name, condition.code) for name in names):
            return condition
    raise UsageError('the judge said SUPPRESS, but its "failed_condition" is not one that it was asked about')


def _text(reply: Mapping[str, object], key: str) -> str:
    return one_line(str(reply.get(key) or ""))


def _run(command: str, request: bytes, timeout: float) -> bytes:
    with TemporaryFile() as stdin, TemporaryFile() as stderr:
        stdin.write(request)
        stdin.seek(0)
        reply, code = _reply_of(command, stdin, stderr, timeout)
        if not code:
            return reply
        stderr.seek(max(stderr.seek(0, os.SEEK_END) - 300, 0))
        said = one_line(stderr.read().decode(errors="replace"))
    raise UsageError(f"the judge failed with exit {code}: {said}".removesuffix(": "))


def _reply_of(command: str, stdin: IO[bytes], stderr: IO[bytes], timeout: float) -> tuple[bytes, int]:
    """What the command prints, and its exit code. `communicate` would read without a limit."""
    pipe = subprocess.PIPE
    judge = subprocess.Popen(command, shell=True, stdin=stdin, stdout=pipe, stderr=stderr, start_new_session=True)
    with judge, ThreadPoolExecutor(1) as pool:
        try:
            reply = pool.submit(cast("IO[bytes]", judge.stdout).read, files.MAX_BYTES + 1).result(timeout)
            files.check_size(len(reply), files.MAX_BYTES, "the judge's reply")
            return reply, judge.wait(timeout)
        except (TimeoutError, subprocess.TimeoutExpired) as error:
            raise UsageError(f"the judge timed out after {timeout:g} s") from error
        except OSError as error:
            raise UsageError(describe(error)) from error
        finally:
            if judge.returncode is None:  # in a session of its own, it never sees the terminal's Ctrl-C either
                git.kill_group(judge)
