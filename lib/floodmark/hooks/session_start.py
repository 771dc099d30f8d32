"""What a new agent session should know. Gathering it resolves nothing."""

from typing import NamedTuple

from floodmark.errors import FloodmarkError, UsageError, describe
from floodmark.opening import NoProjectError, open_project
from floodmark.status import all_projects, mail, pending
from floodmark.status.mail import Delivery, Identity
from floodmark.status.pending import Overview


class Briefing(NamedTuple):
    here: Overview | None
    trouble: str
    me: Identity | None
    delivery: Delivery
    other_projects: int
    other_messages: int


def gather(start: str | None, root: str | None = None) -> Briefing | None:
    """None outside a project."""
    here, home, trouble = None, None, ""
    try:
        project = open_project(root, start=start)
        home = project.main_root
        here = pending.gather(project)
    except NoProjectError:
        return None
    except (FloodmarkError, OSError) as error:  # this hook's stderr is dropped, so it has to be said in the output
        trouble = describe(error)
    try:
        me = mail.identify(root or start)
    except UsageError:
        me = None
    # The others are counted and never opened: examining one takes up to seconds, and the session waits for this.
    others = all_projects.roots() - {home}
    return Briefing(here, trouble, me, mail.read(me), len(others), _messages_for_others(me))


def _messages_for_others(me: Identity | None) -> int:
    names = [name for name in mail.mailboxes() if me is None or name != me.name]
    return sum(len(mail.pending(name).messages) for name in names)
