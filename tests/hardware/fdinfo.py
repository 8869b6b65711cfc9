# SPDX-License-Identifier: GPL-2.0-only
"""Add up the per-client counters in /proc/PID/fdinfo. Reading them wakes an xe GPU.

This shares no code with 'drmtelem clients', because a witness has to be independent.
"""

import os
import re
from pathlib import Path

from gpu import Gpu, read
from readings import Key, Values

LINE = re.compile(r"^drm-(engine-capacity|engine|cycles|total-cycles)-(\S+):\s*(\d+)", re.M)
INITIAL_PID_NAMESPACE = "pid:[4026531836]"


class Clients:
    def __init__(self, gpu: Gpu) -> None:
        self.proc, self.nodes = gpu.root / "proc", set(gpu.nodes.values())
        self.files: list[Path] = []
        self.last: dict[tuple[str, Key], int] = {}
        self.totals: dict[Key, float] = {}
        self.first = True
        self.present: set[str] = set()
        self.any_open = self.some_left = False
        self.some_hidden = link(f"{self.proc}/self/ns/pid") != INITIAL_PID_NAMESPACE

    def find(self) -> None:
        self.files = []
        for pid in filter(str.isdecimal, os.listdir(self.proc)):
            try:
                self.files += [self.proc / pid / "fdinfo" / fd
                               for fd in os.listdir(f"{self.proc}/{pid}/fd")
                               if link(f"{self.proc}/{pid}/fd/{fd}") in self.nodes]
            except PermissionError:
                self.some_hidden = True
            except OSError:
                pass  # The process has just exited.
        self.some_hidden |= not (self.proc / "1").exists()
        self.any_open |= bool(self.files)

    def counters(self) -> Values:
        """Return the work of all clients since the first call, including those that exited."""
        before, self.present = self.present, set()
        for text in map(read, self.files):
            client = re.search(r"^drm-client-id:\s*(\d+)", text, re.M)
            if client:
                self.present.add(client[1])
                for quantity, engine, number in LINE.findall(text):
                    self._add(client[1], Key(quantity, "fdinfo", engine), int(number))
        self.first = False
        self.some_left |= not before <= self.present
        return iter(self.totals.items())

    def _add(self, client: str, key: Key, number: int) -> None:
        if key.quantity in ("engine-capacity", "total-cycles"):
            self.totals[key] = number
            return
        # Count only what exceeds the highest value so far: a counter may go backwards for a
        # while, and several descriptors may show the same counter.
        last = self.last.get((client, key), number if self.first else 0)
        self.last[client, key] = max(number, last)
        self.totals[key] = self.totals.get(key, 0) + max(number - last, 0)


def link(path: str) -> str:
    try:
        return os.readlink(path)
    except OSError:
        return ""
