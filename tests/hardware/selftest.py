# SPDX-License-Identifier: GPL-2.0-only
"""Test the check's verdicts on fake machines, whose files are laid out like the real drivers'."""

import os
import unittest
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from children import Child, wait_for
from fdinfo import INITIAL_PID_NAMESPACE, Clients
from figures import Figures
from gpu import CannotRun, Gpu, Json, read
from judge_load import claims, judge_idle, judge_load, stopwatch
from judge_state import judge_clock, judge_memory, judge_sleep
from readings import Readings
from report import EXIT_FAIL, EXIT_INCONCLUSIVE, EXIT_PASS, FAIL, PASS, UNCHECKED, Row
from report import render, status
from sysfs import Sysfs

S, MIB = 10**9, 1 << 20
NODE, CLIENT = "sys/class/drm/card0/", "proc/7/fdinfo/3"
DEVICE = NODE + "device/"
ASLEEP = DEVICE + "power/runtime_suspended_time"

# The files' contents at each second
Files = Callable[[int], dict[str, object]]


def fdinfo(lines: str, client: int = 1) -> str:
    return f"pos:\t0\ndrm-driver:\tany\ndrm-client-id:\t{client}\n{lines}\n"


class Machine:
    """Ten seconds of a machine's files, read as the check reads them."""

    def __init__(self, driver: str, files: Files, hidden: bool = False) -> None:
        accel = driver == "intel_vpu"
        with TemporaryDirectory() as scratch:
            root = Path(scratch)
            write(root, {"proc/1/comm": "init", **files(0)})
            self.gpu = Gpu({"device": "accel0" if accel else "card0", "driver": driver,
                            "reports_load": True, "primary_minor": None if accel else 0,
                            "render_minor": None if accel else 128,
                            "accel_minor": 0 if accel else None}, root)
            (root / "proc/self/ns").mkdir(parents=True)
            (root / "proc/self/ns/pid").symlink_to("pid:[1]" if hidden else INITIAL_PID_NAMESPACE)
            self.sysfs, self.clients, second = Sysfs(self.gpu), Clients(self.gpu), 0
            self.seen = Readings(lambda: second * S)
            for second in range(11):
                write(root, files(second))
                self.clients.find()
                for source in (self.sysfs.numbers, self.sysfs.tables, self.sysfs.power,
                               self.clients.counters):
                    self.seen.take(source)
            self.autosuspend_s, self.model = self.sysfs.autosuspend_s(), self.gpu.model()

    def load(self, ours: Figures) -> list[Row]:
        said = list(claims(self.gpu, ours, self.seen, self.clients))
        return judge_load(ours, self.seen, said, Readings(lambda: 0))

    def idle(self, ours: Figures) -> list[Row]:
        return [judge_idle(self.gpu, ours, self.seen, self.clients)]

    def clock(self, mhz: float | None) -> list[Row]:
        return judge_clock(figures(40, mhz=mhz), self.seen)


