#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The programs and the library, on a GPU that sleeps between frames or at the end of a run.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

# A GPU that works for 18 ms of every 60 at 600 MHz, and sleeps for the rest. As on a board,
# a period holds several frames. All is slowed down so that emulation does not blur it.
add_framed() {
	sim_add a period_us=60000 job_us=18000 autosuspend_ms=0
	devfreq=$(sim_devfreq a)
	echo 600000000 >"$devfreq/min_freq"
	echo 600000000 >"$devfreq/max_freq"
	echo 200 >"$devfreq/polling_interval"
	wait_until period_is 200000000
}

period_is() {
	[[ $(drmtelem list "${ours[@]}" --fields period_ns --no-header) == "$1" ]]
}

asleep() {
	wait_until reads suspended "$(sim_sysfs "$1")/power/runtime_status"
}

@test "get, --interval, metrics and the library give the load and the clock of the frames" {
	add_framed
	for _ in 1 2 3; do
		drmtelem get "${ours[@]}" --json >>gets
		contains $'\n'"drm_frequency_hertz{bus_id=\"$(sim_bus a)\"} 600000000" \
			<(drmtelem metrics "${ours[@]}")
		lib-client load "$(sim_bus a)" <<<'' >>firsts
	done
	drmtelem watch "${ours[@]}" --json --interval 310ms -n 4 >>gets
	check '.[] | .freq_hz == 600e6, .window_ns >= 200e6, .load_percent > 0' gets
	check '(map(.load_percent) | sort[3] | near(30; 8))' gets
	check 'all(. > 0), (sort[1] | near(30; 8))' firsts
	run -0 drmtelem get "${ours[@]}"
	[[ ${lines[1]} =~ \ throttled\ .*%\ +600MHz ]]
}

@test "top gives the clock of the frames, and calls that GPU awake" {
	local tmux=(tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null)

	# Under a tenth of the looks find it awake, so the graph has few gaps only if top
	# takes the clock from the totals.
	add_framed
	sim_set a job_us=4000
	"${tmux[@]}" new -d -x 100 -y 24 'drmtelem top -d drm_telemetry_sim --ascii --interval 310ms' 3>&-
	spawned+=("$("${tmux[@]}" display -p '#{pid}')")
	has_clock_graph() {
		[[ $("${tmux[@]}" capture-pane -p) =~ throttled.*freq\ 600MHz.*#{6} ]]
	}
	wait_until has_clock_graph
}

@test "watch's table gives the state during each window, with or without a clock" {
	add_framed
	sim_add b source=counter period_us=60000 job_us=18000 autosuspend_ms=0
	drmtelem watch "${ours[@]}" -n 10 --no-header >out
	cat out
	# The columns are TIME DEVICE STATE WINDOW LOAD.
	awk '$5 + 0 > 0 && $3 == "suspended" { exit 1 }' out
	for card in "$(sim_card a)" "$(sim_card b)"; do
		grep -E "$card +suspended" out
		grep -E "$card +(active|throttled)" out
	done
}

@test "a GPU that works between sleeps is not called suspended for having no load" {
	sim_add a source=counter unseen=1 period_us=60000 job_us=18000 autosuspend_ms=0
	run -0 drmtelem watch "${ours[@]}" --interval 400ms -n 3 --no-header
	[[ $output == *active* ]]
}

@test "wait takes neither one frame for a full load, nor the sleep after it for none" {
	add_framed
	run -0 drmtelem wait "${ours[@]}" --load-above 10 --load-below 60 --timeout 60s
	sim_set a period_us=3600000000 job_us=0
	run -0 drmtelem wait "${ours[@]}" --load-below 1 --timeout 60s
}

@test "a recording that ends in a sleep has that sleep, after a signal and after --duration" {
	sim_add a job_us=10000
	sim_add b source=counter job_us=10000
	spawn drmtelem watch "${ours[@]}" --json >first
	wait_until contains "$(sim_bus a)" first
	wait_until contains "$(sim_bus b)" first
	sim_set a job_us=0 autosuspend_ms=0
	sim_set b job_us=0 autosuspend_ms=0
	asleep a
	asleep b
	nap 0.5
	read_clock
	kill -INT "${spawned[-1]}"
	wait "${spawned[-1]}"

	# Only the device with a clock has the line of no length.
	check 'group_by(.bus_id) | map(map(select(.window_ns == 0)) | length) == [1, 0],
		(.[] | (pairs[] | .[1].timestamp_ns - .[1].window_ns == .[0].timestamp_ns),
			.[-1].seq == .[-2].seq, (.[-1] | .suspended, .freq_hz == null,
				.load_percent == 0, .window_ns > 400e6, .timestamp_ns > $now))
		' first --argjson now "$now"

	nap 0.2
	drmtelem watch "${ours[@]}" --json --duration 300ms >second
	check 'group_by(.bus_id)[] | length == 2,
		.[1].window_ns == .[1].timestamp_ns - .[0].timestamp_ns' second

	# Each sleep counts, and the time between the two runs does not.
	cat first second | drmtelem stat --json -i - >summed
	check '.[] | .bus_id as $bus |
		([$first, $second | map(select(.bus_id == $bus))] |
			(.[0] | map(.window_ns) | add) + .[1][1].window_ns) == .duration_ns,
		.suspended_ns > 400e6' summed --slurpfile first first --slurpfile second second
}

@test "--count gives exactly its count, though the device sleeps at the end" {
	sim_add a autosuspend_ms=0
	asleep a
	run -0 drmtelem watch "${ours[@]}" --json -n 1
	((${#lines[@]} == 1))
	run -0 drmtelem watch "${ours[@]}" --json -n 2 --duration 300ms
	((${#lines[@]} == 2))
}

@test "a subscriber that has lost access has nothing to read until it is back" {
	sim_add a job_us=2500
	echo all >"$ACCESS"
	spawn unshare --net lib-client poll 1000000 >out
	wait_until has_lines 1 out
	# While it is stopped, more messages queue up behind the one that ends its access.
	kill -STOP "${spawned[-1]}"
	echo host >"$ACCESS"
	echo all >"$ACCESS"
	echo host >"$ACCESS"
	kill -CONT "${spawned[-1]}"
	wait_until contains refused out
	wait_until contains poll "/proc/${spawned[-1]}/wchan"
	(($(grep -c refused out) <= 3))

	echo all >"$ACCESS"
	wait_until last_line .seq out
}
