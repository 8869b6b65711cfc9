#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A device with a gauge, as a subscriber sees it. KUnit has the cases without a subscriber.
# shellcheck disable=SC2016,SC2154

load helpers

@test "a subscriber sees counted work, then the gauge's load, then an idle GPU" {
	sim_add gpu source=counter busy_source=jobs gauge=100 "${SATURATED[@]}"
	watch_to windows
	wait_until last_line \
		'.busy_source == "jobs" and .load_percent == 100 and .freq_hz == 1e9' windows

	sim_set gpu job_us=0 unseen=1
	wait_until last_line '.busy_source == "sampled" and .load_percent == 100' windows
	sim_set gpu gauge=37
	wait_until last_line \
		'.busy_source == "sampled" and (.load_percent - 37 | fabs) < 0.01' windows

	sim_set gpu unseen=0
	wait_until last_line \
		'.busy_source == "jobs" and .load_percent == 0 and .freq_hz == null' windows
	check 'all(.busy_cycles == null)' windows
}

@test "a GPU that is watched through its gauge still goes to sleep, and is sampled as it wakes" {
	sim_add gpu source=counter gauge=60 unseen=1
	watch_to windows
	wait_until last_line '(.load_percent // 0) - 60 | fabs < 0.01' windows

	sim_set gpu autosuspend_ms=200
	wait_until reads suspended "$(sim_sysfs gpu)/power/runtime_status"
	wait_until last_line .suspended windows

	sim_set gpu gauge=80 autosuspend_ms=-1
	wait_until last_line '(.load_percent // 0) - 80 | fabs < 0.01' windows
}
