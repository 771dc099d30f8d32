"""Every project that this user has written in, and every mailbox, from anywhere."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.opening import open_project
from floodmark.status import mail, pending
from floodmark.status.pending import Overview
from floodmark.support import files, progress, userdata


class Known(NamedTuple):
    entry: Path
    root: Path
    overview: Overview | None
    trouble: str = ""


def projects(*, besides: Path | None = None) -> list[Known]:
    """One that has moved or cannot be read is listed too, with the reason."""
    found = []
    for entry in progress.track(userdata.enrolled(), "reading projects"):
        root = entry
        try:
            root, folder = _enrolment(entry)
            if not root.is_dir():
                raise UsageError("it has moved, or is gone")
            if root != besides:
                found.append(Known(entry, root, pending.gather(open_project(root, folder=folder))))
        except (FloodmarkError, OSError) as error:
            found.append(Known(entry, root, None, describe(error)))
    return sorted(found, key=lambda known: known.root)


def mail_counts(known: Collection[Known]) -> dict[str, int]:
    names = set(mail.mailboxes())
    for project in known:
        with suppress(UsageError):  # a folder with a reserved name has no mailbox
            if project.overview and (me := mail.identify(project.root)):
                names.add(me.name)
    return {name: count for name in sorted(names) if (count := len(mail.pending(name).messages))}


def forget(wanted: Collection[str]) -> list[Path]:
    """Drop projects, by path or folder name; with none named, those that are gone. Their files are not touched."""
    roots = {}
    for entry in userdata.enrolled():
        roots[entry] = entry
        with suppress(FloodmarkError, OSError):
            roots[entry] = _enrolment(entry)[0]
    dropped = [] if wanted else [entry for entry, root in roots.items() if not root.is_dir()]
    for text in wanted:
        by_path = [entry for entry, root in roots.items() if text and root == Path(text).resolve()]
        matches = by_path or [entry for entry, root in roots.items() if root.name == text]
        if len({roots[entry] for entry in matches}) != 1:
            raise RefusalError(f"'{text}' is not exactly one known project", "give a path from: floodmark status --all")
        dropped += matches
    for entry in dropped:
        entry.unlink(missing_ok=True)
    return sorted({roots[entry] for entry in dropped})


def _enrolment(entry: Path) -> tuple[Path, str | None]:
    stored = files.load_versioned(entry) or {}
    root, folder = stored.get("root"), stored.get("dir")
    if not (isinstance(root, str) and isinstance(folder, str | None)):
        raise UsageError(f"{entry} is damaged")
    return Path(root), folder
