"""The doctor command: a verdict, in a CI job or here, after any repairs that were asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from floodmark.checks.run import Verdict
from floodmark.project import Project
from floodmark.support.errors import UsageError

if TYPE_CHECKING:
    from floodmark.checks.ci import Outcome
    from floodmark.commands.autofix import Accepted, Fixes


class Checkup:
    verdict: Verdict
    """On what is left."""
    fixes: "Fixes | None" = None
    accepted: "Accepted | None" = None
    is_preview: bool = False
    job: "Outcome | None" = None


def check_up(
    project: Project,
    examine: Callable[..., Verdict],
    *,
    base: str | None = None,
    strict: bool = False,
    new_only: bool = False,
    staged: bool = False,
    offline: bool = False,
    pull_requests: bool = False,
    ci: bool = False,
    fix: bool = False,
    diff: bool = False,
    accept_existing: str | None = None,
) -> Checkup:
    """`examine` is `doctor`, with the options that were given."""
    repairs = fix or diff or accept_existing is not None
    if repairs and (staged or ci):
        raise UsageError("--fix, --diff and --accept-existing work on the files on disk, not with --staged or --ci")
    if diff and accept_existing is not None:
        raise UsageError("--diff writes nothing, so it does not go with --accept-existing")
    done = Checkup()
    if ci:
        from floodmark.checks.ci import in_a_job  # a plain doctor does not pay for these imports

        done.job = in_a_job(project, examine, base, new_only=new_only, offline=offline, pull_requests=pull_requests)
        done.verdict = done.job.verdict
        return done
    done.verdict, done.is_preview = examine(), diff
    if fix or diff:
        from floodmark.commands.autofix import fix_findings

        done.fixes = fix_findings(project, done.verdict, dry_run=diff)
        done.verdict = done.verdict if diff else examine()
    if accept_existing is not None:
        from floodmark.commands import autofix

        done.accepted = autofix.accept_existing(project, done.verdict, accept_existing, strict=strict)
        done.verdict = examine()
    return done
