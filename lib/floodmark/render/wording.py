"""Small phrases that several renderers share."""


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def days(age: int | None) -> str:
    if age is None:
        return ""
    return f"{age}d"


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most - 1]}…"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def span(first: int, last: int, dash: str = "–") -> str:
    return str(first) if first == last else f"{first}{dash}{last}"
