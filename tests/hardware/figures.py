# SPDX-License-Identifier: GPL-2.0-only
"""drmtelem's side of each comparison: its samples, averaged over any span of time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from gpu import Json


class Figures:
    """Times are in nanoseconds of CLOCK_MONOTONIC, and shares in percent."""

    def __init__(self, samples: Iterable[Json]) -> None:
        by_time = {sample["timestamp_ns"]: sample for sample in samples}
        self.times: list[int] = sorted(by_time)
        self.samples = [by_time[time] for time in self.times]

    def at(self, time: int) -> Json:
        """Return the sample whose window contains that time."""
        return self.samples[min(bisect_left(self.times, time), len(self.times) - 1)]

    def pieces(self, start: int, end: int) -> Iterator[tuple[Json, Json, float]]:
        """Yield each window that overlaps the span from start to end.

        Each item is the previous sample, the window's own sample, and the fraction of the span
        that the window covers.
        """
        for i in range(max(bisect_left(self.times, start), 1), len(self.times)):
            inside = min(self.times[i], end) - max(self.times[i - 1], start)
            if inside > 0:
                yield self.samples[i - 1], self.samples[i], inside / (end - start)

    def share(self, start: int, end: int,
              rate: Callable[[Json, Json], float | None]) -> float | None:
        """Return the mean of a rate, or None if it is unknown for over 1% of the span."""
        known = [(value, part) for before, sample, part in self.pieces(start, end)
                 if (value := rate(before, sample)) is not None]
        covered = sum(part for _, part in known)
        return sum(value * part for value, part in known) / covered if covered > 0.99 else None

    def load(self, start: int, end: int, engine: str = "") -> float | None:
        """Return the load of an engine, or of the device if no engine is named.

        A device without a load figure of its own gets that of its busiest engine.
        """
        load = self.share(start, end, lambda before, sample: window_load(before, sample, engine))
        if engine or load is not None:
            return load
        loads = (self.load(start, end, name) for name in self.at(end)["engines"])
        return max((load for load in loads if load is not None), default=None)

    def time_at_zero(self, start: int, end: int) -> float:
        def is_zero(before: Json, sample: Json) -> float:
            return 100 * (not any(window_load(before, sample, engine)
                                  for engine in ("", *sample["engines"])))
        return self.share(start, end, is_zero) or 0

    def asleep(self, start: int, end: int) -> float | None:
        return self.share(start, end, lambda before, sample: percent(
            before, sample, before.get("suspended_ns"), sample.get("suspended_ns")))

    def clock(self, start: int, end: int, while_busy: bool) -> float | None:
        """Return the mean clock in Hz, where known, weighted by time or by busy time."""
        weighted = [
            (sample["freq_hz"], part * ((sample["load_percent"] or 0) if while_busy else 1))
            for _, sample, part in self.pieces(start, end) if sample["freq_hz"]]
        total = sum(weight for _, weight in weighted)
        return sum(hz * weight for hz, weight in weighted) / total if total else None

    def sources(self, start: int, end: int) -> list[str]:
        return sorted({sample.get("busy_source") or "unknown"
                       for _, sample, _ in self.pieces(start, end)})


def percent(before: Json, sample: Json, first: int | None, last: int | None) -> float | None:
    if first is None or last is None:
        return None
    return float(100 * (last - first) / (sample["timestamp_ns"] - before["timestamp_ns"]))


def window_load(before: Json, sample: Json, engine: str) -> float | None:
    if before.get("unseen_ns") != sample.get("unseen_ns"):
        return None
    then, now = (line["engines"].get(engine, {}) if engine else line for line in (before, sample))
    load = percent(before, sample, then.get("busy_ns"), now.get("busy_ns"))
    return load and load / now.get("capacity", 1)
