"""What each field of a new record says, going by its template and the series' latest records."""

from collections.abc import Callable
from datetime import datetime

from floodmark.markup import statuses
from floodmark.records.names import Name
from floodmark.records.schemes import conventions, placeholders
from floodmark.records.schemes.conventions import NUMBER_KEYS, TITLE, Example
from floodmark.records.schemes.scheme import Draft
from floodmark.support import regex

_DATE_KEY = regex.lazy(
    r"(?:(?:start|creation|created|updated)[-_]?)?date|(?:date[-_]|last[-_])?(?:created|updated?)(?:[-_]?(?:at|on))?"
)


class Values:
    def __init__(
        self, name: Name, draft: Draft, now: datetime, neighbours: list[Example], template: Example | None
    ) -> None:
        self._name, self._title, self._now = name, draft.title, now
        self._given = {"tags": ", ".join(draft.tags), "source": draft.source, "category": draft.category}
        self._neighbours, self._template = neighbours, template
        self.today = now.date().isoformat()
        used = [one.status for one in neighbours if one.status]
        if not draft.status:
            self.status = conventions.first_status(neighbours, template, is_complete=draft.is_complete)
        elif used:
            self.status = statuses.spelled_like(draft.status, used)
        else:
            self.status = draft.status

    def of(self, key: str, in_model: str) -> str:
        """Nothing if the field stays as it is in the model."""
        if key in statuses.KEYS:
            return self.status
        if self._given.get(key):
            return self._given[key]
        if key == "title":
            titles = [(one.name, one.value(key)) for one in self._neighbours if one.has(key)]
            return self.by_pattern(conventions.title_pattern(titles) or TITLE)
        if _DATE_KEY.fullmatch(key):
            return conventions.date_like((one.value(key) for one in self._neighbours), self._now)
        return self._as_the_neighbours_have_it(key) or self._as_the_model_asks(key, in_model)

    def by_pattern(self, pattern: str) -> str:
        return conventions.fill(pattern, self._name, self._title)

    def in_placeholders(self, text: str, as_text: Callable[[str], str] = str) -> str:
        name = self._name
        words = {"number": name.digits, "stem": name.stem, "title": as_text(self._title), "status": self.status}
        return placeholders.filled(text, {**words, "date": self.today})

    def _as_the_neighbours_have_it(self, key: str) -> str:
        if pattern := conventions.value_pattern(key, self._neighbours):
            return self.by_pattern(pattern)
        if self._template:  # it has its own defaults
            return ""
        return conventions.shared_setting(key, self._neighbours)

    def _as_the_model_asks(self, key: str, in_model: str) -> str:
        if key in (*NUMBER_KEYS, self._name.prefix):
            numbered = placeholders.with_number(in_model, self._name.digits)
            return numbered if numbered != in_model else self._name.digits
        if "date" in key or "YYYY" in in_model:  # the date of something that is yet to happen
            return ""
        filled = self.in_placeholders(in_model)
        return filled if filled != in_model else ""