def write(root: Path, files: dict[str, object]) -> None:
    """Write the files. An fdinfo file also gets its link in fd/, unless its content is None."""
    for name, content in files.items():
        path, descriptor = root / name, root / name.replace("/fdinfo/", "/fd/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
        if descriptor != path:
            descriptor.parent.mkdir(exist_ok=True)
            descriptor.unlink(missing_ok=True)
            if content is not None:
                descriptor.symlink_to("/dev/dri/renderD128")


def figures(load: float | None, source: str = "jobs", mhz: float | None = None, asleep: int = 0,
            unseen: int = 0, regions: Json | None = None, **engines: tuple[int, int]) -> Figures:
    """Return drmtelem's figures for the same ten seconds. Each engine is (load, capacity)."""
    return Figures({
        "timestamp_ns": t * S, "busy_source": source, "load_percent": load,
        "busy_ns": load and t * S * load / 100, "freq_hz": mhz and mhz * 1e6,
        "suspended_ns": t * S * asleep / 100, "unseen_ns": t * unseen, "regions": regions or {},
        "engines": {name: {"busy_ns": t * S * units * busy / 100, "capacity": units}
                    for name, (busy, units) in engines.items()},
    } for t in range(11))


class Case(unittest.TestCase):
    def gives(self, rows: list[Row], *verdicts: str) -> None:
        self.assertEqual(tuple(row.verdict for row in rows), verdicts, rows)

    def has_clock(self, machine: Machine, mhz: int, witnesses: int = 1) -> None:
        self.gives(machine.clock(mhz), *[PASS] * witnesses)
        self.gives(machine.clock(mhz * 1.18), *[FAIL] * witnesses)
        self.gives(machine.clock(mhz * 0.75), *[FAIL] * witnesses)
        self.gives(machine.clock(None), *[UNCHECKED] * witnesses)


class Drivers(Case):
    def test_amdgpu(self) -> None:
        machine = Machine("amdgpu", lambda t: {
            DEVICE + "gpu_busy_percent": 40, DEVICE + "hwmon/hwmon3/freq1_input": 2100000000,
            DEVICE + "mem_info_vram_used": 900 * MIB, DEVICE + "mem_info_vram_total": 8192 * MIB,
            CLIENT: fdinfo(f"drm-engine-gfx:\t{t * S * 7 // 10} ns\n"
                           f"drm-engine-dma:\t{t * S // 5} ns")})
        # amdgpu's fdinfo counts the time twice while a ring has two jobs, and gives no capacity.
        self.gives(machine.load(figures(40, gfx=(40, 1), dma=(10, 2))), PASS, UNCHECKED, PASS)
        self.gives(machine.load(figures(90, gfx=(90, 1), dma=(10, 2))), FAIL, UNCHECKED, FAIL)
        self.gives(machine.load(figures(20, gfx=(20, 1), dma=(25, 2))), FAIL, FAIL, FAIL)
        self.gives(machine.load(figures(60, "sampled")), PASS)
        self.gives(machine.load(figures(0, "sampled")), FAIL)
        self.gives(machine.load(figures(0, unseen=1, gfx=(0, 1))), *[UNCHECKED] * 3)
        self.has_clock(machine, 2100)
        for used, total, verdict in (910, 8192, PASS), (1000, 8000, FAIL):
            ours = figures(0, regions={"vram": {"used_bytes": used * MIB,
                                                "total_bytes": total * MIB}})
            self.gives(judge_memory(ours, machine.seen), verdict, verdict)
        self.gives(judge_memory(figures(0), machine.seen), UNCHECKED, UNCHECKED)

    def test_i915(self) -> None:
        machine = Machine("i915", lambda t: {
            NODE + "gt/gt0/rps_act_freq_mhz": t % 2 * 1300, NODE + "gt/gt1/rps_act_freq_mhz": 100,
            CLIENT: fdinfo(f"drm-engine-render:\t0 ns\ndrm-engine-video:\t{t * S} ns\n"
                           "drm-engine-capacity-video:\t2")})
        self.gives(machine.load(figures(None, "counter", render=(0, 1), video=(52, 2))), PASS)
        self.gives(machine.load(figures(None, "counter", render=(0, 1), video=(57, 2))), FAIL)
        self.gives(machine.load(figures(None, "counter", render=(50, 1), video=(0, 2))), FAIL, FAIL)
        self.has_clock(machine, 1300)

    def test_xe(self) -> None:
        machine = Machine("xe", lambda t: {
            DEVICE + "tile0/gt0/freq0/act_freq": 1950,
            CLIENT: fdinfo(f"drm-cycles-ccs:\t{t * 1600}\ndrm-total-cycles-ccs:\t{77 + t * 1000}\n"
                           "drm-engine-capacity-ccs:\t4")})
        for load, verdict in (30, FAIL), (40, PASS), (90, PASS):
            self.gives(machine.load(figures(load, "queued", ccs=(load, 4))), verdict)
        self.has_clock(machine, 1950)

    def test_ivpu(self) -> None:
        machine = Machine("intel_vpu", lambda t: {
            "sys/class/accel/accel0/device/npu_busy_time_us": 5 + t * 400_000,
            "sys/class/accel/accel0/device/freq/current_freq": 1400})
        for load, verdict in (30, FAIL), (40, PASS), (50, FAIL):
            self.gives(machine.load(figures(load, "queued")), verdict)
        self.has_clock(machine, 1400)

    def test_v3d(self) -> None:
        machine = Machine("v3d", lambda t: {
            DEVICE + "gpu_stats": "queue\ttimestamp\tjobs\truntime\n"
            f"bin\t{t * S}\t{t}\t{t * S // 5}\ncache_clean\t{t * S}\t0\t0",
            CLIENT: fdinfo(f"drm-engine-bin: \t{t * S // 5} ns\nv3d-jobs-bin: \t{t} jobs")})
        self.gives(machine.load(figures(20, bin=(20, 1), cache_clean=(0, 1))), PASS, PASS)
        self.gives(machine.load(figures(20, bin=(40, 1), cache_clean=(0, 1))), FAIL, FAIL)

    def test_panthor_whose_real_clock_is_below_its_label(self) -> None:
        machine = Machine("panthor", lambda t: {
            DEVICE + "devfreq/fb000000.gpu/cur_freq": 1000000000,
            DEVICE + "devfreq/fb000000.gpu/trans_stat": "     From  :   To\n"
            "           : 3000000001000000000   time(ms)\n"
            "  300000000:         0         1      5000\n"
            f"*1000000000:         0         0{t * 1000:10}\nTotal transition : 1",
            CLIENT: fdinfo(f"drm-engine-panthor:\t{t * S // 2} ns\n"
                           f"drm-cycles-panthor:\t{t * 425_000_000}")})
        self.gives(machine.clock(850), PASS, PASS, PASS)
        self.gives(machine.clock(1000), PASS, PASS, FAIL)
        self.gives(machine.clock(300), FAIL, FAIL, FAIL)
        self.gives(machine.load(figures(50, "queued")), PASS)

    def test_msm_whose_gpu_is_not_its_parent(self) -> None:
        core = "sys/bus/platform/drivers/adreno/3d00000.gpu/"
        machine = Machine("msm", lambda t: {
            core + "driver": "", core + "devfreq/3d00000.gpu/cur_freq": 600000000,
            core + "of_node/compatible": "qcom,adreno-635.0\0qcom,adreno\0",
            core + "power/control": "auto", core + "power/autosuspend_delay_ms": 66,
            DEVICE + "power/control": "on"})
        self.has_clock(machine, 600)
        self.assertEqual((machine.autosuspend_s, machine.model), (0.066, "qcom,adreno-635.0"))


class Verdicts(Case):
    def test_no_witness_is_no_pass(self) -> None:
        machine, ours = Machine("virtio_gpu", lambda t: {}), figures(40, mhz=500)
        rows = machine.load(ours) + machine.clock(500) + judge_memory(ours, machine.seen)
        self.gives(rows, *[UNCHECKED] * 3)
        self.assertIsNone(machine.autosuspend_s)
        self.assertEqual(status(machine.gpu, rows + machine.idle(figures(0))), EXIT_INCONCLUSIVE)
        for verdict, expected in (PASS, EXIT_PASS), (FAIL, EXIT_FAIL):
            self.assertEqual(status(machine.gpu, [*rows, Row(verdict, "load", "", "")]), expected)

    def test_a_load_that_missed_the_device_is_no_pass(self) -> None:
        machine = Machine("msm", lambda t: {CLIENT: fdinfo("drm-engine-gpu:\t0 ns")})
        self.gives(machine.load(figures(0)), UNCHECKED)

    def test_clients_that_come_go_and_share_a_descriptor(self) -> None:
        def client(number: int, seconds: int) -> str:
            return fdinfo(f"drm-engine-gpu:\t{seconds * S // 2} ns", number)

        machine = Machine("msm", lambda t: {
            CLIENT: client(1, 900 + t) if t <= 5 else None,
            **{f"proc/{pid}/fdinfo/4": client(2, t - 5) if t > 5 else None for pid in (8, 9)}})
        # The last work of the client that exited is unknown, so there is no upper bound.
        self.assertEqual(machine.load(figures(50))[0].evidence, "fdinfo 50%; allowed 45-100%")

    def test_the_loads_own_timing(self) -> None:
        lines = [f"{t * S} {t * S + S // 10} {t * S + S // 2}" for t in range(-3, 13)]
        seen = Machine("virtio_gpu", lambda t: {}).seen
        for load, verdict in (25, FAIL), (45, PASS), (65, FAIL):
            self.gives(judge_load(figures(load, "queued"), seen, [stopwatch(lines, 0, 10 * S)],
                                  Readings(lambda: 0)), verdict)

    def test_idle(self) -> None:
        def desktop(percent: int, hidden: bool = False) -> Machine:
            return Machine("msm", lambda t: {
                CLIENT: fdinfo(f"drm-engine-gpu:\t{t * S * percent // 100} ns")}, hidden)

        self.gives(desktop(0).idle(figures(0)), PASS)
        self.gives(desktop(0).idle(figures(0.5)), FAIL)
        self.gives(desktop(8).idle(figures(9)), UNCHECKED)
        self.gives(desktop(8).idle(figures(100)), FAIL)
        self.gives(desktop(0, hidden=True).idle(figures(9)), UNCHECKED)
        self.gives(Machine("lima", lambda t: {CLIENT: ""}).idle(figures(9)), UNCHECKED)
        self.gives(Machine("lima", lambda t: {}).idle(figures(9)), FAIL)
        self.gives(Machine("lima", lambda t: {ASLEEP: t * 900}, True).idle(figures(9)), UNCHECKED)
        self.gives(Machine("lima", lambda t: {ASLEEP: t * 900}, True).idle(figures(50)), FAIL)

    def test_sleep(self) -> None:
        def slept(percent: int) -> Readings:
            return Machine("xe", lambda t: {ASLEEP: t * 10 * percent}).seen

        self.gives(judge_sleep(figures(0, asleep=95), slept(95), slept(100)), PASS, PASS)
        self.gives(judge_sleep(figures(0, asleep=0), slept(95), slept(100)), PASS, FAIL)
        self.gives(judge_sleep(figures(0), slept(0), slept(100)), FAIL)
        self.gives(judge_sleep(figures(3), slept(0), slept(100)), UNCHECKED)
        self.gives(judge_sleep(figures(0), slept(0), slept(0)), UNCHECKED)

    def test_the_report_names_nobody(self) -> None:
        gpu = Machine("xe", lambda t: {}).gpu
        name = os.uname_result(("Linux", "alices-pc", "6.12.9-alice", "#1 alice", "x86_64"))
        with patch("os.uname", return_value=name):
            text = render(gpu, "drmtelem", [], [])
        self.assertIn("Linux 6.12.9 on x86_64", text)
        self.assertNotRegex(text, "alice|/")


class Children(unittest.TestCase):
    def test_a_load_is_stopped_with_all_that_it_started(self) -> None:
        with TemporaryDirectory() as scratch:
            load = Child(["sh", "-c", "sleep 600 & echo $!; wait"], Path(scratch, "load"))
            self.assertTrue(wait_for(load.lines))
            load.stop()
            self.assertFalse(read(Path("/proc", load.lines()[0], "cmdline")))
            self.assertRaises(CannotRun, Child, [f"{scratch}/absent"], Path(scratch, "load"))


if __name__ == "__main__":
    unittest.main()
