#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# stat at the ends of a run: the sleep that closes it, and other runs that cat joined to it.
# shellcheck disable=SC2016,SC2119,SC2120,SC2154

load cli

# sum: put stat's JSON for the recording on stdin in $output, and its warnings in $stderr.
sum() {
	run -0 --separate-stderr drmtelem stat --json --input -
	echo "stdout: $output; stderr: $stderr"
}

# asleep MS SEQ [KEYS]: the SPEC of a line that a query gave during a sleep.
asleep() {
	echo "{ms: $1, slept: $1, seq: $2, mhz: null, suspended: true, ${3:-busy: 0}}"
}

# work KEYS: the SPECs of 1.6 s, of which 720 ms are busy, that end in a suspend.
work() {
	echo "{ms: 800, busy: 360, slept: 0, $1}, {ms: 800, busy: 360, slept: 0, suspended: true, $1}"
}

no_length='{ms: 1, window_ns: 0, timestamp_ns: 2.6e9, seq: 2, mhz: null, suspended: true, slept: 0}'
warning='drmtelem: card0: two joined runs seem to overlap, so that time counts twice'

# with_clock and without_clock SPEC...: work and a closing sleep of 4.4 s, as watch writes
# them, and then these windows.
with_clock() {
	windows "$(work 'mhz: 500')" "$(asleep 4400 2)" "$@" |
		sed "2a $(windows "$no_length + {busy_ns: 720e6, busy_cycles: 360e6}")"
}

without_clock() {
	windows "$(work 'mhz: null, busy_cycles: null')" \
		"$(asleep 4400 2 'busy_cycles: null, window_suspended_ns: 4.4e9')" "$@"
}

@test "the sleep that closes a recording counts, and the line of no length is no window" {
	local closed='.[] | .duration_ns == 6e9, .load_mean_percent == 12, .suspended_ns == 4.4e9,
		.busy_ns == 720e6, .windows == 3, .load_peak_percent == 45'

	sum < <(with_clock)
	holds "$closed"', .frequencies == {"500000000": {time_ns: 1.6e9, time_percent: 100}}'
	sum < <(with_clock | jq -c 'del(.suspended_ns)')
	holds "$closed"
	sum < <(without_clock)
	holds "$closed"
	sum < <(with_clock | jq -c '.freq_hz = null')
	holds "$closed"

	# The line of no length follows a window that had a sleep merged into it.
	sum < <(with_clock | jq -c '.freq_hz = null | .suspended_ns += .seq * 1e6')
	holds '.[] | .duration_ns == 6e9, .windows == 3'
}

@test "a device that slept through a recording was idle for as long as that lasted" {
	sum < <(windows "$(asleep 3600000 7)" "$(asleep 6000 7)")
	holds '.[] | .duration_ns == 6e9, .suspended_ns == 6e9, .windows == 1,
		[.load_mean_percent, .load_p95_percent, .load_peak_percent] == [0, 0, 0]'
}

@test "each joined run has its closing sleep, and the sleep between them is part of neither" {
	local first so_far

	# The second run starts 9 s later in the same sleep, and lasts 3 s.
	so_far=$(asleep 9000 2 'window_ns: 13.4e9')
	for first in with_clock without_clock; do
		sum < <("$first" "$so_far" "$(asleep 3000 2)")
		holds '.[] | .duration_ns == 9e9, .suspended_ns == 7.4e9, .load_mean_percent == 8'
		[[ ! $stderr ]]
	done

	# --count ended the first run, which so has no closing sleep.
	for first in 'mhz: 500' 'mhz: null'; do
		sum < <(windows "$(work "$first")" "$(asleep 9000 2)" "$(asleep 2000 2)")
		holds '.[] | .duration_ns == 3.6e9, .suspended_ns == 2e9'
	done
}

@test "a second run that is only a sleep so far adds nothing, though the device has no clock" {
	sum < <(windows "$(work 'mhz: null')" "$(asleep 9000 2)")
	holds '.[] | .duration_ns == 1.6e9'
}

@test "the mean clock of an interval that ends asleep is in the mean frequency only" {
	local line='ms: 1000, busy: 300, slept: 500, window_suspended_ns: 500e6'

	sum < <(windows "{$line, mhz: 437, suspended: true}" "{$line, mhz: 600}" \
		"{$line, mhz: 463, suspended: true}" "$(asleep 1000 3 'window_suspended_ns: 1e9')")
	holds '.[] | .duration_ns == 4e9, .freq_mean_hz == 500e6, .busy_cycles == 450e6,
		.frequencies == {"600000000": {time_ns: 500e6, time_percent: 100}}'
}

# part FROM TO [HOUR]: the windows from second FROM to second TO of a boot at that hour.
part() {
	windows '(range(9) | {ms: 1000, busy: 100})' |
		jq -c --argjson from "$1" --argjson to "$2" --argjson hour "${3:-0}" '
		select(.seq > $from and .seq <= $to) | .time = (1.8e9 + $hour * 3600 + .seq | todate)'
}

@test "runs that overlap both count, with one warning" {
	sum < <(part 0 4; part 0 4; part 0 4)
	holds '.[].duration_ns == 12e9'
	[[ $stderr == "$warning" ]]
	sum < <(part 0 4; part 3 6)
	holds '.[].duration_ns == 7e9'
	[[ $stderr == "$warning" ]]
	sum < <(part 3 6; part 8 9; part 0 4)
	[[ $stderr == "$warning" ]]
	sum < <({ part 0 4; part 0 4; } | jq -c 'del(.time)')
	[[ $stderr == "$warning" ]]

	# More runs than are remembered
	windows '(range(200) | {})' | sed -n '1~2p' >many
	sum <many
	[[ ! $stderr ]]
	sum < <(cat many many)
	[[ $stderr == "$warning" ]]
}

@test "runs in any order, of another boot or after a replug bring no warning" {
	sum < <(part 6 9; part 0 3; part 4 6; part 3 4)
	holds '.[].duration_ns == 9e9'
	[[ ! $stderr ]]
	sum < <(part 0 4 1; part 0 4 2; part 0 4 0)
	holds '.[].duration_ns == 12e9'
	[[ ! $stderr ]]

	{ part 0 4; windows '{type: "removed"}' '{type: "added"}'; part 0 4; } >replugged
	sum <replugged
	[[ ! $stderr ]]
	sum < <(cat replugged replugged)
	[[ $stderr == "$warning" ]]
}
