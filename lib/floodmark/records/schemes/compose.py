"""What the schemes share in composing a new record."""

import re
from collections.abc import Mapping
from contextlib import suppress

from floodmark.errors import RefusalError
from floodmark.records import frontmatter, names
from floodmark.records.frontmatter import Settable
from floodmark.records.metadata import record_links


def from_template(template: str, head: frontmatter.Header, given: Mapping[str, Settable]) -> str:
    """The template's frontmatter with our values. Its placeholders may not be YAML, and then only its keys stay."""
    from floodmark.records.frontmatter.writer import compose

    with suppress(RefusalError):
        edited = frontmatter.set_fields(template[: head.body].lstrip(), given)
        # Hermit's line reader would take a comment after a quoted value for part of it.
        return re.sub(r"""(?m)^(\w+: *(?:"[^"\n]*"|'(?:[^'\n]|'')*'|\[\]|null)) +#.*$""", r"\1", edited).rstrip() + "\n"
    return compose({**dict.fromkeys(head.fields), **given}, "")


def without_heading(body: str) -> str:
    """Text without the heading that it opens with, since the record gets its own."""
    return re.sub(r"\A\s*# [^\n]*", "", body).strip("\n").rstrip()


def unlinked(template: str) -> str:
    """A template's links to example records would be broken links in a real one."""
    for target in record_links(template):
        if re.search(r"example|x{3}|n{3}|slug|title|^0+\b", names.filename_of(target), re.IGNORECASE):
            template = re.sub(rf"\[([^\]\n]*)\]\({re.escape(target)}\)", r"\1", template)
    return template
