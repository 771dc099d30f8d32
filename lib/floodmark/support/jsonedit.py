"""Setting one top-level value in someone's JSON file, and leaving the other bytes alone."""

import json
import re
from collections.abc import Iterator

from floodmark.support.encoding import decode, newline_of

_BETWEEN = re.compile(r"[\s,:]*")


def with_value(data: bytes | None, key: str, value: object) -> bytes:
    """`data` is a valid JSON object, or None for a new file."""
    document = decode(data or b"{}\n")
    text = document.text
    members = list(_members(text))
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "" if members else "  "
    line = newline_of(text) + indent if indent else " "
    rendered = json.dumps(value, indent=indent or None, ensure_ascii=False).replace("\n", line)
    # A lone surrogate, which an escape in the file can hold, has to stay an escape.
    rendered = rendered.encode("utf-8", "backslashreplace").decode()
    for name, start, end in reversed(members):  # of a repeated key, readers take the last
        if name == key:
            return document.encode(text[:start] + rendered + text[end:])
    member = f"{line}{json.dumps(key)}: {rendered}"
    if members:
        return document.encode(f"{text[: members[-1][2]]},{member}{text[members[-1][2] :]}")
    return document.encode(f"{text[: text.index('{') + 1]}{member}{newline_of(text)}{text[text.index('}') :]}")


def _members(text: str) -> Iterator[tuple[str, int, int]]:
    """Each top-level key, and the span of its value."""
    decoder = json.JSONDecoder()

    def after(position: int) -> int:
        gap = _BETWEEN.match(text, position)
        return gap.end() if gap else position

    position = after(text.index("{") + 1)
    while text[position] != "}":
        key, position = decoder.raw_decode(text, position)
        start = after(position)
        _, end = decoder.raw_decode(text, start)
        yield key, start, end
        position = after(end)
