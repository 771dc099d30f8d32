"""Which of a project's files cite a number."""

import re
from collections.abc import Container, Iterable

from floodmark.citations import texts
from floodmark.citations.grammar import Grammar
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series

_DIGITS = re.compile("[0-9]{1,30}")


class Absent:
    """The numbers up to the mark that are not here. There may be a billion, so they are never listed."""

    def __init__(self, here: Container[int], mark: int) -> None:
        self._here = here
        self._mark = mark

    def __contains__(self, number: object) -> bool:
        return number not in self._here and number in range(1, self._mark + 1)


def files_citing(
    project: Project, series: Series, numbers: Container[int], known: Iterable[Name] = ()
) -> dict[int, list[str]]:
    """For each of these numbers that is cited, the files that cite it, in order.

    `known` are names that the numbers have had. They count as citations even with no label or folder before them.
    """
    grammar = Grammar(series, known=[name for name in known if name.number in numbers])
    found: dict[int, list[str]] = {}
    for path, _, _, document in texts.documents(project):
        # Most files have none of the numbers at all, which is many times quicker to tell.
        if not any(int(digits) in numbers for digits in set(_DIGITS.findall(document.text))):
            continue
        for number in {citation.number for citation in grammar.citations(document.text, path)}:
            if number in numbers:
                found.setdefault(number, []).append(path)
    return found
