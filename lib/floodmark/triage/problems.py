"""What triage compares: a title, and a statement of the problem."""

from typing import NamedTuple

_LONGEST_STATEMENT = 2000


class Problem(NamedTuple):
    title: str
    statement: str

    @property
    def text(self) -> str:
        return f"{self.title}. {self.statement[:_LONGEST_STATEMENT]}"
