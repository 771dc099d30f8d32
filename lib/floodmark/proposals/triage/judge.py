"""Handing the judgement to the user's own command, and believing only a reply that checks out."""

import json
import os
import subprocess
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast

from floodmark.proposals.triage.candidates import Candidate, Failure, applicable_conditions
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
    said = {key: one_line(str(value or "")) for key, value in reply.items()} if isinstance(reply, dict) else {}
    verdict = said.get("verdict", "").upper()
    reason = said.get("reason")
    if verdict == "CREATE":
        return Ruling()
    if verdict == "DUPLICATE":
        if said.get("duplicate_of") not in open_ids:
            raise UsageError(
                'the judge said DUPLICATE, but its "duplicate_of" is not one of the open records that it was shown'
            )
        return Ruling(None, said["duplicate_of"], reason or "the judge found it to be the same problem")
    if verdict != "SUPPRESS":
        raise UsageError('the judge must reply with an object whose "verdict" is CREATE, SUPPRESS or DUPLICATE')
    # A condition goes by its name or its code, in either key. If both keys are given, they have to agree.
    names = {said[key] for key in ("failed_condition", "code") if key in said}
    failed = [one for one in applicable_conditions(candidate) if names and names <= {one.name, one.code}]
    if not failed:
        raise UsageError('the judge said SUPPRESS, but its "failed_condition" is not one that it was asked about')
    excerpt = said.get("excerpt")
    if not excerpt or excerpt not in one_line(f"{candidate.title} {candidate.evidence}"):
        raise UsageError('the judge said SUPPRESS, but its "excerpt" is not a quotation from the candidate')
    return Ruling(Failure(failed[0], reason or failed[0].reason, excerpt))


def _run(command: str, request: bytes, timeout: float) -> bytes:
    """What the command prints. `communicate` would read without a limit."""
    with TemporaryFile() as stdin, TemporaryFile() as stderr:
        stdin.write(request)
        stdin.seek(0)
        judge = subprocess.Popen(
            command, shell=True, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, start_new_session=True
        )
        with judge, ThreadPoolExecutor(1) as pool:
            try:
                reply = pool.submit(cast("IO[bytes]", judge.stdout).read, files.MAX_BYTES + 1).result(timeout)
                files.check_size(len(reply), files.MAX_BYTES, "the judge's reply")
                if not judge.wait(timeout):
                    return reply
            except (TimeoutError, subprocess.TimeoutExpired) as error:
                raise UsageError(f"the judge timed out after {timeout:g} s") from error
            except OSError as error:
                raise UsageError(describe(error)) from error
            finally:
                if judge.returncode is None:  # in a session of its own, it never sees the terminal's Ctrl-C either
                    git.kill_group(judge)
        stderr.seek(max(stderr.seek(0, os.SEEK_END) - 300, 0))
        said = one_line(stderr.read().decode(errors="replace"))
    raise UsageError(f"the judge failed with exit {judge.returncode}: {said}".removesuffix(": "))
