# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016
# Load measured from the kernel's GPU scheduler, using the simulator that runs real jobs on it.
# That simulator calls drm_sched_set_engine(), except on a kernel without the family, where it
# reports nothing itself.

load ../stock/helpers

HOUR_US=3600000000

setup_file() {
	[[ ! $MODULE ]] || return 0
	[[ ! -d $SIM ]] || wait_until rmmod drm_telemetry_sim
	modprobe sched_sim
}

teardown_file() {
	[[ $MODULE ]] || wait_until rmmod sched_sim
}

# bats test_tags=module,short,plain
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

# Stop the jobs, and check that the device and its engine then have a busy time of exactly 0.
check_idle_again() {
	go_idle gpu
	more_windows 3 all
	check 'samples | any(.window_busy_ns > 0),
		(.[-2:] | all(.window_busy_ns == 0 and .engines.render.window_busy_ns == 0))' all
}

# suffer FAULT KEY COUNT: inject FAULT into jobs, and saturate both queues until the simulator's
# counter KEY reaches COUNT.
suffer() {
	echo "$1" >"$(sim_sysfs gpu)/job_fault"
	sim_set gpu {period_us,job_us,engines/render/job_us}="$PERIOD_US"
	wait_until counted gpu "$2" "$3"
}

# bats test_tags=module,plain
@test "jobs that end with an error, or that never reach the hardware, leave the GPU idle" {
	sim_add gpu engines/render/job_us=0
	watch_to all
	faults=0
	for fault in error null refused signalled; do
		suffer $fault faults $((faults += 30))
		check_idle_again
		faults=$(jq .faults "$(sim_sysfs gpu)/counts")
	done
}

# bats test_tags=module,no-family,plain
@test "a reset leaves the GPU idle, whether it runs the jobs again or cancels them" {
	sim_add gpu engines/render/job_us=0
	watch_to all
	for fault in hang-resubmit hang-cancel; do
		suffer $fault resets $(($(jq .resets "$(sim_sysfs gpu)/counts") + 4))
		check_idle_again
	done
}

last_window_has() {
	local lines

	mapfile lines <all
	[[ ${lines[-1]} == *'"load_percent":100.0,"window_ns"'*"\"render\":{\"load_percent\":$1,"* ]]
}

# stays_busy RUNNING PERCENT: wait until RUNNING jobs are in the rings, and then until the
# device's load is 100 and its engine's is PERCENT. The second wait is needed because the
# scheduler counts a job a moment after the driver does.
stays_busy() {
	wait_until counted gpu running "$1"
	more_windows 2 all
	wait_until last_window_has "$2"
}

# bats test_tags=plain
@test "an engine counts each busy scheduler once, however many jobs it has, up to its capacity" {
	sim_add gpu source=none period_us=$((HOUR_US / 2)) engines/render@{0,1,2}/capacity=2
	watch_to all

	sim_set gpu engines/render@0/job_us=$HOUR_US
	stays_busy 3 50.0
	sim_set gpu engines/render@{1,2}/job_us=$HOUR_US
	stays_busy 9 100.0
	sim_set gpu engines/render@{0,1}/job_us=0
	wait_until last_window_has 50.0
	check_idle_again
}

# bats test_tags=plain
@test "the jobs of a scheduler whose engine is refused count for the device" {
	sim_add gpu source=none period_us=$HOUR_US engines/{render,bad.name}/job_us=0
	watch_to all
	sim_set gpu engines/bad.name/job_us=$HOUR_US
	stays_busy 3 0.0
	check_idle_again
	check 'all(.engines | keys == ["render"])' all
}

# bats test_tags=plain
@test "a job that gets no hardware fence adds no busy time" {
	sim_add gpu engines/render/job_us=0
	suffer null faults 4
	go_idle gpu
	suffer refused faults $(($(jq .faults "$(sim_sysfs gpu)/counts") + 4))
	query_now >gets
	check '.[0] | .busy_ns == 0 and .engines.render.busy_ns == 0' gets
}

# The scheduler may be preempted before it looks at the fence. That delay must not count as load.
# The device has no governor, so nothing reads its load in the middle of a job.
# bats test_tags=plain
@test "a job that has ended before the scheduler waits for it counts only until its end" {
	sim_add gpu source=counter engines/render/job_us=0
	suffer signalled faults 8
	go_idle gpu
	query_now >gets
	check '.[0].engines.render.busy_ns == 0' gets
}

has_empty_rings() {
	! counted "$1" running 1
}

# only_busy NAME...: check over at least one window that the named devices and their engines are
# busy all the time, and that all others gain no busy time at all.
only_busy() {
	local name bus busy=

	for name; do
		read -r bus <"$SIM/$name/bus_id"
		busy+=" $bus"
	done
	{ query_now && query_now; } >gets
	check 'group_by(.bus_id)[] | . as [$a, $b] |
		(if $a.bus_id | IN($busy | splits(" ")) then $b.timestamp_ns - $a.timestamp_ns
			else 0 end) as $want |
		[$b.busy_ns - $a.busy_ns, $b.engines.render.busy_ns - $a.engines.render.busy_ns] |
		if . == [$want, $want] then true else { bus: $a.bus_id, got: ., $want } end
	' gets --arg busy "$busy"
}

# Each case gets a device instead of a test, because a test takes ten seconds on the debug
# kernel.
@test "jobs count after a resubmit or a killed entity, and not after a stop, a fini or a drop" {
	upsets=(kill stop fini drop)
	devices=(resubmit "${upsets[@]}")
	for gpu in "${devices[@]}"; do
		sim_add "$gpu" source=counter period_us=$HOUR_US engines/render/job_us=0
		[[ $gpu != resubmit ]] || echo hang-resubmit >"$(sim_sysfs "$gpu")/job_fault"
		sim_set "$gpu" {job_us,engines/render/job_us}=$HOUR_US
	done
	wait_until counted resubmit resets 2
	for gpu in "${devices[@]}"; do
		wait_until counted "$gpu" running 6
	done
	# drm_sched_start() comes a moment after the jobs have run again.
	wait_until only_busy "${devices[@]}"

	for gpu in "${upsets[@]}"; do
		echo "$gpu" >"$(sim_sysfs "$gpu")/upset"
	done
	only_busy resubmit kill

	# Let all hardware fences signal, including those that a scheduler no longer waits for.
	for gpu in stop fini drop; do
		sim_set "$gpu" {job_us,engines/render/job_us}=0
		wait_until has_empty_rings "$gpu"
	done
	go_idle resubmit kill
	counted kill killed 4
	only_busy
}
