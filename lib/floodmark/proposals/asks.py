"""Asks, which hermit calls micro-proposals: small questions that wait for the operator in micro-proposals.json."""

import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from floodmark.edits import Edit, apply_edit, plan_file
from floodmark.markup import ids
from floodmark.project import Project
from floodmark.proposals import ledger
from floodmark.proposals.hermit import ASKS, state_file
from floodmark.records import names, store
from floodmark.records.lookup import find_proposal
from floodmark.records.store import Record
from floodmark.support import clock, files
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import one_line, to_run

OUTCOMES = ("approved", "rejected", "answered", "expired", "moot")
Ask = dict[str, Any]

_RESUMED = re.compile(r"proposal-act accept (\S+)")
_OUTCOME_OF = dict.fromkeys(("yes", "y", "approve", "approved"), "approved")
_OUTCOME_OF |= dict.fromkeys(("no", "n", "reject", "rejected"), "rejected")


class AskQueue:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.path = state_file(project, ASKS)
        self.data = project.read_optional(self.path)
        self.entries = [] if self.data is None else files.list_in(self.data, self.path, "pending")
        self.asks: list[Ask] = [entry for entry in self.entries if isinstance(entry, dict)]

    def waiting(self) -> list[Ask]:
        """An entry whose status we do not know is still in `pending`, and so is shown."""
        return [ask for ask in self.asks if str(ask.get("status")).strip().lower() not in (*OUTCOMES, "resolved")]

    def edit(self) -> Edit:
        return plan_file(self._project, self.path, self.data).with_json(["pending"], self.entries)


class Answer(NamedTuple):
    id: str
    action: str
    answer: str
    on_resolve: str
    """What the asker wanted run next. It is shown, never executed."""


def pending(project: Project) -> list[Ask]:
    return AskQueue(project).waiting()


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
        return enqueue(project, question, tier, options, on_resolve, record)


def enqueue(
    project: Project, question: str, tier: int, options: Sequence[str], on_resolve: str, about: Record | None
) -> Ask:
    """Call it under the lock. A question that is already pending is returned as it is."""
    queue = AskQueue(project)
    for ask in queue.waiting():
        is_same = one_line(str(ask.get("question"))).casefold() == one_line(question).casefold()
        if is_same and (about is None or _is_about(ask, about)):
            project.note(f"that question is already pending, as {ask.get('id')}")
            return ask

    # The row goes first: hermit numbers its own asks from the rows alone. A killed run may have left it there.
    rows = ledger.rows(project, "micro-queued")
    in_queue = [ask.get("id") for ask in queue.asks]
    ask_id = rows[-1].get("micro_id") if rows and rows[-1].get("question") == question else None
    if ask_id in (None, *in_queue, *_resolved_ids(project)):
        day = f"MP-{project.now():%Y%m%d}-"
        used = " ".join(map(str, [*in_queue, *(row.get("micro_id") for row in rows)]))
        highest = max(map(int, re.findall(rf"{day}([0-9]{{1,9}})\b", used)), default=-1)
        ask_id = f"{day}{highest + 1}"
        kind = {"kind": "ask"} if on_resolve else {}
        ledger.append(project, "micro-queued", micro_id=ask_id, tier=tier, question=question, **kind)

    ask = {
        "id": ask_id,
        "tier": tier,
        "status": "pending",
        "follow_up_count": 0,
        "ts": clock.utc_stamp(),
        "question": question,
    }
    if options:
        ask["options"] = list(options)
    if on_resolve:
        ask["on_resolve"] = on_resolve
    if about:
        ask["proposal_id"] = ledger.short_id(about.name)
        if len(store.load(project, about.series).by_key[about.name.key]) > 1:
            ask["proposal_full_id"] = about.id
    queue.entries.append(ask)
    apply_edit(project, queue.edit())
    return ask


