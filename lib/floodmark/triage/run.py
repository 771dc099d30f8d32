"""triage: each candidate through the six steps. No record is changed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from floodmark.errors import UsageError, describe
from floodmark.hermit import ledger
from floodmark.project import Project
from floodmark.support import progress
from floodmark.triage import conditions, filed, judge
from floodmark.triage.candidates import Candidate
from floodmark.triage.context import Context, Gathered
from floodmark.triage.filed import Filed
from floodmark.triage.lines import Quote
from floodmark.triage.matching import Match, Matcher
from floodmark.triage.problems import Problem

if TYPE_CHECKING:  # the optional extra
    from floodmark.triage.embeddings import Encoder

_MOST_SIMILAR = 3


class Neighbour(NamedTuple):
    """A record, or an earlier candidate of the batch, that resembles this one."""

    id: str
    status: str
    is_open: bool
    problem: Problem
    is_record: bool
    match: Match


class Outcome(NamedTuple):
    candidate: Candidate
    verdict: str
    """CREATE, SUPPRESS or DUPLICATE; or ERROR, if the judge gave no usable answer."""
    details: dict[str, object]
    neighbours: list[Neighbour]
    reason: str = ""
    code: str = ""
    excerpt: str = ""
    duplicate_of: str = ""

    @property
    def similar(self) -> list[Neighbour]:
        """What the caller should read before filing. A duplicate names its twin instead."""
        if self.verdict == "DUPLICATE":
            return []
        return [one for one in self.neighbours if one.match.is_near][:_MOST_SIMILAR]


class Options(NamedTuple):
    judge: str = ""
    judge_timeout: float = 60
    embeddings: bool = False
    caller: str = "floodmark"
    tags: Sequence[str] = ()
    dry_run: bool = False


def triage(project: Project, candidates: Sequence[Candidate], options: Options) -> list[Outcome]:
    if not 0 < options.judge_timeout <= 86_400:
        raise UsageError("--judge-timeout must be between 1 and 86400 seconds")
    records = filed.load(project)
    matcher = Matcher([record.problem for record in records], _encoder(project, options))
    context = Context(project)
    earlier: list[Filed] = []
    outcomes = []
    for number, candidate in enumerate(progress.track(candidates, "triaging"), 1):
        problem = Problem(candidate.title, candidate.evidence)
        pool = records + earlier
        matches = matcher.nearest(problem, [one.problem for one in earlier])
        neighbours = [Neighbour(*pool[match.position], match) for match in matches]
        outcome = _decide(candidate, neighbours, context.about(candidate), options)
        outcomes.append(outcome)
        if outcome.verdict == "CREATE":  # only what will be filed can be filed twice
            earlier.append(filed.earlier_candidate(number, problem))
    if not options.dry_run:
        _log(project, outcomes, options)
    return outcomes


def _encoder(project: Project, options: Options) -> "Encoder | None":
    if not (project.config.embeddings or options.embeddings):
        return None
    try:
        from floodmark.triage.embeddings import encoder_for
    except ImportError as error:
        problem = f"embeddings need floodmark's `embeddings` extra, and {error.name} is missing"
        raise UsageError(problem, 'install it from a checkout: pip install ".[embeddings]"') from error
    return encoder_for(project)


def _decide(candidate: Candidate, neighbours: list[Neighbour], said: Gathered, options: Options) -> Outcome:
    details = _details(candidate, said)
    for twin in neighbours:
        if twin.match.is_same and twin.is_open:
            reason = f'the same problem as "{twin.problem.title}" ({twin.status})'
            return Outcome(candidate, "DUPLICATE", details, neighbours, reason=reason, duplicate_of=twin.id)
    outcome = Outcome(candidate, "CREATE", _closest(neighbours) | details, neighbours)
    if said.memory:
        return _covered_by_memory(outcome, said.memory)
    try:
        return _ruled(outcome, _ruling(outcome, options))
    except UsageError as error:
        return outcome._replace(verdict="ERROR", reason=error.message)


def _closest(neighbours: list[Neighbour]) -> dict[str, object]:
    near = [one for one in neighbours if one.match.is_near and one.is_record]
    if not near:
        return {}
    return {"closest_prop": near[0].id}


def _details(candidate: Candidate, said: Gathered) -> dict[str, object]:
    details: dict[str, object] = {}
    if said.discussion:
        details["prior_discussion"] = f'{said.discussion.source} — "{said.discussion.text}"'
    if said.operator:
        details["aligned"] = False
        details["operator_excerpt"] = said.operator.text
    if said.compiled:
        details["overlap_compiled"] = said.compiled.source
    if candidate.evidence_origin == "external-content":
        details["origin"] = candidate.evidence_origin
    return details


def _covered_by_memory(outcome: Outcome, memory: Quote) -> Outcome:
    return outcome._replace(
        verdict="SUPPRESS",
        details=outcome.details | {"memory_ref": memory.source},
        code="covered-by-memory",
        reason="operator memory already records this",
        excerpt=memory.text,
    )


def _ruling(outcome: Outcome, options: Options) -> judge.Ruling:
    if not options.judge:
        return judge.Ruling(conditions.first_failure(outcome.candidate))
    nearest = [
        {"id": one.id, "status": one.status, "open": one.is_open, "score": one.match.score, **one.problem._asdict()}
        for one in outcome.neighbours
    ]
    evidence = outcome.details | {"nearest": nearest}
    open_ids = [one.id for one in outcome.neighbours if one.is_open]
    return judge.ask(options.judge, options.judge_timeout, outcome.candidate, evidence, open_ids)


def _ruled(outcome: Outcome, ruling: judge.Ruling) -> Outcome:
    if ruling.duplicate_of:
        return outcome._replace(verdict="DUPLICATE", duplicate_of=ruling.duplicate_of, reason=ruling.reason)
    failure = ruling.failure
    if failure is None:
        return outcome
    return outcome._replace(
        verdict="SUPPRESS",
        details=outcome.details | {"failed_condition": failure.condition.name},
        code=failure.condition.code,
        reason=failure.reason,
        excerpt=failure.excerpt,
    )


def _log(project: Project, outcomes: list[Outcome], options: Options) -> None:
    decided = [outcome for outcome in outcomes if outcome.verdict != "ERROR"]
    try:
        with project.lock():
            for outcome in decided:
                source = outcome.candidate.evidence_source
                ledger.log_verdict(
                    project, outcome.verdict, caller=options.caller, evidence_source=source, tags=options.tags
                )
    except OSError as error:  # the verdicts are still worth having
        project.note(f"the verdicts were not logged: {describe(error)}")
