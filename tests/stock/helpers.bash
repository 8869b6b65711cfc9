# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# Helpers for the suites in which the simulator runs real scheduler jobs:
# tests/guest/sched.bats, and the suites of drm_telemetry.ko. A test's tags, here and in
# tests/guest, select the kernels on which it runs against that module:
#
#   module     on Debian's 6.12
#   short      on Debian's 6.1 and 7.3
#   no-family  on our debug kernel without the family, which has all the governors

load ../guest/helpers

# The module sees a job start slightly before the driver does, and on the debug kernel that
# gap is ten times as long. Jobs must be long enough to make it negligible.
JOB_US=100000
[[ ! ${NO_FAMILY:-} ]] || JOB_US=400000
FRAMES=("job_us=$JOB_US" "period_us=$((JOB_US * 3 / 2))")

# Retry rmmod, because a query in progress holds a reference to the module.
unload() {
	wait_until rmmod drm_telemetry
}

# counted NAME KEY LEAST: succeed if KEY in the simulator's 'counts' file is at least LEAST.
counted() {
	local bus counts

	read -r bus <"$SIM/$1/bus_id"
	read -r counts <"/sys/devices/platform/$bus/counts"
	[[ $counts =~ \"$2\":([0-9]+) ]] && ((BASH_REMATCH[1] >= $3))
}

has_no_jobs() {
	! counted "$1" pending 1
}

# go_idle NAME...: stop submitting jobs on these devices, and wait until none is pending.
go_idle() {
	local name file

	for name; do
		for file in "$SIM/$name"/{.,engines/*}/job_us; do
			[[ ! -e $file ]] || echo 0 >"$file"
		done
	done
	for name; do
		wait_until has_no_jobs "$name"
	done
}

# own_counts: print the simulator's own counts for each device, as lines of JSON.
own_counts() {
	local file counts

	for file in /sys/devices/platform/drm_telemetry_sim.*/counts; do
		read -r counts <"$file"
		file=${file%/*}
		echo "{\"bus_id\":\"${file##*/}\",${counts#\{}"
	done
}

# queried_since NS: query all devices into $samples, and succeed if every sample ends after NS.
queried_since() {
	local line

	samples=$(drmtelem get --json) || return
	while read -r line; do
		[[ $line =~ \"timestamp_ns\":([0-9]+), ]] && ((BASH_REMATCH[1] > $1)) || return
	done <<<"$samples"
}

# query_now: print a sample of each device that covers everything up to now.
query_now() {
	local now samples

	read_clock
	wait_until queried_since "$now" && echo "$samples"
}

# check_busy SAMPLES OWN_COUNTS: for each device and engine, the growth of the busy time in
# SAMPLES must be within 2% of its growth in OWN_COUNTS, from first line to last.
check_busy() {
	# shellcheck disable=SC2016
	check 'def steps: group_by(.bus_id) | map(
			map({ device: .busy_ns } + (.engines | map_values(.busy_ns))) |
			.[0] as $first | .[-1] | with_entries(.value -= $first[.key]));
		[(samples | steps), ($own | steps)] | transpose[] | . as [$got, $want] |
		if ($got | keys) == ($want | keys) and $want.device > 0 and
			($want | to_entries | all(.value as $ns | $got[.key] | near($ns; $ns / 50)))
		then true else { $got, $want } end
	' "$1" --slurpfile own "$2"
}

# Devices with different kinds of load, for check_busy
GPUS=(frames sleeper saturated engines)

add_gpus() {
	sim_add frames
	sim_add sleeper autosuspend_ms=0
	sim_add saturated source=counter
	# In the module, an engine appears with its first job.
	sim_add engines source=none autosuspend_ms=0 engines/{render,copy}/job_us=1000
	wait_until counted engines busy_ns 20000000
	go_idle engines
}

start_work() {
	sim_set frames "${FRAMES[@]}"
	sim_set sleeper "${FRAMES[@]}"
	sim_set saturated job_us=10000
	# The two engines' jobs partly overlap, so the device's busy time is neither their
	# sum nor that of one engine.
	sim_set engines period_us=$((JOB_US * 2)) engines/render/job_us="$JOB_US"
	nap 0.05
	sim_set engines engines/copy/job_us="$JOB_US"
}

worked() {
	counted sleeper busy_ns $((JOB_US * 1000 * 15))
}
