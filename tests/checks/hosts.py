"""A bare repository that stands for a CI host. Each checkout is made with the git commands that the host's runner uses."""

import itertools
import json
import os

import pytest

from helpers import Repo

_VARIABLES = ("GITHUB_", "GITLAB_", "CI_")


class Host:
    def __init__(self, source, folder, name="origin"):
        self.folder = folder
        self.bare = source.clone(folder / f"{name}.git", "--bare")
        self._jobs = (folder / f"{name}-job-{count}" for count in itertools.count())

    def merge_ref(self, branch, target, ref):
        """The merge commit that a host keeps for an open request."""
        scratch = self.bare.clone(next(self._jobs), "-b", target)
        scratch.git("merge", "-q", "--no-ff", f"origin/{branch}", "-m", "Merge")
        scratch.git("push", "-q", "origin", f"+HEAD:{ref}")
        return scratch.git("rev-parse", "HEAD")

    def _checkout(self, depth, *refspecs):
        job = Repo.init(next(self._jobs))
        job.git("remote", "add", "origin", self.bare.path.as_uri())
        job.git("-c", "protocol.version=2", "fetch", "-q", "--no-tags", "--prune", *depth, "origin", *refspecs)
        return job

    def _github(self, job, event_name, ref, event, **more):
        event_file = job.path.with_suffix(".json")
        event_file.write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
        variables = {"ACTIONS": "true", "EVENT_NAME": event_name, "REF": ref, "BASE_REF": "", "EVENT_PATH": event_file}
        variables |= {"STEP_SUMMARY": job.path.with_suffix(".md"), **more}
        return Job(job, {f"GITHUB_{name}": value for name, value in variables.items()})

    def _on_branch(self, branch):
        job = self._checkout(["--depth=1"], f"+{self.bare.git('rev-parse', branch)}:refs/remotes/origin/{branch}")
        job.git("checkout", "-q", "--force", "-B", branch, f"refs/remotes/origin/{branch}")
        return job

    def pull_request(self, branch, target="main", *, whole=False):
        commit = self.merge_ref(branch, target, "refs/pull/1/merge")
        refspecs = [f"+{commit}:refs/remotes/pull/1/merge", *(["+refs/heads/*:refs/remotes/origin/*"] * whole)]
        job = self._checkout([] if whole else ["--depth=1"], *refspecs)
        job.git("checkout", "-q", "--force", "refs/remotes/pull/1/merge")
        return self._github(job, "pull_request", "refs/pull/1/merge", {}, BASE_REF=target)

    def pull_request_target(self, branch):
        return self._github(self._on_branch("main"), "pull_request_target", "refs/heads/main", {}, BASE_REF="main")

    def merge_queue(self, branch, target="main"):
        queued = f"gh-readonly-queue/{target}/pr-1-{self.bare.git('rev-parse', target)}"
        self.merge_ref(branch, target, f"refs/heads/{queued}")
        event = {"merge_group": {"base_ref": f"refs/heads/{target}"}}
        return self._github(self._on_branch(queued), "merge_group", f"refs/heads/{queued}", event)

    def push(self, branch):
        return self._github(self._on_branch(branch), "push", f"refs/heads/{branch}", {})

    def _gitlab(self, commit, **variables):
        job = self._checkout(["--depth=1"], f"+{commit}:refs/pipelines/1")
        job.git("checkout", "-q", "--force", commit)
        known = {"DEFAULT_BRANCH": "main", "PROJECT_URL": self.url, **variables}
        return Job(job, {"GITLAB_CI": "true"} | {f"CI_{name}": value for name, value in known.items()})

    def branch_pipeline(self, branch):
        return self._gitlab(self.bare.git("rev-parse", branch), COMMIT_BRANCH=branch)

    def merge_request(self, branch, target="main", *, into=None):
        request = {"MERGE_REQUEST_TARGET_BRANCH_NAME": target, "MERGE_REQUEST_PROJECT_URL": (into or self).url}
        return self._gitlab(self.bare.git("rev-parse", branch), **request)

    def merged_results(self, branch, target="main"):
        commit = self.merge_ref(branch, target, "refs/merge-requests/1/merge")
        return self._gitlab(commit, MERGE_REQUEST_TARGET_BRANCH_NAME=target, MERGE_REQUEST_PROJECT_URL=self.url)

    @property
    def url(self):
        return self.bare.path.with_suffix("").as_uri()


class Job:
    def __init__(self, checkout, variables):
        self.checkout, self.variables = checkout, variables

    def doctor(self, *flags):
        """With the job's variables, and none of the CI that may be running these tests."""
        with pytest.MonkeyPatch.context() as patch:
            for name in list(os.environ):
                if name.startswith(_VARIABLES):
                    patch.delenv(name)
            for name, value in self.variables.items():
                patch.setenv(name, str(value))
            return self.checkout.run("doctor", "--ci", *flags)

    @property
    def summary(self):
        return self.variables["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8")
