# SPDX-License-Identifier: GPL-2.0-only
"""Judge the load, while the device works and while it is idle. All figures are in percent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fdinfo import Clients
from figures import Figures
from gpu import Gpu
from readings import Key, Readings
from report import FAIL, PASS, UNCHECKED, Row, between, compare

# For each busy source: how many percentage points drmtelem's load may be below and above
# the time that the hardware really ran.
TOLERANCES = {"counter": (5, 5), "jobs": (5, 10), "queued": (5, 100), "sampled": (15, 15)}
# These drivers' fdinfo adds up jobs that wait or run at the same time, so it can overstate
# the load by up to this factor.
OVERLAPS = {"amdgpu": 2, "panfrost": 2, "panthor": 3}
LEAST_LOAD, MOST_IDLE = 10, 1
AWAKE = "runtime PM has it awake"


class Claim(NamedTuple):
    """A witness's statement that an engine's load, or the device's, was between low and high."""
    witness: str
    engine: str
    span: tuple[int, int]
    low: float
    high: float
    slack: float = 0
    counts_waiting: bool = False  # includes waiting, so it also bounds a "queued" load
    misses_others: bool = False  # blind to other clients; the idle phase estimates their load
    at_least: bool = False  # only a lower bound: an unknown amount of work was missed

    def allowed(self, ours: Figures) -> tuple[float, float]:
        limits = [TOLERANCES.get(source, TOLERANCES["jobs"]) for source in ours.sources(*self.span)]
        below, above = max(limit[0] for limit in limits), max(limit[1] for limit in limits)
        high = self.high + self.slack + (below if self.counts_waiting else above)
        return max(self.low - self.slack - below, 0), 100 if self.at_least else high


def fdinfo_claims(gpu: Gpu, ours: Figures, seen: Readings, clients: Clients) -> Iterator[Claim]:
    shares = {key.part: (series.span(), series.percent()) for key, series in seen.of("engine")}
    for key, ticks in seen.of("total-cycles"):
        if (cycles := seen.series.get(key._replace(quantity="cycles"))) and ticks.step() > 0:
            shares[key.part] = ticks.span(), (100 * cycles.step() / ticks.step(),) * 2

    for engine, (span, (low, high)) in shares.items():
        engines = ours.at(span[1])["engines"]
        # amdgpu's fdinfo gives no capacity, though it sums over the units.
        units = engines.get(engine, {}).get("capacity", 1) if gpu.driver == "amdgpu" else 1
        if stated := seen.series.get(Key("engine-capacity", "fdinfo", engine)):
            units = stated[-1].value or 1
        # If fdinfo has one engine and drmtelem has none, compare it with the device's load.
        name = "" if len(shares) == 1 and not engines else engine
        yield Claim("fdinfo", name, span, min(low / units, 100) / OVERLAPS.get(gpu.driver, 1),
                    min(high / units, 100), misses_others=clients.some_hidden,
                    at_least=clients.some_left)


def claims(gpu: Gpu, ours: Figures, seen: Readings, clients: Clients) -> Iterator[Claim]:
    # The load is "sampled" when work bypasses the scheduler, and fdinfo misses that work too.
    if "sampled" not in ours.sources(seen.start, seen.end):
        yield from fdinfo_claims(gpu, ours, seen, clients)
    for key, series in seen.of("busy_ns"):
        yield Claim(key.witness, key.part, series.span(), *series.percent(), counts_waiting=True)
    for key, series in seen.of("percent"):
        # gpu_busy_percent covers only the shaders, but video and copies also make the
        # device busy. So allow for the load of the other engines.
        rest = sum(ours.load(*series.span(), name) or 0 for name in ours.at(seen.end)["engines"]
                   if name not in ("gfx", "compute"))
        yield Claim(key.witness, "", series.span(), series.mean(), series.mean() + rest, slack=10)


def stopwatch(lines: list[str], start: int, end: int) -> Claim:
    """Make a claim from draw.py's output.

    The device was busy for at least the time that draw.py waited for it, and at most the time
    from the start of each batch to its end.
    """
    batches = [[min(max(int(word), start), end) for word in line.split()]
               for line in lines if re.fullmatch(r"\d+ \d+ \d+", line)]
    waited, drew = (100 * sum(batch[2] - batch[since] for batch in batches) / (end - start)
                    for since in (1, 0))
    return Claim("the load's own timing", "", (start, end), waited, drew, slack=5,
                 counts_waiting=True, misses_others=True)


def judge_load(ours: Figures, seen: Readings, said: list[Claim], idle: Readings) -> list[Row]:
    rows = []
    for claim in said:
        check, load = f"load {claim.engine}".strip(), ours.load(*claim.span, claim.engine)
        evidence = f"{claim.witness} {between(claim.low, claim.high, '%')}"
        # Agreement on a load near zero proves nothing.
        if max(claim.high, load or 0) < LEAST_LOAD:
            continue
        if load is None:
            rows.append(Row(UNCHECKED, check, "unknown", evidence))
            continue
        low, high = claim.allowed(ours)
        if claim.misses_others:
            high += ours.load(idle.start, idle.end, claim.engine) or 0
            evidence += ", without other users" if claim.witness == "fdinfo" else ""
        row = compare(check, round(load, 1), evidence, low, min(high, 100), "%")
        if row.verdict == PASS and not low:
            row = row._replace(verdict=UNCHECKED, evidence=f"{evidence}: too light to tell")
        rows.append(row)

    load = ours.load(seen.start, seen.end)
    return rows or [Row(UNCHECKED, "load", "unknown" if load is None else f"{load:.1f}%",
                        f"the load kept it under {LEAST_LOAD}% busy" if said else "no witness")]


def ceilings(gpu: Gpu, ours: Figures, seen: Readings, clients: Clients) -> list[Claim]:
    """Return an upper bound on the device's load from each witness that sees all work."""
    span, sums = (seen.start, seen.end), dict[str, Claim]()
    for claim in claims(gpu, ours, seen, clients):
        if not claim.misses_others and not claim.at_least:
            high = claim.high + (sums[claim.witness].high if claim.witness in sums else 0)
            sums[claim.witness] = claim._replace(high=high)
    found = list(sums.values())
    if not clients.some_hidden and not clients.any_open:
        found.append(Claim("no process has it open:", "", span, 0, 0))
    if awake := [100 - series.percent()[0] for _, series in seen.of("asleep_ns")]:
        found.append(Claim(AWAKE, "", span, 0, max(sum(awake), 0), 1, counts_waiting=True))
    return found


def judge_idle(gpu: Gpu, ours: Figures, seen: Readings, clients: Clients) -> Row:
    load = ours.load(seen.start, seen.end)
    if load is None:
        return Row(UNCHECKED, "idle", "unknown", "no figure to check")
    at_zero = ours.time_at_zero(seen.start, seen.end)
    if load <= MOST_IDLE and at_zero >= 50:
        return Row(PASS, "idle", f"{load:.1f}%",
                   f"the load has ended; exactly 0 for {at_zero:.0f}% of the time")

    found = sorted(ceilings(gpu, ours, seen, clients), key=lambda claim: claim.high)
    for claim in found:
        if claim.high + claim.slack == 0 or load > claim.allowed(ours)[1]:
            return Row(FAIL, "idle", f"{load:.1f}%", f"{claim.witness} {claim.high:.1f}%")
    if found and found[0].witness != AWAKE:
        why = f"not idle: {found[0].witness} {found[0].high:.1f}%"
    else:
        why = "no witness of what else ran" + ("; try as root" if clients.some_hidden else "")
    return Row(UNCHECKED, "idle", f"{load:.1f}%", why)