def answer(project: Project, ask_id: str, said: str, *, action: str = "") -> Answer:
    with project.lock():
        queue = AskQueue(project)
        ask = next((one for one in queue.waiting() if str(one.get("id")).lower() == ask_id.strip().lower()), None)
        if ask is None:
            raise RefusalError(f"no ask '{ask_id}' is pending", f"see them with: {to_run('ask list')}")
        if action not in ("expired", "moot"):
            said = _chosen(ask, said.strip())
        if not action:
            action = "answered" if ask.get("options") else _OUTCOME_OF.get(said.lower(), "answered")
        _close(project, queue, [ask], action, said)
    follow_up = said and str(ask.get("on_resolve") or "").replace("{answer}", shlex.quote(said))
    if follow_up.startswith("floodmark "):
        follow_up = to_run(follow_up.removeprefix("floodmark "))
    return Answer(str(ask.get("id")), action, said, follow_up)


def last_answer(project: Project, question: str) -> str:
    for row in reversed(ledger.rows(project, "micro-resolved")):
        if row.get("question") == question and row.get("answer"):
            return str(row["answer"])
    return ""


def retire(project: Project, record: Record) -> None:
    """Close a proposal's asks as moot. Call it under the lock."""
    queue = AskQueue(project)
    due = [ask for ask in queue.waiting() if _is_about(ask, record)]
    if due:
        _close(project, queue, due, "moot", "")


def settle(project: Project, record: Record, spellings: Sequence[str]) -> None:
    """Close those of a proposal's asks that offered this answer, each in its own words. Call it under the lock."""
    for ask in pending(project):
        offered = [one for one in spellings if one in map(str.lower, options_of(ask))]
        if _is_about(ask, record) and (offered or "--answer" in str(ask.get("on_resolve"))):
            _close(project, AskQueue(project), [ask], "answered", (offered or spellings)[0])


def after_renumbering(project: Project, moves: Iterable[tuple[Record, names.Name, bool]]) -> list[Edit]:
    """The change to the queue, if there is any."""
    queue = AskQueue(project)
    before = [dict(ask) for ask in queue.asks]
    for record, new, has_rival in moves:
        short_id = re.compile(rf"\b{re.escape(ledger.short_id(record.name))}(?![\w-])")
        # With a rival, only the asks that give the full id are surely this record's.
        ours = [ask for ask in queue.asks if record.id in str(ask) or not has_rival]
        for ask, key in product(ours, ("question", "on_resolve", "proposal_id", "proposal_full_id")):
            if isinstance(ask.get(key), str):
                ask[key] = short_id.sub(ledger.short_id(new), ask[key].replace(record.id, new.stem))
    return [] if queue.asks == before else [queue.edit()]


def options_of(ask: Ask) -> list[str]:
    return list(map(str, ask["options"])) if isinstance(ask.get("options"), list) else []


def _is_about(ask: Ask, record: Record) -> bool:
    about = ask.get("proposal_id")
    if about is None and (resumed := _RESUMED.search(str(ask.get("on_resolve")))):
        about = resumed[1]  # claude-code-hermit's asks name their proposal only there
    if ids.key_of(str(about)) != record.key:
        return False
    mentioned = names.PROPOSAL_ID.findall(f"{ask.get('proposal_full_id')} {ask.get('on_resolve')}")
    full_ids = [found for found in mentioned if ids.key_of(found) == record.key]
    return not full_ids or record.id in full_ids  # while two records share the short id, this tells them apart


def _chosen(ask: Ask, said: str) -> str:
    """The option that was named, or picked by its number."""
    if not said:
        raise UsageError("give the answer", f"{to_run('ask answer')} {ask.get('id')} <ANSWER>")
    options = options_of(ask)
    if not options:
        return said
    choices = {str(number): option for number, option in enumerate(options, 1)}
    choices |= {option.lower(): option for option in options}
    if said.lower() not in choices:
        raise RefusalError(f"'{said}' is not an option of {ask.get('id')}", f"the options are: {', '.join(options)}")
    return choices[said.lower()]


def _resolved_ids(project: Project) -> list[object]:
    return [row.get("micro_id") for row in ledger.rows(project, "micro-resolved")]


def _close(project: Project, queue: AskQueue, due: list[Ask], action: str, said: str) -> None:
    logged = _resolved_ids(project)
    for ask in due:
        row = {"micro_id": ask.get("id"), "question": ask.get("question"), "action": action}
        if said:
            row["answer"] = said
        if ask.get("id") not in logged:
            ledger.append(project, "micro-resolved", **row)
        queue.entries.remove(ask)
    apply_edit(project, queue.edit())
