"""Text on one line. The write hook imports this on every write, so it stays light."""

import re

# Line breaks, control characters and direction overrides, with which a name could repaint a terminal. Not the tab.
_CONTROL = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def one_line(text: str) -> str:
    return " ".join(text.split())


def without_controls(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)


def some(items: list[str], most: int = 3) -> str:
    listed = ", ".join(items[:most])
    return f"{listed} and {len(items) - most} more" if len(items) > most else listed


def at_most(items: list[str], most: int, way_on: str = "") -> list[str]:
    """The first few, and then how many more there are."""
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most:,} more{way_on}"]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
