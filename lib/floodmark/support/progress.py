"""What long work is doing right now. The library only records it; the console may draw it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Stage:
    def __init__(self, label: str, total: int | None) -> None:
        self.label = label
        self.total = total
        self.done = 0


stages: list[Stage] = []


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Stage]:
    current = Stage(label, total)
    stages.append(current)
    try:
        yield current
    finally:
        stages.remove(current)


def track(items: Collection[T], label: str) -> Iterator[T]:
    with stage(label, len(items)) as current:
        for item in items:
            yield item
            current.done += 1
