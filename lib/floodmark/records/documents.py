"""python-frontmatter, through a handler that keeps our reading and hermit's one-line way of writing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import frontmatter
from frontmatter.default_handlers import BaseHandler

from floodmark import files
from floodmark.records import header, splice
from floodmark.text import plain


class Handler(BaseHandler):
    FM_BOUNDARY = header.OPENING
    START_DELIMITER = END_DELIMITER = "---"

    def split(self, text: str) -> tuple[str, str]:
        body = header.read(text).body
        return text[:body], text[body:]

    def load(self, fm: str) -> dict[str, Any]:
        return header.read(fm).fields

    def export(self, metadata: dict[str, Any], **kwargs: object) -> str:
        return "\n".join(f"{key}: {splice.render(value)}" for key, value in metadata.items())


class Note(NamedTuple):
    """A side document, such as a work report or a compiled note."""

    path: Path
    fields: Mapping[str, Any]
    body: str

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return " ".join(value) if isinstance(value, list) else value or ""


def compose(fields: Mapping[str, splice.Settable], body: str) -> str:
    post = frontmatter.Post(body, Handler())
    post.metadata.update(fields)  # not as keywords: a field may be called `content`
    return frontmatter.dumps(post) + "\n"


def read_note(path: Path) -> Note:
    return Note(path, *frontmatter.parse(plain(files.read(path)), handler=Handler()))
