"""The commands that end a collision, as they can be pasted in the project's root."""

import os
import re
from collections.abc import Sequence

from floodmark.checks.fixes import Argv, Fix, command, shell
from floodmark.checks.rule import Holder
from floodmark.numbering.branches import Branches
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.store import Record
from floodmark.support import git
from floodmark.support.words import SESSIONS

_LOCAL, _TRACKING = "refs/heads/", "refs/remotes/"


def renumber_fix(branches: Branches, holders: Sequence[Holder]) -> Fix:
    """Move one record: this tree's if it has to move, else the last that came."""
    movers = [holder for holder in holders if holder.moves]
    mover = next((holder for holder in movers if holder.is_here), movers[-1])
    if mover.idle:
        return Fix(f"nothing, unless {mover.refs[0]} comes back to life; else delete it, or name it in ignore_refs")
    renumber = command(branches.survey.project, "renumber", mover.path)
    if mover.is_here:
        return renumber
    home = min(mover.refs, key=lambda ref: _distance(branches, ref))
    remote, _, name = home.partition("/")
    if branches.full_names.get(home, "").startswith(_TRACKING) and _has_moved_on(branches, name, mover.path):
        return shell("git", "push", remote, name, words=f"{name} no longer has it here, so push that")
    # Asking costs a git process for each collision, and only matters under nox.
    noxfile = f"{branches.others[home]}:{branches.repo.prefix}noxfile.py"
    has_noxfile = SESSIONS in os.environ and any(git.inspect(branches.repo, [noxfile]))
    steps = _steps_to(branches, home)
    if any("switch" in step for step in steps):  # or what one fix has staged would go along to the next one's branch
        steps.insert(0, ("git", "diff", "--exit-code", "--stat", "HEAD"))
        commit = ("git", "commit", "-m", f"Renumber {layouts.without_suffix(layouts.identity(mover.path))}")
        renumber = renumber._replace(steps=(*renumber.steps, commit))
    return renumber.after(*steps, has_noxfile=has_noxfile)


def _has_moved_on(branches: Branches, branch: str, path: str) -> bool:
    """Whether a local branch has renumbered or dropped a record, in a later commit or by rewriting its own."""
    tip = branches.survey.tips.refs.get(_LOCAL + branch)
    name = branches.name_of(path)
    if tip is None or name is None:
        return False
    if branches.lineage.ever_had([name.filename])(tip, name.filename):
        return True
    added = filter(branches.is_added, branches.survey.members_at(tip).values())
    return bool(name.slug) and any(other.slug == name.slug for other in added)


def _distance(branches: Branches, ref: str) -> tuple[bool, bool, int, bool, str]:
    """Least for the best ref to renumber on: a live branch, the lowest of a stack, and ours before a remote's."""
    is_idle = bool(branches.idleness(ref))
    is_pull_request = bool(branches.pull_request(ref))
    is_local = branches.full_names.get(ref, "").startswith(_LOCAL)
    return is_idle, is_pull_request, branches.unmerged.of_commit[branches.others[ref]].bit_count(), not is_local, ref


def _steps_to(branches: Branches, ref: str) -> list[Argv]:
    """How to get to a checkout of a ref, on a branch that can be committed to."""
    full, (remote, _, name), refs = branches.full_names.get(ref, ""), ref.partition("/"), branches.survey.tips.refs
    if full.startswith(_LOCAL):
        return _steps_to_local(branches, ref)
    if number := branches.pull_request(ref):
        return [("git", "switch", "-c", f"pr-{number}", branches.others[ref])]
    fetch: list[Argv] = [("git", "fetch", remote)] if remote in branches.survey.fetched else []  # we moved no branch
    if not (full.startswith(_TRACKING) and name):
        return [*fetch, ("git", "switch", "--detach", ref)]
    if _LOCAL + name in refs:  # it lacks the record, so it is behind
        return [*fetch, *_steps_to_local(branches, name), ("git", "merge", ref)]
    namesakes = [other for other in refs if re.fullmatch(f"{_TRACKING}[^/]+/{re.escape(name)}", other)]
    return [
        *fetch,
        ("git", "switch", name) if namesakes == [f"{_TRACKING}origin/{name}"] else ("git", "switch", "--track", ref),
    ]


def _steps_to_local(branches: Branches, name: str) -> list[Argv]:
    project, tips = branches.survey.project, branches.survey.tips
    if _LOCAL + name == tips.current:
        return []
    for tree in tips.worktrees:
        if tree.branch == _LOCAL + name:  # git will not switch to a branch that another worktree has
            return [("cd", project.way_to(tree.path / project.git_prefix))]
    return [("git", "switch", name)]


def removal(project: Project, copy: Record, words: str) -> Fix:
    """`git rm` refuses a file that git does not know."""
    path, argv = copy.entry, ["rm"]
    if git.is_tracked(project.repo, copy.path):
        path = path if set(path).isdisjoint("*?[\\") else git.literal(path)
        argv = ["git", "rm", "-f"]
    return shell(*argv, *([] if copy.name.suffix else ["-r"]), path, words=words)


def removal_of_a_twin(project: Project, copy: Record, original: str) -> Fix:
    """A second number would make two records of one."""
    return removal(
        project, copy, f"{original} has the same title and text, so keep what else you need there, and remove this"
    )
