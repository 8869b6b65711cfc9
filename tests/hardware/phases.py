# SPDX-License-Identifier: GPL-2.0-only
"""Check one device in four phases: under load, idle, asleep while watched, asleep unwatched."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from children import Child, Monitor, start_load, wait_for
from fdinfo import Clients
from gpu import Gpu
from judge_load import LEAST_LOAD, claims, judge_idle, judge_load, stopwatch
from judge_state import judge_clock, judge_memory, judge_sleep
from readings import Readings
from report import UNCHECKED, Row
from sysfs import Sysfs

ROUNDS = 10  # how often the more expensive witnesses are read in each phase
SETTLE_S = 1


def say(gpu: Gpu, text: str) -> None:
    print(f"check-hardware: {gpu.name}: {text}", file=sys.stderr)


def observe(sysfs: Sysfs, seconds: float,
            going: Callable[[], bool] = lambda: True) -> tuple[Readings, Clients]:
    clients = Clients(sysfs.gpu)
    clients.find()
    seen = Readings()
    for round_ in range(ROUNDS + 1):
        while time.monotonic_ns() < seen.start + round_ * seconds * 1e9 / ROUNDS:
            # Read at random intervals, so that the readings cannot synchronise with the frames.
            time.sleep(0.02 + os.urandom(1)[0] / 5000)
            seen.take(sysfs.numbers)
        if not going():
            break
        for source in clients.counters, sysfs.numbers, sysfs.tables, sysfs.power:
            seen.take(source)
        if round_ % 3 == 2:
            clients.find()
    return seen, clients


def observe_sleep(sysfs: Sysfs, delay_s: float, seconds: float) -> Readings:
    wait_for(sysfs.asleep, min(2 * delay_s, 60) + 2)
    seen = Readings()
    seen.take(sysfs.power)
    time.sleep(seconds)
    seen.take(sysfs.power)
    return seen


def wait_for_work(gpu: Gpu, load: Child, monitor: Monitor, built_in: bool) -> None:
    """Wait until the load is running steadily.

    If a user's command never shows in drmtelem's figure, time out and carry on: that may be the
    very fault that the check should report.
    """
    def working() -> bool:
        if built_in:
            return len(load.lines()) > 3
        # A program does a little work as it starts, which is not yet its load.
        loads = [line.get("load_percent") or 0 for line in monitor.intervals()[earlier:]]
        return sum(1 for share in loads if share >= LEAST_LOAD or not gpu.reports_load) > 3

    earlier = len(monitor.intervals())
    wait_for(lambda: not load.running() or working())


def check(gpu: Gpu, command: list[str], seconds: float,
          scratch: Path) -> tuple[list[str], list[Row]]:
    """Returns some facts about the run, and the verdicts."""
    sysfs = Sysfs(gpu)
    delay_s = sysfs.autosuspend_s()
    with ExitStack() as stack:
        monitor = Monitor(gpu, scratch)
        stack.callback(monitor.stop)
        monitor.catch_up()

        say(gpu, "running the load")
        load = start_load(gpu, command, scratch)
        stack.callback(load.stop)
        wait_for_work(gpu, load, monitor, not command)
        busy, busy_clients = observe(sysfs, seconds, load.running)
        # Wait until draw.py has printed the batch that was in progress.
        printed = len(load.lines())
        wait_for(lambda: command or not load.running() or len(load.lines()) > printed, 5)
        if not load.running():
            raise load.failure(f"the load ended too soon, with status {load.process.returncode}; "
                               "it must run until it is stopped")
        load.stop()

        say(gpu, "leaving it idle; please do the same")
        time.sleep(SETTLE_S)
        idle, idle_clients = observe(sysfs, seconds)
        # The monitor started before the device went idle, so if it can keep the device
        # awake, that shows here.
        watched = None if delay_s is None else observe_sleep(sysfs, delay_s, seconds)
        monitor.catch_up()
    ours = monitor.figures()

    said = list(claims(gpu, ours, busy, busy_clients))
    if not command:
        said.append(stopwatch(load.lines(), busy.start, busy.end))
    rows = [*judge_load(ours, busy, said, idle), *judge_clock(ours, busy),
            *judge_memory(ours, busy), judge_idle(gpu, ours, idle, idle_clients)]
    if watched and delay_s is not None:
        rows += judge_sleep(ours, watched, observe_sleep(sysfs, delay_s, seconds))
    else:
        rows.append(Row(UNCHECKED, "asleep, watched", "-", "no witness: runtime PM is off"))

    facts = [f"busy source {' and '.join(ours.sources(busy.start, busy.end))}",
             f"{'own' if command else 'built-in'} load", f"{seconds:g} s a phase"]
    if resets := (ours.samples[-1].get("resets") or 0) - (ours.samples[0].get("resets") or 0):
        facts.append(f"GPU resets: {resets}")
    return facts, rows
