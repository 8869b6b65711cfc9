# SPDX-License-Identifier: GPL-2.0-only
"""Judge the clock, the memory and the sleep."""

from collections.abc import Iterator

from figures import Figures
from readings import Readings, Series
from report import UNCHECKED, Row, between, compare

MIB = 1 << 20
# The allowed ratios of drmtelem's clock to a witness's. devfreq may give an operating
# point's nominal rate (its label), and the real clock can be well below that.
LABELS, MEASURED = (0.8, 1.05), (0.9, 1.1)
LEAST_SLEEP, SLEEP_TOLERANCE, TIME_ASLEEP_TOLERANCE = 30, 15, 10


def typical_pair(ours: Figures, series: Series) -> tuple[float | None, float]:
    """Return drmtelem's clock and the witness's at one typical moment.

    Of the busiest third of the readings, that is the one with the median ratio of the two
    clocks. The others are ignored because a clock may be parked or gated between jobs, and the
    two need not agree then.
    """
    running = [(ours.at(reading.after), reading.value) for reading in series if reading.value]
    loads = sorted(sample["load_percent"] or 0 for sample, _ in running)
    pairs = sorted(((sample["freq_hz"], hz) for sample, hz in running if sample["freq_hz"] and
                    (sample["load_percent"] or 0) >= loads[len(loads) * 2 // 3]),
                   key=lambda pair: float(pair[0] / pair[1]))
    return pairs[len(pairs) // 2] if pairs else (None, max(reading.value for reading in series))


def clocks(ours: Figures, seen: Readings) -> Iterator[tuple[str, float | None, float]]:
    for key, series in seen.of("hz"):
        yield key.witness, *typical_pair(ours, series)
    for key, series in seen.of("hz_ms"):
        if (ms := seen.series[key._replace(quantity="ms")].step()) > 0:
            yield key.witness, ours.clock(*series.span(), while_busy=False), series.step() / ms
    for key, series in seen.of("cycles"):
        busy = seen.series.get(key._replace(quantity="engine"))
        if busy and busy.percent()[0] >= 10:
            yield (f"fdinfo's cycles of {key.part}", ours.clock(*series.span(), while_busy=True),
                   1e9 * series.step() / busy.step())


def judge_clock(ours: Figures, seen: Readings) -> list[Row]:
    rows = []
    for witness, our_hz, hz in clocks(ours, seen):
        low, high = LABELS if witness in ("cur_freq", "trans_stat") else MEASURED
        mhz = hz / 1e6
        said = f"{witness} {mhz:.0f}MHz"
        if our_hz is None:
            rows.append(Row(UNCHECKED, "clock", "unknown", said))
        elif hz:
            rows.append(compare("clock", our_hz / 1e6, said, low * mhz, high * mhz, "MHz"))
    our_hz = ours.clock(seen.start, seen.end, while_busy=False)
    return rows or [Row(UNCHECKED, "clock", f"{our_hz / 1e6:.1f}MHz" if our_hz else "unknown",
                        "no witness")]


def judge_memory(ours: Figures, seen: Readings) -> list[Row]:
    rows = []
    for figure, share, least_mib in ("used", 0.05, 16), ("total", 0, 1):
        for key, series in seen.of(f"{figure}_bytes"):
            check, mib = f"{figure} {key.part}", series.mean() / MIB
            said, slack = f"{key.witness} {mib:.0f}MiB", max(share * mib, least_mib)
            values = [ours.at(reading.after)["regions"].get(key.part, {}).get(key.quantity)
                      for reading in series]
            if None in values:
                rows.append(Row(UNCHECKED, check, "unknown", said))
            else:
                rows.append(compare(check, sum(values) / len(values) / MIB, said,
                                    max(mib - slack, 0), mib + slack, "MiB"))
    return rows or [Row(UNCHECKED, "memory", "-", "no witness")]


def time_asleep(seen: Readings) -> tuple[float, float]:
    """Return the bounds of the time asleep, in percent, of the core that slept least."""
    cores = [series.percent() for _, series in seen.of("asleep_ns", least=2)]
    low, high = min(cores, default=(0, 0))
    return min(low, 100), min(high, 100)


def judge_sleep(ours: Figures, watched: Readings, unwatched: Readings) -> list[Row]:
    (low, high), baseline = time_asleep(watched), time_asleep(unwatched)[0]
    said = f"runtime PM {baseline:.0f}% unwatched"
    row = compare("asleep, watched", high, said, max(baseline - SLEEP_TOLERANCE, 0), 100, "%")
    if baseline < LEAST_SLEEP:
        row = row._replace(verdict=UNCHECKED, evidence=f"{said}: something else keeps it awake")
    elif high < baseline - SLEEP_TOLERANCE and ours.load(watched.start, watched.end):
        row = row._replace(verdict=UNCHECKED, evidence=f"{said}, but it had work while watched")

    asleep = ours.asleep(watched.start, watched.end)
    if asleep is None or max(asleep, high) < LEAST_SLEEP:
        return [row]
    return [row, compare("time asleep", round(asleep, 1), f"runtime PM {between(low, high, '%')}",
                         max(low - TIME_ASLEEP_TOLERANCE, 0),
                         min(high + TIME_ASLEEP_TOLERANCE, 100), "%")]
