"""Micro-proposals: small questions that wait durably for the operator."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.errors import RefusalError, UsageError
from floodmark.hermit import ledger, paths
from floodmark.lifecycle.patching import find_proposal
from floodmark.project import Project
from floodmark.records import names, store
from floodmark.records.store import Edit, Record
from floodmark.support import clock, files, jsonedit
from floodmark.support.encoding import one_line

FILENAME = "micro-proposals.json"
OUTCOMES = ("approved", "rejected", "answered", "expired", "moot")
_VERDICTS = dict.fromkeys(("yes", "y", "approve", "approved"), "approved") | dict.fromkeys(
    ("no", "n", "reject", "rejected"), "rejected"
)
Ask = dict[str, Any]


class Answer(NamedTuple):
    id: str
    action: str
    answer: str
    on_resolve: str
    """What the asker wanted run next. It is shown, never executed."""


class _Queue:
    """The file as read. Keys and entries that we do not know are kept."""

    def __init__(self, project: Project) -> None:
        self.path: Path = paths.state_file(project, FILENAME)
        self.data = files.read_optional(self.path)
        self.entries: list[Any] = (
            [] if self.data is None else files.parse_object(self.data, self.path).get("pending", [])
        )
        if not isinstance(self.entries, list):
            raise UsageError(f"`pending` in {self.path} is not a list", "mend the file; it was left as it is")
        self.asks: list[Ask] = [entry for entry in self.entries if isinstance(entry, dict)]
        self._project = project

    def waiting(self) -> list[Ask]:
        """An entry whose status we do not know is still in `pending`, and so is shown."""
        return [ask for ask in self.asks if str(ask.get("status")).strip().lower() not in (*OUTCOMES, "resolved")]

    def encoded(self) -> bytes:
        return jsonedit.with_value(self.data, "pending", self.entries)

    def save(self) -> None:
        files.rewrite(self._project.writable(self.path), self.data, self.encoded())


def pending(project: Project) -> list[Ask]:
    return _Queue(project).waiting()


def add(
    project: Project,
    question: str,
    *,
    tier: int = 1,
    options: Sequence[str] = (),
    on_resolve: str = "",
    proposal: str = "",
) -> Ask:
    if not question.strip():
        raise UsageError("an ask needs a question")
    if re.search("[\ud800-\udfff]", "".join((question, on_resolve, *options))):
        raise UsageError("an ask must be valid UTF-8")
    with project.lock():
        record = find_proposal(project, proposal) if proposal else None
        return queue(project, question, tier, options, on_resolve, record)


def queue(
    project: Project, question: str, tier: int, options: Sequence[str], on_resolve: str, record: Record | None
) -> Ask:
    """Call it under the lock. A question that is already pending is returned as it is."""
    asks = _Queue(project)
    for ask in asks.waiting():
        same_words = one_line(str(ask.get("question"))).casefold() == one_line(question).casefold()
        if same_words and (record is None or is_about(ask, record)):
            project.note(f"that question is already pending, as {ask.get('id')}")
            return ask
    queued = ledger.rows(project, "micro-queued")
    ask_id = _orphan(project, asks, queued, question)
    if ask_id is None:
        day = f"MP-{project.now():%Y%m%d}-"
        used = [ask.get("id") for ask in asks.asks] + [row.get("micro_id") for row in queued]
        numbers = [int(found[1]) for taken in used if (found := re.fullmatch(rf"{day}([0-9]{{1,9}})", str(taken)))]
        ask_id = f"{day}{max(numbers, default=-1) + 1}"
        # The row goes first: hermit numbers its own asks from the rows alone.
        kind = {"kind": "ask"} if on_resolve else {}
        ledger.append(project, "micro-queued", micro_id=ask_id, tier=tier, question=question, **kind)
    about = record and ledger.short_id(record.name)
    optional = {"options": list(options), "on_resolve": on_resolve, "proposal_id": about}
    if record and store.has_twin(project, record):
        optional["proposal_full_id"] = record.id
    ask = {"id": ask_id, "tier": tier, "status": "pending", "follow_up_count": 0, "ts": clock.utc_stamp()}
    ask |= {"question": question} | {key: value for key, value in optional.items() if value}
    asks.entries.append(ask)
    asks.save()
    return ask


def _orphan(project: Project, asks: _Queue, queued: list[dict[str, Any]], question: str) -> str | None:
    """The id of this question, if a killed run has just logged it and never queued it."""
    last = queued[-1] if queued else {}
    known = [ask.get("id") for ask in asks.asks] + [
        row.get("micro_id") for row in ledger.rows(project, "micro-resolved")
    ]
    return str(last.get("micro_id")) if last.get("question") == question and last.get("micro_id") not in known else None


def answer(project: Project, ask_id: str, said: str, *, action: str = "") -> Answer:
    with project.lock():
        asks = _Queue(project)
        ask = next((ask for ask in asks.waiting() if str(ask.get("id")).lower() == ask_id.strip().lower()), None)
        if ask is None:
            raise RefusalError(f"no ask '{ask_id}' is pending", "see them with: floodmark ask list")
        if action not in ("expired", "moot"):
            said = _chosen(ask, said.strip())
        action = action or ("answered" if ask.get("options") else _VERDICTS.get(said.lower(), "answered"))
        _close(project, asks, [ask], action, said)
    follow_up = str(ask.get("on_resolve") or "").replace("{answer}", shlex.quote(said)) if said else ""
    return Answer(str(ask.get("id")), action, said, follow_up)


def retire(project: Project, record: Record, said: str = "") -> None:
    """Close a proposal's asks as moot; or, given an answer, the ones that offered it. Call it under the lock."""
    asks = _Queue(project)
    due = [ask for ask in asks.waiting() if is_about(ask, record) and (not said or _offers(ask, said))]
    if due:
        _close(project, asks, due, "answered" if said else "moot", said)


