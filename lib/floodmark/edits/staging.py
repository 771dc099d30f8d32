"""What a change set does to git's index: the next commit holds the change, and none of the user's other work."""

from collections.abc import Collection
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


def plan(project: Project, changes: ChangeSet) -> Staging:
    """It refuses a file whose index entry could not go with it unchanged."""
    index = git.tracked_files(project.repo) if changes.moves or changes.stage else {}
    moved = {path: new for path in index if (new := destination(path, changes.moves)) != path}
    for path in moved:
        if mark := index[path].mark:
            raise RefusalError(f"{path} would have to move, but {mark.value}", _WAYS_OUT[mark])
    if not changes.stage or (changes.moves and not moved):  # git does not know what moves, so it is told nothing
        return NOTHING
    staging = Staging(list(moved), {}, {}, {})
    modified = git.modified_files(project.repo)
    mixed = list[str]()
    announced = git.only_announced(project.repo) if modified else ()
    for old, new in moved.items():
        if old in announced:
            staging.announced[old] = new
        elif entry := index[old].entry if old in modified else changes.stage_as.get(new):
            staging.carried[new] = entry
        else:
            staging.from_disk.append(new)
    for path in sorted({edit.path for edit in changes.edits} & index.keys() - moved.keys()):
        if mark := index[path].mark:
            project.note(f"{path} is rewritten but not staged, since {mark.value}")
        else:
            (mixed if path in modified else staging.from_disk).append(path)
    if mixed:
        project.note(f"not staged, since they hold other changes too: {', '.join(mixed)}")
    return staging._replace(before={path: index[path].entry for path in index.keys() & staging.from_disk})


def with_edits_staged(project: Project, changes: ChangeSet, staging: Staging) -> Staging:
    """Where the index has other text for a moving file than the disk, make our edit in that text too."""
    carried = dict(staging.carried)
    for edit in changes.edits:
        new = destination(edit.path, changes.moves)
        if new in carried and carried[new] == (staging.before or {}).get(edit.path):
            staged = git.filtered(project.repo, edit.path, carried[new])
            merged = line_by_line(staged, edit.before, edit.after)
            carried[new] = carried[new]._replace(oid=git.store(project.repo, new, merged))
            project.note(f"{new} has changes that are not staged; they stay so")
    return staging._replace(carried=carried)


def apply(project: Project, staging: Staging, leave: Collection[str] = ()) -> None:
    """It can be repeated."""
    git.set_entries(project.repo, staging.carried)
    git.announce(project.repo, staging.announced.values())
    git.stage(project.repo, [path for path in sorted(staging.from_disk) if path not in leave])


def revert(project: Project, staging: Staging) -> None:
    """Put back the entries that `apply` got as far as changing. Call it once the files are back."""
    left = marked(project)
    if staging.before is None:
        apply(project, staging, left)
        return
    touched = {*staging.from_disk, *staging.carried, *staging.announced.values()} - left
    now = {path: file.entry for path, file in git.tracked_files(project.repo).items()}
    changed = {path: staging.before.get(path) for path in touched if now.get(path) != staging.before.get(path)}
    git.set_entries(project.repo, {path: entry for path, entry in changed.items() if path not in staging.announced})
    git.announce(project.repo, [path for path in changed if path in staging.announced])


def marked(project: Project) -> set[str]:
    return {path for path, file in git.tracked_files(project.repo).items() if file.mark}
