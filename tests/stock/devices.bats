# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# What drm_telemetry.ko finds out about a device without its driver's help: hotplug, runtime
# suspend and the clock.

load helpers

# bats test_tags=module
@test "GPUs and accelerators come and go, with their nodes and their clock's range" {
	sim_add steady source=counter
	watch_to all
	sim_add gpu "${SATURATED[@]}"
	sim_add accel accel=1 "${SATURATED[@]}"

	run -0 drmtelem list --json
	check 'map([.device, .render_minor, .accel_minor, .freq_min_hz, .freq_max_hz]) | sort ==
		[["accel0", null, 0, 2e8, 1e9], ["card0", 128, null, null, null],
			["card1", 129, null, 2e8, 1e9]]'
	run -0 drmtelem watch --json -n 3 -d accel0 -d card1
	check 'group_by(.device) | map(.[-1].load_percent) == [100, 100]'

	sim_set gpu enabled=0
	sim_set accel enabled=0
	more_windows 2 all
	check 'map(select(.type != "sample") | "\(.type) \(.device)") ==
		["added card1", "added accel0", "removed card1", "removed accel0"]' all
}

# bats test_tags=module,no-family
@test "a device whose probe fails after it was registered is removed, and its minor is used again" {
	sim_add steady source=counter
	watch_to all
	mkdir "$SIM/gpu"
	sim_set gpu fault=late "${SATURATED[@]}"
	run ! sim_set gpu enabled=1

	sim_set gpu fault=none enabled=1
	run -0 drmtelem watch --json -n 3 -d card1
	check '.[-1].load_percent == 100'
	more_windows 2 all
	check 'map(select(.type != "sample") | "\(.type) \(.device)") ==
		["added card1", "removed card1", "added card1"]' all
}

# bats test_tags=module
@test "a driver in no table has a clock from devfreq, a load from its first job on, and no memory" {
	sim_add scaled driver_name=scaled engines/render/job_us=0
	sim_add plain driver_name=plain source=counter
	run -0 drmtelem get --json
	check 'map([.driver, .load_percent, .busy_source, .freq_hz]) == [["scaled", null, null, 2e8]]'

	watch_to all
	sim_set scaled period_us=1000000 engines/render/job_us=1000000
	sim_set plain "${SATURATED[@]}"
	wait_until contains '"added"' all
	more_windows 8 all
	check 'samples | group_by(.driver) | map(.[-1]) | length == 2,
		all(.load_percent == 100 and .busy_source == "queued"),
		all(.engines + .regions | length == 0)' all

	go_idle scaled plain
	run -0 drmtelem watch --json -n 3
	check 'group_by(.driver) | map(.[-1].load_percent) == [0, 0]'
}

query_until_slept() {
	drmtelem get --json >>gets
	read -r ms <"$power/runtime_suspended_time" && ((ms > $1))
}

# bats test_tags=module,short
@test "time asleep agrees with the kernel's own, and never goes back" {
	sim_add gpu
	power=$(sim_sysfs gpu)/power
	read -r before_ms <"$power/runtime_suspended_time"
	watch_to all

	sim_set gpu job_us=10000 period_us=200000 autosuspend_ms=0
	wait_until query_until_slept $((before_ms + 1500))
	sim_set gpu autosuspend_ms=-1
	wait_until reads active "$power/runtime_status"
	read -r ms <"$power/runtime_suspended_time"
	more_windows 2 all

	check '.[-1].suspended_ns - .[0].suspended_ns | near($ns; $ns / 50)' all \
		--argjson ns $(((ms - before_ms) * 1000000))
	check '. + $gets | sort_by(.timestamp_ns) | any(.suspended), (pairs | all(
		(.[1].suspended_ns - .[0].suspended_ns) as $step |
		$step >= 0 and $step <= .[1].timestamp_ns - .[0].timestamp_ns))
	' all --slurpfile gets gets
}
