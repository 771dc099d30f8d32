"""The claims from every source, and the mark that they add up to."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from floodmark.errors import FloodmarkError, describe
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import ClaimSource, Holder, Reading
from floodmark.numbering.sources.source import some as some
from floodmark.numbering.sources.table import BY_NAME, SOURCES
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series


class Source(NamedTuple):
    """What one source gave, or why it gave nothing."""

    name: str
    numbers: frozenset[int] = frozenset()
    reachable: bool = True
    reason: str | None = None
    failed: bool = False
    """It should have answered, and did not. A project without git has no refs, which is no failure."""

    @property
    def highest(self) -> int | None:
        return max(self.numbers, default=None)


class Outlier(NamedTuple):
    number: int
    where: str


class Survey(Evidence):
    """One series' claims at one moment. The local sources are read at once; `consult` adds others."""

    def __init__(self, project: Project, series: Series, tree: Mapping[str, Name] | None = None) -> None:
        super().__init__(project, series, tree)
        self.ignored = frozenset((*project.config.ignore_numbers, *series.options.ignore_numbers))
        self.sources: dict[str, Source] = {}
        self._readings: dict[str, Reading] = {}
        for source in SOURCES:
            if source.is_local:
                self.consult(source)

    def read_again(self) -> None:
        """After a fetch, which may have brought new claims, records, or a move of the folder."""
        self.forget_refs()
        for source in SOURCES:
            self.consult(source)

    def consult(self, source: ClaimSource) -> None:
        """Read one source. If it fails, that is recorded, not raised."""
        try:
            reading = source.read(self)
        except (OSError, FloodmarkError) as error:
            reading = Reading(reachable=False, reason=describe(error), failed=True)
        if reading is not None:
            self._readings[source.name] = reading
            self.sources[source.name] = Source(
                source.name, reading.numbers, reading.reachable, reading.reason, reading.failed
            )

    @property
    def failures(self) -> list[Source]:
        """The local sources that failed."""
        return [source for source in self.sources.values() if source.failed and BY_NAME[source.name].is_local]

    def counted(self, *source_names: str) -> frozenset[int]:
        """The numbers that these sources (or all) gave, less the ones that the config ignores."""
        chosen = [source for source in self.sources.values() if not source_names or source.name in source_names]
        return frozenset().union(*(source.numbers for source in chosen)) - self.ignored

    @property
    def mark(self) -> int:
        return max(self.counted(), default=0)

    @property
    def next(self) -> int:
        number = self.mark + 1
        while number in self.ignored:  # someone has it, even if it does not raise the mark
            number += 1
        return number

    def outliers(self) -> list[Outlier]:
        """The numbers far above the one below, that no source vouches for, nor for a higher one."""
        far = self.jumps(self.project.config.outlier_gap, above=max(self.counted("tree"), default=0))
        if not far:
            return []
        candidates = sorted((number for number in self.counted() if number >= far[0]), reverse=True)
        trusted = next(filter(self._is_vouched_for, candidates), 0)
        return [Outlier(number, self.holders(number)[0]) for number in far if number > trusted]

    def jumps(self, gap: int, *, above: int) -> list[int]:
        """The numbers that are more than `gap` above the next lower one. None, if numbers come from elsewhere."""
        if not self.series.options.sequential:
            return []
        numbers = sorted(number for number in self.counted() if number > above)
        return [number for lower, number in pairwise([above, *numbers]) if number - lower > gap]

    def _is_vouched_for(self, number: int) -> bool:
        return any(number in reading.numbers and reading.vouches_for(number) for reading in self._readings.values())

    def reservations(self) -> list[Claim]:
        """The reserved ids that no record has fulfilled."""
        reserved = [claim for claim in self.claims if claim.reserved_by]
        if not reserved:
            return []
        places = (self.tree, self.history, *self.siblings.values())
        written = {name.stem for held in places for name in held.values()}
        return [claim for claim in reserved if claim.id not in written]

    def holders(self, number: int) -> list[str]:
        """Who has or had a number, in words, nearest first."""
        return [holder.words for holder in self.holders_in(number)]

    def holders_in(self, number: int, *source_names: str) -> list[Holder]:
        """Who has or had a number according to these sources (or all)."""
        chosen = [reading for name, reading in self._readings.items() if not source_names or name in source_names]
        return [holder for reading in chosen for holder in reading.holders(number)]
