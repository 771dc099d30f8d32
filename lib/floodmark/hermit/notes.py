"""Side documents: work reports, standing instructions and compiled notes."""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fnmatch import fnmatchcase
from pathlib import Path

from floodmark.errors import describe
from floodmark.hermit import paths
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.support import files
from floodmark.support.encoding import plain


def read_notes(project: Project, places: Iterable[Path], *, is_users_choice: bool = False) -> list[Document]:
    """The side documents that exist. One that cannot be read is noted, and passed over."""
    read = files.read if is_users_choice else project.read
    notes = []
    for place in places:
        try:
            notes.append(Document(place.name, plain(read(place))))
        except FileNotFoundError:
            continue
        except OSError as error:
            project.note(f"not read: {describe(error)}")
    return notes


def work_reports(project: Project, latest: int = 0) -> list[Document]:
    """All of them, or only the latest few, oldest first."""
    found = _on_the_desk(project, "sessions", "S-*-REPORT.md")
    in_order = sorted(found, key=lambda path: ids.key_of(path.name) or (0, ""))
    return read_notes(project, in_order[-latest:])


def report_id(report: Document) -> str:
    return report.value("id") or report.path.removesuffix("-REPORT.md")


def cost_of(report: Document) -> Decimal | None:
    """None unless the report gives a positive cost."""
    try:
        cost = Decimal(report.value("cost_usd").strip().removeprefix("$"))
    except InvalidOperation:
        return None
    if cost.is_finite() and 0 < cost < 10**12:
        return cost
    return None


def operator_instructions(project: Project) -> list[Document]:
    return read_notes(project, [paths.desk(project) / "OPERATOR.md"])


def compiled(project: Project) -> list[Document]:
    return read_notes(project, _on_the_desk(project, "compiled", "*.md"))


def _on_the_desk(project: Project, folder: str, pattern: str) -> list[Path]:
    home = paths.desk(project) / folder
    return [home / name for name in project.list_folder(home) if fnmatchcase(name, pattern)]
