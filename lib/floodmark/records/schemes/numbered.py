"""Any other series, such as ADRs or RFCs: its names, fields and statuses are whatever its records use."""

from datetime import datetime

from floodmark.records.names import Name
from floodmark.records.schemes.scheme import Draft, Models, Scheme, Transition


def _compose(name: Name, draft: Draft, now: datetime, models: Models) -> str:
    from floodmark.records.schemes.imitation import Imitation  # only allocate pays for this

    return Imitation(name, draft, now, models).text()


NUMBERED = Scheme(
    name="numbered",
    compose=_compose,
    transitions={
        "propose": Transition("proposed"),
        "accept": Transition("accepted"),
        "reject": Transition("rejected"),
        "deprecate": Transition("deprecated"),
        "supersede": Transition("superseded"),
    },
)
