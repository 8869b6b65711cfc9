#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The figures of stat, on recordings whose answers are worked out by hand.
# shellcheck disable=SC2016

load cli

# sum SPEC...: put stat's JSON for these windows in $output.
sum() {
	windows "$@" >run.jsonl
	run -0 --separate-stderr drmtelem stat --json --input run.jsonl
}

@test "mean load, work and frequencies are weighted by time" {
	sum '{ms: 100, busy: 100, mhz: 200}' '{ms: 300, busy: 60, mhz: 1000}'
	holds '.[] | .type == "stat", .device == "card0", .duration_ns == 400e6, .windows == 2,
		.load_mean_percent == 40, .busy_ns == 160e6, .busy_cycles == 80e6,
		.freq_mean_hz == 800e6,
		.frequencies == {"200000000": {time_ns: 100e6, time_percent: 25},
			"1000000000": {time_ns: 300e6, time_percent: 75}}'
}

@test "p95 load is the load that 95% of the time was at or under" {
	sum '{ms: 950, busy: 95}' '{ms: 50, busy: 45}'
	holds '.[].load_p95_percent == 10'
	sum '{ms: 940, busy: 94}' '{ms: 60, busy: 54}'
	holds '.[].load_p95_percent == 90'
}

@test "peak load takes a short window together with its neighbour" {
	sum '{busy: 20}' '{ms: 25, busy: 25}' '{ms: 25, busy: 15}'
	holds '.[].load_peak_percent == 80'
	sum '{ms: 8, busy: 2, period_ns: 10e6}' '{ms: 2, busy: 2, period_ns: 10e6}'
	holds '.[].load_peak_percent == 40'
}

@test "a sleep counts as idle time, at no frequency and not as throttling" {
	sum '{busy: 50, suspended: true, freq_limit_hz: 5e8}' \
		'{ms: 900, mhz: null, freq_limit_hz: 5e8}' '{busy: 50}'
	holds '.[] | .suspended_ns == 900e6, .load_mean_percent == 10, .freq_mean_hz == 500e6,
		.throttled_ns == 50e6'
}

@test "a sleep that began before the recording counts from the recording's start" {
	# The first line is the sleep so far. The second covers that again, and 1 s more.
	sum '{ms: 60000, mhz: null, suspended: true}' '{ms: 1000, mhz: null, window_ns: 61e9}' \
		'{ms: 1000, busy: 1000}'
	holds '.[] | .duration_ns == 2e9, .suspended_ns == 1e9, .load_mean_percent == 50'
}

@test "lost windows are counted, and cost no busy time or work" {
	sum '{busy: 10}' '{busy: 50, lost: true}' '{busy: 50, lost: true}' '{busy: 10}'
	holds '.[] | .windows == 2, .windows_lost == 2, .duration_ns == 200e6, .busy_ns == 120e6,
		.busy_cycles == 60e6, .load_mean_percent == 60, .load_peak_percent == 20'
}

@test "the time between two runs is part of neither" {
	windows '{busy: 10}' '{ms: 9000, busy: 9000}' '{busy: 20}' | sed 2d >run.jsonl
	run -0 drmtelem stat --json --input run.jsonl
	holds '.[] | .duration_ns == 100e6, .busy_ns == 30e6, .busy_cycles == 15e6'
}

@test "a sleep between two runs is part of neither, but one that --interval saw counts" {
	local asleep='suspended: true, seq: 1'

	sum "{busy: 50, $asleep}" "{ms: 9000, mhz: null, $asleep}" \
		"{ms: 9000, mhz: null, window_ns: 18e9, $asleep}" \
		'{ms: 100, mhz: null, window_ns: 18.1e9}' '{busy: 50}'
	holds '.[] | .duration_ns == 200e6, .suspended_ns == 100e6, .load_mean_percent == 50'
	sum "{ms: 1000, busy: 600, mhz: null, $asleep}" "{ms: 1000, mhz: null, $asleep}"
	holds '.[] | .duration_ns == 2e9, .load_mean_percent == 30'
}

@test "a device that is plugged in again is summed up as one, under its new name" {
	{
		windows '{busy: 50}' '{busy: 50}' '{type: "removed"}'
		windows '{type: "added", device: "card3"}' '{busy: 20, device: "card3"}'
	} >run.jsonl
	run -0 drmtelem stat --json --input run.jsonl
	holds 'length == 1, (.[] | .device == "card3", .busy_ns == 120e6, .duration_ns == 150e6)'
}

@test "each region's peak is kept apart, in exact bytes" {
	sum '{regions: {vram: {used_bytes: 7, total_bytes: 9}, gtt: {used_bytes: 128849018881}}}' \
		'{regions: {vram: {used_bytes: 5, total_bytes: 8}, gtt: {used_bytes: 1}}}'
	holds '.[].regions == {vram: {used_peak_bytes: 7, total_bytes: 8},
		gtt: {used_peak_bytes: 128849018881, total_bytes: null}}'
}

