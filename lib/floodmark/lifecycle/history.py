"""Putting a decision in the ledger once, however often the action is repeated."""

from floodmark.hermit import ledger
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Key
from floodmark.numbering import claims_file
from floodmark.numbering.sources import local
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.store import Record
from floodmark.support import clock


def log(project: Project, record: Record, document: Document, action: str) -> None:
    """`record` is as it was before the decision, and `document` as it is after. Call it under the lock."""
    transition = record.transition(action)
    is_repeat = record.metadata.status == transition.status
    if transition.is_response and _lacks_response(project, record, is_repeat):
        ledger.append(project, "responded", proposal_id=ledger.short_id(record.name), action=action)
    if action == "resolve" and not (is_repeat and _has_resolution(project, record, document)):
        ledger.log_resolution(project, record.name)


def _lacks_response(project: Project, record: Record, is_repeat: bool) -> bool:
    responded = record.metadata.responded
    if responded and not is_repeat:
        return False
    # Rows give only the short id, so while a twin shares it the record's own field decides.
    if not responded and store.has_twin(project, record):
        return True
    return not ledger.rows_about(project, "responded", _keys(project, record))


def _has_resolution(project: Project, record: Record, document: Document) -> bool:
    """A row from before the record was reopened does not count."""
    resolved = clock.parse(document.value("resolved_date"), project.zone)
    for row in ledger.rows_about(project, "resolved", _keys(project, record)):
        logged = clock.parse(row.get("ts"))
        if logged is None or resolved is None or logged >= resolved.replace(microsecond=0):
            return True
    return False


def _keys(project: Project, record: Record) -> set[Key]:
    """The ledger is never rewritten, so a renumbered record's rows are under the ids that it had."""
    keys = {record.name.key}
    if not record.metadata.responded:
        return keys
    claims = claims_file.load(project, record.series, local.survey(project, record.series).other_keys)
    formerly = {claim.id: claim.was for claim in claims}
    known_as = record.id
    while known_as := formerly.pop(known_as, ""):
        if key := ids.key_of(known_as):
            keys.add(key)
    return keys
