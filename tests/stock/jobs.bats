# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Compare drm_telemetry.ko's busy time with the count that the simulator keeps itself. The
# cases that also apply to the patched kernel are in tests/guest/sched.bats.

load helpers

# bats test_tags=module
@test "a listener's busy time is within 2% of the driver's, also if the GPU sleeps between frames" {
	add_gpus
	own_counts >own
	query_now >all
	spawn drmtelem watch --json >heard
	wait_until has_lines 4 heard

	start_work
	wait_until worked
	go_idle "${GPUS[@]}"
	own_counts >>own
	# A sleeping device sends nothing, so wake each for a last window.
	sim_set sleeper autosuspend_ms=-1
	sim_set engines autosuspend_ms=-1
	more_windows 40 heard
	kill "$!"
	wait "$!" || true

	cat heard >>all
	check_busy all own
	check 'group_by(.bus_id) | all(.[1:] | tiles), all(.[-1].busy_source == "jobs"),
		(.[1] | map(select(.suspended)) | length > 4)' heard
}

# bats test_tags=no-family
@test "the governors that do not poll leave the load, the clock and windows by the timer" {
	governors=(performance powersave userspace)
	for governor in "${governors[@]}"; do
		sim_add "$governor"
		echo "$governor" >"$(sim_devfreq "$governor")/governor"
	done
	echo 600000000 >"$(sim_devfreq userspace)/userspace/set_freq"
	own_counts >own
	query_now >gets

	for governor in "${governors[@]}"; do
		sim_set "$governor" "${FRAMES[@]}"
	done
	run -0 drmtelem watch --json -n 5
	wait_until counted userspace busy_ns $((JOB_US * 1000 * 5))
	go_idle "${governors[@]}"
	own_counts >>own
	query_now >>gets

	check_busy gets own
	check 'group_by(.bus_id) | all(tiles), map(.[-1].freq_hz) == [1e9, 2e8, 6e8]'
}

# bats test_tags=module,no-family
@test "a GPU that is unplugged with jobs pending comes back idle" {
	sim_add gpu period_us=3600000000 job_us=3600000000 engines/render/job_us=3600000000
	watch_to before
	wait_until counted gpu pending 6
	more_windows 2 before
	check '.[-1].load_percent == 100' before

	sim_set gpu enabled=0 job_us=0 engines/render/job_us=0 enabled=1
	run -0 drmtelem watch --json -n 3
	check 'length == 3, all(.busy_ns == 0 and .load_percent == 0)'
}
