"""What the schemes share in composing a new record."""

import re
from collections.abc import Mapping
from contextlib import suppress

from floodmark.errors import RefusalError
from floodmark.markup import frontmatter
from floodmark.markup.frontmatter import Settable


def from_template(template: str, head: frontmatter.Header, given: Mapping[str, Settable]) -> str:
    """The template's frontmatter with our values. Its placeholders may not be YAML, and then only its keys stay."""
    from floodmark.markup.frontmatter.writer import compose

    with suppress(RefusalError):
        edited = frontmatter.set_fields(template[: head.body].lstrip(), given)
        # A tool that reads it line by line would take a comment after a quoted value for part of it.
        return re.sub(r"""(?m)^(\w+: *(?:"[^"\n]*"|'(?:[^'\n]|'')*'|\[\]|null)) +#.*$""", r"\1", edited).rstrip() + "\n"
    return compose({**dict.fromkeys(head.fields), **given}, "")


def without_heading(body: str) -> str:
    """Text without the heading that it opens with, since the record gets its own."""
    return re.sub(r"\A\s*# [^\n]*", "", body).strip("\n").rstrip()
