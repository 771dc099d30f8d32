"""Side documents, read with python-frontmatter: work reports, standing instructions and compiled notes."""

from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from floodmark.errors import describe
from floodmark.hermit import paths
from floodmark.project import Project
from floodmark.records.frontmatter import reader
from floodmark.records.names import id_key
from floodmark.support import files
from floodmark.support.encoding import plain


class _TextLoader(yaml.BaseLoader):
    """Values stay text, so `0010` is never eight and `no` never false. Only null is told apart.

    It expands no merge key, and being written in Python it meets deep nesting with an exception, not a crash.
    """

    def construct_scalar(self, node: Any) -> Any:
        if node.style is None and node.value in ("", "~", "null", "Null", "NULL"):
            return None
        return super().construct_scalar(node)


class _TextHandler(YAMLHandler):
    def load(self, fm: str, **kwargs: object) -> Any:
        return super().load(fm, Loader=_TextLoader)


class Note(NamedTuple):
    path: Path
    fields: Mapping[str, Any]
    """By key in lower case."""
    body: str

    def text(self, key: str) -> str:
        """A field's text, or the words of its list."""
        value = self.fields.get(key)
        if isinstance(value, list):
            return " ".join(item for item in value if isinstance(item, str))
        if isinstance(value, str):
            return value
        return ""


def read_notes(project: Project, places: Iterable[Path], *, is_users_choice: bool = False) -> list[Note]:
    """The side documents that exist. One that cannot be read is noted, and passed over."""
    read = files.read if is_users_choice else project.read
    notes = []
    for place in places:
        try:
            notes.append(_parse(place, plain(read(place))))
        except FileNotFoundError:
            continue
        except OSError as error:
            project.note(f"not read: {describe(error)}")
    return notes


def work_reports(project: Project, latest: int = 0) -> list[Note]:
    """All of them, or only the latest few, oldest first."""
    found = _on_the_desk(project, "sessions", "S-*-REPORT.md")
    in_order = sorted(found, key=lambda path: id_key(path.name) or (0, ""))
    return read_notes(project, in_order[-latest:])


def report_id(report: Note) -> str:
    return report.text("id") or report.path.name.removesuffix("-REPORT.md")


def cost_of(report: Note) -> Decimal | None:
    """None unless the report gives a positive cost."""
    try:
        cost = Decimal(report.text("cost_usd").strip().removeprefix("$"))
    except InvalidOperation:
        return None
    if cost.is_finite() and 0 < cost < 10**12:
        return cost
    return None


def operator_instructions(project: Project) -> list[Note]:
    return read_notes(project, [paths.desk(project) / "OPERATOR.md"])


def compiled(project: Project) -> list[Note]:
    return read_notes(project, _on_the_desk(project, "compiled", "*.md"))


def _on_the_desk(project: Project, folder: str, pattern: str) -> list[Path]:
    home = paths.desk(project) / folder
    return [home / name for name in project.list_folder(home) if fnmatchcase(name, pattern)]


def _parse(place: Path, text: str) -> Note:
    handler = _TextHandler()
    # parse() would take any two rules in the body for a fence.
    if not handler.detect(text.lstrip()):
        return Note(place, {}, text.strip())
    try:
        fields, body = frontmatter.parse(text, handler=handler)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        fields, body = {}, text
    if not fields:
        # Hermit reads line by line, so its agents get away with what is not YAML, such as `title: a: b`.
        header = reader.read(text)
        return Note(place, header.fields, text[header.body :].strip())
    return Note(place, {str(key).lower(): value for key, value in fields.items()}, body)
