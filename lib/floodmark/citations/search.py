"""Which of a project's files cite a number."""

import re
from collections.abc import Callable, Iterable

from floodmark.citations import texts
from floodmark.citations.grammar import Grammar
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series

_DIGITS = re.compile("[0-9]{1,30}")


def files_citing(
    project: Project, series: Series, is_wanted: Callable[[int], bool], known: Iterable[Name] = ()
) -> dict[int, list[str]]:
    """For each wanted number that is cited, the files that cite it, in order.

    `known` are names that the numbers have had. They count as citations even with no label or folder before them.
    """
    grammar = Grammar(series, known=[name for name in known if is_wanted(name.number)])
    found: dict[int, list[str]] = {}
    for path, _, _, document in texts.documents(project):
        # Most files have none of the numbers at all, which is many times quicker to tell.
        if not any(is_wanted(int(digits)) for digits in set(_DIGITS.findall(document.text))):
            continue
        for number in {citation.number for citation in grammar.citations(document.text, path)}:
            if is_wanted(number):
                found.setdefault(number, []).append(path)
    return found
