"""What waits in every project and mailbox of this user, for `status --all` and for a new agent session."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from floodmark.commands import NoProjectError, open_project
from floodmark.commands.status import Overview, overview_of
from floodmark.proposals import mail
from floodmark.proposals.mail import Delivery, Identity
from floodmark.support import progress, stored
from floodmark.support.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.support.stored import Enrolment, enrolled_projects
from floodmark.support.tally import grouped
from floodmark.support.words import to_run


class Known(NamedTuple):
    root: Path
    overview: Overview | None
    trouble: str = ""


def known_projects() -> list[Known]:
    """One that has moved or cannot be read is listed too, with the reason."""
    found = []
    for root, (entry, *others) in progress.track(grouped(enrolled_projects(), _root_of).items(), "reading projects"):
        try:
            folder = None if others else _enrolment(entry)[1]  # it has an entry for each --dir that it was used with
            if not root.is_dir():
                raise UsageError("it has moved, or is gone")
            found.append(Known(root, overview_of(open_project(root, folder=folder))))
        except (FloodmarkError, OSError) as error:
            found.append(Known(root, None, describe(error)))
    return sorted(found, key=lambda known: known.root)


def mail_counts(known: Collection[Known]) -> dict[str, int]:
    """How many messages wait in each mailbox that has any."""
    names = set(mail.mailboxes())
    for project in known:
        if project.overview and (me := mail.identify_quietly(project.root)):
            names.add(me.name)
    counts = {name: len(mail.pending(name).messages) for name in sorted(names)}
    return {name: count for name, count in counts.items() if count}


def forget(wanted: Collection[str]) -> list[Path]:
    """Drop projects, by path or folder name; with none named, those that are gone. Their files are not touched."""
    enrolled = {entry: _root_of(entry) for entry in enrolled_projects()}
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
    """The root that an entry names. A damaged entry goes by its own path, as `status --all` lists it."""
    try:
        return _enrolment(entry)[0]
    except (FloodmarkError, OSError):
        return entry


def _enrolment(entry: Path) -> tuple[Path, str | None]:
    found = stored.load(entry, Enrolment)
    if not (found and os.path.isabs(found.root)):
        raise UsageError(f"{entry} is damaged")
    return Path(found.root), found.dir


class Briefing(NamedTuple):
    here: Overview | None
    trouble: str
    me: Identity | None
    delivery: Delivery
    other_projects: int
    other_messages: int


def briefing_for(start: str | None, root: str | None = None) -> Briefing | None:
    """None outside a project."""
    here, home, trouble = None, None, ""
    try:
        project = open_project(root, start=start)
        home = project.main_root
        here = overview_of(project)
    except NoProjectError:
        return None
    except (FloodmarkError, OSError) as error:  # this hook's stderr is dropped, so it has to be said in the output
        trouble = describe(error)
    me = mail.identify_quietly(root or start)
    # The others are counted and never opened: examining one takes up to seconds, and the session waits for this.
    others = set(map(_root_of, enrolled_projects())) - {home}
    for_others = sum(len(mail.pending(name).messages) for name in mail.mailboxes() if not (me and name == me.name))
    return Briefing(here, trouble, me, mail.read(me), len(others), for_others)