@test "a device with engines only has its busiest engine's load and no busy time of its own" {
	sum '{window_busy_ns: null, busy_ns: null, busy_cycles: null, engines: {
		a: {capacity: 2, window_busy_ns: 40e6, busy_ns: 40e6},
		b: {capacity: 1, window_busy_ns: 30e6, busy_ns: 30e6}}}'
	holds '.[] | .load_mean_percent == 60, .busy_ns == null, .busy_cycles == null,
		.engines.a == {load_mean_percent: 40, busy_ns: 40e6}'
}

@test "a memory-only device has unknown load, not 0" {
	sum '{window_busy_ns: null, busy_ns: null, busy_cycles: null, mhz: null,
		freq_limit_hz: null, freq_max_hz: null}'
	holds '.[] | .suspended_ns == 0, ([.load_mean_percent, .load_p95_percent,
		.load_peak_percent, .busy_ns, .freq_mean_hz, .throttled_ns] | all(. == null))'
	run -0 drmtelem stat --input run.jsonl
	[[ $output =~ mean\ load\ +-$'\n' ]]
}

@test "load stays within 0 to 100 for busy time beyond the window and for an empty window" {
	sum '{busy: 328}' '{ms: 1, window_ns: 0, timestamp_ns: 1050e6}' '{busy_ns: 1}'
	holds '.[] | .load_peak_percent == 100, .load_mean_percent == 50, .busy_ns == 50e6'
}

@test "totals too large for 64 bits neither wrap nor become unknown" {
	sum '(range(2) | {timestamp_ns: 1e19, window_ns: 1e19, window_busy_ns: 5e18})' \
		'(range(2) | {type: "lost", count: 1e19})'
	holds '.[] | .load_mean_percent == 50, .load_p95_percent == 50,
		([.duration_ns, .windows_lost, .frequencies[].time_ns] | all(. > 1.8e19))'
}

@test "a sleep that outlasts a command counts" {
	MOCK_SCENARIO=asleep run -0 mock-drmtelem stat --json -- true
	holds 'length == 2, (.[] | .duration_ns > 0, .suspended_ns == .duration_ns)'
}

@test "each signal that the manual lists reaches the command, and costs no report" {
	for signal in INT QUIT TERM HUP USR1 USR2; do
		MOCK_SCENARIO=asleep run -7 env --default-signal mock-drmtelem stat --json -- bash -c '
			trap "exit 7" "$0"; kill -"$0" "$PPID"
			while ((SECONDS < 60)); do sleep 0.05; done' "$signal"
		holds 'map(.type) == ["stat", "stat"]'
	done
}

@test "--fields picks figures in each format, and one is a bare value" {
	windows '{busy: 10, regions: {vram: {used_bytes: 7}}}' '{busy: 20, bus_id: "b"}' >run
	run -0 drmtelem stat -i run -d b --fields load_mean_percent --no-header
	[[ $output == 40.0 ]]
	run -0 drmtelem stat -i run --csv --fields 'busy_ns,bus_id,regions.*.used_peak_bytes'
	[[ $output == $'busy_ns,bus_id,regions.vram.used_peak_bytes\n10000000,gpu.0,7\n20000000,b,' ]]
	run -0 drmtelem stat -i run --json --fields bus_id,regions.vram.used_peak_bytes
	holds '. == [{bus_id: "gpu.0", regions: {vram: {used_peak_bytes: 7}}},
		{bus_id: "b", regions: {vram: {used_peak_bytes: null}}}]'
	for path in lod first.busy_ns seq period_ns regions. regions.vram.busy_ns frequencies.500MHz; do
		refuses 2 "unknown field '$path'*load_p95_percent" stat -i run --fields "$path"
	done
}

@test "--fields of a comparison takes one side or all three" {
	windows '{busy: 10}' >a
	windows '{busy: 30}' >b
	run -0 drmtelem stat -i a -i b --csv --fields difference.busy_ns,windows
	[[ $output == $'difference.busy_ns,first.windows,second.windows,difference.windows\n20000000,1,1,0' ]]
	run -0 drmtelem stat -i a -i b --json --fields second.busy_ns
	holds '. == [{second: {busy_ns: 30e6}}]'
}

@test "any mix of windows of about a period sums up as jq sums it" {
	local specs=()

	RANDOM=1
	for _ in {1..300}; do
		ms=$((RANDOM % 50 + 40))
		specs+=("{ms: $ms, busy: $((RANDOM % (ms + 1))), mhz: $((RANDOM % 5 * 200 + 200))}")
	done
	sum "${specs[@]}"
	output+=$'\n'$(<run.jsonl)
	holds '.[0] as $s | .[1:] | (map(.window_ns) | add) as $all |
		$s.duration_ns == $all, $s.busy_ns == .[-1].busy_ns, $s.busy_cycles == .[-1].busy_cycles,
		([$s.frequencies[].time_ns] | add) == $all,
		($s.load_mean_percent - 100 * .[-1].busy_ns / $all | fabs) <= 0.05,
		(map(select(.load_percent < $s.load_p95_percent - 0.05).window_ns) | add) < 0.95 * $all,
		(map(select(.load_percent <= $s.load_p95_percent + 0.05).window_ns) | add) >= 0.95 * $all'
}

