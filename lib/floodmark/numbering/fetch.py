"""Reading remotes into refs of our own. No ref of the user's changes, and no hook of theirs runs."""

import time
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from urllib.parse import quote

from floodmark.numbering.remote_claims import USUAL_CLAIM_REFS, copy_of, lost_from
from floodmark.numbering.survey import FETCH_SECONDS, SEEN_REFS, Fetched, RemoteOptions
from floodmark.project import Project
from floodmark.support import git, progress, regex
from floodmark.support.errors import GitError, UsageError

_PULL_REQUESTS = ("refs/pull/*", "refs/merge-requests/*")
_PASSING_TROUBLE = regex.lazy(
    "cannot lock ref|unable to update local|could not be updated|fetching ref|find remote ref"
)
_ATTEMPTS = 12
_SECONDS_FOR_ORIGIN = 5


def asked(project: Project, options: RemoteOptions, *, with_origin: bool = True) -> RemoteOptions:
    """The options and the config's, with what each remote has just answered. Call it before taking the lock.

    Without `with_origin`, as for doctor, the config's `remote` is asked only for its pull requests.
    """
    is_read = with_origin or project.config.remote in (*options.fetch, *project.config.fetch)
    options, fetched = options.with_config(project.config), {}
    known = () if options.offline else project.remotes
    named = [options.remote] if options.remote and (is_read or options.pull_requests) else []
    for name in () if options.offline else options.fetch:
        # The config is everyone's, and a maintainer's clone of upstream has no remote by that name.
        if name in known or name not in project.config.fetch:
            named.append(name)
        else:
            project.note(f"the config's `fetch` names '{name}', but this clone has no such remote")
    named = named or ["origin"] * options.pull_requests
    unasked = ["origin"] * (with_origin and project.config.reads_origin and "origin" in known)
    for name in () if options.offline else dict.fromkeys([*named, *unasked]):
        fetched[name] = read_remote(project, options, name, known, is_named=name in named)
    return options._replace(fetched=fetched)


def note_unasked_upstream(project: Project, options: RemoteOptions) -> None:
    """In a fork, the numbers that matter are upstream's."""
    if options.offline or "upstream" in (options.remote, *options.fetch, *project.config.fetch):
        return
    if "upstream" in project.remotes:
        project.note(
            "the remote 'upstream' was not asked, and may have taken more numbers; "
            'pass --fetch upstream, or set fetch = ["upstream"] in the config'
        )


def read_remote(
    project: Project, options: RemoteOptions, remote: str, known: Collection[str], *, is_named: bool = True
) -> Fetched:
    """Try again while the fault is another fetch's, or a branch went between the listing and the fetch."""
    repo = project.repo
    seconds = FETCH_SECONDS if options.is_ci else project.config.remote_timeout
    if remote.startswith("-") or remote not in known:
        return Fetched(f"there is no git remote named '{remote}'")
    line = git.Line(repo, remote, seconds)
    with progress.stage(f"fetching from {remote}"):
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                return _read(project, options, line, is_named)
            except UsageError as error:
                trouble = error.message
            if not _PASSING_TROUBLE.search(trouble):
                break
            time.sleep(0.02 * attempt)
    return Fetched(trouble, is_named=is_named)


def _read(project: Project, options: RemoteOptions, line: git.Line, is_named: bool) -> Fetched:
    """One round trip, and a second only for the tips that no ref here has."""
    repo, remote = line.repo, line.remote
    before = git.refs(repo).direct
    claims = [f"{USUAL_CLAIM_REFS}*", *(series.claim_ref for _, series in project.config.series if series.claim_ref)]
    patterns = ["refs/heads/*", *claims, *(_PULL_REQUESTS if options.pull_requests and is_named else ())]
    listed, head = line.refs(patterns, None if is_named else _SECONDS_FOR_ORIGIN)
    here = set(before.values())
    missing = [ref for ref, commit in listed.items() if commit not in here]
    passed_over = []
    if git.shallow_commits(repo) and remote not in options.fetch:  # one old branch would bring its whole history
        base = project.config.base.removeprefix(f"{remote}/")
        wanted = (f"refs/heads/{base}" if base else head, *claims, *_PULL_REQUESTS)
        passed_over = [ref for ref in missing if not _matches(ref, wanted)]
    # A name with no slash is never in another's way, so none has to be pruned, and its numbers stay spent.
    kept_as = {
        ref: f"{SEEN_REFS}{remote}/{quote(ref[5:], safe='', errors='surrogateescape')}"
        for ref in set(missing).difference(passed_over)
    }
    if kept_as:
        complaint = line.fetch(f"+{ref}:{ours}" for ref, ours in kept_as.items())
        after = git.refs(repo).direct
        if any(after.get(ours) == before.get(ours) for ours in kept_as.values()):  # as from a shallow remote
            raise GitError(f"git did not take all that {remote} has: {complaint}")
        listed |= {ref: after[ours] for ref, ours in kept_as.items()}
    _keep_claims(project, line, {ref: commit for ref, commit in listed.items() if _matches(ref, claims)}, before)
    if passed_over:
        project.note(f"this is a shallow clone, so of {remote}'s branches only the base was fetched")
    tips = {ref: "" if ref in passed_over else commit for ref, commit in listed.items() if not _matches(ref, claims)}
    return Fetched("", tips, head, is_named)


def _matches(ref: str, patterns: Collection[str]) -> bool:
    return any(fnmatchcase(ref, pattern) for pattern in patterns)


def _keep_claims(project: Project, line: git.Line, theirs: Mapping[str, str], before: Mapping[str, str]) -> None:
    """Bring our copy of each chain forward. One that the remote has lost, as after a mirror push, is never dropped."""
    repo, remote = line.repo, line.remote
    updates, vanished = [], [ref for ref in before if ref.startswith(copy_of(remote, "refs/"))]
    for ref, new in theirs.items():
        copy = copy_of(remote, ref)
        old = before.get(copy, "")
        if old in ("", new) or git.is_in_history(repo, old, new):
            vanished = [other for other in vanished if other != copy]
            updates += [f"update {copy} {new} {old or '0' * len(new)}"] if old != new else []
        elif not git.is_in_history(repo, new, old):  # or else our next claim puts them all back
            updates += [f"update {lost_from(copy)}{old} {old}", f"update {copy} {new} {old}"]
    if updates:
        git.update_refs(repo, updates)
    if vanished:
        project.note(f"claims that this clone has seen are gone from {remote}, and still count here")
