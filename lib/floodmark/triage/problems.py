"""What triage compares: a title, and a statement of the problem."""

from typing import NamedTuple

from floodmark.markup.document import Document
from floodmark.support.words import one_line

_SECTIONS = ("problem", "problem statement", "context and problem statement", "context", "motivation")
_LONGEST_READ = 20_000
_LONGEST_STATEMENT = 2000


class Problem(NamedTuple):
    title: str
    statement: str

    @property
    def text(self) -> str:
        return f"{self.title}. {self.statement[:_LONGEST_STATEMENT]}"

    @property
    def weighted_text(self) -> str:
        """For ranking by terms. The title counts twice, since it is the one part that no template wrote."""
        return f"{self.title}. {self.text}"


def problem_of(title: str, text: str, path: str = "") -> Problem:
    """What a document says of its problem: the section for that, or else its whole body."""
    document = Document(path, text)
    stated = document.section(*_SECTIONS) or _prose(document)
    return Problem(title, one_line(stated[:_LONGEST_READ]))


def _prose(document: Document) -> str:
    undecided = document.markup.masked(document.body[:_LONGEST_READ], code=False).partition("\n## Operator Decision")[0]
    return " ".join(line for line in undecided.split("\n") if not line.startswith("#"))
