"""triage: each candidate through the six steps. No record is changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from floodmark.errors import UsageError, describe
from floodmark.hermit import ledger
from floodmark.project import Project
from floodmark.records import frontmatter, series, store
from floodmark.records.markups import markdown
from floodmark.records.schemes import PROPOSAL
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import Record
from floodmark.support import progress
from floodmark.support.encoding import one_line
from floodmark.triage import conditions, judge
from floodmark.triage.candidates import Candidate, checked
from floodmark.triage.context import Context, Gathered
from floodmark.triage.matching import MODEL, Match, Matcher
from floodmark.triage.problems import Problem

if TYPE_CHECKING:  # the optional extra
    from floodmark.triage.embeddings import Encoder

_OPEN = ("drafting", "draft", "proposed", "deferred", "dismissed")


class Neighbour(NamedTuple):
    """A record, or an earlier candidate of the batch, that resembles this one."""

    id: str
    status: str
    is_open: bool
    problem: Problem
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
    records = _records(project)
    filed = [
        problem_of(record.title, OnDisk(project).text(record.path))
        for record in progress.track(records, "reading problems")
    ]
    matcher, context = Matcher(filed, _encoder(project, options)), Context(project)
    known = [(record.id, record.metadata.status or "filed", _is_open(record)) for record in records]
    earlier: list[Problem] = []
    outcomes = []
    for number, candidate in enumerate(progress.track(candidates, "triaging"), 1):
        problem, pool = Problem(candidate.title, candidate.evidence), [*filed, *earlier]
        neighbours = [Neighbour(*known[m.position], pool[m.position], m) for m in matcher.nearest(problem, earlier)]
        outcomes.append(_decide(candidate, neighbours, context.about(candidate), options))
        if outcomes[-1].verdict == "CREATE":  # only what will be filed can be filed twice
            earlier.append(problem)
            known.append((f"candidate-{number}", "earlier in this batch", True))
    if not options.dry_run:
        _log(project, outcomes, options)
    return outcomes


def candidate_of(title: str, body: str, source: str, evidence_source: str, origin: str) -> Candidate:
    """What allocate was given, as a candidate. Only what was detected automatically has to have recurred."""
    if not title.strip():
        raise UsageError("a record needs a slug or a title", "for example: floodmark allocate token-report")
    usual = "archived-session" if source == "auto-detected" else "operator-request"
    return checked(title, problem_of(title, body).statement, evidence_source or usual, origin)


def problem_of(title: str, text: str) -> Problem:
    stated = markdown.section(
        text, "problem", "problem statement", "context and problem statement", "context", "motivation"
    )
    if not stated:
        body = markdown.masked(text[frontmatter.read(text).body :][:20_000], code=False)
        body = body.partition("\n## Operator Decision")[0]
        stated = " ".join(line for line in body.split("\n") if not line.startswith("#"))
    return Problem(title, one_line(stated[:20_000]))


def _records(project: Project) -> list[Record]:
    """The proposals; in a project that has none, whatever records it has."""
    chosen = series.present(project)
    chosen = [one for one in chosen if one.is_proposal] or chosen
    records = [record for one in chosen for record in store.load(project, one).records]
    for record in records:
        if record.metadata.fault == "unreadable":
            project.note(f"{record.path} was compared by its name alone: {record.metadata.detail}")
    return records


def _is_open(record: Record) -> bool:
    status = record.metadata.status
    return status in _OPEN or (record.series.is_proposal and status not in PROPOSAL.statuses)


def _encoder(project: Project, options: Options) -> "Encoder | None":
    model = project.config.embeddings or (MODEL if options.embeddings else "")
    if not model:
        return None
    try:
        from floodmark.triage.embeddings import Encoder
    except ImportError as error:
        hint = 'install it from a checkout: pip install ".[embeddings]"'
        raise UsageError(
            f"embeddings need floodmark's `embeddings` extra, and {error.name} is missing", hint
        ) from error
    if (folder := project.root / Path(model).expanduser()).is_dir():
        model = str(folder)
    return Encoder(model, project.cache_file("vectors", project.git_prefix + model))


def _decide(candidate: Candidate, neighbours: list[Neighbour], said: Gathered, options: Options) -> Outcome:
    twin = next((near for near in neighbours if near.match.is_same and near.is_open), None)
    outcome = Outcome(candidate, "CREATE", _details(candidate, neighbours, said, twin), neighbours)
    if twin:
        reason = f'the same problem as "{twin.problem.title}" ({twin.status})'
        return outcome._replace(verdict="DUPLICATE", duplicate_of=twin.id, reason=reason)
    if said.memory:
        outcome.details["memory_ref"] = said.memory.source
        reason = "operator memory already records this"
        return outcome._replace(verdict="SUPPRESS", code="covered-by-memory", reason=reason, excerpt=said.memory.text)
    try:
        ruling = _ruling(outcome, options)
    except UsageError as error:
        return outcome._replace(verdict="ERROR", reason=error.message)
    if ruling.duplicate_of:
        return outcome._replace(verdict="DUPLICATE", duplicate_of=ruling.duplicate_of, reason=ruling.reason)
    if failure := ruling.failure:
        outcome.details["failed_condition"] = failure.condition.name
        return outcome._replace(
            verdict="SUPPRESS", code=failure.condition.code, reason=failure.reason, excerpt=failure.excerpt
        )
    return outcome


def _details(
    candidate: Candidate, neighbours: list[Neighbour], said: Gathered, twin: Neighbour | None
) -> dict[str, object]:
    details: dict[str, object] = {}
    near = [one for one in neighbours if one.match.is_near and not one.id.startswith("candidate-")]
    if near and twin is None:
        details["closest_prop"] = max(near, key=lambda one: one.match.is_same).id
    if said.discussion:
        details["prior_discussion"] = f'{said.discussion.source} — "{said.discussion.text}"'
    if said.operator:
        details |= {"aligned": False, "operator_excerpt": said.operator.text}
    if said.compiled:
        details["overlap_compiled"] = said.compiled.source
    if candidate.evidence_origin == "external-content":
        details["origin"] = candidate.evidence_origin
    return details


def _ruling(outcome: Outcome, options: Options) -> judge.Ruling:
    if not options.judge:
        return judge.Ruling(conditions.first_failure(outcome.candidate))
    nearest = [
        {"id": one.id, "status": one.status, "open": one.is_open, "score": one.match.score, **one.problem._asdict()}
        for one in outcome.neighbours
    ]
    open_ids = [one.id for one in outcome.neighbours if one.is_open]
    return judge.ask(
        options.judge, options.judge_timeout, outcome.candidate, {**outcome.details, "nearest": nearest}, open_ids
    )


def _log(project: Project, outcomes: list[Outcome], options: Options) -> None:
    try:
        with project.lock():
            for outcome in outcomes:
                if outcome.verdict != "ERROR":
                    about = {"evidence_source": outcome.candidate.evidence_source, "tags": list(options.tags)}
                    ledger.append(project, "triage-verdict", verdict=outcome.verdict, caller=options.caller, **about)
    except OSError as error:  # the verdicts are still worth having
        project.note(f"the verdicts were not logged: {describe(error)}")
