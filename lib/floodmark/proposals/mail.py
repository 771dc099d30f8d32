"""Short notices between one user's repositories, as plain files. Every write makes or moves one file, so none locks."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.support import clock, files, git, stored
from floodmark.support.errors import RefusalError, UsageError, describe
from floodmark.support.stored import user_folder
from floodmark.support.words import to_run

LONGEST = 4000
_BROADCASTS = "_broadcasts"


class Identity(NamedTuple):
    name: str
    checkout: Path | None


class Message(NamedTuple):
    id: str
    sender: str
    to: str | None
    """None for a broadcast."""
    text: str
    sent: str
    order: int


class Delivery(NamedTuple):
    messages: list[Message]
    warnings: list[str]


class _NameClaim(NamedTuple):
    path: str


def checked(name: str) -> str:
    if name.startswith("_"):
        raise UsageError(f"names that begin with _ are reserved: '{name}'", "give another with --repo or --from")
    if not name.strip(". ") or re.search(r"[/\\:\x00-\x1f]|^~", name) or len(os.fsencode(name)) > 255:
        raise UsageError(f"'{name}' is not a repository's name", "give the name of its folder, not a path")
    return name


def identify(start: str | Path | None, explicit: str | None = None) -> Identity | None:
    """Who is asking. None outside git, unless a name was given."""
    repo = git.find_repo(Path(start or ".").resolve())
    checkout = _main_checkout(repo)
    if explicit is not None:
        return Identity(checked(explicit), checkout if repo else None)
    name = checkout.name.removesuffix(".git") if checkout == repo.common_dir else checkout.name
    return Identity(checked(name), checkout) if repo else None


def _main_checkout(repo: git.Repo) -> Path:
    if repo.git_dir == repo.common_dir:
        return repo.top
    if repo.common_dir.name.startswith("."):
        return repo.common_dir.parent
    return repo.common_dir  # the worktrees of a bare repository have no main checkout, so its own folder stands in


def required(me: Identity | None) -> Identity:
    if me is None:
        raise UsageError("this is not a git repository, so it has no name to use for mail", "give one with --from NAME")
    return me


def _box(name: str) -> Path:
    return user_folder() / "mail" / name


def is_known(name: str) -> bool:
    return (_box(name) / "checkout.json").exists()


def mailboxes() -> list[str]:
    return sorted(path.name for path in _box("").glob("[!_]*") if path.is_dir())


def send(me: Identity, to: str | None, text: str) -> Message:
    folder = _box(_BROADCASTS) if to is None else _box(checked(to)) / "inbox"
    if not 0 < len(text.strip()) <= LONGEST:
        raise UsageError(f"a message needs some text, and at most {LONGEST:,} characters")
    message_id = f"{clock.now():%Y%m%d}-{os.urandom(4).hex()}"
    message = Message(message_id, me.name, to, text.strip(), clock.utc_stamp(), time.time_ns())
    stored.save(folder / f"{message.id}.json", message)
    return message


def pending(name: str) -> Delivery:
    """Direct messages not yet done, and others' broadcasts not yet delivered. Looking changes nothing."""
    box = _box(name)
    undelivered = [path for path in _box(_BROADCASTS).glob("*.json") if not (box / "delivered" / path.stem).exists()]
    found = Delivery([], [])
    for path in (*(box / "inbox").glob("*.json"), *undelivered):
        try:
            message = _load(path)
        except (OSError, UsageError) as error:
            found.warnings.append(f"a message cannot be read: {describe(error)}")
            continue
        if message and (message.to or message.sender != name):
            found.messages.append(message)
    found.messages.sort(key=lambda message: (message.sent, message.order))
    return found


def read(me: Identity | None) -> Delivery:
    """What is pending. The caller shows it, flushes, and only then calls `delivered`."""
    if me is None:
        return Delivery([], [])
    found = pending(me.name)
    try:
        first = _claim_name(me)
    except (OSError, UsageError) as error:
        found.warnings.append(f"cannot tell which checkout has the name '{me.name}': {describe(error)}")
        return found
    if first != me.checkout:
        advice = "both read the same mail, unless one passes --repo with another name"
        found.warnings.insert(0, f"the name '{me.name}' was first claimed by {first}, not by {me.checkout}; {advice}")
    return found


def _claim_name(me: Identity) -> Path | None:
    """The checkout that has this name: the first that read its mail, as long as it is still there."""
    if me.checkout is None:
        return None
    claim = _box(me.name) / "checkout.json"
    first = stored.load(claim, _NameClaim)
    if first and os.path.isdir(first.path):
        return Path(first.path)
    stored.save(claim, _NameClaim(str(me.checkout)))
    return me.checkout


def delivered(me: Identity | None, messages: Iterable[Message]) -> None:
    for message in messages:
        if me and message.to is None:
            files.write(_box(me.name) / "delivered" / message.id, b"")


def done(me: Identity, message_id: str) -> None:
    """A finished message is moved aside, not deleted."""
    filename = _filename(message_id)
    box = _box(me.name)
    if broadcast := _load(_box(_BROADCASTS) / filename):
        delivered(me, [broadcast])
    elif (box / "inbox" / filename).exists():
        (box / "done").mkdir(exist_ok=True)
        with suppress(FileNotFoundError):  # another session was first
            os.replace(box / "inbox" / filename, box / "done" / filename)
    elif not (box / "done" / filename).exists():
        raise RefusalError(f"{me.name} has no message {message_id}", f"see its mail with: {to_run('mail read')}")


def retract(me: Identity, message_id: str) -> None:
    path = _box(_BROADCASTS) / _filename(message_id)
    broadcast = _load(path)
    if broadcast is None:
        raise RefusalError(f"there is no broadcast {message_id}", "a direct message cannot be retracted")
    if broadcast.sender != me.name:
        raise RefusalError(f"only its sender, {broadcast.sender}, can retract {message_id}")
    path.unlink(missing_ok=True)


def _filename(message_id: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,99}", message_id):
        raise UsageError(f"'{message_id}' is not a message id", f"see the ids with: {to_run('mail read')}")
    return f"{message_id}.json"


def _load(path: Path) -> Message | None:
    message = stored.load(path, Message)
    if message and (message.to == "" or (message.to is None) != (path.parent.name == _BROADCASTS)):
        raise UsageError(f"{path} is damaged")
    return message._replace(id=path.stem) if message else None


def identify_quietly(start: str | Path | None) -> Identity | None:
    """The same as `identify`, but a folder with a reserved name simply has no mailbox."""
    with suppress(UsageError):
        return identify(start)
    return None


def count(me: Identity | None) -> int:
    return len(pending(me.name).messages) if me else 0
