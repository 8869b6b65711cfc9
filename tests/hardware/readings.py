# SPDX-License-Identifier: GPL-2.0-only
"""The witnesses' readings during one phase of the check."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Key(NamedTuple):
    quantity: str
    witness: str
    part: str = ""  # an engine or a region


Values = Iterator[tuple[Key, float]]


class Reading(NamedTuple):
    """A value that was true at some moment between two times."""
    before: int
    after: int
    value: float


class Series(list[Reading]):
    def span(self) -> tuple[int, int]:
        return self[0].after, self[-1].before

    def step(self) -> float:
        return self[-1].value - self[0].value

    def mean(self) -> float:
        return sum(reading.value for reading in self) / len(self)

    def percent(self) -> tuple[float, float]:
        """For a counter of nanoseconds, return the bounds of its rate, in percent of the time."""
        first, last = self[0], self[-1]
        return (100 * self.step() / (last.after - first.before),
                100 * self.step() / (last.before - first.after))


class Readings:
    def __init__(self, clock: Callable[[], int] = time.monotonic_ns) -> None:
        self.clock = clock
        self.series: dict[Key, Series] = {}
        self.start = self.end = clock()

    def take(self, source: Callable[[], Iterable[tuple[Key, float]]]) -> None:
        before = self.clock()
        values = list(source())
        self.end = self.clock()
        for key, value in values:
            self.series.setdefault(key, Series()).append(Reading(before, self.end, value))

    def of(self, quantity: str, least: int = 5) -> Iterator[tuple[Key, Series]]:
        """Yield the series of a quantity, except those with too few readings to judge by."""
        for key, series in self.series.items():
            if key.quantity == quantity and len(series) >= least:
                yield key, series
