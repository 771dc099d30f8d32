"""What a new agent session should know. Gathering it resolves nothing."""

from typing import NamedTuple

from floodmark.errors import FloodmarkError, UsageError, describe
from floodmark.opening import NoProjectError, open_project
from floodmark.status import all_projects, mail, pending
from floodmark.status.all_projects import Known
from floodmark.status.mail import Delivery, Identity
from floodmark.status.pending import Overview


class Briefing(NamedTuple):
    here: Overview | None
    trouble: str
    me: Identity | None
    delivery: Delivery
    others: list[Known]
    others_mail: dict[str, int]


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
    others = all_projects.projects(besides=home)
    counts = {name: count for name, count in all_projects.mail_counts(others).items() if not me or name != me.name}
    return Briefing(here, trouble, me, mail.read(me) if me else Delivery([], []), others, counts)
