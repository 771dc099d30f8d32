"""Making a planned edit in a file that someone else has edited since. `git merge-file` gives up on adjacent lines."""

from floodmark.support.tally import grouped

# How many lines before and after a line help to tell it from others that read the same.
_CONTEXTS = ((0, 0), (1, 1), (1, 0), (0, 1))


def line_by_line(now: bytes, start: bytes, goal: bytes) -> bytes:
    """Take from `start` to `goal` the lines that are still there, and keep every other line as it is now."""
    if now == start:
        return goal
    current = now.split(b"\n")
    old = start.split(b"\n")
    merged = list(current)
    wanted = _replaced_lines(old, goal.split(b"\n"))
    for context in _CONTEXTS:
        if not wanted:
            break
        places_now = _places(current, *context)
        for text, places in _places(old, *context).items():
            if len(places) == len(places_now.get(text, ())):  # or there is no telling which is which
                for was, place in zip(places, places_now[text], strict=True):
                    merged[place] = wanted.pop(was, merged[place])
    return b"\n".join(merged)


def _places(lines: list[bytes], before: int, after: int) -> dict[tuple[bytes, ...], list[int]]:
    return grouped(range(len(lines)), lambda at: tuple(lines[max(at - before, 0) : at + after + 1]))


def _replaced_lines(old: list[bytes], new: list[bytes]) -> dict[int, bytes]:
    if len(old) == len(new):
        return {at: line for at, line in enumerate(new) if line != old[at]}
    from difflib import SequenceMatcher

    replaced = {}
    for change, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if change == "replace" and last - first == new_last - new_first:
            replaced.update(dict(enumerate(new[new_first:new_last], first)))
    return replaced
