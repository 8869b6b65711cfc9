#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem stat around a command. Its arithmetic is tested in tests/host.
# shellcheck disable=SC2016,SC2154
# bats file_tags=plain

load helpers

# Other suites may leave real drivers loaded.
ours=(-d drm_telemetry_sim)

@test "powersave and performance show different load and the same work" {
	sim_add a job_cycles=1000000
	sim_add b job_cycles=1000000
	echo powersave >"$(sim_devfreq a)/governor"
	echo performance >"$(sim_devfreq b)/governor"
	drmtelem watch "${ours[@]}" -n 2 >/dev/null

	drmtelem stat "${ours[@]}" --json -o out -- sleep 1
	check '(.[0].load_mean_percent | near(50; 2.5)), (.[1].load_mean_percent | near(10; 1)),
		map(.frequencies | keys) == [["200000000"], ["1000000000"]],
		(map(.busy_cycles / .duration_ns) | .[0] / .[1] | near(1; 0.05)),
		all(.duration_ns >= 1e9 and .windows_lost == 0)' out
}

@test "the report covers all of the command's work, its sleep, its throttling and its peak memory" {
	sim_add a autosuspend_ms=0 regions/vram/used_bytes=1
	echo 600000000 >"$(sim_devfreq a)/max_freq"
	wait_until reads suspended "$(sim_sysfs a)/power/runtime_status"

	drmtelem get "${ours[@]}" --json >out
	drmtelem stat "${ours[@]}" --json -o - -- bash -c "cd $SIM/a; sleep 0.2
		echo 4096 >regions/vram/used_bytes; echo 10000 >job_us
		drmtelem wait ${ours[*]} --load-above 90 --for 200ms >/dev/null
		echo 2 >regions/vram/used_bytes; echo 0 >job_us" >>out
	drmtelem get "${ours[@]}" --json >>out
	check '(.[2].busy_ns - .[0].busy_ns) as $busy | .[1] | .busy_ns == $busy, $busy > 200e6,
		.suspended_ns > 200e6, .throttled_ns == .duration_ns - .suspended_ns,
		.load_peak_percent == 100, .regions.vram.used_peak_bytes == 4096' out
}

@test "a cap on the clock shows as saturation, whole or in part, and a spinning command as CPU load" {
	sim_add a
	echo performance >"$(sim_devfreq a)/governor"
	sim_set a job_cycles=7000000
	drmtelem wait "${ours[@]}" --load-above 50
	watch_to run
	more_windows 6 run
	echo 600000000 >"$(sim_devfreq a)/max_freq"
	drmtelem wait "${ours[@]}" --load-above 99.5
	drmtelem stat "${ours[@]}" --json -o out -- bash -c \
		'for ((end = ${EPOCHREALTIME/./} + 600000; ${EPOCHREALTIME/./} < end;)); do :; done'
	kill "${spawned[0]}"
	wait "${spawned[0]}"
	drmtelem stat "${ours[@]}" --json -i run >>out
	drmtelem stat "${ours[@]}" --json -i run --to 200ms >>out
	check '(.[0] | .saturated_ns == .duration_ns, .saturated_longest_ns == .duration_ns,
			.freq_changes == 0, .frequencies["600000000"].time_percent == 100,
			.cpu_busiest_load_mean_percent > 50, .cpu_load_mean_percent > 0),
		(.[1] | .freq_changes == 1, .cpu_load_mean_percent == null),
		.[1].saturated_longest_ns > 500e6,
		(.[2] | .saturated_ns == 0, .frequencies["1000000000"].time_percent == 100)' out
}

# naps COUNT: wake the device and let it sleep again, writing a limit just after each
# resume. That ends a window at once, which the kernel may merge with the sleep's.
# Sets $allowed_us to the time for which it was allowed to sleep.
naps() {
	local power limit i since

	power=$(sim_sysfs a)/power limit=$(sim_devfreq a)/max_freq
	allowed_us=0
	for ((i = 0; i < $1; i++)); do
		since=${EPOCHREALTIME/./}
		echo auto >"$power/control"
		wait_until reads suspended "$power/runtime_status"
		nap 0.15
		echo on >"$power/control"
		echo $((i % 2 ? 600000000 : 800000000)) >"$limit"
		((allowed_us += ${EPOCHREALTIME/./} - since))
		nap 0.05
	done
}

@test "time asleep is runtime PM's own, across merged windows and with --interval" {
	local power asleep=()

	sim_add a
	power=$(sim_sysfs a)/power
	echo 600000000 >"$(sim_devfreq a)/max_freq"
	# Awake at both ends, so that all three readers cover the same sleeps.
	echo on >"$power/control"
	sim_set a autosuspend_ms=0
	spawn drmtelem watch "${ours[@]}" --json >windows
	spawn drmtelem watch "${ours[@]}" --json --interval 1s >intervals
	mkfifo over
	spawn drmtelem stat "${ours[@]}" --json -o live -- cat over
	exec {over}>over
	more_windows 1 windows
	wait_until has_lines 1 intervals

	asleep+=("$(<"$power/runtime_suspended_time")")
	naps 8
	asleep+=("$(<"$power/runtime_suspended_time")")
	more_windows 1 intervals
	more_windows 1 windows
	exec {over}>&-
	wait "${spawned[2]}"
	kill "${spawned[@]::2}"
	wait "${spawned[@]::2}"

	{ cat live; drmtelem stat --json -i windows; drmtelem stat --json -i intervals; } >out
	# Runtime PM leaves out the time in its callbacks, and so is the lower bound.
	check 'length == 3, (map(.suspended_ns) | unique | length) == 1, $ms >= 1100,
		(.[0].suspended_ns / 1e6 | . >= $ms - 2 and . <= $us / 1e3),
		all(.throttled_ns == .duration_ns - .suspended_ns),
		(.[:2] | all(([.frequencies[].time_ns] | add) == .duration_ns - .suspended_ns))' \
		out --argjson ms $((asleep[1] - asleep[0])) --argjson us "$allowed_us"
}

