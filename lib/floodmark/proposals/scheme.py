"""Proposals: `PROP-023-token-report-235748.md`, with fixed fields and statuses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from floodmark.markup import frontmatter
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Settable, compose
from floodmark.project import Project
from floodmark.records.names import PROPOSAL_ID, Name
from floodmark.records.scheme import Scheme, Transition

if TYPE_CHECKING:
    from floodmark.checks.rule import Rule
    from floodmark.edits import Edit
    from floodmark.records.create import Draft, Models
    from floodmark.records.store import Record

_PROPOSAL_SECTIONS = {
    "Context": "What brought this up?",
    "Problem": "What goes wrong today?",
    "Proposed Solution": "The change to approve, step by step.",
    "Impact": "What it costs, and what it gains.",
    "Verification": "How to tell that it worked.",
    "References": "Files, reports and other records.",
    "Success Signal": "Optional: avg_session_cost_usd OP NUMBER over N sessions",
    "Operator Decision": "Left for whoever decides.",
}


def _fields(name: Name, draft: Draft, now: datetime) -> dict[str, Settable]:
    return {
        "id": name.stem,
        "title": draft.title,
        "status": draft.status.lower() or ("proposed" if draft.is_complete else "drafting"),
        "source": draft.source or "manual",
        "session": None,
        "created": now.isoformat(),
        "accepted_date": None,
        "resolved_date": None,
        "related_sessions": [],
        "category": draft.category or "improvement",
        "tags": list(draft.tags),
        "responded": False,
        "self_eval_key": None,
        "accepted_in_session": None,
        "success_signal": None,
    }


def _sections(draft: Draft, template: str) -> str:
    """A new proposal's sections. They end with a place for the decision, which some tools need."""
    from floodmark.records.conventions import without_example_links
    from floodmark.records.create import without_heading

    sections = without_heading(draft.body) or without_example_links(without_heading(template))
    if not sections:
        return "\n\n".join(f"## {title}\n<!-- {ask} -->" for title, ask in _PROPOSAL_SECTIONS.items())
    if any(heading.text == "Operator Decision" for heading in Document("", sections).headings):
        return sections
    return f"{sections}\n\n## Operator Decision"


class Proposals(Scheme):
    name = "proposal"
    prefix = "prop"
    id_is_stem = True
    statuses = ("drafting", "proposed", "accepted", "deferred", "dismissed", "resolved")
    categories = ("improvement", "routine", "capability", "constraint", "bug")
    transitions: Mapping[str, Transition] = {
        "propose": Transition("proposed"),
        "accept": Transition("accepted", ("accepted_date",), is_response=True, always_noted=True),
        "defer": Transition("deferred", ("deferred_date",), is_response=True),
        "dismiss": Transition("dismissed", ("dismissed_date", "resolved_date"), is_response=True),
        "resolve": Transition("resolved", ("resolved_date",), always_noted=True),
    }

    def compose(self, name: Name, draft: Draft, now: datetime, models: Models) -> str:
        from floodmark.records.create import from_template

        head = frontmatter.read(models.template)
        body = f"# Proposal: {name.stem} — {draft.title}\n\n{_sections(draft, models.template[head.body :])}"
        fields = _fields(name, draft, now)
        if head.fence is None:
            return compose(fields, body)
        # The template's own defaults stand for what the writer left open.
        for key, chosen in (("source", draft.source), ("category", draft.category), ("tags", draft.tags)):
            if not chosen and head.fields.get(key) and not re.search(r"[|{<]", str(head.fields[key])):
                del fields[key]
        fields |= {key: None for key in head.fields if key.endswith("_date")}
        return from_template(models.template, head, fields) + f"\n{body}\n"

    def has_right_id(self, name: Name, written: str) -> bool:
        """A name in the wrong case is one fault, which id-format reports."""
        return written == name.stem or (written.lower() == name.stem.lower() and not PROPOSAL_ID.fullmatch(name.stem))

    def rules(self) -> Iterable[Rule]:
        from floodmark.proposals.rules import RULES

        return RULES

    def created(self, project: Project, record_id: str, data: bytes) -> None:
        from floodmark.proposals import ledger

        ledger.log_created(project, record_id, frontmatter.read(data.decode()))

    def renaming(self, project: Project, moves: Iterable[tuple[Record, Name, bool]]) -> list[Edit]:
        from floodmark.proposals import asks

        return asks.after_renumbering(project, moves)


SCHEME = Proposals()
