"""Finding and reading frontmatter. Values stay text, so `0010` is never eight and `no` never false."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from floodmark.support import regex

_FENCE = r"(?m)^(?:---|\.\.\.)[ \t]*+(?:\r?\n|\r?\Z)"
MAX_BYTES = 256 * 1024
MAX_DEPTH = 32
Value = str | list[str] | None

OPENING = regex.lazy(r"(?:[ \t]*+\r?\n)*+---[ \t]*+(?:\r?\n|\Z)")
_LINE = regex.lazy(r"^(\w[\w-]*+)[ \t]*+:(?:[ \t]++(.*))?$", re.MULTILINE)
_UNDECODED = regex.lazy("[\ud800-\udfff\x80-\x9f\ufeff]")
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
# The plainest YAML: one line a key, holding words, a quoted string with no escapes, or a flat list of those.
_QUOTED = r'"[^"\\\n]*+"'
_ITEM = rf"{_QUOTED}|[A-Za-z0-9][A-Za-z0-9_./+-]*+"
_WORDS = r"[A-Za-z0-9][A-Za-z0-9_./+-]*+(?:[ :][A-Za-z0-9_./+-]++)*+"
_PLAIN_LINE = regex.lazy(
    rf"^([a-z_]{{1,99}}+):(?: ({_WORDS}|{_QUOTED}|\[(?:(?:{_ITEM})(?:, (?:{_ITEM}))*+)?\]))?\r?\n", re.M
)
_LIST_ITEM = regex.lazy(_ITEM)


class Fence(NamedTuple):
    """Where the YAML starts and ends, and where the body starts."""

    start: int
    end: int
    body: int


class Header(NamedTuple):
    """Top-level fields by lower-case key. `fault` is absent, invalid or limit, and `detail` says why."""

    fields: dict[str, Value]
    fence: Fence | None = None
    fault: str = ""
    detail: str = ""
    line: int = 1

    @property
    def body(self) -> int:
        return self.fence.body if self.fence else 0

    @property
    def is_broken(self) -> bool:
        return self.fault not in ("", "absent")

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""


class _InvalidError(Exception):
    pass


class _LimitError(Exception):
    pass


def read(text: str) -> Header:
    opening = OPENING.match(text)
    if opening is None:
        return Header({}, None, "absent", "it has no frontmatter")
    return _if_plain(text, opening.end()) or _parsed(text, opening.end())


def _parsed(text: str, start: int) -> Header:
    from frontmatter.default_handlers import YAMLHandler  # with PyYAML, which plain frontmatter does without

    try:
        block, body = YAMLHandler(re.compile(_FENCE)).split(text)
    except ValueError:
        return Header(_by_line(text[:4096]), None, "invalid", "its frontmatter has no closing ---")
    fence = Fence(start, start + len(block), len(text) - len(body))
    if len(block.encode("utf-8", "replace")) > MAX_BYTES:
        return Header({}, fence, "limit", "its frontmatter is larger than the 256 KiB limit")
    try:
        return Header(_by_events(parsable(block), first_line=text.count("\n", 0, start) + 1), fence)
    except _InvalidError as error:
        return Header(_by_line(block), fence, "invalid", *error.args)
    except _LimitError:
        return Header({}, fence, "limit", f"its frontmatter is nested deeper than the limit of {MAX_DEPTH} levels")


def parsable(block: str) -> str:
    """The block, at the same offsets, without the stray bytes of a mixed encoding, which YAML would reject."""
    return block if block.isascii() else _UNDECODED.sub("\ufffd", block)


def _if_plain(text: str, start: int) -> Header | None:
    """What the parser would say, several times sooner, if every line is of the plainest kind and no key repeats."""
    end = text.find("\n---\n", start, start + MAX_BYTES // 4) + 1
    fields: dict[str, Value] = {}
    for key, value in _PLAIN_LINE.findall(text, start, end):
        if value[:1] == '"':
            fields[key] = value[1:-1]
        elif value[:1] == "[":
            fields[key] = [item.strip('"') for item in _LIST_ITEM.findall(value) if item not in _NULLS]
        else:
            fields[key] = None if value in _NULLS else value
    if end and len(fields) == text.count("\n", start, end) and text[start:end].replace("\n", "").isprintable():
        return Header(fields, Fence(start, end, end + len("---\n")))
    return None


def _by_line(block: str) -> dict[str, Value]:
    """The best reading of a block that is not YAML, so that the record can still be listed."""
    fields: dict[str, Value] = {}
    for key, raw in _LINE.findall(block):
        value = raw.strip()
        fields.setdefault(key.lower(), None if value in _NULLS else value.strip("\"'"))
    return fields


def _by_events(block: str, first_line: int) -> dict[str, Value]:
    """Parser events show repeated keys and depth, and expand no alias."""
    import yaml

    try:
        parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(block)
        events = iter(parser.get_event, None)
        opening = [type(event) for _, event in zip(range(3), events, strict=False)][-1]
        if opening is yaml.StreamEndEvent:
            return {}
        if opening is not yaml.MappingStartEvent:
            raise _InvalidError("its frontmatter is not a set of `key: value` lines")
        fields = _mapping(events, first_line)
        if any(type(event) is yaml.DocumentStartEvent for event in events):
            raise _InvalidError("its frontmatter holds more than one YAML document")
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the latter two: an escape past Unicode
        raise _in_our_words(error, first_line) from error
    return fields


def _in_our_words(error: Exception, first_line: int) -> Exception:
    problem = getattr(error, "problem", None) or getattr(error, "reason", None) or error
    if "nesting depth" in str(problem):  # libyaml looks ahead, and may meet its own limit before we meet ours
        return _LimitError()
    mark = getattr(error, "problem_mark", None)
    line = first_line + (mark.line if mark else 0)
    return _InvalidError(f"its frontmatter is not valid YAML at line {line}: {problem}", line)


def _mapping(events: Iterator[Any], first_line: int) -> dict[str, Value]:
    from yaml import MappingEndEvent, ScalarEvent

    fields: dict[str, Value] = {}
    anchors: dict[str, Value] = {}
    for event in events:
        if type(event) is MappingEndEvent:
            break
        key = event.value if type(event) is ScalarEvent else str(_value(event, events, anchors, 2))
        if (key := key.lower()) in fields:
            line = first_line + event.start_mark.line
            raise _InvalidError(f"its frontmatter has the key '{key}' twice (line {line})", line)
        if event.anchor:
            anchors[event.anchor] = key
        fields[key] = _value(next(events), events, anchors, 2)
    return fields


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Value], depth: int) -> Value:
    """A scalar's text, or the scalars directly inside a collection."""
    kind = type(event).__name__
    value: Value
    if kind == "AliasEvent":
        if event.anchor not in anchors:
            raise _InvalidError(f"its frontmatter is not valid YAML: *{event.anchor} has no anchor")
        return anchors[event.anchor]
    if kind == "ScalarEvent":
        value = None if event.value in _NULLS and not event.style else event.value
    elif depth > MAX_DEPTH:
        raise _LimitError
    else:
        inside = takewhile(lambda inner: not type(inner).__name__.endswith("EndEvent"), events)
        value = [item for inner in inside if isinstance(item := _value(inner, events, anchors, depth + 1), str)]
    if event.anchor:
        anchors[event.anchor] = value
    return value
