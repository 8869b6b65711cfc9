# SPDX-License-Identifier: GPL-2.0-only
"""Read the witnesses in sysfs. Only power() is sure not to wake the device or delay its sleep."""

import re

from gpu import Gpu, read, read_number
from readings import Key, Values

MHZ = 1_000_000

# For each driver: the witness, its path under the DRM node, and the factor to our unit.
FILES: dict[str, list[tuple[Key, str, int]]] = {
    "amdgpu": [
        (Key("percent", "gpu_busy_percent"), "device/gpu_busy_percent", 1),
        (Key("hz", "freq1_input"), "device/hwmon/hwmon*/freq1_input", 1),
        *((Key(f"{figure}_bytes", "mem_info", region), f"device/mem_info_{region}_{figure}", 1)
          for region in ("vram", "gtt") for figure in ("used", "total")),
    ],
    # Not the card's gt_act_freq_mhz: that is the highest of all GTs, and drmtelem reports GT 0.
    "i915": [(Key("hz", "act_freq"), "gt/gt0/rps_act_freq_mhz", MHZ)],
    "intel_vpu": [
        (Key("busy_ns", "npu_busy_time_us"), "device/npu_busy_time_us", 1000),
        (Key("hz", "current_freq"), "device/freq/current_freq", MHZ),
    ],
    "xe": [(Key("hz", "act_freq"), "device/tile0/gt0/freq0/act_freq", MHZ)],
}


class Sysfs:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.files = [(key, path, unit) for key, pattern, unit in FILES.get(gpu.driver, [])
                      for path in gpu.sysfs.glob(pattern)]
        self.devfreq = next(gpu.cores[0].glob("devfreq/*"), None)
        if self.devfreq:
            self.files.append((Key("hz", "cur_freq"), self.devfreq / "cur_freq", 1))

    def numbers(self) -> Values:
        for key, path, unit in self.files:
            if (number := read_number(path)) is not None:
                yield key, number * unit

    def tables(self) -> Values:
        if self.gpu.driver == "v3d":
            stats = read(self.gpu.parent / "gpu_stats")
            for queue, runtime in re.findall(r"^(\w+)\t\d+\t\d+\t(\d+)$", stats, re.M):
                yield Key("busy_ns", "gpu_stats", queue), int(runtime)
        # msm lowers an idle GPU's clock without telling devfreq, so its trans_stat is wrong.
        if self.devfreq and self.gpu.driver != "msm":
            rows = re.findall(r"^[* ] *(\d+):.* (\d+)$", read(self.devfreq / "trans_stat"), re.M)
            if rows:
                yield Key("ms", "trans_stat"), sum(int(ms) for _, ms in rows)
                yield Key("hz_ms", "trans_stat"), sum(int(hz) * int(ms) for hz, ms in rows)

    def power(self) -> Values:
        for index, core in enumerate(self.gpu.cores):
            if (ms := read_number(core / "power/runtime_suspended_time")) is not None:
                yield Key("asleep_ns", "runtime PM", str(index)), ms * 1_000_000

    def _power_files(self, name: str) -> list[str]:
        return [read(core / "power" / name) for core in self.gpu.cores]

    def asleep(self) -> bool:
        return set(self._power_files("runtime_status")) == {"suspended"}

    def autosuspend_s(self) -> float | None:
        """How long the device waits before it sleeps, or None if it never does."""
        delays = [int(text or 0) for text in self._power_files("autosuspend_delay_ms")]
        if (min(delays) < 0 or set(self._power_files("control")) != {"auto"} or
                {"unsupported", "error"} & set(self._power_files("runtime_status"))):
            return None
        return max(delays) / 1000
