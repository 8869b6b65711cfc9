#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# --from and --to: what they choose, and how stat cuts its figures there.
# shellcheck disable=SC2016,SC2154

load cli
load stat

# part ARG...: put stat's JSON for that part of the file "run" in $output.
part() {
	run -0 --separate-stderr drmtelem stat --json -i run "$@"
}

# A second each at 10%, 20% and 30%, with marks at 0.5 s, 1.5 s and 2.5 s.
marked() {
	local lines

	mapfile -t lines < <(windows '(1, 2, 3 | {ms: 1000, busy: (. * 100)})')
	printf '%s\n' "$(mark 1000 start)" "$(mark 1500 "$1")" "${lines[0]}" "$(mark 2500 "$2")" \
		"${lines[1]}" "$(mark 3500 "$3")" "${lines[2]}"
}

@test "a range cuts the windows at its edges in proportion" {
	{
		cpu 2000 1000 10 20
		totalled '{ms: 100, busy: 100, mhz: 200, freq_limit_hz: 2e8, suspended: true}' \
			'{ms: 10000, slept: 10000, mhz: null}' \
			'{ms: 100, busy: 40, engines: {a: {capacity: 2, window_busy_ns: 80e6}}}'
		cpu 12000 10000 50 100
	} >run
	part --from 75ms --to 10.15s
	holds '.[] | .duration_ns == 10075e6, .busy_ns == 45e6, .busy_cycles == 15e6,
		.suspended_ns == 10e9, .throttled_ns == 25e6, .saturated_ns == 25e6,
		.saturated_longest_ns == 25e6, .engines.a == {load_mean_percent: 40, busy_ns: 40e6},
		[.frequencies[].time_ns] == [25e6, 50e6], .freq_changes == 1, .windows == 2'
	part --from 0.5 --to 1.5
	holds '.[] | .duration_ns == 1e9, .suspended_ns == 1e9, .load_peak_percent == 0,
		.frequencies == {}, .cpu_load_mean_percent == 30, .cpu_busiest_load_mean_percent == 60'
}

@test "lost windows are cut apart from the window that follows them" {
	totalled '{}' '(range(20) | {busy: 50, lost: true})' '{busy: 5}' >run
	part --from 1.05s
	holds '.[] | .load_mean_percent == 10, .busy_cycles == 2.5e6, .windows_lost == 0'
	part --from 300ms --to 800ms
	holds '.[] | .load_mean_percent == 100, .busy_cycles == 250e6, .windows_lost == 10,
		.windows == 0, .saturated_ns == null'
}

@test "the peaks are those of the range, and a device outside it has no figures" {
	windows '(9, 2, 7 | {busy: (. * 5), regions: {vram: {used_bytes: ., total_bytes: (. + 1)}}})' \
		'{bus_id: "late"}' >run
	part --from 50ms --to 100ms
	holds '(.[0] | .load_peak_percent == 20, .regions.vram == {used_peak_bytes: 2, total_bytes: 3}),
		(.[1] | .duration_ns == 0, .load_mean_percent == null, .freq_changes == null)'
}

