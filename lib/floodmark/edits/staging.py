"""What a change set does to git's index: the next commit holds the change, and none of the user's other work."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from floodmark.edits import ChangeSet, destination
from floodmark.edits.merge import line_by_line
from floodmark.project import Project
from floodmark.support import git
from floodmark.support.errors import RefusalError

_WAYS_OUT = {
    git.Mark.CONFLICTED: "resolve it and `git add` it, then run this again",
    git.Mark.SKIPPED: "use git sparse-checkout add, or git update-index --no-skip-worktree, then run this again",
    git.Mark.ASSUMED: "clear the mark with git update-index --no-assume-unchanged, then run this again",
    git.Mark.SUBMODULE: "move it aside with git mv, then run this again",
}


class Staging(NamedTuple):
    """Paths are from the root."""

    from_disk: list[str]
    """Added, updated or removed, to match the disk."""
    carried: dict[str, git.TreeEntry]
    """Moved, with the content that was staged for them, as `git mv` does."""
    announced: dict[str, str]
    """The old and new paths of moved files that were only announced, with `git add -N`."""
    before: dict[str, git.TreeEntry] | None
    """What the index had at all these paths. A version 1 journal does not say."""


NOTHING = Staging([], {}, {}, {})


def tracked(project: Project) -> dict[str, git.Tracked]:
    return git.tracked_files(project.repo) if project.repo else {}


def plan(project: Project, changes: ChangeSet) -> Staging:
    if project.repo is None or not (changes.moves or changes.stage):
        return NOTHING
    index = tracked(project)
    # Refuses a file whose index entry could not go with it unchanged.
    moved = {}
    for path, file in index.items():
        new = destination(path, changes.moves)
        if new == path:
            continue
        if file.mark:
            raise RefusalError(f"{path} would have to move, but {file.mark.value}", _WAYS_OUT[file.mark])
        moved[path] = new
    if not changes.stage or (changes.moves and not moved):  # git does not know what moves, so it is told nothing
        return NOTHING
    modified = git.modified_files(project.repo)
    staging = _for_moves(project, changes, moved, {path: index[path].entry for path in modified & moved.keys()})
    in_place = {edit.path for edit in changes.edits} & (index.keys() - moved.keys())
    from_disk = [*staging.from_disk, *_safe_to_stage(project, in_place, index, modified)]
    return staging._replace(from_disk=from_disk, before={path: index[path].entry for path in index.keys() & from_disk})


def _for_moves(
    project: Project, changes: ChangeSet, moved: dict[str, str], modified: dict[str, git.TreeEntry]
) -> Staging:
    staging = Staging(list(moved), {}, {}, {})
    announced = git.only_announced(project.repo) if project.repo and modified else ()
    for old, new in moved.items():
        if old in announced:
            staging.announced[old] = new
        elif old in modified:
            staging.carried[new] = modified[old]
        elif new in changes.stage_as:
            staging.carried[new] = changes.stage_as[new]
        else:
            staging.from_disk.append(new)
    return staging


def _safe_to_stage(
    project: Project, edited: set[str], index: Mapping[str, git.Tracked], modified: set[str]
) -> list[str]:
    safe, mixed = [], []
    for path in sorted(edited):
        if mark := index[path].mark:
            project.note(f"{path} is rewritten but not staged, since {mark.value}")
        elif path in modified:
            mixed.append(path)
        else:
            safe.append(path)
    if mixed:
        project.note(f"not staged, since they hold other changes too: {', '.join(mixed)}")
    return safe


def with_edits_staged(project: Project, changes: ChangeSet, staging: Staging) -> Staging:
    """Where the index has other text for a moving file than the disk, make our edit in that text too."""
    carried = dict(staging.carried)
    for edit in changes.edits:
        new = destination(edit.path, changes.moves)
        if project.repo and new in carried and carried[new] == (staging.before or {}).get(edit.path):
            staged = git.filtered(project.repo, edit.path, carried[new])
            merged = line_by_line(staged, edit.before, edit.after)
            carried[new] = carried[new]._replace(oid=git.store(project.repo, new, merged))
            project.note(f"{new} has changes that are not staged; they stay so")
    return staging._replace(carried=carried)


def apply(project: Project, staging: Staging, leave: Collection[str] = ()) -> None:
    """It can be repeated."""
    if project.repo:
        git.set_entries(project.repo, staging.carried)
        git.announce(project.repo, staging.announced.values())
        git.stage(project.repo, [path for path in sorted(staging.from_disk) if path not in leave])


def revert(project: Project, staging: Staging) -> None:
    """Put back the entries that `apply` got as far as changing. Call it once the files are back."""
    if project.repo is None:
        return
    left = marked(project)
    if staging.before is None:
        apply(project, staging, left)
        return
    touched = {*staging.from_disk, *staging.carried, *staging.announced.values()} - left
    now = {path: file.entry for path, file in tracked(project).items()}
    changed = {path: staging.before.get(path) for path in touched if now.get(path) != staging.before.get(path)}
    git.set_entries(project.repo, {path: entry for path, entry in changed.items() if path not in staging.announced})
    git.announce(project.repo, [path for path in changed if path in staging.announced])


def marked(project: Project) -> set[str]:
    return {path for path, file in tracked(project).items() if file.mark}
