#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# stat's mean, p95 and peak load where windows are short, lost or of engines only.
# shellcheck disable=SC2016

load cli

# loads: put stat's [mean, p95, peak] for each device of the recording on stdin in $output.
loads() {
	output=$(drmtelem stat --json --input - |
		jq -c '[.load_mean_percent, .load_p95_percent, .load_peak_percent]')
	echo "$output"
}

# burst MS and asleep MS: the SPECs of a busy window that ends in a suspend, and of a sleep.
burst() {
	echo "{ms: $1, busy: $1, slept: 0, suspended: true}"
}

asleep() {
	echo "{ms: $1, slept: $1, mhz: null}"
}

# engines_only: the recording on stdin, with its busy time going to engines a and b in turn.
engines_only() {
	jq -nc 'foreach inputs as $line ({a: 0, b: 0, n: 0};
		.n += 1 | .now = ["a", "b"][.n % 2] | .[.now] += $line.window_busy_ns;
		def engine($name): {busy_ns: .[$name],
			window_busy_ns: (if .now == $name then $line.window_busy_ns else 0 end)};
		$line + {window_busy_ns: null, busy_ns: null, busy_cycles: null,
			engines: {a: engine("a"), b: engine("b")}})'
}

@test "a steady load with a sleep after each frame is the mean, the p95 and the peak" {
	local frame

	for frame in '1.5 3.5' '3 7' '4.5 10.5' '6 14' '9 21' '12 28' '15 35' '21 49'; do
		loads < <(windows "(range(101) | $(burst "${frame% *}"), $(asleep "${frame#* }"))")
		holds '.[] | .[0] == 30, .[1] == 30, .[2] == 30'
	done
	# The kernel merged each sleep with the next frame.
	loads < <(windows '(range(100) | {ms: 10, busy: 3, slept: 7, suspended: true})')
	holds '. == [[30, 30, 30]]'
}

@test "a run shorter than a period has a p95 and a peak" {
	loads < <(windows "$(burst 3)" "$(asleep 7)" "$(burst 2)")
	holds '. == [[41.7, 41.7, 41.7]]'
}

@test "windows of about a period each keep their own load, also next to a short one" {
	loads < <(windows '(range(9) | {ms: 48, busy: 12}, {ms: 52, busy: 13})' '{ms: 40, busy: 36}' \
		'{ms: 60, busy: 30}')
	holds '.[] | .[1] == 50, .[2] == 90'
	loads < <(windows '{}' '{ms: 20}' '{busy: 45}' '{ms: 20}')
	holds '.[][2] == 90'
}

@test "a burst beside a long sleep is spread over one period, wherever in the run it is" {
	loads < <(windows "$(burst 20)" "$(asleep 9980)")
	holds '. == [[0.2, 0, 40]]'
	loads < <(windows "$(asleep 9980)" "$(burst 20)")
	holds '. == [[0.2, 0, 40]]'
	loads < <(windows "$(asleep 5000)" "$(burst 20)" "$(asleep 4980)")
	holds '. == [[0.2, 0, 40]]'
	loads < <(windows "$(burst 20)" "$(asleep 9980)" | jq -c '.period_ns = 200e6')
	holds '. == [[0.2, 0, 10]]'
}

@test "bursts on the two sides of a gap are not taken for one" {
	local before=('{}' '{}' '{ms: 30, busy: 30}') after=('{ms: 30, busy: 30}' '{}' '{}')

	loads < <(windows "${before[@]}" '{ms: 900, lost: true}' "${after[@]}")
	holds '.[][2] == 37.5'
	loads < <(windows "${before[@]}" '{ms: 900}' "${after[@]}" | sed 4d)
	holds '.[][2] == 37.5'
	loads < <(windows "${before[@]}" '{window_busy_ns: null}' "${after[@]}")
	holds '.[][2] == 37.5'
}

@test "losing the sleeps between frames does not raise the peak" {
	loads < <(windows "(range(100) | $(burst 3), $(asleep 7) + {lost: true})" "$(burst 3)")
	holds '.[] | all(. >= 30 and . < 35)'
}

@test "engines that take turns give the busiest one's mean, whichever windows are seen" {
	windows '(range(20) | {busy: 40}, {busy: 20})' | engines_only >run
	loads <run
	holds '. == [[40, 80, 80]]'
	loads < <(jq -c 'if .seq > 1 and .seq < 38 then .type = "lost" | .count = 1 else . end' run)
	holds '.[][0] == 40'
	# As with --interval 100ms
	loads < <(jq -c 'select(.seq % 2 == 0) | .window_ns = 100e6 |
		.engines.b.window_busy_ns = 40e6' run)
	holds '. == [[40, 40, 40]]'
}

@test "engines that take turns within a period give the busiest one's peak" {
	loads < <(windows '(range(100) | {ms: 5, busy: 5})' | engines_only)
	holds '. == [[50, 50, 50]]'
}

@test "neither the mean nor the p95 is above the peak, for any mix of windows and runs" {
	# 600 devices, each with its own seed. Even ones have engines only.
	jq -nc 'def random: (. * 16807) % 2147483647;
		range(1; 601) as $dev | ($dev * 7919 | random | random) as $seed |
		foreach range($seed % 37 + 1) as $seq ({r: $seed, at: 1e9, a: 0, b: 0};
			.r |= random | .ns = .r % [2e6, 20e6, 60e6, 60e6, 900e6][.r % 5] + 1 |
			.r |= random | .at += .ns + (if .r % 13 == 0 then 1e9 else 0 end) |
			.r |= random | .da = ([0, .ns, .ns * 0.1225, .r % .ns][.r % 7 % 4] | floor) |
			.r |= random | .db = .r % .ns | .a += .da | .b += .db;
			{type: "sample", device: "card\($dev)", seq: $seq, timestamp_ns: .at,
			 window_ns: .ns, suspended: (.r % 3 == 0), freq_hz: 1e8} +
			if .r % 17 == 0 and $seq > 0 then {}
			elif $dev % 2 == 1 then {window_busy_ns: .da, busy_ns: .a}
			else {engines: {a: {window_busy_ns: .da, busy_ns: .a},
					b: {window_busy_ns: .db, busy_ns: .b}}} end)' >run
	loads <run
	holds 'length == 600, (.[] | all(type == "number"), .[0] <= .[2], .[1] <= .[2], .[2] <= 100)'

	# An even load that lies between two printed values
	loads < <(windows '(range(1; 200) as $dev | range($dev % 9 + 1) |
		{device: "card\($dev)", bus_id: null, ms: 20, busy: (($dev * 2 + 1) / 100)})' |
		jq -c 'del(.busy_ns) | .window_busy_ns |= round | .timestamp_ns *= 2')
	holds 'length == 199, (.[] | .[2] != null, .[0] <= .[2], .[1] <= .[2])'
}
