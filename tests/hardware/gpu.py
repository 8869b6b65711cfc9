# SPDX-License-Identifier: GPL-2.0-only
"""A device that drmtelem lists, and its paths in sysfs."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# In these DRM drivers, the clock and runtime PM belong to the GPU's cores and not to the
# DRM device's parent. Each maps to the platform driver of its cores.
CORE_DRIVERS = {"etnaviv": "etnaviv-gpu", "msm": "adreno", "rocket": "rocket"}


class CannotRun(Exception):
    """The check could not run. This does not mean that the figures are wrong."""


def read(path: Path) -> str:
    """Return the file's text, or "" on an error: some drivers refuse reads while asleep."""
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def read_number(path: Path) -> int | None:
    text = read(path)
    return int(text) if text.removeprefix("-").isdecimal() else None


class Gpu:
    def __init__(self, line: Json, root: Path = Path("/")) -> None:
        self.root = root
        self.name: str = line["device"]
        self.driver: str = line["driver"] or "unknown"
        self.reports_load: bool = line["reports_load"]
        self.nodes = {
            kind: f"/dev/{prefix}{line[kind + '_minor']}"
            for kind, prefix in
            (("primary", "dri/card"), ("render", "dri/renderD"), ("accel", "accel/accel"))
            if line[kind + "_minor"] is not None
        }
        self.sysfs = root / "sys/class" / ("accel" if "accel" in self.nodes else "drm") / self.name
        self.parent = self.sysfs / "device"
        self.cores = [self.parent]
        if self.driver in CORE_DRIVERS:
            bound = root / "sys/bus/platform/drivers" / CORE_DRIVERS[self.driver]
            self.cores = sorted(link.parent for link in bound.glob("*/driver")) or self.cores

    def model(self) -> str:
        """Return the chip's PCI id or device tree name. Neither identifies the machine."""
        vendor, device = read(self.parent / "vendor"), read(self.parent / "device")
        if vendor and device:
            return f"{vendor}:{device}".replace("0x", "")
        return read(self.cores[0] / "of_node/compatible").split("\0")[0] or "unknown model"


def drmtelem(*args: str) -> str:
    result = subprocess.run(["drmtelem", *args], capture_output=True, text=True, check=False)
    if result.returncode:
        raise CannotRun(result.stderr.strip())
    return result.stdout


def find_gpus(selector: str | None) -> list[Gpu]:
    lines = drmtelem("list", "--json", *(["-d", selector] if selector else [])).splitlines()
    if not lines:
        raise CannotRun("no device reports telemetry; 'drmtelem list' says why")
    return [Gpu(json.loads(line)) for line in lines]