@test "the command keeps its stdout and its exit status, and the report goes to stderr" {
	sim_add a
	run -3 --separate-stderr drmtelem stat "${ours[@]}" -- bash -c 'echo mine; exit 3'
	[[ $output == mine && $stderr == "$(sim_card a) (drm_telemetry_sim, "*'mean load '*0.0%* ]]
	run -127 drmtelem stat -- ./absent
	[[ $output == "drmtelem: cannot run './absent': No such file or directory" ]]
	run -1 drmtelem stat -o no/report -- touch ran
	[[ ! -e ran ]]
}

@test "-o keeps the file's owner, and a directory that is closed is found before the run" {
	sim_add a
	install -o 65534 -g 65534 /dev/null report
	drmtelem stat "${ours[@]}" -o report -- true
	[[ -s report && $(stat -c %u:%g report) == 65534:65534 ]]

	# The checkout may be closed to other users.
	cp "$(command -v drmtelem)" .
	run -1 setpriv --reuid 65534 ./drmtelem stat -o report -- echo ran
	[[ $output == 'drmtelem: cannot write report: Permission denied' ]]
}

@test "a signal is passed on to the command, and a device that left is still reported" {
	sim_add a job_us=10000
	spawn drmtelem stat "${ours[@]}" --json -o out -- bash -c "
		drmtelem watch ${ours[*]} -n 4; echo 0 >$SIM/a/enabled; echo unplugged; exec sleep 600" >log
	wait_until contains unplugged log
	kill -TERM "${spawned[-1]}"
	wait "${spawned[-1]}" && status=0 || status=$?
	((status == 143))
	check '.[] | .load_mean_percent == 100, .windows >= 2' out
}

# ended STATUS: the process that was spawned last ends with that status.
ended() {
	wait_until test ! -e "/proc/${spawned[-1]}"
	wait "${spawned[-1]}" && status=0 || status=$?
	((status == $1))
}

@test "a signal ends the wait for a long last window, but a short one is still waited for" {
	sim_add a job_us=10000
	spawn drmtelem stat "${ours[@]}" --json -o out -- bash -c 'echo ready; exec sleep 600' \
		>log 2>said
	wait_until contains ready log
	kill -TERM "${spawned[-1]}"
	ended 143
	check '.[].load_peak_percent == 100' out
	[[ ! -s said ]]

	echo 3600000 >"$(sim_devfreq a)/polling_interval"
	wait_until eval 'drmtelem list "${ours[@]}" --json | grep -q 3600000000000'
	# Let the poll that was already due pass.
	nap 0.5
	spawn drmtelem stat "${ours[@]}" --json -o out -- bash -c 'echo $$; exit 3' >pid 2>said
	wait_until has_lines 1 pid
	wait_until test ! -e "/proc/$(<pid)"
	kill -INT "${spawned[-1]}"
	ended 3
	check '.[].windows == 0' out
	contains 'its last window is left out' said

	# One signal is enough, if it is what ends the command.
	spawn drmtelem stat "${ours[@]}" -- bash -c 'echo again; exec sleep 600' >log 2>said
	wait_until contains again log
	kill -TERM "${spawned[-1]}"
	ended 143
	contains 'mean load' said
}

@test "a signal ends the wait for totals, and the command is not run" {
	sim_add a unseen=1
	drmtelem watch "${ours[@]}" -n 2 >/dev/null
	echo 3600000 >"$(sim_devfreq a)/polling_interval"
	wait_until eval 'drmtelem list "${ours[@]}" --json | grep -q 3600000000000'
	spawn drmtelem stat "${ours[@]}" -- touch ran
	wait_until contains nanosleep "/proc/${spawned[-1]}/wchan"
	kill -TERM "${spawned[-1]}"
	ended 143
	[[ ! -e ran ]]
}

@test "the library gives the load since the last query, though the last window was idle" {
	sim_add a
	mkfifo ask
	exec {ask}<>ask
	spawn bash -c 'exec lib-client load "$0" <ask' "$(sim_bus a)" >out
	echo >&"$ask"
	wait_until has_lines 1 out
	sim_set a job_us=10000
	drmtelem wait "${ours[@]}" --load-above 90
	sim_set a job_us=0
	drmtelem wait "${ours[@]}" --load-below 1 --for 100ms
	echo >&"$ask"
	wait_until has_lines 2 out
	echo >&"$ask"
	wait_until has_lines 3 out
	check '.[0] == 0, .[1] > 0, .[1] < 100, .[2] == 0' out
}
