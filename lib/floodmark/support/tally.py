"""Grouping things, and telling what is usual among them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def commonest(values: Iterable[T], default: T) -> T:
    """Ties go to the first seen."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def of_most(groups: Sequence[Iterable[T]]) -> list[T]:
    """What more than half of the groups have, in the order first seen."""
    counts = Counter(item for group in groups for item in dict.fromkeys(group))
    return [item for item, count in counts.items() if 2 * count > len(groups)]


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In the order first seen."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def is_mostly(answers: Collection[object]) -> bool:
    """Whether more than half of them are true."""
    return 2 * sum(map(bool, answers)) > len(answers)
