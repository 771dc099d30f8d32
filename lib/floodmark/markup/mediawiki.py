"""The parts of MediaWiki markup that records use, with the `<pre>` preamble of a BIP."""

import re

from floodmark.markup import KEY, Markup
from floodmark.support import regex


class MediaWiki(Markup):
    heading_pattern = regex.lazy(r"^(={1,6}+)[ \t]*+([^=\r\n]++)={1,6}+", re.M)
    field_patterns = (
        regex.lazy(rf"^[ *]{{0,4}}+(?:'{{3}})?({KEY})(?:'{{3}})?:(?:'{{3}})?(?!\S)[ \t]*+([^\r\n]*+)", re.M),
    )
    link_patterns = (
        regex.lazy(r"\[\[(?P<target>[^\[\]|\n]{1,999}+)\|?(?P<label>[^\[\]]{0,500}+)\]\](?!\()"),
        regex.lazy(r"\[(?P<target>https?://[^\s\[\]]{1,999}+) (?P<label>[^\[\]]{1,500}+)\]"),
    )
    heading_form = "{equals}{title}{equals}"
    link_form = "[[{target}|{label}]]"


MARKUP = MediaWiki()
