"""python-frontmatter, through a handler that keeps our reading and hermit's one-line way of writing."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import frontmatter
from frontmatter.default_handlers import BaseHandler

from floodmark.errors import describe
from floodmark.hermit import paths
from floodmark.project import Project
from floodmark.records.frontmatter import reader
from floodmark.records.names import id_key
from floodmark.support import files
from floodmark.support.encoding import plain


class Handler(BaseHandler):
    FM_BOUNDARY = reader.OPENING
    START_DELIMITER = END_DELIMITER = "---"

    def split(self, text: str) -> tuple[str, str]:
        body = reader.read(text).body
        return text[:body], text[body:]

    def load(self, fm: str) -> dict[str, Any]:
        return reader.read(fm).fields


class Note(NamedTuple):
    """A side document, such as a work report or a compiled note."""

    path: Path
    fields: Mapping[str, Any]
    body: str

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return " ".join(value) if isinstance(value, list) else value or ""


def read_notes(project: Project, paths: Iterable[Path]) -> list[Note]:
    """The side documents that exist. One that cannot be read is noted, and passed over."""
    notes = []
    for path in paths:
        try:
            notes.append(Note(path, *frontmatter.parse(plain(files.read(path)), handler=Handler())))
        except FileNotFoundError:
            continue
        except OSError as error:
            project.note(f"not read: {describe(error)}")
    return notes


def work_reports(project: Project, latest: int = 0) -> list[Note]:
    """All of them, or only the latest few, oldest first."""
    found = (paths.desk(project) / "sessions").glob("S-*-REPORT.md")
    return read_notes(project, sorted(found, key=lambda path: id_key(path.name) or (0, ""))[-latest:])


def report_id(report: Note) -> str:
    return report.text("id") or report.path.name.removesuffix("-REPORT.md")
