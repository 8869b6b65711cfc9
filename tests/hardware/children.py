# SPDX-License-Identifier: GPL-2.0-only
"""The processes that the check starts: drmtelem as a monitor, and the load."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from figures import Figures
from gpu import CannotRun, Gpu, Json, read

PATIENCE_S = 60


def wait_for(condition: Callable[[], object], seconds: float = PATIENCE_S) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


class Child:
    """A process group. Its output goes to files, so that it never blocks on a full pipe."""

    def __init__(self, command: list[str], output: Path) -> None:
        self.output, self.errors = output, output.with_suffix(".err")
        with self.output.open("w") as out, self.errors.open("w") as err:
            try:
                # stdin is a pipe, not /dev/null: glmark2 exits as soon as stdin is readable.
                self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out,
                                                stderr=err, start_new_session=True)
            except OSError as error:
                raise CannotRun(f"cannot run {command[0]}: {error.strerror}") from error

    def running(self) -> bool:
        return self.process.poll() is None

    def lines(self) -> list[str]:
        return self.output.read_text(errors="replace").split("\n")[:-1]

    def failure(self, what: str) -> CannotRun:
        said = read(self.errors).splitlines() or self.lines()
        return CannotRun("\n".join([what, *said[-5:]]))

    def stop(self) -> None:
        def gone(number: int) -> bool:
            self.process.poll()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)
                return False
            return True

        if self.process.stdin and not self.process.stdin.closed:
            self.process.stdin.close()
            if not gone(signal.SIGTERM) and not wait_for(lambda: gone(0), 5):
                gone(signal.SIGKILL)


def start_load(gpu: Gpu, command: list[str], scratch: Path) -> Child:
    if not command:
        if "render" not in gpu.nodes:
            raise CannotRun("it cannot run OpenGL, so name a load for it")
        command = [sys.executable, str(Path(__file__).with_name("draw.py")), gpu.nodes["render"]]
    return Child(command, scratch / "load")


class Monitor:
    """Runs drmtelem watch twice: one subscribes to every window, and one queries every 200 ms."""

    def __init__(self, gpu: Gpu, scratch: Path) -> None:
        watch = ["drmtelem", "watch", "--json", "-d", gpu.name]
        self.asker = Child([*watch, "--interval", "200ms"], scratch / "asked")
        self.subscriber = Child(watch, scratch / "windows")

    def intervals(self) -> list[Json]:
        for child in self.asker, self.subscriber:
            if not child.running():
                raise child.failure("drmtelem stopped")
        lines: list[Json] = [json.loads(line) for line in self.asker.lines()]
        if any(line["type"] == "removed" for line in lines):
            raise CannotRun("the device was removed")
        return lines

    def catch_up(self) -> None:
        """Wait for a window that ends after this moment."""
        now = time.monotonic_ns()
        if not wait_for(lambda: any(line["timestamp_ns"] > now for line in self.intervals())):
            raise CannotRun("drmtelem gives no samples of the present")

    def figures(self) -> Figures:
        # If both have a sample with the same timestamp, the subscriber's wins: its load
        # covers that window alone.
        lines = map(json.loads, self.asker.lines() + self.subscriber.lines())
        return Figures(line for line in lines if line["type"] == "sample" and line["window_ns"])

    def stop(self) -> None:
        self.asker.stop()
        self.subscriber.stop()
