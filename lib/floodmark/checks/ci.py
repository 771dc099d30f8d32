"""doctor in a CI job: read what the host says, fetch what the checkout lacks, and fail on what was not compared."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.checks import catalogue
from floodmark.checks.rule import Finding
from floodmark.checks.run import Verdict
from floodmark.numbering.remote_claims import USUAL_CLAIM_REFS, copy_of
from floodmark.numbering.survey import FETCH_SECONDS
from floodmark.project import Project
from floodmark.support import files, git
from floodmark.support.errors import GitError, UsageError, describe

_QUEUE_BRANCH = re.compile(r"gh-readonly-queue/(.+)/pr-[0-9]+-[^/]+")

_INCOMPLETE = catalogue.rule_named("survey-incomplete")


class Job(NamedTuple):
    """Branches have their plain names. Each is empty where the job has none, or the host does not say."""

    host: str = ""
    target: str = ""
    """The branch that a pull request, or an entry in a merge queue, is to be merged into."""
    branch: str = ""
    """The branch that was pushed."""
    default_branch: str = ""
    upstream_url: str = ""
    """Where the target is, when the job runs in a fork."""
    checks_out_the_target: bool = False
    """Unless it is told otherwise, the host checks out the target and not the pull request."""
    summary_file: str = ""


def current_job(environment: Mapping[str, str]) -> Job:
    """What the CI host says about this job. A new host is one function, and a row in `_HOSTS`."""
    return next((read(environment) for variable, read in _HOSTS.items() if environment.get(variable)), Job())


def _on_github(environment: Mapping[str, str]) -> Job:
    event = _event(environment.get("GITHUB_EVENT_PATH", ""))
    ref = environment.get("GITHUB_REF", "")
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""
    # GITHUB_BASE_REF is set for pull requests only.
    target = environment.get("GITHUB_BASE_REF") or _text(event, "pull_request", "base", "ref")
    target = target or _text(event, "merge_group", "base_ref").removeprefix("refs/heads/")
    if not target and (queued := _QUEUE_BRANCH.fullmatch(branch)):
        target = queued[1]
    return Job(
        "github",
        target=target,
        branch=branch,
        default_branch=_text(event, "repository", "default_branch"),
        checks_out_the_target=environment.get("GITHUB_EVENT_NAME") == "pull_request_target",
        summary_file=environment.get("GITHUB_STEP_SUMMARY", ""),
    )


def _on_gitlab(environment: Mapping[str, str]) -> Job:
    target = environment.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "")
    target_project = environment.get("CI_MERGE_REQUEST_PROJECT_URL", "")
    is_fork = target_project != environment.get("CI_PROJECT_URL", target_project)
    return Job(
        "gitlab",
        target=target or environment.get("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", ""),
        branch=environment.get("CI_COMMIT_BRANCH", ""),
        default_branch=environment.get("CI_DEFAULT_BRANCH", ""),
        upstream_url=f"{target_project}.git" if target_project and is_fork else "",
    )


def _event(path: str) -> object:
    if not path:
        return {}
    try:
        return json.loads(files.read(Path(path), files.MAX_STORED_BYTES))
    except OSError as error:
        raise UsageError(f"cannot read the event that GITHUB_EVENT_PATH names: {describe(error)}") from error
    except ValueError as error:
        raise UsageError(f"{path}, which GITHUB_EVENT_PATH names, is not JSON: {error}") from error


def _text(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


_HOSTS = {"GITHUB_ACTIONS": _on_github, "GITHUB_EVENT_NAME": _on_github, "GITLAB_CI": _on_gitlab}


class Outcome(NamedTuple):
    job: Job
    verdict: Verdict
    base: str
    blind: list[Finding]
    """What could not be compared. These are errors among the verdict's findings, whatever the config disables."""


