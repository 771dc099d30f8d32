"""A new document, composed by python-frontmatter. Importing it is slow, so import this where it is used."""

from collections.abc import Mapping
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from floodmark.markup.frontmatter.editor import Settable, render


class _OneLineAKey(YAMLHandler):
    """Spells each value as an edit would, so that tools that read frontmatter line by line can read it too."""

    def export(self, metadata: dict[str, Any], **kwargs: object) -> str:
        return "\n".join(f"{render(key)}: {render(value)}".rstrip() for key, value in metadata.items())


def compose(fields: Mapping[str, Settable], body: str) -> str:
    post = frontmatter.Post(body, _OneLineAKey())
    post.metadata.update(fields)  # not as keywords: a field may be called `content`
    return frontmatter.dumps(post) + "\n"
