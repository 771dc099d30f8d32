"""Handing the judgement to the user's own command, and believing only a reply that checks out."""

import json
import subprocess
from collections.abc import Collection, Mapping
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.support import git
from floodmark.support.encoding import one_line
from floodmark.triage import conditions
from floodmark.triage.candidates import Candidate
from floodmark.triage.conditions import Condition, Failure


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
        for one in conditions.applicable(candidate)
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
    for condition in conditions.applicable(candidate):
        if names and all(name in (condition.name, condition.code) for name in names):
            return condition
    raise UsageError('the judge said SUPPRESS, but its "failed_condition" is not one that it was asked about')


def _text(reply: Mapping[str, object], key: str) -> str:
    return one_line(str(reply.get(key) or ""))


def _run(command: str, request: bytes, timeout: float) -> bytes:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True) as process:
        try:
            reply, complaint = process.communicate(request, timeout)
        except subprocess.TimeoutExpired as error:
            git.kill_group(process)
            raise UsageError(f"the judge timed out after {timeout:g} s") from error
        except KeyboardInterrupt:  # in a session of its own, the judge never sees the terminal's Ctrl-C
            git.kill_group(process)
            raise
    if process.returncode:
        problem = f"the judge failed with exit {process.returncode}"
        said = one_line(complaint.decode(errors="replace"))[-300:]
        if said:
            problem += f": {said}"
        raise UsageError(problem)
    return reply
