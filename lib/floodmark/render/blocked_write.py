"""What an agent is told when the write hook stops it."""

_ADVICE = "Never number a record by hand. Run `floodmark allocate SLUG`, and fill in the file that it creates."


def as_text(path: str, objections: list[str]) -> list[str]:
    return [f"floodmark blocked this write to {path}:", *objections, _ADVICE]
