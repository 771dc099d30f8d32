"""Setting a numbered record's status, wherever it is written, and changing no other byte."""

import re
from collections.abc import Callable

from floodmark.errors import RefusalError
from floodmark.lifecycle import paragraphs
from floodmark.lifecycle.customs import Customs, Page
from floodmark.records import frontmatter, metadata, statuses
from floodmark.records.markups import outline
from floodmark.support.encoding import newline_of

_ONLY_A_SUCCESSOR = re.compile(
    r"[*_]*\w+[*_]* by[*_]* (?:\[[^\[\]]*\]\([^()]*\)|(?:[A-Za-z]+ )?[\w.-]*[0-9][\w.-]*)\.?"
)
_BY_HAND = "set its status by hand"
_CHOICES = re.compile(r"[{\[<][\w -]+(?:[|/][^|/]+){2,}[}\]>]|[A-Za-z]+(?: ?[|/] ?[A-Za-z]+){2,}(?: by \S+)?")
_CHECKBOX = re.compile(r"[-*+] \[[ xX]\]")
_LOG_ENTRY = re.compile(r"^[^A-Za-z\n]*+([A-Za-z]++)(?: on)?[^A-Za-z\n]*+$", re.MULTILINE)
# A column of a table, a cell in HTML, or a key in TOML.
_UNREAD_PLACE = re.compile(r"(?:^|[|>])[ \t*_]*+status[ \t*_:]*+[=|<]", re.IGNORECASE | re.MULTILINE)


def status_of(page: Page) -> str:
    """In the record's own case."""
    return metadata.status_of(page.text, page.markup, metadata.fields_of(page.text, page.markup))


class Restatement:
    """One change of status. `successor` is a link, for the places that can say `Superseded by` it."""

    def __init__(self, customs: Customs, status: str, warn: Callable[[str], None], successor: str = "") -> None:
        self._customs, self._status, self._warn, self._successor = customs, status, warn, successor
        self._word = customs.word_for(status)

    def of(self, page: Page) -> Page:
        old = status_of(page)
        if _has_a_log(page):
            raise RefusalError("its Status section gives several statuses, one after another", _BY_HAND)
        if not (old or page.field(["status"]) or statuses.spans(page.text, page.markup, page.head.body)):
            _refuse_a_second_status(page)
            page = self._with_a_place(page)
        for start, end in sorted(self._own_places(page, old), reverse=True):
            page = self._in_body(page, start, end)
        for key in statuses.KEYS:
            if key in page.head.fields and _is_a_status(page.head.text(key), old):
                page = self._in_frontmatter(page, key)
        if statuses.meaning(status_of(page)) != self._status:
            raise RefusalError("it cannot be told which of its words is the status", _BY_HAND)
        return page

    def _own_places(self, page: Page, old: str) -> list[tuple[int, int]]:
        """Where the body gives the record's own status. One within a section may be an option's, and is left."""
        places = _places(page, old)
        own = [(start, end) for start, end in places if _is_the_records_own(page, start, old)]
        if places and not own and not any(map(page.head.text, statuses.KEYS)):
            raise RefusalError("its only status is within a section, so it may not be the record's own", _BY_HAND)
        for start, _ in set(places).difference(own):
            line = page.text.count("\n", 0, start) + 1
            self._warn(f"{page.path}:{line}: this status may not be the record's own, so it was left as it is")
        return own

    def _in_frontmatter(self, page: Page, key: str) -> Page:
        said = page.head.text(key)
        if isinstance(page.head.fields[key], list) or "\n" in said:
            raise RefusalError(f"its `{key}` is more than one line of text", _BY_HAND)
        others = (field.value for field in self._customs.fields(page.markup, [key]) if not field.frame)
        is_linked = bool(self._successor) and any(re.match(r"\w+ by ", str(value)) for value in others)
        restated = self._restated(page, said, is_linked)
        return page.with_text(frontmatter.set_fields(page.text, {key: restated}))

    def _in_body(self, page: Page, start: int, end: int) -> Page:
        said = page.text[start:end]
        if _CHECKBOX.match(said):
            raise RefusalError("its status is a list of boxes to tick", _BY_HAND)
        line = next((line for line in page.lines.values() if line.start(2) == start), None)
        restated = self._restated(page, said, bool(self._successor) and not (line and _is_for_tools(page, line)))
        if line and line[0].startswith("|"):
            restated = outline.in_a_cell(restated)
        if not said:
            restated = _lead_in(page, start, is_field=bool(line)) + restated
        return page.spliced(start, end, restated)

    def _restated(self, page: Page, said: str, is_linked: bool) -> str:
        start, end = _to_replace(said)
        if " " in said[start:end].strip() and not statuses.named_in(said) and not self._customs.is_usual(said):
            raise RefusalError(f"'{said}' may say more than a status", _BY_HAND)
        word = statuses.cased_like(self._word, statuses.word_of(said) or self._usual_word(page))
        if is_linked:
            word += f" by {self._successor}"
        rest = said[:start] + said[end:]
        if re.search(r"[^\s*_`.-]", rest):
            self._warn(f"{page.path}: only the status itself was changed in '{said}'; check the rest of that line")
        return said[:start] + word + said[end:]

    def _usual_word(self, page: Page) -> str:
        return next(filter(None, map(status_of, self._customs.pages(page.markup))), "Accepted")

    def _with_a_place(self, page: Page) -> Page:
        """An empty status, where the latest record that has one keeps it."""
        model = next(filter(status_of, self._customs.pages(page.markup)), None)
        field = model.field(statuses.KEYS) if model else None
        if field and field.frame:
            return paragraphs.with_field(page, field.frame, "")
        if model and not field:
            return paragraphs.with_first_section(page, "Status")
        if not (field or page.head.fence):
            return paragraphs.with_field(page, ("Status: ", ""), "")
        fence = "" if page.head.fence else "---\n---\n".replace("\n", newline_of(page.text))
        return page.with_text(frontmatter.set_fields(fence + page.text, {field.key if field else "status": None}))


