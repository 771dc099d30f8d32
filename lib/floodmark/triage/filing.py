"""`allocate --triage`: a number is spent only on what triage says to create."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from floodmark.errors import UsageError
from floodmark.numbering.allocation import Allocation, allocate
from floodmark.project import Project
from floodmark.triage import candidates
from floodmark.triage.problems import problem_of
from floodmark.triage.run import Options, Outcome, triage


class Filing(NamedTuple):
    outcome: Outcome
    made: Allocation | None
    """None unless the verdict is CREATE."""

    @property
    def exit_code(self) -> int:
        return {"CREATE": 0, "ERROR": 2}.get(self.outcome.verdict, 1)


def allocate_if_new(
    project: Project,
    words: str,
    *,
    judge: str = "",
    judge_timeout: float = 60,
    embeddings: bool = False,
    evidence_source: str = "",
    evidence_origin: str = "",
    title: str = "",
    body: str = "",
    source: str = "",
    tags: Sequence[str] = (),
    dry_run: bool = False,
    **allocating: Any,
) -> Filing:
    """Triage what `allocate` was given, and pass it on if it is new. Any other keyword is `allocate`'s."""
    name = title or words
    if not name.strip():
        raise UsageError("a record needs a slug or a title", "for example: floodmark allocate token-report")
    evidence = problem_of(name, body).statement
    candidate = candidates.checked(name, evidence, evidence_source or _usual_evidence_source(source), evidence_origin)
    options = Options(judge, judge_timeout, embeddings, caller="allocate", tags=tags, dry_run=dry_run)
    (outcome,) = triage(project, [candidate], options)
    if outcome.verdict != "CREATE":
        return Filing(outcome, None)
    made = allocate(project, words, title=title, body=body, source=source, tags=tags, dry_run=dry_run, **allocating)
    return Filing(outcome, made)


def _usual_evidence_source(source: str) -> str:
    """Only what was detected automatically has to have recurred."""
    if source == "auto-detected":
        return "archived-session"
    return "operator-request"
