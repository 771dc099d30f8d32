"""act: set a status. A numbered record changes alone, with its successor if any. A proposal goes to `proposals`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from floodmark.commands.set_status import Conventions, StatusChange
from floodmark.commands.supersede import NEW, OLD, Other, Side, with_relation_field, with_relation_link
from floodmark.edits import ChangeSet, Edit, plan_edit, plan_file
from floodmark.edits.apply import apply_changes, prepare_changes
from floodmark.markup import paragraphs, statuses
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.proposals.decide import Decision, Request, decide
from floodmark.records import lookup, metadata, series, store, templates
from floodmark.records.lookup import SuccessionReader, link_target
from floodmark.records.new_record import NewRecord
from floodmark.records.store import Inventory, Record
from floodmark.records.trees import OnDisk
from floodmark.support.encoding import plain
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.splice import Replacement, splice
from floodmark.support.words import one_line, to_run, words_of

_BOOKKEEPING = (*statuses.KEYS, "date", "operator decision")
_NOT_AFTER = {
    "accepted": (*statuses.ENDED, *statuses.CARRIED_OUT),
    "rejected": (*statuses.ENDED, *statuses.CARRIED_OUT),
    "deprecated": statuses.ENDED,
    "superseded": ("superseded",),
}


def _planned_edits(project: Project, inventories: list[Inventory], record: Record, request: Request) -> list[Edit]:
    if request.hands_off:
        raise UsageError(f"--task, --how, --answer and --draft-installed are for proposals, and {record.id} is not one")
    ruling = _Ruling(project, inventories, request.note, request.force)
    if request.by:
        successor = lookup.one_record(project, request.by, inventories)
        ruling.check_successor(record, successor)
        old, new = ruling.other(record), ruling.other(successor)
        edits = [
            ruling.edit(record, lambda document: ruling.superseded(record, document, new)),
            ruling.edit(successor, lambda document: ruling.superseding(successor, document, old)),
        ]
    else:
        status = record.transition(request.action).status
        edits = [ruling.edit(record, lambda document: ruling.decided(record, document, status))]
    return edits


def superseding(project: Project, record_id: str | Sequence[str]) -> Callable[[NewRecord], ChangeSet]:
    """For `allocate(..., along_with=)`: the new record supersedes one record or several, all in one change."""
    typed = [record_id] if isinstance(record_id, str) else record_id

    def planned(made: NewRecord) -> ChangeSet:
        inventories = store.load_all(project, OnDisk(project, {made.path: made.data}))
        successor = Record(made.path, made.name, metadata.extract(made.data, made.path), series.single(project))
        ruling = _Ruling(project, inventories)
        document = Document(made.path, plain(made.data))
        edits = []
        for record in dict.fromkeys(lookup.one_record(project, one) for one in typed):
            record.transition("supersede")
            ruling.check_successor(record, successor)
            edits.append(ruling.edit(record, partial(ruling.superseded, record, successor=Other(successor, document))))
            document = ruling.superseding(successor, document, ruling.other(record))
        new = plan_file(project, project.locate(made.path), None, document.text.encode("utf-8", "replace"))
        return prepare_changes(project, ChangeSet("supersede", [*edits, new])).changes  # it may refuse

    return planned


class _Ruling:
    def __init__(self, project: Project, inventories: list[Inventory], note: str = "", force: bool = False) -> None:
        self._project, self._note, self._force = project, one_line(note), force
        if "\0" in note:
            raise RefusalError("a note cannot hold a NUL character")
        self._inventories = {inventory.series.name: inventory for inventory in inventories}
        self._conventions = {name: Conventions(inventory) for name, inventory in self._inventories.items()}
        self._reader = SuccessionReader(inventories)

    def edit(self, record: Record, change: Callable[[Document], Document]) -> Edit:
        return plan_edit(self._project, record.path, lambda document: change(_sound(document)))

    def other(self, record: Record) -> Other:
        return Other(record, self._inventories[record.series.name].document(record.path))

    def check_successor(self, record: Record, successor: Record) -> None:
        if successor.path == record.path:
            raise RefusalError(f"{record.id} cannot supersede itself")
        if "supersede" not in successor.series.scheme.transitions:
            raise RefusalError(f"{successor.id} is a {successor.series.scheme.name}, so it cannot supersede a record")
        self._project.keep_private(record.path, successor.path)
        self._project.keep_private(successor.path, record.path)
        status = successor.metadata.status
        is_repeat = successor.path in self._related(record, self.other(record).document, OLD)
        if statuses.meaning(status) in statuses.ENDED and not (self._force or is_repeat):
            message = f"{successor.id} is {status} itself, so it cannot take another's place"
            raise RefusalError(message, "if it did so once, run this again with --force")

    def decided(self, record: Record, document: Document, status: str) -> Document:
        if _meaning(document) != status:
            self._check(record, document, status)
            for path in self._related(record, document, OLD):
                self._project.note(f"{record.id} was superseded by {path}; check what the two say of each other")
            document = StatusChange(self._conventions[record.series.name], status, self._project.note).of(document)
        return self._noted(document)

    def superseded(self, record: Record, document: Document, successor: Other) -> Document:
        known = self._related(record, document, OLD)
        is_marked = _meaning(document) == "superseded"
        if is_marked and known and successor.record.path not in known:
            self._check(record, document, "superseded")
        document = self._with_field(record, document, OLD, successor)
        if not is_marked:
            is_shown = self._shows(record, document, OLD, successor)
            link = "" if is_shown else successor.link_from(document)
            document = StatusChange(self._conventions[record.series.name], "superseded", self._project.note, link).of(
                document
            )
        return self._noted(self._with_link(record, document, OLD, successor))

    def superseding(self, record: Record, document: Document, old: Other) -> Document:
        return self._with_link(record, self._with_field(record, document, NEW, old), NEW, old)

    def _check(self, record: Record, document: Document, status: str) -> None:
        if self._force:
            return
        now, word = _meaning(document), document.status.lower()
        if status == "proposed" and now not in ("", *statuses.OPENING):
            raise RefusalError(f"{record.id} is {word}, not a draft", "propose it again with --force")
        if now in _NOT_AFTER.get(status, ()):
            raise RefusalError(f"{record.id} is already {word}", "overrule that with --force")

    def _with_field(self, record: Record, document: Document, side: Side, other: Other) -> Document:
        """Fill in the relation's field, within one series only, since it may hold a bare number."""
        if other.record.path in self._related(record, document, side) or other.record.series.name != record.series.name:
            return document
        return with_relation_field(document, side, other, self._conventions[record.series.name])

    def _with_link(self, record: Record, document: Document, side: Side, other: Other) -> Document:
        if not self._shows(record, document, side, other):
            document = with_relation_link(document, side, other, self._conventions[record.series.name])
        if other.record.path not in self._related(record, document, side):
            raise RefusalError(f"it has no place where '{side.phrase}' would be read", "link the two by hand")
        return document

    def _shows(self, record: Record, document: Document, side: Side, other: Other) -> bool:
        """Whether a reader is led to the other record: by the body, or by a link in the frontmatter."""
        if other.record.path in self._related(record, Document(document.path, document.body), side):
            return True
        link = link_target(document.path, other.record.path)
        return f"{link})" in document.text[: document.head.body] and other.record.path in self._related(
            record, document, side
        )

    def _related(self, record: Record, document: Document, side: Side) -> list[str]:
        said = self._reader.said_in(document, self._inventories[record.series.name])
        return [one.path for one in (said.superseded_by if side is OLD else said.supersedes)]

    def _noted(self, document: Document) -> Document:
        reason = f"Reason: {self._note}"
        if not self._note or f". {reason}\n" in f"{document.text}\n".replace("\r\n", "\n"):
            return document
        word = document.status.capitalize()
        return paragraphs.with_remark(document, f"{word} on {self._project.now().date()}. {reason}")


