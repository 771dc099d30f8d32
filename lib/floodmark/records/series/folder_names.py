"""What a folder's name says about the numbered documents in it."""

import posixpath
import re

from floodmark.records.names import LANGUAGE
from floodmark.records.trees import STAGES
from floodmark.support import regex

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
_OF_RECORDS = regex.lazy(r"(?:^|[-_. ])(?:adrs?|decisions?|rfcs?|rfds?)(?:$|[-_ ])", re.IGNORECASE)
_PERHAPS_OF_RECORDS = regex.lazy(
    r"(?:^|[-_. ])(?!(?:dep|tip)s?$)(?:[a-z][ei]ps?|proposals?|prop|specs|enhancements|plans)$",
    re.IGNORECASE,
)
_ASIDES = (
    r"_?templates?|examples?|samples?|assets|images?|img|attachments|_*(?:test[-_]?)?fixtures?_*|testdata|node_modules"
)
_ASIDE = regex.lazy(_ASIDES, re.IGNORECASE)
_NOT_THE_PROJECTS = regex.lazy(
    rf"{_ASIDES}|(?:\w+[-_.])?_*(?:tests?|e2e|snapshots|mocks)_*|test[-_]\w+|vendor(?:ed)?|third[-_]?party"
    r"|tutorials?|lessons|chapters|exercises|i18n|locales?|translations?|archived?|versioned_docs|dist|_?build|_site",
    re.IGNORECASE,
)
_OTHER_MATTER = regex.lazy(r"migrations?|blog|_?posts|memory|memories|skills", re.IGNORECASE)
_OF_CHAPTERS = regex.lazy(r"(?:\w+[-_])?(?:book|guides?|manual|steps|courses?|workshops?|slides)", re.IGNORECASE)
_OF_A_LANGUAGE = regex.lazy(rf"{LANGUAGE}|i18n|locales?|translations?")
_OF_WORKING_PAPERS = regex.lazy(r"diagrams?|evidence|implementation|notes|plans?|research|reviews?|appendi(?:x|ces)")
BACKLOGS = ("backlog", ".backlog")
_SET_ASIDE = ("archive", "archived", "deprecated", "drafts", "superseded")


def is_for_records(name: str) -> bool:
    """`adr`, `architecture-decisions` or `ODH-ADR`: it could hardly hold anything else."""
    return bool(_OF_RECORDS.search(name))


def suggests_records(name: str) -> bool:
    return is_for_records(name) or bool(_PERHAPS_OF_RECORDS.search(name))


def is_aside(inner: str) -> bool:
    """Whether a folder within a series holds something other than its records."""
    return _has_part(inner, _ASIDE)


def is_not_the_projects(folder: str) -> bool:
    """Fixtures, copies, lessons and the like: numbered documents there are nobody's series."""
    return _has_part(folder, _NOT_THE_PROJECTS)


def is_of_other_matter(folder: str) -> bool:
    """Posts, migrations, an agent's notes or chapters. Above a `docs`, such a word is only the name of a package."""
    within_docs = re.split(r"/docs?/", folder)[-1]
    return _has_part(within_docs, _OTHER_MATTER) or (strength(folder) < 2 and _has_part(within_docs, _OF_CHAPTERS))


def strength(folder: str) -> int:
    """How plainly it is named for records: 2 as `adr` is, 1 as `proposals` is, or else 0."""
    name = posixpath.basename(folder)
    return 2 if is_for_records(name) else int(suggests_records(name) or is_backlog(folder))


def is_of_a_language(inner: str) -> bool:
    return _has_part(inner, _OF_A_LANGUAGE)


def may_accompany(inner: str) -> bool:
    """Whether a folder within a series is named for translations of its records, or for papers about them."""
    return is_of_a_language(inner) or _has_part(inner, _OF_WORKING_PAPERS)


def is_stage(name: str) -> bool:
    return name.lower() in STAGES


def home_of(folder: str) -> str:
    """The folder that a series would be named after, if it had records in this one."""
    parts = folder.split("/")
    for inner in ("/archive/tasks", "/completed"):
        if folder.endswith(inner) and is_backlog(tasks := f"{folder.removesuffix(inner)}/tasks"):
            return tasks
    for depth in range(len(parts), max(len(parts) - 3, 0), -1):
        if suggests_records(parts[depth - 1]):
            return "/".join(parts[:depth])
    return posixpath.dirname(folder) if is_stage(parts[-1]) else folder


def is_backlog(folder: str, kinds: tuple[str, ...] = ("tasks", "decisions", "docs")) -> bool:
    """Backlog.md numbers each kind apart. Its tasks go on in two folders beside `backlog/tasks`."""
    parent, name = posixpath.split(folder)
    return name in kinds and posixpath.basename(parent) in BACKLOGS


def has_given_up_its_number(path: str) -> bool:
    """Backlog.md hands out an archived task's id again."""
    return "backlog/archive/tasks/" in path


def beside(folder: str) -> tuple[str, ...]:
    """The folders outside this one that share its sequence, from it."""
    return ("../completed", "../archive/tasks") if is_backlog(folder, ("tasks",)) else ()


def annexes(folder: str) -> list[str]:
    """Where records that have left this folder may have gone, from it: `../adr-archive`, or `../archive/adr`."""
    name = posixpath.basename(folder)
    if not suggests_records(name):
        return []
    return [f"../archive/{name}", *(f"../{name}-{stage}" for stage in _SET_ASIDE)]


def label_of(folder: str) -> str:
    """What a record with no prefix is called, going by its folder."""
    word = posixpath.basename(folder).lstrip(".").lower()
    own = re.fullmatch(r"(rfd|spec|plan|[a-z]{1,2}[ei]p)s?", word)
    return "rfc" if "rfc" in word else own[1] if own else "adr"


def _has_part(folder: str, name: re.Pattern[str]) -> bool:
    return any(map(name.fullmatch, folder.split("/")))
