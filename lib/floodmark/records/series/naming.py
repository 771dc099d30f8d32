"""How a series spells its names, learned from its latest records."""

from collections.abc import Mapping
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.records import layouts
from floodmark.records.names import Name
from floodmark.support.tally import commonest

_NEIGHBOURS = 9


class Naming(NamedTuple):
    lead: str
    padding: int
    separator: str | None
    """What comes between the number and the slug; None in a series without slugs."""

    def digits(self, number: int) -> str:
        return str(number).zfill(self.padding)

    def short_id(self, number: int) -> str:
        return self.lead + self.digits(number)

    def stem(self, number: int, slug: str) -> str:
        if self.separator is None:
            return self.short_id(number)
        if self.separator == "_":
            slug = slug.replace("-", "_")
        return self.short_id(number) + self.separator + slug


def latest(held: Mapping[str, Name]) -> list[str]:
    """The paths of a few high records that can be read, the highest first.

    In a long series they are spread out, since its very highest may be a block of their own kind.
    """
    numbers = sorted({name.number for name in held.values() if not name.too_long})
    stride = min(max(len(numbers) // (8 * _NEIGHBOURS), 1), 10)
    numbers = numbers[-3 * stride * _NEIGHBOURS :]
    if not numbers:
        return []
    high = [path for path, name in held.items() if numbers[0] <= name.number <= numbers[-1]]
    readable = [path for path in high if layouts.name_of(path) == held[path]]
    return sorted(readable or high, key=lambda path: (held[path].key, path), reverse=True)[::stride][:_NEIGHBOURS]


def learn(prefix: str, options: SeriesConfig, held: Mapping[str, Name], usual_padding: int) -> Naming:
    recent = [held[path] for path in latest(held)]
    configured = f"{options.prefix}-" if options.prefix else ""
    spelled_well = [name for name in recent if not layouts.is_oddly_led(name)]
    lead = commonest([name.lead for name in spelled_well if name.prefix == prefix], configured)
    padding = options.padding or _padding(recent, held, usual_padding)
    return Naming(lead, padding, commonest(map(_separator, spelled_well), "-"))


def _padding(recent: list[Name], held: Mapping[str, Name], usual: int) -> int:
    """A leading zero proves a width. With none, every width fits, and the narrowest is the safe one."""
    widths = [len(name.digits) for name in recent if name.digits[0] == "0"]
    if widths:
        return commonest(widths, usual)
    return min((len(name.digits) for name in held.values()), default=usual)


def _separator(name: Name) -> str | None:
    return name.tail.removesuffix(name.tail.lstrip("-_. ")) or None
