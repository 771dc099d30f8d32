"""Reports quote the records, so records that git ignores must not reach a commit through them."""

import posixpath
import re

from floodmark.checks.run import Verdict
from floodmark.errors import GitError
from floodmark.project import REPORTS, Project
from floodmark.records.store import Inventory
from floodmark.support import files, git

_SAMPLE = 200


def ignored_records(project: Project, verdict: Verdict) -> set[str]:
    """An empty series counts by the record that it would get."""
    found: set[str] = set()
    if project.repo:
        try:
            for part in verdict.examined:
                found.update(_ignored_in(project.repo, project.git_prefix, part.inventory))
        except GitError as error:
            project.note(f"could not tell whether the records are ignored: {error.message}")
    return found


def exposed_reports(project: Project) -> list[str]:
    """The reports that git does not ignore, from the top level."""
    if project.repo is None:
        return []
    own = [project.git_prefix + path for path in REPORTS]
    ignored = git.ignored(project.repo, own)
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


def _ignored_in(repo: git.Repo, prefix: str, inventory: Inventory) -> list[str]:
    """check-ignore walks the whole index for each path, so it only confirms a sample of what ls-files leaves out."""
    visible: set[str] = set()
    for folder in (inventory.series.folder, *inventory.series.options.also):
        visible.update(git.listed_files(repo, prefix + folder, "--cached", "--others", "--exclude-standard"))
    records = list(inventory.held) or [posixpath.join(inventory.series.folder, "a-record")]
    unlisted = [path for path in records if prefix + path not in visible]
    if unlisted and git.ignored(repo, [prefix + path for path in unlisted[:_SAMPLE]]):
        return unlisted
    return []
