"""allocate's answer."""

from floodmark.numbering.allocation import Allocation
from floodmark.render.reply import Reply


def reply(made: Allocation) -> Reply:
    # Agents allocate side by side and wait for the id, and a refresh takes several times as long as the claim.
    return Reply([made.id], made._asdict(), refresh=False)
