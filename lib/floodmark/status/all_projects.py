"""Every project that this user has written in, and every mailbox, from anywhere."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.opening import open_project
from floodmark.status import mail, pending
from floodmark.status.pending import Overview
from floodmark.support import progress, stored, userdata
from floodmark.support.commands import to_run


class Known(NamedTuple):
    entry: Path
    root: Path
    overview: Overview | None
    trouble: str = ""


def projects() -> list[Known]:
    """One that has moved or cannot be read is listed too, with the reason."""
    found = []
    for entry in progress.track(userdata.enrolled(), "reading projects"):
        root = entry
        try:
            root, folder = _enrolment(entry)
            if not root.is_dir():
                raise UsageError("it has moved, or is gone")
            found.append(Known(entry, root, pending.gather(open_project(root, folder=folder))))
        except (FloodmarkError, OSError) as error:
            found.append(Known(entry, root, None, describe(error)))
    return sorted(found, key=lambda known: known.root)


def roots() -> set[Path]:
    """Where the projects are, without opening any."""
    return set(map(_root_of, userdata.enrolled()))


def mail_counts(known: Collection[Known]) -> dict[str, int]:
    """How many messages wait in each mailbox that has any."""
    names = set(mail.mailboxes())
    for project in known:
        with suppress(UsageError):  # a folder with a reserved name has no mailbox
            if project.overview and (me := mail.identify(project.root)):
                names.add(me.name)
    counts = {name: len(mail.pending(name).messages) for name in sorted(names)}
    return {name: count for name, count in counts.items() if count}


def forget(wanted: Collection[str]) -> list[Path]:
    """Drop projects, by path or folder name; with none named, those that are gone. Their files are not touched."""
    enrolled = {entry: _root_of(entry) for entry in userdata.enrolled()}
    if wanted:
        dropped = {_one_named(text, set(enrolled.values())) for text in wanted}
    else:
        dropped = {root for root in enrolled.values() if not os.path.isdir(root)}
    for entry, root in enrolled.items():
        if root in dropped:
            entry.unlink(missing_ok=True)
    return sorted(dropped)


def _one_named(text: str, roots: set[Path]) -> Path:
    if text and Path(text).resolve() in roots:
        return Path(text).resolve()
    namesakes = [root for root in roots if root.name == text]
    if len(namesakes) != 1:
        raise RefusalError(f"'{text}' is not exactly one known project", f"give a path from: {to_run('status --all')}")
    return namesakes[0]


def _root_of(entry: Path) -> Path:
    """A damaged entry goes by its own path, as `projects` lists it."""
    try:
        return _enrolment(entry)[0]
    except (FloodmarkError, OSError):
        return entry


def _enrolment(entry: Path) -> tuple[Path, str | None]:
    found = stored.load(entry, userdata.Enrolment)
    if not (found and os.path.isabs(found.root)):
        raise UsageError(f"{entry} is damaged")
    return Path(found.root), found.dir