def in_a_job(
    project: Project,
    examine: Callable[..., Verdict],
    base: str | None,
    *,
    new_only: bool,
    offline: bool,
    pull_requests: bool,
) -> Outcome:
    """Only what is new fails a branch. Every fault fails the default branch, unless `new_only` is asked for."""
    hint = "check the repository out with git; GitHub's checkout downloads an archive if the image has no git"
    repo = project.require_git("--ci", hint)
    job = current_job(os.environ)
    if not (job.host or base or project.config.base):
        raise UsageError("--ci found neither GitHub's variables nor GitLab's", "name the base with --base REF")
    blind: list[Finding] = []
    if not offline:
        job, blind = _fetch(project, job, pull_requests or project.config.pull_requests)
    base = _base(project, job, base)
    new_only = new_only or not _is_on_the_mainline(repo, job, base)
    verdict = examine(base=base, new_only=new_only, require_base=False)
    blind = [
        finding._replace(severity="error")
        for finding in dict.fromkeys([*blind, *_blind_spots(repo, job, base, verdict)])
    ]
    seen = [finding for finding in verdict.findings if finding.rule != _INCOMPLETE.name or finding.paths]
    return Outcome(job, verdict._replace(ok=verdict.ok and not blind, findings=blind + seen), base, blind)


def publish_summary(project: Project, job: Job, summary: str) -> None:
    """Add to the job's summary page. The verdict is in the log too, so it stands if this fails."""
    try:
        with open(job.summary_file, "a", encoding="utf-8", errors="backslashreplace") as page:
            page.write(summary)
    except OSError as error:
        project.note(f"the job summary was not written: {describe(error)}")


def _fetch(project: Project, job: Job, pull_requests: bool) -> tuple[Job, list[Finding]]:
    """Every branch with its history, the claims, and the default branch's name if the host did not give it."""
    claims = [USUAL_CLAIM_REFS, *(series.claim_ref for _, series in project.config.series if series.claim_ref)]
    try:
        for name, source in {"origin": "origin", "upstream": job.upstream_url}.items():
            deepen = ["--unshallow"] if git.shallow_commits(project.repo) else []
            refspecs = [f"+refs/heads/*:refs/remotes/{name}/*", *(f"+{ref}*:{copy_of(name, ref)}*" for ref in claims)]
            if pull_requests and name == "upstream":  # a fork has none of them
                refspecs.append("+refs/merge-requests/*:refs/merge-requests/upstream/*")
            if source:  # the checkout is thrown away, so its refs may move
                git.Line(project.repo, source, FETCH_SECONDS).fetch(refspecs, "--prune", *deepen)
        if not (job.target or job.default_branch):
            head = git.Line(project.repo, "origin", FETCH_SECONDS).refs(())[1]
            job = job._replace(default_branch=head.removeprefix("refs/heads/"))
    except GitError as error:
        fix = "let the job read the repository; or check out all branches with their history, and pass --offline"
        return job, [_INCOMPLETE.finding(None, (), f"could not fetch the other branches: {error.message}", fix)]
    return job, []


def _base(project: Project, job: Job, flag: str | None) -> str:
    """The host's branch of that name, since a local one in a checkout may be old, or be HEAD itself."""
    name = flag or job.target or project.config.base or job.default_branch
    if not name:
        return ""
    remote = "upstream" if job.upstream_url else "origin"
    is_a_branch = name in (job.target, job.default_branch)
    if is_a_branch or git.commit_of(project.repo, f"refs/remotes/{remote}/{name}"):
        return f"refs/remotes/{remote}/{name}"
    return name


def _is_on_the_mainline(repo: git.Repo, job: Job, base: str) -> bool:
    """There nothing is credited to the base, since the base is what is being checked."""
    if job.target:
        return False
    if not job.host:
        return git.commit_of(repo, base) == git.commit_of(repo, "HEAD")
    base_branch = base.removeprefix("refs/remotes/").removeprefix("origin/")
    return not base or (bool(job.branch) and job.branch in (job.default_branch, base_branch))


def _blind_spots(repo: git.Repo, job: Job, base: str, verdict: Verdict) -> Iterator[Finding]:
    yield from (
        one for part in verdict.examined for one in part.findings if one.rule == _INCOMPLETE.name and not one.paths
    )
    merged = [
        f"^{ref}"
        for ref in (base, f"refs/remotes/origin/{job.branch}")
        if job.checks_out_the_target and git.commit_of(repo, ref)
    ]
    if merged and not git.commits(repo, ["HEAD", *merged], most=1):
        message = f"the checkout is {job.branch or job.target} itself, so the pull request was not examined"
        yield _INCOMPLETE.finding(None, (), message, "run this on pull_request, not on pull_request_target")
