"""What a CI host says about the job that is running. A host is one function, and a row in `_HOSTS`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.errors import UsageError, describe
from floodmark.support import files

_QUEUE_BRANCH = re.compile(r"gh-readonly-queue/(.+)/pr-[0-9]+-[^/]+")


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


def current(environment: Mapping[str, str]) -> Job:
    for variable, read in _HOSTS.items():
        if environment.get(variable):
            return read(environment)
    return Job()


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
