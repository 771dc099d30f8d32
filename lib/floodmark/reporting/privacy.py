"""Reports are generated, and they quote the records, so they are kept out of git."""

import os
import posixpath
import re

from floodmark.checks.run import Verdict
from floodmark.project import REPORTS, Project
from floodmark.support import files


def ignored_records(project: Project, verdict: Verdict) -> set[str]:
    """Those that a report could name: here, in another worktree, or only in a claim."""
    paths: set[str] = set()
    for part in verdict.examined:
        survey = part.survey
        paths.update(part.inventory.held, *survey.siblings.values())
        here = {name.stem for name in survey.tree.values()}
        paths.update(
            posixpath.join(survey.series.folder, f"{one.id}.md") for one in survey.claims if one.id not in here
        )
    return project.ignored(paths)


def exclude_reports(project: Project) -> set[str]:
    """Tell git to ignore the reports. Return those that it still would commit, as when they were added by force.

    It is said in info/exclude, which is this clone's own: a .gitignore would itself be a change to commit.
    """
    if project.repo is None:
        return set()
    listing = project.repo.common_dir / "info" / "exclude"
    listed = (files.read_optional(listing) or b"").splitlines()
    for path in REPORTS:
        real = project.writable(project.root / path).resolve().relative_to(project.repo.top).as_posix()
        pattern = os.fsencode("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", real))
        if pattern not in listed:
            files.append_line(listing, pattern)
    return set(REPORTS) - project.ignored(REPORTS)
