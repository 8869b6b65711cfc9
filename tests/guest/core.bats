# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# What the core guarantees to drivers: the released API keeps working, and a slow reader or
# callback does not block others.

load helpers
load tracing

RELEASED=/sys/module/released_driver/parameters

teardown() {
	trace_stop
	[[ ! -d $RELEASED ]] || echo 0 >$RELEASED/hold
	sim_teardown
	[[ ! -d $RELEASED ]] || rmmod released_driver
}

# Start a query, and leave it blocked inside the driver's callback. Its pid is $!.
stop_a_reader() {
	modprobe released_driver
	echo 1 >$RELEASED/hold
	spawn drmtelem get --json -d released >stopped
	wait_until reads Y $RELEASED/held
}

@test "a driver written against the first release builds, and reports what it did then" {
	modprobe released_driver
	run -0 drmtelem watch --json -n 4 -d released
	check '.[-1] | .load_percent == 100, .engines.render.load_percent == 50, .freq_hz == 5e8,
		.period_ns == 2e7, .busy_source == null,
		.regions == { sram: { used_bytes: 3, total_bytes: 4 },
			memory: { used_bytes: 0, total_bytes: null } }'

	echo 1 >$RELEASED/asleep
	run -0 drmtelem get --json -d released
	check '.[0] | .suspended, .load_percent == 0'
}

# The next two tests hang if the core waits for the blocked query.
@test "a callback that never returns delays no replug and no query of another device" {
	sim_add replugged
	sim_add third driver_name=third job_us=10000
	stop_a_reader
	reader=$!

	sim_set replugged enabled=0 enabled=1
	run -0 drmtelem get --json -d third
	check '.[0].load_percent == 100'

	[[ ! -s stopped ]]
	echo 0 >$RELEASED/hold
	wait "$reader"
	check '.[0].regions.sram.used_bytes == 3' stopped
}

@test "a query that has stopped half way delays no suspend, resume or governor of its device" {
	stop_a_reader
	reader=$!

	echo 1 >$RELEASED/asleep
	echo 0 >$RELEASED/asleep

	[[ ! -s stopped ]]
	echo 0 >$RELEASED/hold
	wait "$reader"
	run -0 drmtelem get --json -d released
	check '.[0].suspended_ns > 0'
}

@test "a device that is freed without being unregistered leaves the family, and no timer" {
	sim_add sound driver_name=sound source=counter
	watch_to all
	mkdir "$SIM/gpu"
	sim_set gpu driver_name=late source=counter fault=late
	run ! sim_set gpu enabled=1

	wait_until contains '"removed"' all
	more_windows 5 all
	check 'map(select(.driver == "late") | .type) | .[0] == "added", .[-1] == "removed"' all
	run -0 drmtelem list --json
	check 'map(.driver) == ["sound"]'
}

@test "windows come again when a long polling interval is turned off" {
	sim_add gpu job_us=4000
	interval=$(sim_devfreq gpu)/polling_interval
	watch_to all

	# A new limit ends a window, after which the timer is set for two hours.
	echo 3600000 >"$interval"
	nap 0.3
	echo 400000000 >"$(sim_devfreq gpu)/max_freq"
	wait_until contains '"period_ns":3600000000000' all
	nap 0.3

	echo 0 >"$interval"
	more_windows 3 all
	check 'tiles, .[-1].period_ns == 5e7' all
}

@test "joining and leaving in a loop runs the core's workers by the clock, not by the join" {
	sim_add gpu source=counter
	trace_start workqueue:workqueue_execute_start
	rejoin 3000
	wait_until grep -q listeners_work "$TRACING/trace"
	trace_stop

	# The worker walks the list of devices. Its runs must be at least 20 ms apart, less a
	# jiffy.
	sed -nE 's/.* ([0-9]+\.[0-9]+): workqueue_execute_start: .*listeners_work.*/\1/p' \
		"$TRACING/trace" >walks
	check 'length > 0, length <= (.[-1] - .[0]) / 0.015 + 2' walks
}

# The names have every length from 16 to 31, and so every amount of padding.
@test "the largest sample that a driver can give is sent whole" {
	local name=fifteen_letters big=$((1 << 40)) settings=()

	while ((${#name} < 31)); do
		name+=x
		settings+=("engines/$name/capacity=2" "regions/$name/"{used,total}"_bytes=$big")
	done
	sim_add a "${settings[@]}"
	run -0 drmtelem watch -d drm_telemetry_sim --json -n 3
	check '.[-1] | (.engines, .regions | [keys[] | length] == [range(16; 32)]),
		.engines[].capacity == 2, .regions[][] == pow(2; 40)'
}
