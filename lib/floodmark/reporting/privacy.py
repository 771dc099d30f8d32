"""Reports quote the records, so records that git ignores must not reach a commit through them."""

import posixpath
import re

from floodmark.checks.run import Verdict
from floodmark.errors import GitError
from floodmark.project import REPORTS, Project
from floodmark.records.store import Inventory
from floodmark.support import files, git

_ASKED_AT_ONCE = 200


def exposed_reports(project: Project, verdict: Verdict) -> list[str]:
    """If any record is ignored, the reports that are not, from the top level."""
    if project.repo is None:
        return []
    own = [project.git_prefix + path for path in REPORTS]
    try:
        if not any(_has_ignored(project.repo, project.git_prefix, part.inventory) for part in verdict.examined):
            return []
        ignored = git.ignored(project.repo, own)
    except GitError as error:
        project.note(f"could not tell whether the records are ignored: {error.message}")
        return []
    return [path for path in own if path not in ignored]


def exclude(project: Project, paths: list[str]) -> None:
    """In info/exclude, which is this clone's own: a .gitignore would itself be a change to commit."""
    if project.repo is None:
        return
    listing = project.repo.common_dir / "info" / "exclude"
    for path in paths:
        pattern = ("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path)).encode("utf-8", "surrogateescape")
        if pattern not in (files.read_optional(listing) or b"").splitlines():
            files.append_line(listing, pattern)


def _has_ignored(repo: git.Repo, prefix: str, inventory: Inventory) -> bool:
    """check-ignore walks the whole index for each path, so it is asked only about those that ls-files leaves out."""
    folder = prefix + inventory.series.folder
    visible = set(git.listed_files(repo, folder, "--cached", "--others", "--exclude-standard"))
    records = [prefix + path for path in inventory.held] or [posixpath.join(folder, "a-record")]
    unlisted = [path for path in records if path not in visible]
    starts = range(0, len(unlisted), _ASKED_AT_ONCE)
    return any(git.ignored(repo, unlisted[start : start + _ASKED_AT_ONCE]) for start in starts)
