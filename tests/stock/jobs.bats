# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# The module's busy time, against the count that the driver keeps for itself.

load helpers

GPUS=(frames sleeper saturated engines)

add_gpus() {
	sim_add frames
	sim_add sleeper autosuspend_ms=0
	sim_add saturated source=counter
	# An engine appears with its first job.
	sim_add engines source=none autosuspend_ms=0 engines/{render,copy}/job_us=1000
	wait_until counted engines busy_ns 20000000
	go_idle engines
}

start_work() {
	sim_set frames "${FRAMES[@]}"
	sim_set sleeper "${FRAMES[@]}"
	sim_set saturated job_us=10000
	# They overlap, so the device's time is neither their sum nor that of one of them.
	sim_set engines period_us=$((JOB_US * 2)) engines/render/job_us="$JOB_US"
	nap 0.05
	sim_set engines engines/copy/job_us="$JOB_US"
}

worked() {
	counted sleeper busy_ns $((JOB_US * 1000 * 15))
}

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

# bats test_tags=module,short
@test "busy time is within 2% of the driver's for a client that only queries" {
	add_gpus
	own_counts >own
	query_now >gets

	start_work
	drmtelem get --json >>gets
	wait_until worked
	go_idle "${GPUS[@]}"
	own_counts >>own
	query_now >>gets

	check_busy gets own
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

# With no more jobs, windows of exactly 0 follow for the device and for its engine.
check_idle_again() {
	go_idle gpu
	more_windows 3 all
	check 'samples | any(.window_busy_ns > 0),
		(.[-2:] | all(.window_busy_ns == 0 and .engines.render.window_busy_ns == 0))' all
}

# suffer FAULT KEY COUNT: saturate both queues until the driver has counted so many.
suffer() {
	echo "$1" >"$(sim_sysfs gpu)/job_fault"
	sim_set gpu {period_us,job_us,engines/render/job_us}="$PERIOD_US"
	wait_until counted gpu "$2" "$3"
}

# bats test_tags=module
@test "jobs that end with an error, or that never reach the hardware, leave the GPU idle" {
	sim_add gpu engines/render/job_us=0
	watch_to all
	faults=0
	for fault in error null refused; do
		suffer $fault faults $((faults += 30))
		check_idle_again
		faults=$(jq .faults "$(sim_sysfs gpu)/counts")
	done
}

# bats test_tags=module,no-family
@test "a reset leaves the GPU idle, whether it runs the jobs again or cancels them" {
	sim_add gpu engines/render/job_us=0
	watch_to all
	for fault in hang-resubmit hang-cancel; do
		suffer $fault resets $(($(jq .resets "$(sim_sysfs gpu)/counts") + 4))
		check_idle_again
	done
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
