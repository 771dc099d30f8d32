"""The commands that end a collision, as they can be pasted in the project's root."""

import os
from collections.abc import Sequence
from pathlib import Path

from floodmark.checks.findings import Holder, advice, command, quoted, shell
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import StaleCopy
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.support import git

_LOCAL, _TRACKING = "refs/heads/", "refs/remotes/"


def renumbering(branches: Branches, holders: Sequence[Holder]) -> str:
    """Move one record: this tree's if it has to move, else the last that came."""
    movers = [holder for holder in holders if holder.moves]
    mover = next((holder for holder in movers if holder.is_here), movers[-1])
    renumber = command(branches.survey.project, "renumber", mover.path)
    if mover.is_here:
        return renumber
    home = min(mover.refs, key=lambda ref: _distance(branches, ref))
    remote, _, name = home.partition("/")
    if branches.full_names.get(home, "").startswith(_TRACKING) and _has_moved_on(branches, name, mover.path):
        return advice(f"{name} no longer has it here, so push that", shell(f"git push {quoted(remote)} {quoted(name)}"))
    return shell(" && ".join([*_steps_to(branches, home), renumber]))


def _has_moved_on(branches: Branches, branch: str, path: str) -> bool:
    """Whether a local branch has renumbered or dropped a record, in a later commit or by rewriting its own."""
    tip, name = branches.survey.tips.refs.get(_LOCAL + branch), branches.name_of(path)
    if tip is None or name is None:
        return False
    if branches.lineage.ever_had([name.filename])(tip, name.filename):
        return True
    added = filter(branches.is_added, branches.files_at(tip).values())
    return bool(name.slug) and any(other.slug == name.slug for other in added)


def renumbering_in(project: Project, worktree_root: Path, path: str) -> str:
    return shell(f"{_step_into(project, worktree_root)} && {command(project, 'renumber', path)}")


def _distance(branches: Branches, ref: str) -> tuple[bool, bool, int, bool, str]:
    """Least for the best ref to renumber on: a live branch, the lowest of a stack, and ours before a remote's."""
    is_idle = bool(branches.idleness(ref))
    is_pull_request = bool(branches.pull_request(ref))
    is_local = branches.full_names.get(ref, "").startswith(_LOCAL)
    return is_idle, is_pull_request, branches.records_brought(ref), not is_local, ref


def _steps_to(branches: Branches, ref: str) -> list[str]:
    """How to get to a checkout of a ref, on a branch that can be committed to."""
    full = branches.full_names.get(ref, "")
    if full.startswith(_LOCAL):
        return _steps_to_local(branches, ref)
    if number := branches.pull_request(ref):
        return [f"git switch -c pr-{number} {quoted(ref)}"]
    remote, _, name = ref.partition("/")
    if not (full.startswith(_TRACKING) and name):
        return [f"git switch --detach {quoted(ref)}"]
    if _LOCAL + name in branches.survey.tips.refs:  # it lacks the record, so it is behind
        return [*_steps_to_local(branches, name), f"git merge {quoted(ref)}"]
    if remote == "origin" and _remotes_with(branches, name) == 1:
        return [f"git switch {quoted(name)}"]
    return [f"git switch --track {quoted(ref)}"]


def _steps_to_local(branches: Branches, name: str) -> list[str]:
    project, tips = branches.survey.project, branches.survey.tips
    if _LOCAL + name == tips.current:
        return []
    for tree in tips.worktrees:
        if tree.branch == _LOCAL + name:  # git will not switch to a branch that another worktree has
            return [_step_into(project, tree.path / project.git_prefix)]
    return [f"git switch {quoted(name)}"]


def _step_into(project: Project, root: Path) -> str:
    """By a relative path, so that a report names no folder of one machine."""
    return f"cd {quoted(os.path.relpath(root, project.root).replace(os.sep, '/'))}"


def _remotes_with(branches: Branches, name: str) -> int:
    tracking = [ref for ref in branches.survey.tips.refs if ref.startswith(_TRACKING)]
    return sum(ref.removeprefix(_TRACKING).partition("/")[2] == name for ref in tracking)


def removals(branches: Branches, copies: list[StaleCopy]) -> list[str]:
    """For each stale copy, how to remove it. `git rm` refuses a file that git does not know."""
    survey = branches.survey
    tracked = set(git.listed_files(branches.repo, survey.series.key)) if copies else set()
    fixes = []
    for copy in copies:
        fix = _removal(copy.record.path, survey.git_path(copy.record.path) in tracked)
        if not copy.record.name.suffix:  # only a folder's main document was compared
            original = layouts.entry_of(copy.original, branches.on_base[copy.original])
            fix = advice(f"move any new text or file into {original}, then remove the copy", fix)
        elif not copy.is_identical:
            fix = advice(f"move any new text into {copy.original}, then remove the copy", fix)
        fixes.append(fix)
    return fixes


def _removal(path: str, is_tracked: bool) -> str:
    place = layouts.split(path)
    words = ["git", "rm", "-f"] if is_tracked else ["rm"]
    if place and place.inner:
        words.append("-r")
        path = place.entry
    if is_tracked and not set(path).isdisjoint("*?[\\"):
        path = git.literal(path)
    return shell(" ".join(map(quoted, (*words, path))))
