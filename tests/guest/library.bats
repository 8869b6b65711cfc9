#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The library's calls for monitors, and its Python example.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

top=$BATS_TEST_DIRNAME/../..

@test "the Python example queries, subscribes, and ends with the library's error" {
	local card status=0

	sim_add a source=counter job_us=10000 regions/vram/used_bytes=$((5 << 30))
	card=$(sim_card a)
	echo all >"$ACCESS"
	spawn unshare --net env LD_LIBRARY_PATH="$top/build/lib" \
		python3 -S "$top/tools/drmtelem/examples/monitor.py" >log 2>errors
	wait_until contains "now: $card 100.0% 5120 MiB"$'\n'"$card " log
	sim_set a job_us=0
	wait_until contains $'\n'"$card 0.0%" log

	echo host >"$ACCESS"
	wait "${spawned[0]}" || status=$?
	[[ $status == 1 && $(<errors) == *telemetry_access* && $(<errors) != *Traceback* ]]
}

@test "devices are measured in one wait, and then spans follow each other without one" {
	sim_add a source=counter job_us=10000 engines/copy/job_us=2500
	sim_add b source=counter job_us=10000 engines/copy/job_us=2500
	run -0 lib-client spans 3
	check 'length == 6, all(.waits == 0), (.[] | .load | near(100; 0.5)),
		(.[2:][] | .engine_ns / .window_ns * 100 | near(25; 5)),
		(group_by(.device)[] | .[1].end_ns - .[0].end_ns == .[1].window_ns,
				       .[2].end_ns - .[1].end_ns == .[2].window_ns)'
}
