"""Writing frontmatter, and changing a value in it without disturbing another byte."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from floodmark.markup import frontmatter
from floodmark.markup.frontmatter import Header, Value
from floodmark.support import regex
from floodmark.support.encoding import newline_of
from floodmark.support.errors import RefusalError
from floodmark.support.splice import spliced

Settable = str | bool | int | float | list[str] | None

_WORD = regex.lazy(r"[A-Za-z][\w./-]*")
_STAMP = regex.lazy(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:]{8}(?:Z|[-+][0-9:]{5}))?")
_KEYWORDS = frozenset(("null", "true", "false", "yes", "no", "on", "off", "y", "n"))
_UNWRITABLE = regex.lazy("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_COLON = regex.lazy(r"[ \t]*:")
_TAG = regex.lazy(r"!\S*[ \t]+")


class Digits(str):
    """Written bare, as it is: a number with its padding, as in `id: 0012`, or nothing at all."""


class _Field(NamedTuple):
    key: Any
    value: list[Any]


def render(value: Settable, quote: str = "") -> str:
    """One line that YAML, and tools that read frontmatter line by line, both read back as this value."""
    said = "".join(value) if isinstance(value, str | list) else ""
    if not said.isprintable() and (bad := _UNWRITABLE.search(said)):
        raise RefusalError(f"a field is one line of text, and cannot hold {bad[0]!r}")
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    may_stand_bare = (
        value.lower() not in _KEYWORDS
        if _WORD.fullmatch(value)
        else isinstance(value, Digits) or _STAMP.fullmatch(value)
    )
    if may_stand_bare and not quote:
        return value
    if '"' in value or "\\" in value or (quote == "'" and "'" not in value):
        return "'" + value.replace("'", "''") + "'"
    return f'"{value}"'


def set_fields(text: str, changes: Mapping[str, Settable]) -> str:
    """The text with these top-level fields set. A new `id` goes first, and other new keys last."""
    for key, value in changes.items():
        text = _set_field(text, key, value)
    return text


def _set_field(text: str, key: str, value: Settable) -> str:
    before = frontmatter.read(text)  # also the limits, which must hold before ruamel.yaml sees the block
    if before.fault or before.fence is None:
        raise RefusalError(before.detail, "fix the frontmatter by hand")
    start, end, _ = before.fence
    if swapped := _with_word_swapped(text, before, key, value):
        return swapped
    block = text[start:end]
    fields = _fields(block)
    if field := fields.get(key.lower()):
        edited = _replaced(block, field, value)
    else:
        edited = _added(block, fields, key, value, newline_of(text))
    result = text[:start] + edited + text[end:]
    after = frontmatter.read(result)
    is_set = not after.fault and after.fields == {**before.fields, key.lower(): _as_read(value)}
    if not is_set or _rest(fields, key) != _rest(_fields(edited), key):
        raise RefusalError(f"'{key}' cannot be set without disturbing other fields", "set it by hand")
    return result


def _with_word_swapped(text: str, before: Header, key: str, value: Settable) -> str:
    """The usual edit, a line's bare text for other text, many times sooner. Empty if it is not that.

    If that key's value changes and no other's, then the text was all of that value, so no parser need find it.
    """
    old = before.text(key)
    line = re.search(rf"^{re.escape(key)}: +([^\r\n]++)", text[: before.body], re.MULTILINE)
    if line is None or line[1] != old:
        return ""
    written = render(value)
    if " " in old and " " in str(value) and isinstance(value, str) and value[0].isalpha():  # a phrase stays bare
        written = value
    result = spliced(text, line.span(1), written)
    after = frontmatter.read(result)
    return result if not after.fault and after.fields == {**before.fields, key: _as_read(value)} else ""


def _as_read(value: Settable) -> Value:
    if isinstance(value, Digits):
        return value or None
    if value is None or isinstance(value, str | list):
        return value
    return render(value)


def _added(block: str, fields: dict[str, _Field], key: str, value: Settable, newline: str) -> str:
    indent = " " * min((field.key.start_mark.column for field in fields.values()), default=0)
    line = f"{indent}{key}: {render(value)}{newline}"
    return line + block if key == "id" else block + line


def _replaced(block: str, field: _Field, value: Settable) -> str:
    colon = _COLON.match(block, field.key.end_mark.index)
    if colon is None or any(getattr(event, "anchor", None) for event in field.value):
        raise RefusalError(f"'{field.key.value}' uses a YAML anchor, alias or explicit key", "set it by hand")
    after_colon = colon.end()
    span = _span_of_value(block, field)
    if span is None:
        return f"{block[:after_colon]} {render(value)}{block[after_colon:]}"
    start, end = span
    style = getattr(field.value[0], "style", None) or ""
    if style in ("|", ">"):
        comment = re.findall(r"\A.*?([ \t]+#[^\r\n]*)", block[start:end])
        return "".join([block[:start], render(value), *comment, block[end:]])
    if len(field.value) > 1 and "\n" in block[after_colon:start]:
        comment_after_key = block[after_colon:start].partition("\n")[0].rstrip()
        return f"{block[:after_colon]} {render(value)}{comment_after_key}{block[end:]}"
    if isinstance(value, str) and (tag := _TAG.match(block, start, end)):
        start = tag.end()
    return block[:start] + render(value, style) + block[end:]


def _span_of_value(block: str, field: _Field) -> tuple[int, int] | None:
    """Where a key's value is. None if nothing follows the colon."""
    # A block collection's end event sits at the next key, past any comments, so its last item marks the end.
    written = [event for event in field.value if event.end_mark.index > event.start_mark.index]
    if not written:
        return None
    end = len(block[: written[-1].end_mark.index].rstrip(" \t\r\n"))
    return field.value[0].start_mark.index, end


def _fields(block: str) -> dict[str, _Field]:
    from ruamel.yaml import YAML

    try:
        events = list(YAML(typ="safe", pure=True).parse(frontmatter.parsable(block)))
    except Exception as error:  # it lets ValueError and AssertionError out as well as its own
        raise RefusalError("its frontmatter is YAML that cannot be edited safely", "edit it by hand") from error
    nodes: list[list[Any]] = []
    depth = 0
    for event in events[3:-3]:  # inside the stream, the document and the mapping
        if depth == 0:
            nodes.append([])
        nodes[-1].append(event)
        kind = type(event).__name__
        depth += kind.endswith("StartEvent") - kind.endswith("EndEvent")
    pairs = zip(nodes[::2], nodes[1::2], strict=False)
    return {str(getattr(key[0], "value", n)).lower(): _Field(key[0], value) for n, (key, value) in enumerate(pairs)}


def _rest(fields: dict[str, _Field], key: str) -> list[object]:
    """What the other fields say, at every depth."""
    return [
        (type(event), getattr(event, "value", None), getattr(event, "anchor", None))
        for name, field in fields.items()
        if name != key.lower()
        for event in (field.key, *field.value)
    ]


def compose(fields: Mapping[str, Settable], body: str = "") -> str:
    """A new document. Each value is spelled as an edit would, for the tools that read frontmatter line by line."""
    lines = (f"{render(key)}: {render(value)}".rstrip() for key, value in fields.items())
    return "\n".join(("---", *lines, "---", "", body.strip())).rstrip() + "\n"
