#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A recording's time axis and its context lines, which every reader shares, as stat sees them.
# shellcheck disable=SC2016,SC2154

load cli
load stat

# lasts TIME: the axis of the recording on stdin ends at TIME.
lasts() {
	refuses 1 "standard input ends at $1, " stat -i - --from 9999d
}

# later SECONDS: move the recording on stdin.
later() {
	jq -c "(.timestamp_ns | values) += $1e9"
}

asleep='mhz: null, suspended: true'

@test "joined runs follow each other, whether the next is earlier, later or the same" {
	windows '{busy: 10}' '{busy: 10}' | later 100 >a
	windows '{busy: 40}' >b
	for shift in 0 100 500; do
		later $shift <b | cat a - >run
		lasts 150.0ms <run
		run -0 --separate-stderr drmtelem stat --json -i run --from 100ms
		holds '.[] | .duration_ns == 50e6, .load_mean_percent == 80'
	done
	lasts 300.0ms < <(cat a a a)
	lasts 150.0ms < <(cat b b b)
}

@test "a file of record that is joined to itself has its marks twice" {
	{ mark 1000 start; windows '{}' '{}'; cpu 1100 100 5 5; mark 1100 end; } >once
	cat once once >run
	lasts 200.0ms <run
	run -0 --separate-stderr drmtelem stat --json -i run --from end --to end
	holds '.[] | .duration_ns == 100e6, .cpu_load_mean_percent == 5'
}

@test "a long sleep, a loss and a replug take their time, for one device among several too" {
	lasts 60.10s < <(windows '{}' '{ms: 60000, mhz: null}' '{}')
	lasts 60.10s < <(windows '{}' '{ms: 60000, lost: true}' '{}')
	lasts 60.15s < <(windows '{}' '{ms: 60000, type: "removed"}' '{type: "added"}' '{}')
	lasts 60.10s < <(windows '{}' '{ms: 60000, lost: true}' \
		'{bus_id: "b", timestamp_ns: 1060e6, ms: 1e-9, window_ns: 50e6}' '{timestamp_ns: 61100e6}')
	lasts 60.05s < <(windows '{}'; mark 31000 a; windows '{}' '{ms: 60000}' | sed 1d)
}

@test "devices share one axis, whichever of them -d selects" {
	windows '{}' '{bus_id: "b", timestamp_ns: 1040e6}' '{timestamp_ns: 1100e6}' \
		'{bus_id: "b", timestamp_ns: 1090e6}' >once
	lasts 200.0ms < <(cat once once)
	run -0 drmtelem stat --json -i once -d b --from 0
	holds 'map(.duration_ns) == [90e6]'
}

@test "a sleep before a run, or between two, is not on the axis" {
	windows "{ms: 60000, $asleep}" '{ms: 1000, mhz: null, window_ns: 61e9}' \
		'{ms: 1000, busy: 1000}' >run
	lasts 2.00s <run
	run -0 drmtelem stat --json -i run --from 0.5 --to 1.5
	holds '.[] | .suspended_ns == 500e6, .busy_ns == 500e6'

	lasts 200.0ms < <(totalled '{}' '{suspended: true}' "{ms: 9000, slept: 9000, seq: 2, $asleep}" \
		'{ms: 100, slept: 100, mhz: null, window_ns: 9.1e9}')
	# The sleep that closes a run is part of it.
	lasts 9.05s < <(totalled '{suspended: true}' \
		"{ms: 9000, slept: 9000, window_suspended_ns: 9e9, seq: 1, $asleep}")
}

@test "marks that are slightly out of order start no new run" {
	lasts 100.0ms < <(mark 1000 start; mark 1040 a; mark 1010 b; windows '{}' '{}')
}

@test "times too large for the axis neither wrap nor lose a window" {
	windows '(range(5) | {timestamp_ns: 1e19, window_ns: 3e18})' >run
	run -0 --separate-stderr drmtelem stat --json -i run --to 9999d
	holds '.[].duration_ns > 0'
	run -0 --separate-stderr drmtelem stat --json -i run
	holds '.[].duration_ns == 15e18'
}

@test "a damaged context line is skipped with its reason, and costs no figure" {
	local line reason when='"timestamp_ns":1050000000,"window_ns":50000000'

	{ windows '{}'; cpu 1050 50 10 20; } >good
	drmtelem stat -i good >expected
	while IFS='|' read -r line reason; do
		run -0 --separate-stderr drmtelem stat -i - < <(echo "{\"type\":$line}"; cat good)
		echo "$line: $stderr"
		[[ $output == "$(<expected)" && $stderr == *'in 1 line'*"$reason"* ]]
	done <<-EOF
		"cpu","window_ns":1|no "timestamp_ns"
		"cpu","timestamp_ns":1|no "window_ns"
		"cpu",$when,"load_percent":100.1|not a number from 0 to 100
		"cpu",$when,"busiest_load_percent":-1|not a number from 0 to 100
		"cpu",$when,"load_percent":NaN|not a number from 0 to 100
		"cpu",$when,"load_percent":"5"|not a number from 0 to 100
		"cpu",$when,"cpus":[]|not a JSON object
		"cpu",$when,"cpus":{"0":{"freq_hz":-1}}|not a whole number
		"cpu",$when,"seq":1|the keys of a sample
		"mark","timestamp_ns":1|no "name"
		"mark","timestamp_ns":1,"name":5|not a JSON string
		"mark","name":"a"|no "timestamp_ns"
		"client",$when,"pid":1|no "device"
		"client",$when,"device":"card7"|no "pid"
		"client",$when,"device":"card7","pid":1,"engines":{"a":1}|not a JSON object
	EOF
}

@test "a context line past a limit is refused, but a line of clients is ignored" {
	local client='{type: "client", device: "card7", pid: 1, cmdline: ("x" * 1025)}'

	{ windows '{}'; jq -nc "$client"; } >run
	run -0 --separate-stderr drmtelem stat --json -i run
	holds 'map(.device) == ["card0"]'
	[[ ! $stderr ]]
	refuses 1 '"cmdline" is longer than 1024 bytes' stat -i <(jq -c '.timestamp_ns = 1' run)
	refuses 1 'more than 256 cpus' stat -i <(cpu 1 1 1 1 | jq -c '.cpus[range(257) | @text] = {}')
}

@test "context lines without a sample are no recording" {
	refuses 1 'holds no samples' stat -i - < <(mark 1 start; cpu 50 50 1 1)
}
