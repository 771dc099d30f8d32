"""Setting a numbered record's status, wherever and however its series writes it, and changing no other byte."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from floodmark.markup import Markup, in_a_cell, paragraphs, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Value
from floodmark.records.store import Inventory
from floodmark.support.errors import RefusalError
from floodmark.support.tally import commonest

_ONLY_A_SUCCESSOR = re.compile(
    r"[*_]*\w+(?:[ -]\w+){0,2}[*_]* by[*_]* (?:\[[^\[\]]*\]\([^()]*\)|(?:[A-Za-z]+ )?[\w.-]*[0-9][\w.-]*)\.?"
)
_BY_HAND = "set its status by hand"
_CHOICES = re.compile(r"[{\[<][\w -]+(?:[|/][^|/]+){2,}[}\]>]|[A-Za-z]+(?: ?[|/] ?[A-Za-z]+){2,}(?: by \S+)?")
_CHECKBOX = re.compile(r"[-*+] \[[ xX]\]")
_LOG_ENTRY = re.compile(r"^[^A-Za-z\n]*+([A-Za-z]++)(?: on)?[^A-Za-z\n]*+$", re.MULTILINE)
# The word for a status as a label or a heading; or any short label that is not in English letters, which may be it.
_IN_ANOTHER_LANGUAGE = re.compile(
    r"^\W*+(?:[ée]tat|statut|esta(?:do|t)|sta(?:to|re|[nv])|zustand|durum|tila|статус|状态|狀態|状態|ステータス|상태)"
    r"[ *_]*+(?:[:：|]|\r?$)|^[ *_>|-]*+(?=[\w ]*[^\W\0-\x7f])[\w ]{1,20}[*_]*+[:：]",
    re.I | re.M,
)
# A column of a table, a cell in HTML, or a key in TOML.
_UNREAD_PLACE = re.compile(r"(?:^|[|>])[ \t*_]*+status[ \t*_:]*+[=|<]", re.IGNORECASE | re.MULTILINE)


class Field(NamedTuple):
    key: str
    value: Value
    frame: tuple[str, str] | None = None
    """What its line has before and after the value. None in frontmatter."""


def field_in(document: Document, keys: Iterable[str]) -> Field | None:
    """The first of these fields that a document has. Frontmatter may spell a key with hyphens."""
    for key in keys:
        for spelled in (key, key.replace("_", "-")):
            if spelled in document.head.fields:
                return Field(spelled, document.head.fields[spelled])
        if line := document.lines.get(key):
            value = line[2].rstrip()
            after = document.text[line.start(2) + len(value) : document.line_end(line.end())]
            return Field(key, value, (document.text[line.start() : line.start(2)], after))
    return None


class Conventions:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.used = [record.status for record in inventory.records if record.status]

    def word_for(self, status: str) -> str:
        """A series that says `approved` goes on saying that."""
        return commonest(
            [word for word in self.used if statuses.meaning(word) == status and not statuses.is_partial(word)], status
        )

    def model(self, markup: Markup) -> Document | None:
        """Its latest record in this markup that gives a status."""
        return next((document for document in self._documents if document.markup is markup and document.status), None)

    def fields(self, markup: Markup, keys: Iterable[str]) -> Iterator[Field]:
        return filter(None, (field_in(document, keys) for document in self._documents if document.markup is markup))

    @cached_property
    def _documents(self) -> list[Document]:
        return list(self.inventory.documents())


class StatusChange:
    """One change of status. `successor` is a link, for the places that can say `Superseded by` it."""

    def __init__(self, conventions: Conventions, status: str, warn: Callable[[str], None], successor: str = "") -> None:
        self._conventions, self._status, self._warn, self._successor = conventions, status, warn, successor

    def of(self, document: Document) -> Document:
        old = document.status
        if _has_a_log(document):
            raise RefusalError("its Status section gives several statuses, one after another", _BY_HAND)
        if len(self._conventions.used) > 1 and not any(map(statuses.is_known, self._conventions.used)):
            raise RefusalError("its series has statuses of its own, and it cannot be told which is meant", _BY_HAND)
        if not (old or field_in(document, ["status"]) or document.status_spans):
            if _UNREAD_PLACE.search(document.text.partition("\n## ")[0]) or _IN_ANOTHER_LANGUAGE.search(document.text):
                raise RefusalError("it seems to give its status in a form that is not read", _BY_HAND)
            document = self._with_a_place(document)
        for start, end in sorted(self._own_places(document, old), reverse=True):
            document = self._in_body(document, start, end)
        for key in statuses.KEYS:
            if key in document.head.fields and _is_a_status(document.head.text(key), old):
                document = self._in_frontmatter(document, key)
        if statuses.meaning(document.status) != self._status:
            raise RefusalError("it cannot be told which of its words is the status", _BY_HAND)
        if "/badge/status-" in document.text.lower():
            self._warn(f"{document.path}: its status badge was left alone")
        return document

    def _own_places(self, document: Document, old: str) -> list[tuple[int, int]]:
        """Where the body gives the record's own status. One within a section may be an option's, and is left."""
        spans = document.status_spans
        places = [(start, end) for start, end in spans if _is_a_status(document.text[start:end], old)]
        own = [(start, end) for start, end in places if _is_the_records_own(document, start, old)]
        if places and not own and not any(map(document.head.text, statuses.KEYS)):
            raise RefusalError("its only status is within a section, so it may not be the record's own", _BY_HAND)
        for start, _ in {*places, *filter(None, [document.status_cell])}.difference(own):
            self._warn(f"{document.path}:{document.line_at(start)}: left alone, as it may not be the record's status")
        return own

    def _in_frontmatter(self, document: Document, key: str) -> Document:
        said = document.head.text(key)
        if isinstance(document.head.fields[key], list) or "\n" in said:
            raise RefusalError(f"its `{key}` is more than one line of text", _BY_HAND)
        others = (field.value for field in self._conventions.fields(document.markup, [key]) if not field.frame)
        is_linked = bool(self._successor) and any(re.match(r"\w+ by ", str(value)) for value in others)
        restated = self._restated(document, said, is_linked)
        return document.with_frontmatter({key: restated})

    def _in_body(self, document: Document, start: int, end: int) -> Document:
        said = document.text[start:end]
        if _CHECKBOX.match(said):
            raise RefusalError("its status is a list of boxes to tick", _BY_HAND)
        line = next((line for line in document.lines.values() if line.start(2) == start), None)
        # An attribute, or the preamble of a PEP or a BIP, holds the bare word.
        is_for_tools = line and (line[0].startswith(":") or "title" in document.lines)
        restated = self._restated(document, said, is_linked=not is_for_tools)
        if document.text.startswith("|", document.text.rfind("\n", 0, start) + 1):
            restated = in_a_cell(restated)
        if not (said or (line and document.text[start - 1] in " \t")):
            restated = (" " if line else document.newline * 2) + restated
        return document.spliced(start, end, restated)

    def _restated(self, document: Document, said: str, is_linked: bool) -> str:
        start, end = _to_replace(said)
        if (
            " " in said[start:end].strip()
            and not statuses.named_in(said)
            and self._conventions.used.count(said.lower()) < 2
        ):
            raise RefusalError(f"'{said}' may say more than a status", _BY_HAND)
        like = statuses.word_of(said) or (self._conventions.model(document.markup) or document).status
        word = statuses.spelled_like(self._conventions.word_for(self._status), [like])
        if is_linked and self._successor:
            word += f" by {self._successor}"
        rest = said[:start] + said[end:]
        if re.search(r"[^\s*_`.-]", rest):
            self._warn(f"{document.path}: only the status itself was changed in '{said}'; check the rest of that line")
        return said[:start] + word + said[end:]

    def _with_a_place(self, document: Document) -> Document:
        """The document with an empty status, placed where the latest record keeps its own."""
        model = self._conventions.model(document.markup)
        field = field_in(model, statuses.KEYS) if model else None
        if field and field.frame:
            return paragraphs.with_field(document, field.frame, "")
        if model and not field:
            return paragraphs.with_first_section(document, "Status")
        if not (field or document.head.fence):
            return paragraphs.with_field(document, ("Status: ", ""), "")
        fence = "" if document.head.fence else "---\n---\n".replace("\n", document.newline)
        return document.spliced(0, 0, fence).with_frontmatter({field.key if field else "status": None})


def _has_a_log(document: Document) -> bool:
    """Such as `2025-01-02 proposed`, then `2025-02-03 accepted`. To change a line of it would falsify the past."""
    entries = _LOG_ENTRY.findall(document.section("status"))
    return len({statuses.meaning(word) for word in entries if statuses.is_known(word)}) > 1


def _is_a_status(said: str, old: str) -> bool:
    """A Status section may open with a sentence, and `State:` may be about something else."""
    word = statuses.word_of(said)
    return not said or statuses.is_known(word) or (bool(word) and word.lower() == old.lower())


def _to_replace(said: str) -> tuple[int, int]:
    """The status word; or all of a template's choices, or of a plain `Superseded by` and its link."""
    if not said or (_CHOICES.fullmatch(said) and len(statuses.named_in(said)) > 2):
        return 0, len(said)
    span = statuses.word_span(said)
    if span is None:
        raise RefusalError(f"it cannot be told which part of '{said}' is the status", _BY_HAND)
    is_replaced = statuses.meaning(said[slice(*span)]) == "superseded" or statuses.is_partial(said[slice(*span)])
    if is_replaced and re.match(r"[*_]* by\b", said[span[1] :]):
        if not _ONLY_A_SUCCESSOR.fullmatch(said):
            raise RefusalError("its status line says more of its successor, which would be lost", _BY_HAND)
        return 0, len(said)
    return span


def _is_the_records_own(document: Document, position: int, old: str) -> bool:
    """It is above every section; or is under the one Status heading, which is in no other section."""
    headings = document.headings
    sections = [
        heading for heading in headings if heading is not headings[0] or statuses.HEADING.fullmatch(heading.text)
    ]
    above = [heading for heading in sections if heading.start <= position]
    if not above:
        return True
    *earlier, own = above
    if not statuses.HEADING.fullmatch(own.text) or any(heading.level < own.level for heading in earlier):
        return False
    if not earlier:
        return True
    is_alone = sum(heading.name == own.name and heading.level == own.level for heading in sections) == 1
    said = statuses.word_of(document.text[position : document.line_end(position)])
    return is_alone and statuses.meaning(said) in ("", statuses.meaning(old))
