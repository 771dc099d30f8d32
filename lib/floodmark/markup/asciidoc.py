"""The parts of AsciiDoc that records use."""

import re

from floodmark.markup import KEY, Markup
from floodmark.support import regex


class AsciiDoc(Markup):
    # A comment block, a listing or a literal block, to its closing line; or a line of comment.
    comments = regex.lazy(r"^(/{4,}+|-{4,}+|\.{4,}+|`{3}).*?(?:\n\1[ \t]*+(?=\r?$)|\Z)|^//[^\r\n]*+", re.M | re.S)
    heading_pattern = regex.lazy(r"^(={1,6}+|#{1,6}+)[ \t]++([^\r\n]++)", re.M)
    field_patterns = (
        regex.lazy(rf"^:({KEY}):[ \t]*+([^\r\n]*+)", re.M),
        regex.lazy(rf"^(?:[-*] )?\*{{0,2}}({KEY})\*{{0,2}}::?\*{{0,2}}(?!\S)[ \t]*+([^\r\n]*+)", re.M),
        regex.lazy(rf"^\|[ \t]*+\*?({KEY})\*?:?[ \t]*+(?:\r?\n)?\|(?!=)[ \t]*+([^|\r\n]*+)", re.M),
    )
    link_patterns = (
        regex.lazy(r"\b(?:xref:|link:|(?=https?://))(?P<target>[^\s\[\]]{1,999}+)\[(?P<label>[^\[\]]{0,500}+)\](?!\()"),
        regex.lazy(r"<<(?P<target>[^\s<>,]{1,999}+),? ?(?P<label>[^<>]{0,500}+)>>"),
    )
    heading_form = "{equals} {title}"
    link_form = "link:{target}[{label}]"
    comment_form = "// {}"
    has_tables = True


MARKUP = AsciiDoc()
