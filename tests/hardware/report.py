# SPDX-License-Identifier: GPL-2.0-only
"""Build and format the report. Users publish it unedited, so it must hold nothing private."""

import os
import re
from typing import NamedTuple

from gpu import Gpu

PASS, FAIL, UNCHECKED = "ok", "FAIL", "unchecked"
EXIT_PASS, EXIT_FAIL, EXIT_CANNOT_RUN, EXIT_INCONCLUSIVE = range(4)
RESULTS = {EXIT_PASS: "PASS", EXIT_FAIL: "FAIL",
           EXIT_INCONCLUSIVE: "INCONCLUSIVE: nothing failed, but no witness confirms the load"}


class Row(NamedTuple):
    verdict: str
    check: str
    ours: str
    evidence: str


def between(low: float, high: float, unit: str) -> str:
    return f"{low:.0f}{unit}" if round(low) == round(high) else f"{low:.0f}-{high:.0f}{unit}"


def compare(check: str, ours: float, said: str, low: float, high: float, unit: str) -> Row:
    return Row(PASS if low <= ours <= high else FAIL, check, f"{ours:.1f}{unit}",
               f"{said}; allowed {between(low, high, unit)}")


def status(gpu: Gpu, rows: list[Row]) -> int:
    if any(row.verdict == FAIL for row in rows):
        return EXIT_FAIL
    needed = ("load",) if gpu.reports_load else ("clock", "used")
    confirmed = any(row.verdict == PASS and row.check.startswith(needed) for row in rows)
    return EXIT_PASS if confirmed else EXIT_INCONCLUSIVE


def render(gpu: Gpu, version: str, facts: list[str], rows: list[Row]) -> str:
    # Keep only the version number. The rest of the release often has its builder's name in it.
    release = re.split(r"[^\d.]", os.uname().release)[0]
    way = "the module" if (gpu.root / "sys/module/drm_telemetry").exists() else "the series"
    table = [Row("RESULT", "CHECK", "OURS", "WITNESS"), *rows]
    widths = [max(len(row[column]) for row in table) for column in range(3)]
    return "\n".join([
        f"{version}, Linux {release} on {os.uname().machine}, with {way}",
        f"{gpu.name}: {gpu.driver}, {gpu.model()}",
        "; ".join(facts),
        "",
        *(f"{row.verdict:{widths[0]}}  {row.check:{widths[1]}}  {row.ours:>{widths[2]}}  "
          f"{row.evidence}" for row in table),
        "",
        RESULTS[status(gpu, rows)],
    ])
