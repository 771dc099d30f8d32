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
from floodmark.triage.conditions import Failure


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
    verdict = str(reply.get("verdict")).upper() if isinstance(reply, dict) else ""
    if verdict not in ("CREATE", "SUPPRESS", "DUPLICATE"):
        raise UsageError('the judge must reply with an object whose "verdict" is CREATE, SUPPRESS or DUPLICATE')
    reason = one_line(str(reply.get("reason") or ""))
    if verdict == "DUPLICATE":
        if str(reply.get("duplicate_of")) not in open_ids:
            raise UsageError(
                'the judge said DUPLICATE, but its "duplicate_of" is not one of the open records that it was shown'
            )
        return Ruling(None, reply["duplicate_of"], reason or "the judge found it to be the same problem")
    return Ruling(_failure(reply, candidate, reason) if verdict == "SUPPRESS" else None)


def _failure(reply: Mapping[str, object], candidate: Candidate, reason: str) -> Failure:
    named = [reply[key] for key in ("failed_condition", "code") if key in reply]
    fitting = [
        one for one in conditions.applicable(candidate) if named and all(n in (one.name, one.code) for n in named)
    ]
    if not fitting:
        raise UsageError('the judge said SUPPRESS, but its "failed_condition" is not one that it was asked about')
    excerpt = one_line(str(reply.get("excerpt") or ""))
    if not excerpt or excerpt not in one_line(f"{candidate.title} {candidate.evidence}"):
        raise UsageError('the judge said SUPPRESS, but its "excerpt" is not a quotation from the candidate')
    return Failure(fitting[0], reason or fitting[0].reason, excerpt)


def _run(command: str, request: bytes, timeout: float) -> bytes:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True) as process:
        try:
            reply, complaint = process.communicate(request, timeout)
        except subprocess.TimeoutExpired as error:
            git.kill_group(process)
            raise UsageError(f"the judge timed out after {timeout:g} s") from error
    if process.returncode:
        said = one_line(complaint.decode(errors="replace"))[-300:]
        raise UsageError(f"the judge failed with exit {process.returncode}{f': {said}' if said else ''}")
    return reply
