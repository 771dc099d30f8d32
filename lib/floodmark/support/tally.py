"""What is usual among a few things."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def commonest(values: Iterable[T], default: T) -> T:
    """Ties go to the first seen."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def of_most(groups: Sequence[Iterable[T]]) -> list[T]:
    """What more than half of the groups have, in the order first seen."""
    counts = Counter(item for group in groups for item in dict.fromkeys(group))
    return [item for item, count in counts.items() if 2 * count > len(groups)]