@test "two inputs are shown side by side with the difference, in each format" {
	windows '{busy: 40, mhz: 200}' >slow.jsonl
	windows '{busy: 8, mhz: 1000, bus_id: "another.board"}' >fast.jsonl

	run -0 drmtelem stat --input slow.jsonl --input fast.jsonl
	[[ ${lines[1]} =~ ^\ +slow.jsonl\ +fast.jsonl\ +difference$ ]]
	[[ $output =~ mean\ load\ +80.0%\ +16.0%\ +-64.0% ]]
	[[ $output =~ busy\ time\ +40.0ms\ +8.0ms\ +-32.0ms\ +\(-80.0%\) ]]
	[[ $output =~ time\ at\ 1000MHz\ +0.0ms\ +0.0%\ +50.0ms\ +100.0%\ +\+50.0ms ]]

	run -0 drmtelem stat --json --input slow.jsonl --input - <fast.jsonl
	holds '.[] | .type == "comparison", .first.load_mean_percent == 80,
		.second.load_mean_percent == 16, .difference.load_mean_percent == -64,
		.difference.busy_cycles == 0, .difference.frequencies["200000000"].time_ns == -50e6'

	run -0 drmtelem stat --csv --input slow.jsonl --input fast.jsonl
	[[ ${lines[0]} == device,bus_id,driver,field,first,second,difference ]]
	[[ $output == *$'\ncard0,gpu.0,mock,load_mean_percent,80.0,16.0,-64.0\n'* ]]
}

@test "several devices are paired by bus id, and one without a partner is still shown" {
	windows '{busy: 10, bus_id: "a"}' '{busy: 20, bus_id: "b"}' >one.jsonl
	windows '{busy: 30, bus_id: "b"}' '{busy: 40, bus_id: "c"}' >two.jsonl
	run -0 drmtelem stat --json -i one.jsonl -i two.jsonl
	holds 'map([.bus_id, (.first, .second, .difference).busy_ns]) ==
		[["a", 10e6, null, null], ["b", 20e6, 30e6, 10e6], ["c", null, 40e6, null]]'
}

@test "-d picks from a recording, and names its devices when it matches none" {
	windows '{}' '{device: "card1", bus_id: "gpu.1", driver: "other"}' >run.jsonl
	for device in card1 /dev/dri/card1 gpu.1 other; do
		run -0 drmtelem stat --json -d "$device" -i run.jsonl
		holds 'map(.device) == ["card1"]'
	done
	refuses 1 "no device matches 'card7'*card0 (mock, gpu.0), card1" stat -d card7 -i run.jsonl
}

@test "names with quotes, commas, escapes and a leading = stay text in each format" {
	windows '{driver: "=a,\"b\"\u001b[2J\n\u009bé@", regions: {"x\u001b": {used_bytes: 1}}}' |
		sed 's/@/\xff/' >run.jsonl

	run -0 drmtelem stat -i run.jsonl
	[[ ${lines[0]} == 'card0 (=a,"b"\x1b[2J\x0a\xc2\x9bé\xff, gpu.0)' && $output != *$'\e'* ]]
	run -0 drmtelem stat --csv -i run.jsonl
	[[ ${lines[1]} == "card0,gpu.0,\"'"'=a,""b""\x1b[2J\x0a\xc2\x9bé\xff",duration_ns,50000000' ]]
	run -0 drmtelem stat --json -i run.jsonl
	iconv -f UTF-8 -t UTF-8 <<<"$output" >/dev/null
	[[ $output == *'\u001b[2J\n\u009bé'* ]]
	holds '.[].driver == "=a,\"b\"\u001b[2J\n\u009bé\ufffd"'
}

@test "-o writes the report through a link and keeps the file's mode" {
	windows '{}' >run.jsonl
	install -m 640 /dev/null report
	ln -s report link
	run -0 drmtelem stat -i run.jsonl -o link
	[[ ! $output && -L link && $(stat -c %a report) == 640 ]]
	drmtelem stat -i run.jsonl | diff - report
}

@test "-o adds to a descriptor, and leaves its file in place" {
	windows '{}' >run.jsonl
	echo kept >log
	for path in /dev/fd/7 /proc/self/fd/7; do
		drmtelem stat -i run.jsonl --fields windows --no-header -o "$path"
	done 7>>log
	[[ $(<log) == $'kept\n1\n1' ]]
}

@test "-o never overwrites the recording, and says why it cannot write" {
	windows '{}' | tee run.jsonl >copy
	refuses 2 'would overwrite the recording' stat -i run.jsonl -o ./run.jsonl
	# shellcheck disable=SC2094
	refuses 2 'would overwrite the recording' stat -i - -o run.jsonl <run.jsonl
	cmp run.jsonl copy
	refuses 1 'cannot write no/report: No such file' stat -i run.jsonl -o no/report
	refuses 1 'cannot write .: Is a directory' stat -i run.jsonl -o .
	run -1 bash -c 'drmtelem stat -i run.jsonl >/dev/full'
	[[ $output == *'No space left on device; free some space'* ]]
}
