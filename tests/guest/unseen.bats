#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The commands, while a device has work that the kernel cannot see.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

@test "no command gives unseen work as a load of 0" {
	sim_add a engines/copy/job_us=0
	mkfifo ask
	exec {ask}<>ask
	spawn bash -c 'exec lib-client load "$0" <ask' "$(sim_bus a)" >loads
	spawn drmtelem watch "${ours[@]}" --json --interval 200ms >intervals
	echo >&"$ask"
	wait_until has_lines 1 loads
	wait_until has_lines 1 intervals

	run -0 drmtelem stat "${ours[@]}" -- bash -c "echo 1 >$SIM/a/unseen; sleep 0.5"
	[[ $output == *'its load was unknown for'* ]]
	[[ $(grep -v CPU <<<"$output") != *' 0.0%'* ]]
	run -0 drmtelem get "${ours[@]}" --json
	check '.[] | .load_percent == null, .busy_ns == null, .engines == {}'
	run -0 drmtelem metrics "${ours[@]}"
	[[ $output == *drm_device_info* && $output != *busy_seconds* ]]
	more_windows 1 intervals
	check '.[0].load_percent == 0, .[-1].load_percent == null' intervals
	echo >&"$ask"
	wait_until has_lines 2 loads
	[[ $(<loads) == 0*$'\n'*nan ]]
}

@test "unseen work that starts and ends between two looks makes their load unknown" {
	sim_add a engines/copy/job_us=0
	mkfifo ask
	exec {ask}<>ask
	spawn bash -c 'exec lib-client load "$0" <ask' "$(sim_bus a)" >loads
	spawn drmtelem watch "${ours[@]}" --json --interval 200ms >intervals
	watcher=$!
	echo >&"$ask"
	wait_until has_lines 1 loads
	wait_until has_lines 1 intervals

	# Stop the watcher, so that the unseen work starts and ends within one of its intervals.
	kill -STOP "$watcher"
	sim_set a unseen=1 unseen=0
	drmtelem wait "${ours[@]}" --load-below 1 --for 200ms
	kill -CONT "$watcher"
	echo >&"$ask"
	wait_until has_lines 2 loads
	[[ $(<loads) == 0*$'\n'*nan ]]
	more_windows 2 intervals
	check 'all(.busy_ns == 0), .[-1].load_percent == 0,
		(map(select(.load_percent == null)) | length == 1,
			(.[0] | .unseen_ns > 0, .engines.copy.load_percent == null))' intervals
}

@test "unseen work that is long over costs a new command nothing" {
	sim_add a source=counter job_us=10000 unseen=1
	sim_set a unseen=0
	nap 1
	run -0 drmtelem get "${ours[@]}" --json
	check '.[0].load_percent == 100'

	sim_set a unseen=1 unseen=0
	nap 1
	run -0 drmtelem stat "${ours[@]}" -- sleep 0.2
	[[ $output == *100.0%* && $output != *unknown* ]]
}

@test "a sleep that follows unseen work is idle" {
	sim_add a unseen=1
	sim_set a autosuspend_ms=0
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"
	run -0 drmtelem watch "${ours[@]}" --json --interval 50ms -n 2
	check 'all(.load_percent == 0 and .busy_ns == null)'
	run -0 lib-client load "$(sim_bus a)" <<<$'\n'
	check '. == [0, 0]'
}

@test "wait takes a GPU with unseen work for neither free nor unable, and ends with that work" {
	sim_add a unseen=1
	sim_add b
	run -124 drmtelem wait -d "$(sim_bus a)" --load-below 10 --timeout 300ms
	run -124 drmtelem wait "${ours[@]}" --all --load-below 10 --timeout 300ms
	run -0 drmtelem list -d "$(sim_bus a)" --fields reports_load --no-header
	[[ $output == true ]]

	spawn drmtelem wait -d "$(sim_bus a)" --load-below 10 >met
	sim_set a unseen=0
	wait "${spawned[-1]}"
	[[ $(<met) == "$(sim_card a)" ]]
}
