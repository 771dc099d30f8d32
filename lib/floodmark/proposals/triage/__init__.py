"""triage, the gate before allocate: is a candidate already filed, already refused, or not worth filing?"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from floodmark.markup import statuses
from floodmark.project import Project
from floodmark.proposals import ledger
from floodmark.proposals.triage import judge
from floodmark.proposals.triage.candidates import Candidate, Problem, first_failure, problem_of
from floodmark.proposals.triage.context import Context, Gathered, Quote
from floodmark.proposals.triage.similarity import Match, Matcher
from floodmark.records import series, store
from floodmark.records.store import Record
from floodmark.records.trees import OnDisk
from floodmark.support import progress
from floodmark.support.errors import UsageError, describe

if TYPE_CHECKING:
    from floodmark.proposals.triage.embeddings import Encoder

# A problem that comes back after one of these is worth filing again. One that was turned down is not.
_ACTED_ON = {"accepted", "closed", *statuses.CARRIED_OUT, *statuses.ENDED} - {"dismissed", "rejected"}

_MOST_SIMILAR = 3
_IN_THE_BATCH = "earlier in this batch"


class Neighbour(NamedTuple):
    """A record, or an earlier candidate of the batch, that resembles this one."""

    id: str
    status: str
    is_open: bool
    """Not acted on, so that filing the problem again would add nothing."""
    problem: Problem
    match: Match = Match(0, 0, is_same=False, is_near=False)


def _filed(project: Project) -> Iterator[Neighbour]:
    disk = OnDisk(project)
    for record in progress.track(_records(project), "reading problems"):
        if record.metadata.fault == "unreadable":
            project.note(f"{record.path} was compared by its name alone: {record.metadata.detail}")
        problem = problem_of(record.title, disk.text(record.path), record.path)
        yield Neighbour(record.id, record.status or "filed", _is_open(record), problem)


def _records(project: Project) -> list[Record]:
    """The proposals, and the series in which allocate files. In a project with no proposals, every record."""
    chosen = series.present(project)
    if any(one.scheme.id_is_stem for one in chosen):
        chosen = [one for one in chosen if one.scheme.id_is_stem or one.name == project.config.default_series]
    return [record for one in chosen for record in store.load(project, one).records]


def _is_open(record: Record) -> bool:
    status = record.status
    known = record.series.scheme.statuses
    if known and status not in known:  # a mistyped status has decided nothing
        return True
    return statuses.meaning(status) not in _ACTED_ON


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
    memories: Sequence[Quote] = ()
    """The entries of operator memory that are close to the candidate, but did not stop it."""

    @property
    def similar(self) -> list[dict[str, str]]:
        """What the caller should read before filing. A duplicate names its twin instead."""
        near = [one for one in self.neighbours if one.match.is_near and self.verdict != "DUPLICATE"][:_MOST_SIMILAR]
        records = [{"id": one.id, "title": one.problem.title, "status": one.status} for one in near]
        return records + [{"id": one.source, "title": one.text, "status": "operator memory"} for one in self.memories]


def triage(
    project: Project,
    candidates: Sequence[Candidate],
    *,
    judge: str = "",
    judge_timeout: float = 60,
    embeddings: bool = False,
    caller: str = "floodmark",
    tags: Sequence[str] = (),
    dry_run: bool = False,
) -> list[Outcome]:
    if not 0 < judge_timeout <= 86_400:
        raise UsageError("--judge-timeout must be between 1 and 86400 seconds")
    pool = list(_filed(project))
    matcher = Matcher([record.problem for record in pool], _encoder(project, embeddings))
    context = Context(project)
    outcomes = []
    for number, candidate in enumerate(progress.track(candidates, "triaging"), 1):
        problem = Problem(candidate.title, candidate.evidence)
        neighbours = [pool[match.position]._replace(match=match) for match in matcher.nearest(problem)]
        outcome = _decide(candidate, neighbours, context.about(candidate), judge, judge_timeout)
        outcomes.append(outcome)
        if outcome.verdict == "CREATE":  # only what will be filed can be filed twice
            pool.append(Neighbour(f"candidate-{number}", _IN_THE_BATCH, True, problem))
            matcher.add(problem)
    if not dry_run:
        _log(project, outcomes, caller, tags)
    return outcomes


def _encoder(project: Project, embeddings: bool) -> "Encoder | None":
    if not (project.config.embeddings or embeddings):
        return None
    try:
        from floodmark.proposals.triage.embeddings import encoder_for
    except ImportError as error:
        problem = f"embeddings need floodmark's `embeddings` extra, and {error.name} is missing"
        raise UsageError(problem, 'install it from a checkout: pip install ".[embeddings]"') from error
    return encoder_for(project)


def _decide(candidate: Candidate, neighbours: list[Neighbour], said: Gathered, command: str, timeout: float) -> Outcome:
    details = _details(candidate, said)
    for twin in neighbours:
        if twin.match.is_same and twin.is_open:
            reason = f'the same problem as "{twin.problem.title}" ({twin.status})'
            return Outcome(candidate, "DUPLICATE", details, neighbours, reason=reason, duplicate_of=twin.id)
    if near := [one.id for one in neighbours if one.match.is_near and one.status != _IN_THE_BATCH]:
        details = {"closest_prop": near[0], **details}
    outcome = partial(Outcome, candidate, neighbours=neighbours)
    if said.memory:
        details["memory_ref"] = said.memory.source
        reason = "operator memory already records this"
        return outcome("SUPPRESS", details, reason=reason, code="covered-by-memory", excerpt=said.memory.text)
    nearest = [
        {"id": one.id, "status": one.status, "open": one.is_open, "score": one.match.score, **one.problem._asdict()}
        for one in neighbours
    ]
    outcome = partial(outcome, memories=said.near_memories)
    ruling = judge.Ruling(first_failure(candidate))
    if command:
        try:
            open_ids = [one.id for one in neighbours if one.is_open]
            ruling = judge.ask(command, timeout, candidate, details | {"nearest": nearest}, open_ids)
        except UsageError as error:
            return outcome("ERROR", details, reason=error.message)
    if failure := ruling.failure:
        details["failed_condition"] = failure.condition.name
        return outcome("SUPPRESS", details, reason=failure.reason, code=failure.condition.code, excerpt=failure.excerpt)
    return outcome(
        "DUPLICATE" if ruling.duplicate_of else "CREATE",
        details,
        reason=ruling.reason,
        duplicate_of=ruling.duplicate_of,
    )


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


def _log(project: Project, outcomes: list[Outcome], caller: str, tags: Sequence[str]) -> None:
    decided = [outcome for outcome in outcomes if outcome.verdict != "ERROR"]
    try:
        with project.lock():
            for outcome in decided:
                source = outcome.candidate.evidence_source
                ledger.append(
                    project, "triage-verdict", verdict=outcome.verdict, caller=caller, evidence_source=source, tags=tags
                )
    except OSError as error:  # the verdicts are still worth having
        project.note(f"the verdicts were not logged: {describe(error)}")