@test "the figures before and after any time or mark add up to those of the whole" {
	local specs=() at ms step

	RANDOM=7
	for _ in {1..150}; do
		ms=$((RANDOM % 4 ? RANDOM % 30 + 35 : RANDOM % 8 + 1))
		case $((RANDOM % 8)) in
		0) step="ms: $((ms * 9)), slept: $((ms * 9)), mhz: null" ;;
		1) step="ms: $((ms * 3)), slept: $ms, busy: $((RANDOM % ms))" ;;
		# A counter that is late books nothing, and then more than fits.
		2) step="ms: $ms, busy: 0" ;;
		3) step="ms: $ms, busy: $((ms + RANDOM % 40))" ;;
		4 | 5) step="ms: $ms, busy: $ms" ;;
		*) step="ms: $ms, busy: $((RANDOM % ms))" ;;
		esac
		specs+=("{mhz: $((RANDOM % 3 * 300 + 300)), freq_limit_hz: $((RANDOM % 2 + 9))e8,
			lost: ($((RANDOM % 6)) == 0), $step}")
	done
	# Add an engine, and a mark somewhere in each window.
	totalled '{}' "${specs[@]}" '{lost: true}' | jq -c 'if .type == "lost" then . else
		{type: "mark", name: "m\(.seq)", timestamp_ns: (.timestamp_ns - .window_ns * (.seq % 3) / 2)},
		.engines.a = {capacity: 2, window_busy_ns, busy_ns} end' >once
	cat once <(sed 1,40d once) >run

	drmtelem stat --json -i run >parts 2>/dev/null
	for at in $(grep -om 25 '"m[0-9]*"' <(sed 1,20d once) | tr -d '"') 50ms {1..20}.$RANDOM; do
		drmtelem stat --json -i run --to "$at"
		drmtelem stat --json -i run --from "$at"
	done >>parts 2>/dev/null
	output=$(<parts)
	holds 'def sums: [.duration_ns, .busy_ns, .busy_cycles, .suspended_ns, .throttled_ns,
			.saturated_ns, .windows, .windows_lost, .freq_changes, .engines.a.busy_ns,
			.frequencies["300000000", "600000000", "900000000"].time_ns];
		length == 93, (.[0] | sums | all(. > 0)),
		(range(1; length; 2) as $i | (.[$i:$i + 2] | map(sums) | transpose | map(add)) ==
			(.[0] | sums))'
}

@test "--from is the first mark of its name, and --to the first one after that" {
	marked b a b >run
	part --from a --to b
	holds '.[] | .duration_ns == 1e9, .load_mean_percent == 25'
	part --from b --to b
	holds '.[] | .duration_ns == 2e9, .load_mean_percent == 20'
	part --from 1s --to b
	holds '.[].duration_ns == 1.5e9'
	marked 2 a b >run
	part --from mark:2 --to 2
	holds '.[].duration_ns == 1.5e9'
}

@test "each input has its own marks and times" {
	marked a b c >one
	marked b c a | jq -c '.timestamp_ns += 500e9' >two
	run -0 drmtelem stat -i one -i two --from b --to 2s --csv --no-header --fields duration_ns
	[[ $output == 500000000,1500000000,1000000000 ]]
}

@test "a range that a recording lacks is refused, with the reason" {
	marked a b a >run
	windows '{}' >plain
	refuses 1 "run has no mark 'c'; its marks are 'start', 'a', 'b'" stat -i run --from c
	refuses 1 "run has no mark '1.5x'; its marks" stat -i run --to 1.5x
	refuses 1 "run has no mark 'b' after --from" stat -i run --from 2s --to b
	refuses 1 "plain has no marks, and 'a' is not a time" stat -i run -i plain --to a
	refuses 1 "standard input has no marks" stat -i - --from a <plain
	refuses 1 'run: --to 1s is not later than --from b' stat -i run --from b --to 1s
	refuses 1 'run: --to 1s is not later than --from 1s' stat -i run --from 1s --to 1s
	refuses 1 'run: --to start is not later than the start' stat -i run --to start
	refuses 1 'run ends at 3.00s, so nothing follows --from 3s' stat -i run --from 3s
	part --to 1h
	holds '.[].duration_ns == 3e9'

	for i in {1..99}; do mark 4000 "phase$i"$'\\u001b'; done >>run
	refuses 1 "'phase1\\\\x1b', *', ..." stat -i run --from c
}

@test "a bad --from or --to is refused at once, as is either with a command" {
	refuses 2 "bad value '-1s' for --from*cannot be negative" stat -i run --from -1s
	refuses 2 "bad value '' for --to; give a time" stat -i run --to ''
	refuses 2 "bad value 'mark:' for --to; give a time" stat -i run --to mark:
	refuses 2 '--from and --to need --input' stat --from 1s -- touch ran
	refuses 2 '--from and --to need --input' stat --to end -- touch ran
	[[ ! -e ran ]]
}
