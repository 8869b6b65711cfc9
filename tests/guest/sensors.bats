#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Temperature and power, from the simulator's hwmon. Each read of that resumes the device.
# shellcheck disable=SC2154
# bats file_tags=plain

load helpers
load ../host/tmux

SENSORS=(source=counter temperature_mc=61500 power_uw=42000000)

teardown() {
	end_tmux
	sim_teardown
}

# again COMMAND...: run it over and over. This is for spawn.
again() {
	trap - DEBUG
	while "$@"; do nap 0.2; done
}

# grows FILE TEXT: wait until FILE has TEXT in what is added to it from now on.
grows() {
	: >"$1"
	wait_until contains "$2" "$1"
}

hides_sensors() {
	shows "$(sim_card gpu).*suspended" && [[ $screen != *°C* ]]
}

@test "a plain read of hwmon wakes a sleeping device" {
	local sysfs

	sim_add gpu "${SENSORS[@]}" hwmon=power autosuspend_ms=0
	sysfs=$(sim_sysfs gpu)
	wait_until reads suspended "$sysfs/power/runtime_status"
	sim_set gpu autosuspend_ms=600000
	reads suspended "$sysfs/power/runtime_status"
	reads 61500 "$sysfs"/hwmon/*/temp1_input
	reads active "$sysfs/power/runtime_status"
}

@test "a watched device shows its sensors while it works, then falls asleep and stays so" {
	local sysfs before recorder

	# The delay is longer than the time between reads, so a careless reader never lets it end.
	sim_add gpu "${SENSORS[@]}" "${PARTLY_BUSY[@]}" hwmon=energy autosuspend_ms=2000
	sysfs=$(sim_sysfs gpu)
	spawn again drmtelem get --csv --fields suspended,temperature_celsius,power_watts >>rows
	spawn again drmtelem metrics >>scrapes
	spawn drmtelem record -o run.jsonl
	recorder=$!
	start 100 24 'drmtelem top'
	see '62°C' '4[12]\.[0-9]W'
	wait_until grep -Eq '^false,61.5,4[12]\.' rows
	wait_until grep -Eq '^drm_power_watts.* 4[12]\.' scrapes
	wait_until grep -Eq '"temperature_celsius":61.5,"power_watts":4[12]\.' run.jsonl

	sim_set gpu job_us=0
	wait_until reads suspended "$sysfs/power/runtime_status"
	read -r before <"$sysfs/power/runtime_active_time"
	for _ in 1 2; do
		grows rows true,,
		grows scrapes '} 1'$'\n# HELP drm_suspended_seconds_total'
	done
	[[ $(<scrapes) != *celsius* ]]
	wait_until hides_sensors
	kill -TERM "$recorder"
	wait "$recorder"
	check 'map(select(.type == "sample"))[-1] | .suspended, .power_watts == null' run.jsonl
	reads "$before" "$sysfs/power/runtime_active_time"
}
