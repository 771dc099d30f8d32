"""Making a planned edit in a file that someone else has edited since."""

from difflib import SequenceMatcher


def line_by_line(now: bytes, start: bytes, goal: bytes) -> bytes:
    """Take from `start` to `goal` the lines that are still there, and keep every other line as it is now."""
    current, old, new = now.split(b"\n"), start.split(b"\n"), goal.split(b"\n")
    now_at = {}
    for was, place, count in SequenceMatcher(None, old, current).get_matching_blocks():
        now_at.update({was + step: place + step for step in range(count)})
    for was, line in _replaced_lines(old, new).items():
        if was in now_at:
            current[now_at[was]] = line
    return b"\n".join(current)


def _replaced_lines(old: list[bytes], new: list[bytes]) -> dict[int, bytes]:
    if len(old) == len(new):
        return dict(enumerate(new))
    replaced = {}
    for _, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if last - first == new_last - new_first:
            replaced.update(dict(enumerate(new[new_first:new_last], first)))
    return replaced