def is_about(ask: Ask, record: Record) -> bool:
    if names.id_key(str(ask.get("proposal_id"))) != record.name.key:
        return False
    full_ids = [
        found
        for found in names.PROPOSAL_ID.findall(f"{ask.get('proposal_full_id')} {ask.get('on_resolve')}")
        if names.id_key(found) == record.name.key
    ]
    return not full_ids or record.id in full_ids  # while two records share the short id, this tells them apart


def retargeted(project: Project, record: Record, new: names.Name, has_rival: bool) -> Edit | None:
    """The queue after a renumber. With a rival, only the asks that give the full id are surely this record's."""
    asks = _Queue(project)
    short, changed = ledger.short_id(record.name), False
    for ask in asks.asks:
        if record.id in str(ask) or (short in str(ask) and not has_rival):
            for key in ("question", "on_resolve", "proposal_id", "proposal_full_id"):
                if isinstance(ask.get(key), str):
                    renamed = ask[key].replace(record.id, new.stem)
                    ask[key] = re.sub(rf"\b{re.escape(short)}(?![\w-])", ledger.short_id(new), renamed)
            changed = True
    return (
        Edit(project.display(asks.path), project.writable(asks.path), asks.data or b"", asks.encoded())
        if changed
        else None
    )


def options_of(ask: Ask) -> list[str]:
    return [str(option) for option in ask["options"]] if isinstance(ask.get("options"), list) else []


def _offers(ask: Ask, said: str) -> bool:
    return "--answer" in str(ask.get("on_resolve")) or said.lower() in map(str.lower, options_of(ask))


def _chosen(ask: Ask, said: str) -> str:
    options = options_of(ask)
    if not said:
        raise UsageError("give the answer", f"floodmark ask answer {ask.get('id')} ANSWER")
    choices = {str(n): option for n, option in enumerate(options, 1)} | {option.lower(): option for option in options}
    if options and said.lower() not in choices:
        raise RefusalError(f"'{said}' is not an option of {ask.get('id')}", f"the options are: {', '.join(options)}")
    return choices.get(said.lower(), said)


def _close(project: Project, asks: _Queue, due: list[Ask], action: str, said: str) -> None:
    logged = [row.get("micro_id") for row in ledger.rows(project, "micro-resolved")]
    for ask in due:
        if ask.get("id") not in logged:
            given = {"answer": said} if said else {}
            ledger.append(
                project, "micro-resolved", micro_id=ask.get("id"), question=ask.get("question"), action=action, **given
            )
        asks.entries.remove(ask)
    asks.save()
