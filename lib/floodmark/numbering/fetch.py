"""Bringing remotes' branches, claims and pull requests here. No local branch, tag or FETCH_HEAD changes."""

import os
import time
from collections.abc import Collection, Iterable

from floodmark.numbering.remote_claims import USUAL_CLAIM_REFS, configured_ref, copy_of
from floodmark.numbering.survey import KEPT_REFS, RemoteOptions, short_ref
from floodmark.project import Project
from floodmark.records.series.definition import Series
from floodmark.support import git, progress, regex
from floodmark.support.errors import UsageError

_OPTIONS = ("--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--refmap=")
_PULL_REQUESTS = ("pull", "merge-requests")
_LOCAL_REF_TROUBLE = regex.lazy(
    rb"cannot lock ref|unable to update local ref|could not be updated|fetching ref \S+ fail"
)
_ATTEMPTS = 12


def fetch_all(project: Project, options: RemoteOptions, series: Series | None = None) -> dict[str, str]:
    """Fetch each remote that the options or the config name. For each, what went wrong, if anything."""
    return {name: _trouble_with(project, name, options, series) for name in _to_ask(project, options)}


def fetch_others(project: Project, options: RemoteOptions) -> dict[str, str]:
    """The same for a verb that claims nothing: the config's `remote` is asked only for its pull requests."""
    wanted = options.with_config(project.config)
    names = _to_ask(project, options)
    if not wanted.pull_requests:
        names = [name for name in names if name in (*options.fetch, *project.config.fetch)]
    return {name: _trouble_with(project, name, options, None) for name in names}


def note_unasked_upstream(project: Project, options: RemoteOptions) -> None:
    """In a fork, the numbers that matter are upstream's."""
    wanted = options.with_config(project.config)
    if options.offline or "upstream" in (wanted.remote, *wanted.fetch):
        return
    if "upstream" in _remotes(project):
        project.note(
            "the remote 'upstream' was not asked, and may have taken more numbers; "
            'pass --fetch upstream, or set fetch = ["upstream"] in the config'
        )


def fetch_remote(project: Project, repo: git.Repo, remote: str, claim_ref: str = "") -> None:
    """One remote's branches and claims."""
    # A pattern may match nothing, whereas a plain name fails until the first claim has been pushed.
    claims = claim_ref or USUAL_CLAIM_REFS
    refspecs = (f"+{claims}*:{copy_of(remote, claims)}*", f"+refs/heads/*:refs/remotes/{remote}/*")
    _fetch(project, repo, remote, "--no-prune", refspecs)


def _remotes(project: Project) -> Collection[str]:
    return git.remotes(project.repo) if project.repo else ()


def _to_ask(project: Project, options: RemoteOptions) -> list[str]:
    if options.offline:
        return []
    wanted = options.with_config(project.config)
    names = [wanted.remote] if wanted.remote else []
    for name in wanted.fetch:
        # The config is everyone's, and a maintainer's clone of upstream has no remote by that name.
        if name in options.fetch or name in _remotes(project):
            names.append(name)
        else:
            project.note(f"the config's `fetch` names '{name}', but this clone has no such remote")
    if wanted.pull_requests and not names:
        return ["origin"]
    return names


def _trouble_with(project: Project, remote: str, options: RemoteOptions, series: Series | None) -> str:
    repo = project.repo
    try:
        if repo is None or remote.startswith("-") or remote not in git.remotes(repo):
            raise UsageError(f"there is no git remote named '{remote}'")
        with progress.stage(f"fetching from {remote}"):
            fetch_remote(project, repo, remote, configured_ref(repo, series) if series else "")
            if options.with_config(project.config).pull_requests:
                _fetch_pull_requests(project, repo, remote)
    except UsageError as error:
        return error.message
    return ""


def _fetch_pull_requests(project: Project, repo: git.Repo, remote: str) -> None:
    """They are pruned, since a /merge ref that has gone is the only sign that one was closed."""
    refspecs = [f"+refs/{kind}/*:refs/{kind}/{remote}/*" for kind in _PULL_REQUESTS]
    _fetch(project, repo, remote, "--prune", refspecs)


def _fetch(project: Project, repo: git.Repo, remote: str, pruning: str, refspecs: Iterable[str]) -> None:
    """Try again while the fault is with our own refs: another fetch is moving them, or a stale one is in the way."""
    arguments = ("fetch", "--quiet", *_OPTIONS, pruning, "--no-prune-tags", remote, *refspecs)
    for attempt in range(1, _ATTEMPTS + 1):
        result = git.call(repo, *arguments, timeout=project.config.remote_timeout)
        if result.returncode == 0:
            return
        if not _LOCAL_REF_TROUBLE.search(result.stderr):
            break
        if b"remote prune" in result.stderr or b"exists; cannot create" in result.stderr:
            _make_way(project, repo, remote)
        time.sleep(0.02 * attempt)
    raise git.failure(result)


def _make_way(project: Project, repo: git.Repo, remote: str) -> None:
    """git cannot hold both `fix` and `fix/x`. The one that the remote has dropped is put aside, with its numbers."""
    listing = git.run(repo, "ls-remote", "--heads", remote, timeout=project.config.remote_timeout)
    tracking = f"refs/remotes/{remote}/"
    live = {tracking + line.partition("\trefs/heads/")[2] for line in os.fsdecode(listing).split("\n") if line}
    needed_as_folders = {folder for ref in live for folder in _folders_of(ref)}
    for ref, commit in git.refs(repo).direct.items():
        if ref.startswith(tracking) and (ref in needed_as_folders or not live.isdisjoint(_folders_of(ref))):
            # Another fetch may be doing the same, so only the next attempt can tell whether this worked.
            moves = git.as_lines([f"update {KEPT_REFS}{commit} {commit}", f"delete {ref} {commit}"])
            if git.call(repo, "update-ref", "--stdin", stdin=moves).returncode == 0:
                project.note(f"{short_ref(ref)} is gone from {remote} and was in the way; see {KEPT_REFS}{commit}")


def _folders_of(ref: str) -> list[str]:
    return [ref[:index] for index, letter in enumerate(ref) if letter == "/"]