def _refuse_a_second_status(page: Page) -> None:
    if _UNREAD_PLACE.search(page.text.partition("\n## ")[0]):
        raise RefusalError("it seems to give its status in a form that is not read", _BY_HAND)


def _has_a_log(page: Page) -> bool:
    """Such as `2025-01-02 proposed`, then `2025-02-03 accepted`. To change a line of it would falsify the past."""
    entries = _LOG_ENTRY.findall(page.markup.section(page.text, "status"))
    return len({statuses.meaning(word) for word in entries if statuses.is_known(word)}) > 1


def _places(page: Page, old: str) -> list[tuple[int, int]]:
    spans = statuses.spans(page.text, page.markup, page.head.body)
    return [(start, end) for start, end in spans if _is_a_status(page.text[start:end], old)]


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
    if statuses.meaning(said[slice(*span)]) == "superseded" and re.match(r"[*_]* by\b", said[span[1] :]):
        if not _ONLY_A_SUCCESSOR.fullmatch(said):
            raise RefusalError("its status line says more of its successor, which would be lost", _BY_HAND)
        return 0, len(said)
    return span


def _is_for_tools(page: Page, line: re.Match[str]) -> bool:
    """An attribute, or the preamble of a PEP or a BIP, holds the bare word."""
    return line[0].startswith(":") or "title" in page.lines


def _lead_in(page: Page, position: int, *, is_field: bool) -> str:
    """What goes before a status in a place that was empty."""
    if not is_field:
        return newline_of(page.text) * 2
    return "" if page.text[position - 1] in " \t" else " "


def _is_the_records_own(page: Page, position: int, old: str) -> bool:
    """It is above every section; or is under the one Status heading, which is in no other section."""
    headings = page.markup.headings(page.text, page.head.body)
    sections = [heading for heading in headings if heading is not headings[0] or statuses.is_heading(heading)]
    above = [heading for heading in sections if heading.start <= position]
    if not above:
        return True
    *earlier, own = above
    if not statuses.is_heading(own) or any(heading.level < own.level for heading in earlier):
        return False
    if not earlier:
        return True
    is_alone = sum(statuses.is_heading(heading) and heading.level == own.level for heading in sections) == 1
    said = statuses.word_of(page.text[position : page.line_end(position)])
    return is_alone and statuses.meaning(said) in ("", statuses.meaning(old))
