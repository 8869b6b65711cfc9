#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# bats file_tags=plain

load helpers
load ../perfetto

@test "a live trace has the device's load, on a clock that lines up with BOOTTIME" {
	local before after

	sim_add a job_us=10000 engines/render/job_us=10000 regions/vram/used_bytes=4096
	read -r before _ </proc/uptime
	drmtelem perfetto --duration 1s -o gpu.pftrace
	read -r after _ </proc/uptime

	decode gpu.pftrace >values
	# shellcheck disable=SC2016
	check 'def counter($name): map(select(.track == $card + " " + $name) | .value) | unique;
		(counter("load (%)", "render engine load (%)") | .[-1] | near(100; 0.5)),
		counter("vram used (bytes)") == [4096], (counter("frequency (Hz)") | .[0] >= 2e8),
		(.[:2] | map(.snapshot)) == [3, 6], (.[1].at / 1e9 | . > $before - 1 and . < $after + 0.01),
		((.[1].at - .[0].at) as $slept | map(select(.track) | (.at + $slept) / 1e9) |
		 max > $before and max < $after + 0.01)' \
		values --arg card "$(sim_card a)" --argjson before "$before" --argjson after "$after"
}

@test "a live trace has the sensors, and the clock on Perfetto's own GPU track" {
	sim_add a job_us=10000 hwmon=power temperature_mc=61500 power_uw=42000000
	spawn drmtelem perfetto -d "$(sim_card a)" -o gpu.pftrace
	wait_until grep -aqsF 'power (W)' gpu.pftrace
	kill -TERM $!
	wait $!

	decode gpu.pftrace >values
	# shellcheck disable=SC2016
	check 'def known($name): map(select(.track == $card + " " + $name).value) - [-1] | unique;
		known("temperature (C)") == [61.5], known("power (W)") == [42],
		(map(select(.gpu).khz * 1000) | unique) == known("frequency (Hz)"), any(.khz >= 2e5)' \
		values --arg card "$(sim_card a)"
}
