"""What a folder's name says about the numbered documents in it."""

import posixpath
import re

from floodmark.records.walking import ARCHIVES

USUAL_FOLDERS = (
    "proposals",
    "docs/proposals",
    "doc/adr",
    "docs/adr",
    "docs/adrs",
    "docs/decisions",
    ".decisions",
    "docs/architecture/decisions",
    ".ai/repo/adrs",
    "rfcs",
)
"""These are series even while they are empty, and one of them is the default."""
OPEN_STAGES = ("proposed", "draft", "drafts", "todo", "to-do", "open", "pending", "new", "active", "tasks")
_STAGES = frozenset((
    *OPEN_STAGES, *ARCHIVES, "accepted", "approved", "archived", "closed", "deprecated", "doing", "done", "final",
    "implemented", "in-progress", "rejected", "superseded", "withdrawn",
)) - {"tasks"}  # fmt: skip
_OF_RECORDS = re.compile(r"(?:^|[-_. ])(?:adrs?|decisions?|rfcs?|rfds?)(?:$|[-_ ])", re.IGNORECASE)
_PERHAPS_OF_RECORDS = re.compile(
    r"(?:^|[-_. ])(?!(?:step|dep|prep|tip|trip|clip|ship)s?$)"
    r"(?:[a-z]{1,2}[ei]ps?|proposals?|prop|specs|enhancements|plans)$",
    re.IGNORECASE,
)
_ASIDES = (
    r"_?templates?|examples?|samples?|assets|images?|img|attachments|_*(?:test[-_]?)?fixtures?_*|testdata|node_modules"
)
_ASIDE = re.compile(_ASIDES, re.IGNORECASE)
_NOT_THE_PROJECTS = re.compile(
    rf"{_ASIDES}|(?:\w+[-_.])?_*(?:tests?|e2e|snapshots|mocks)_*|test[-_]\w+|vendor(?:ed)?|third[-_]?party|migrations?"
    r"|tutorials?|lessons|chapters|exercises|blog|_?posts|memory|memories|skills|i18n|locales?|translations?"
    r"|archived?|versioned_docs|dist|_?build|_site",
    re.IGNORECASE,
)


def is_for_records(name: str) -> bool:
    """`adr`, `architecture-decisions` or `ODH-ADR`: it could hardly hold anything else."""
    return bool(_OF_RECORDS.search(name))


def suggests_records(name: str) -> bool:
    return is_for_records(name) or bool(_PERHAPS_OF_RECORDS.search(name))


def is_aside(inner: str) -> bool:
    """Whether a folder within a series holds something other than its records."""
    return any(_ASIDE.fullmatch(part) for part in inner.split("/"))


def is_not_the_projects(folder: str) -> bool:
    """Fixtures, copies, lessons and the like: numbered documents there are nobody's series."""
    return any(_NOT_THE_PROJECTS.fullmatch(part) for part in folder.split("/"))


def home_of(folder: str) -> str:
    """The folder that a series would be named after, if it had records in this one."""
    parts = folder.split("/")
    if parts[-3:] == ["backlog", "archive", "tasks"]:
        return "/".join([*parts[:-2], "tasks"])
    if parts[-2:] == ["backlog", "completed"]:
        return "/".join([*parts[:-1], "tasks"])
    for depth in range(len(parts), max(len(parts) - 3, 0), -1):
        if suggests_records(parts[depth - 1]):
            return "/".join(parts[:depth])
    return posixpath.dirname(folder) if parts[-1].lower() in _STAGES else folder


def is_backlog(folder: str) -> bool:
    """Backlog.md keeps one sequence in `backlog/tasks` and two folders beside it."""
    return folder.split("/")[-2:] == ["backlog", "tasks"]


def beside(folder: str) -> tuple[str, ...]:
    """The folders outside this one that share its sequence, from it."""
    return ("../completed", "../archive/tasks") if is_backlog(folder) else ()


def label_of(folder: str) -> str:
    """What a record with no prefix is called, going by its folder."""
    word = posixpath.basename(folder).lstrip(".").lower()
    if "rfc" in word:
        return "rfc"
    if re.fullmatch(r"(?:rfd|spec|plan|[a-z]{1,2}[ei]p)s?", word):
        return word.removesuffix("s")
    return "adr"
