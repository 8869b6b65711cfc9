#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What stat says about a governor: saturation, changes of clock, shares of time, and CPU load.
# shellcheck disable=SC2016,SC2154

load cli
load stat

# gives FILTER SPEC...: FILTER holds for stat's JSON of these windows.
gives() {
	totalled "${@:2}" >run.jsonl
	run -0 --separate-stderr drmtelem stat --json --input run.jsonl
	holds ".[] | $1"
}

# saturated TOTAL_MS LONGEST_MS SPEC...
saturated() {
	gives "[.saturated_ns, .saturated_longest_ns] == [$1e6, $2e6]" "${@:3}"
}

full='{busy: 50}'

@test "a cap that barely moves the mean load shows in the time saturated" {
	windows '(range(4) | {busy: 50, mhz: 1000})' '(range(26) | {busy: 47.5, mhz: 700})' \
		'(range(30) | {busy: 16.2, mhz: 200})' >free
	windows '(range(30) | {busy: 50, mhz: 600})' '(range(30) | {busy: 15, mhz: 200})' >capped
	run -0 drmtelem stat -i free -i capped
	[[ $output =~ mean\ load\ +64.0%\ +65.0%\ +\+1.0% ]]
	[[ $output =~ time\ saturated\ +200.0ms\ +1.50s\ +\+1.30s\ +\(\+650.0%\) ]]
	[[ $output =~ changes\ of\ clock\ +2\ +1\ +-1 ]]
}

@test "a window is saturated from exactly 99%, of its busiest engine's units if need be" {
	local engines='window_busy_ns: null, busy_ns: null, engines: {a: {window_busy_ns: 0}, b:'

	saturated 50 50 '{window_busy_ns: 49500000}' '{window_busy_ns: 49499999}'
	saturated 0 0 '{window_ns: 50000001, window_busy_ns: 49500000}'
	saturated 50 50 "{$engines {capacity: 3, window_busy_ns: 148500000}}}" \
		"{$engines {capacity: 3, window_busy_ns: 148499999}}}"
}

@test "a lower load, a sleep, a loss and an unknown load each end a saturated stretch" {
	local end

	for end in '{busy: 49}' '{ms: 5}' '{ms: 1, slept: 1, mhz: null}' '{busy: 50, lost: true}' \
		"{ms: 1, $after_unseen}"; do
		saturated 250 150 "$full"{,} "$end" "$full"{,,}
	done
}

@test "neither a saturated stretch nor a change of clock spans two runs or a replug" {
	windows '{busy: 50, mhz: 200}' '{busy: 50}' >run
	windows '{type: "removed"}' '{type: "added"}' '{busy: 50, mhz: 200, timestamp_ns: 1150e6}' >back
	run -0 --separate-stderr drmtelem stat --json -i <(cat run run) -i <(cat run back)
	holds '.[] | [.first, .second | .saturated_ns, .saturated_longest_ns, .freq_changes] ==
		[200e6, 100e6, 2, 150e6, 100e6, 1]'
}

@test "short windows count for saturation like any other, but an empty one ends no stretch" {
	saturated 100 50 "$full" '{ms: 1}' "$full"
	saturated 75 75 '{ms: 5, busy: 5}' "$full" '{ms: 20, busy: 20, suspended: true}'
	saturated 60 20 '(range(3) | {ms: 20, busy: 20}, {ms: 20, busy: 10})'
	saturated 100 5 '(range(20) | {ms: 5, busy: 5, suspended: true}, {ms: 11, slept: 11, mhz: null})'
	saturated 100 100 "$full" '{ms: 1e-9, window_ns: 0, timestamp_ns: 1050e6, mhz: null}' \
		'{busy: 50, timestamp_ns: 1100e6}'
}

@test "saturation, changes of clock and CPU load are null where nothing is known of them" {
	gives '[.saturated_ns, .saturated_longest_ns, .freq_changes, .cpu_load_mean_percent,
		.cpu_busiest_load_mean_percent] | all(. == null)' "{$unseen, mhz: null}"{,}
	gives '.saturated_ns == null, .saturated_longest_ns == null' "$full" "{$unseen}"
	gives '.saturated_ns == 0, .saturated_longest_ns == 0, .freq_changes == 0' '{}'
}

@test "a change of clock counts across a sleep or a loss, but neither is a change by itself" {
	local between

	for between in '{slept: 50, mhz: null}' '{mhz: null}' '{lost: true, mhz: 300}'; do
		gives '.freq_changes == 1' '{}' "$between" '{}' "$between" '{mhz: 800}'
	done
	gives '.freq_changes == 2' '{}' '{ms: 1, mhz: 501}' '{}'
}

@test "the mean clock of an interval is no change of clock, and has no share" {
	local interval='ms: 1000, busy: 100, slept: 500, window_suspended_ns: 500e6'

	gives '.freq_changes == 1, [.frequencies[].time_percent] == [25, 25, 25, 25]' \
		"{$interval, freq_hz: 533333333}" "{$interval, mhz: 412, suspended: true}" \
		"{$interval, freq_hz: 533300000}" "{$interval, freq_hz: 533333334}" \
		"{$interval, mhz: 800}"
}

@test "the frequencies' shares are of the time at a known clock, and stand beside their times" {
	gives '[.frequencies[].time_percent] == [12.5, 87.5]' '{mhz: 200}' '{ms: 700, lost: true}' \
		'{ms: 900, slept: 900, mhz: null}' '{ms: 450, slept: 100}'
	run -0 drmtelem stat -i run.jsonl
	[[ $output =~ time\ at\ 200MHz\ +50.0ms\ +12.5%$'\n'\ +time\ at\ 500MHz\ +350.0ms\ +87.5%$ ]]
}

@test "CPU load is weighted by time, leaves out what is unknown, and is given for each device" {
	{
		windows '{}' '{bus_id: "b"}'
		cpu 1100 100 10 80
		cpu 1400 300 30 100
		cpu 1900 500 null null
	} >run.jsonl
	run -0 drmtelem stat --json -i run.jsonl
	holds 'map([.cpu_load_mean_percent, .cpu_busiest_load_mean_percent]) == [[25, 95], [25, 95]]'
}

@test "the newer figures move no column or line of CSV" {
	local at=frequencies.500000000 below=frequencies.200000000

	windows '{mhz: 200}' '{}' >run
	run -0 drmtelem stat -i run --csv --fields frequencies,windows
	[[ ${lines[0]} == "$below.time_ns,$at.time_ns,windows,$below.time_percent,$at.time_percent" ]]
	run -0 drmtelem stat -i run --no-header --fields $at
	[[ $output == 50000000 ]]
	run -0 drmtelem stat -i run --csv --fields "saturated_ns,$at,$at.time_percent,windows"
	[[ ${lines[1]} == 0,50000000,50.0,2 ]]
	run -0 drmtelem stat -i run -i run --csv --fields first,second
	[[ ${lines[0]} == *",first.$at.time_ns,second.duration_ns,"*"$at.time_ns,first.saturated_ns,"* ]]
	run -0 drmtelem stat -i run --csv
	[[ ${lines[5]} == *,busy_ns,* && ${lines[13]} == *",$at.time_ns,"* &&
		${lines[14]} == *,saturated_ns,0 ]]
}
