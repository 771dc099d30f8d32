"""allocate's answer."""

from floodmark.numbering.allocation import Allocation
from floodmark.numbering.claims_file import Claim
from floodmark.render.reply import Reply


def reply(made: Allocation) -> Reply:
    # Agents allocate side by side and wait for the id, and a refresh takes several times as long as the claim.
    return Reply([made.id], made._asdict(), refresh=False)


def released(reservation: Claim, *, dry_run: bool) -> Reply:
    done = "would release" if dry_run else "released"
    data = {"id": reservation.id, "number": reservation.number, "released": not dry_run}
    return Reply([f"{done} {reservation.id}; its number stays spent"], data, refresh=not dry_run)
