"""The numbers that other clones have claimed on the shared remote."""

from floodmark.errors import FloodmarkError
from floodmark.numbering.remotes.chain import Remote
from floodmark.numbering.sources.source import Evidence, Holder, Reading, reading_of

REFUSAL = "no number was claimed on the remote: {reason}"
WAY_OUT = "mend that, or pass --offline to go without"


def read(evidence: Evidence) -> Reading | None:
    name = evidence.remote
    if not name:
        return None
    trouble = evidence.fetched.get(name)
    try:
        claimed = Remote(evidence.project, evidence.series, name).claims()
    except FloodmarkError as error:
        return Reading(reachable=False, reason=trouble or error.message, failed=name in evidence.fetched)
    reading = reading_of((number, Holder("", words)) for number, words in claimed.items())
    if trouble == "":
        return reading
    reason = trouble or f"{name} was not asked; these are its claims as last fetched"
    return reading._replace(reachable=False, reason=reason, failed=bool(trouble))
