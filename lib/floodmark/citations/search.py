"""Which of a project's files cite a number."""

from collections.abc import Container, Iterable

from floodmark.citations import texts
from floodmark.citations.grammar import Grammar
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series


def files_citing(
    project: Project, series: Series, numbers: Container[int], known: Iterable[Name] = ()
) -> dict[int, list[str]]:
    """For each of these numbers that is cited, the files that cite it, in order.

    `known` are names that the numbers have had. They count as citations even with no label or folder before them.
    """
    grammar = Grammar(series, known=[name for name in known if name.number in numbers])
    found: dict[int, list[str]] = {}
    for path, _, _, document in texts.documents(project):
        for number in {citation.number for citation in grammar.citations(document.text, path)}:
            if number in numbers:
                found.setdefault(number, []).append(path)
    return found