def _sound(document: Document) -> Document:
    if document.conflicts:
        line = document.line_at(document.conflicts[0].start())
        raise RefusalError(f"it has a merge conflict at line {line}", "resolve that, then run this again")
    if document.head.fault not in ("", "absent"):
        raise RefusalError(document.head.detail, f"fix the frontmatter first; {to_run('doctor')} says how")
    return document


def _meaning(document: Document) -> str:
    return statuses.meaning(document.status)


def act(
    project: Project,
    action: str,
    record_id: str,
    *,
    note: str = "",
    force: bool = False,
    task: str = "",
    how: str = "",
    answer: str = "",
    draft_installed: bool = False,
    until: str = "",
    remember: bool = False,
    by: str = "",
    dry_run: bool = False,
) -> Decision:
    """Decide on one record. Its scheme says which actions there are. `by` is the record that supersedes it."""
    request = Request(action, note, force, task, how, answer.strip().lower(), draft_installed, until, remember, by)
    request.validate()
    with project.lock(dry_run=dry_run):
        inventories = store.load_all(project)
        record = lookup.one_record(project, record_id, inventories)
        status = record.transition(action).status
        if action == "accept" and statuses.meaning(record.metadata.status) != status and _is_a_stub(project, record):
            project.note(f"{record.id} is an empty stub: none of its sections has been filled in")
        if record.series.scheme.id_is_stem:
            return decide(project, record, request, dry_run)
        edits = _planned_edits(project, inventories, record, request)
        edits = apply_changes(project, ChangeSet(action, edits), dry_run=dry_run)
    return Decision(record.id, status, edits, said="", obstacle="")


def _is_a_stub(project: Project, record: Record) -> bool:
    """Whether it has no words of its own: only headings, a status, a date, comments and its template's text."""
    document = Document(record.path, OnDisk(project).text(record.path))
    spans = [(0, document.head.body), *(document.lines[key].span() for key in document.lines.keys() & _BOOKKEEPING)]
    for heading in document.headings:
        is_bookkeeping = heading.name in _BOOKKEEPING
        spans.append((heading.start, document.span_under(heading)[1] if is_bookkeeping else heading.end))
    left = document.markup.masked(splice(document.text, (Replacement(*span, "") for span in spans)), code=False)
    template = ""
    with suppress(UsageError):  # a template that is missing is for allocate to report
        template = templates.find(project, record.series)
    return set(words_of(left)) <= set(words_of(f"{template} {record.title} {record.id}"))
