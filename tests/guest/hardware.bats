#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# 'make check-hardware' on the simulator: it must pass, and must detect each planted error.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# check_hardware STATUS JOB_US: run the script and expect it to exit with STATUS. Its workload
# is a client that keeps the GPU 40% busy, and that sets job_us to JOB_US when it exits.
check_hardware() {
	run "-$1" "$BATS_TEST_DIRNAME/../../scripts/check-hardware" -d "$card" --seconds 1 -- \
		bash -c 'exec 3<>"/dev/dri/$0" 4<>/dev/ptmx
			trap "echo $2 >$1; exit" TERM
			echo 4000 >"$1"
			while :; do read -rt 0.1 -u 4; done' "$card" "$SIM/gpu/job_us" "$2"
}

# says VERDICT CHECK WITNESS: succeed if the report has a line with these three. A witness is
# the independent source that the check compares our figure with.
says() {
	[[ $output =~ $'\n'$1\ +$2\ [^$'\n']*$3 ]]
}

setup() {
	sim_setup
	sim_add gpu autosuspend_ms=200
	echo 200000000 >"$(sim_devfreq gpu)/max_freq"
	card=$(sim_card gpu)
}

@test "check-hardware passes the simulator" {
	check_hardware 0 0
	says ok load fdinfo
	says ok clock cur_freq
	says ok clock trans_stat
	says ok idle 'exactly 0'
	says ok 'asleep, watched' unwatched
	says ok 'time asleep' 'runtime PM'
	says unchecked memory 'no witness'
	[[ $output == *$'\nPASS' && $output != */* ]]
}

@test "check-hardware fails a wrong load, a wrong clock and a watcher that keeps the GPU awake" {
	local real

	real=$(command -v drmtelem)
	# This wrapper makes watch keep the GPU awake, multiply busy times by ten, and report
	# 236 MHz instead of 200.
	cat >drmtelem <<-EOF
		#!/bin/bash
		[[ \$1 == watch ]] || exec $real "\$@"
		echo on >$(sim_sysfs gpu)/power/control
		trap 'echo auto >$(sim_sysfs gpu)/power/control' EXIT
		$real "\$@" |
			stdbuf -oL sed -E 's/"busy_ns":[1-9][0-9]*/&0/; s/"freq_hz":200/"freq_hz":236/'
	EOF
	chmod +x drmtelem
	PATH=$PWD:$PATH check_hardware 1 0
	says FAIL load fdinfo
	says FAIL clock cur_freq
	says FAIL clock trans_stat
	says FAIL 'asleep, watched' unwatched
	says ok idle 'exactly 0'
}

@test "check-hardware fails a GPU that stays busy after its last client has gone" {
	sim_set gpu autosuspend_ms=-1
	check_hardware 1 500
	says ok load fdinfo
	says FAIL idle 'no process has it open'
	says unchecked 'asleep, watched' 'no witness'
}
