"""A new document, composed by python-frontmatter. Importing it takes about 40 ms, so import this where it is used."""

import json
import sys
from collections.abc import Callable, Mapping

import frontmatter
import yaml

from floodmark.markup.frontmatter.editor import Settable, render

_STRING = "tag:yaml.org,2002:str"


class _OneLineDumper(yaml.SafeDumper):
    """Spells each value as an edit would, so that tools that read frontmatter line by line can read it too."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        opening = render(text)[:1]
        if opening in ("'", '"'):
            return yaml.ScalarNode(_STRING, text, style=opening)
        # Under the tag that YAML would give it, a date or a padded number is left bare.
        resolve: Callable[..., str] = self.resolve
        return yaml.ScalarNode(resolve(yaml.ScalarNode, text, (True, False)), text)

    def represent_items(self, items: list[str]) -> yaml.SequenceNode:
        quoted = [yaml.ScalarNode(_STRING, item, style='"') for item in items]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", quoted, flow_style=True)

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        """PyYAML would escape an emoji."""
        self.write_indicator(json.dumps(text, ensure_ascii=False), need_whitespace=True)


_OneLineDumper.add_representer(str, _OneLineDumper.represent_text)
_OneLineDumper.add_multi_representer(str, _OneLineDumper.represent_text)
_OneLineDumper.add_representer(list, _OneLineDumper.represent_items)


def compose(fields: Mapping[str, Settable], body: str) -> str:
    post = frontmatter.Post(body)
    post.metadata.update(fields)  # not as keywords: a field may be called `content`
    return frontmatter.dumps(post, Dumper=_OneLineDumper, sort_keys=False, width=sys.maxsize) + "\n"
