#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem perfetto, from recordings.
# shellcheck disable=SC2154

load cli
load ../perfetto

# convert: the recording on stdin, to $output.
convert() {
	drmtelem perfetto -i - -o gpu.pftrace
	output=$(decode gpu.pftrace)
}

# track NAME: a filter for its values as [milliseconds since the start, value].
track() {
	echo "map(select(.track == \"card0 $1\") | [(.at - 1e9) / 1e6, .value])"
}

@test "load and frequency hold from a window's start, and memory from its end" {
	convert < <(windows '{busy: 10, regions: {vram: {used_bytes: 6e9}}}' \
		'{busy: 50, mhz: 800, engines: {copy: {capacity: 2, window_busy_ns: 5e6}}}')
	holds "$(track 'load (%)') == [[0, 20], [50, 100]],
		$(track 'frequency (Hz)') == [[0, 5e8], [50, 8e8]],
		$(track 'copy engine load (%)') == [[50, 5]],
		$(track 'vram used (bytes)') == [[50, 6e9]]"
}

@test "a recording's clock comes first, and is the trace's own" {
	convert < <(windows '{}')
	holds '.[0] == {snapshot: 3, at: 1.05e9}, .[2] == {primary: 3}, (.[3:] | all(.clock == 3))'
}

@test "sleep and unplugging bring the load to 0, and lost windows show their mean" {
	convert < <(windows '{busy: 50, suspended: true}' '{ms: 900, mhz: null}' \
		'{busy: 50, lost: true}' '{busy: 0, lost: true}' '{busy: 5}' '{type: "removed"}')
	holds "$(track 'load (%)') == [[0, 100], [50, 0], [950, 50], [1050, 10], [1100, 0]],
		$(track suspended) == [[50, 1], [950, 0], [1100, 0]]"
}

@test "a sleep that was merged with the next window has no load and no clock" {
	convert < <(totalled '{busy: 50, suspended: true}' '{ms: 910, slept: 900, busy: 5}' '{}')
	holds "$(track 'load (%)') == [[0, 100], [50, 0], [950, 50], [960, 0]],
		$(track 'frequency (Hz)') == [[0, 5e8], [50, 0], [950, 5e8], [960, 5e8]],
		$(track suspended) == [[50, 1], [950, 0], [960, 0], [1010, 0]]"
}

@test "a sleep in lost windows or within an interval shows as its share of the time" {
	convert < <(totalled '{}' '{ms: 400, slept: 100, lost: true}' '{}')
	holds "$(track suspended) == [[50, 0], [50, 0.25], [450, 0], [500, 0]]"
	convert < <(totalled '{ms: 1000, slept: 500, window_suspended_ns: 500e6, suspended: true}' \
		'{ms: 1000, slept: 750, window_suspended_ns: 750e6}')
	holds "$(track suspended) == [[0, 0.5], [1000, 1], [1000, 0.75], [2000, 0]]"
}

@test "a sleep at the end of a recording is drawn up to the line that closes it" {
	local closing='seq: 1, mhz: null, suspended: true' recording

	for recording in windows totalled; do
		convert < <("$recording" '{busy: 25, suspended: true}' "{$closing, ms: 4000}" |
			jq -sc '.[1].suspended_ns |= if . then 4e9 else . end |
				.[0], .[0] + {window_ns: 0, window_busy_ns: 0, load_percent: null,
					      freq_hz: null}, .[1]')
		holds "$(track 'load (%)') == [[0, 50], [50, 0], [4050, 0]],
			$(track 'frequency (Hz)') == [[0, 5e8], [50, 0], [4050, 0]],
			$(track suspended) == [[50, 1], [4050, 1]]"
	done
}

@test "an interval that ends asleep shows the clock that its work ran at" {
	local interval='ms: 1000, busy: 300, slept: 500, window_suspended_ns: 500e6, suspended: true'

	convert < <(totalled "{$interval}" "{$interval, mhz: 300}")
	holds "$(track 'frequency (Hz)') == [[0, 5e8], [1000, 0], [1000, 3e8], [2000, 0]]"
}

@test "a load that is unknown for a while is -1, not the 0 before it" {
	convert < <(totalled '{engines: {a: {window_busy_ns: 0}}}' "{$unseen}" "{$after_unseen}" \
		'{busy: 5, engines: {a: {window_busy_ns: 5e6}}}')
	holds "($(track 'load (%)'), $(track 'a engine load (%)')) ==
		[[0, 0], [50, -1], [100, -1], [150, 10]]"
}

@test "a clock that was unknown before a sleep is 0 during it, even without a range" {
	convert < <(totalled '{busy: 5, freq_max_hz: null}' \
		'{mhz: null, freq_max_hz: null, suspended: true}')
	holds "$(track 'frequency (Hz)') == [[0, 5e8], [50, -1], [100, 0]]"
}

@test "a device without load has no load track, and its name stays text" {
	convert < <(windows '{device: "a\u001b\"", window_busy_ns: null, busy_ns: null, mhz: null,
		freq_limit_hz: null, freq_max_hz: null}')
	holds 'map(.track // empty) == ["a\\x1b\" suspended"]'
}

@test "the recordings of two boots get tracks of their own" {
	convert < <(windows '{busy: 5}' '{busy: 5}' && windows '{busy: 25}')
	holds "$(track 'load (%)') == [[0, 10], [50, 10]], $(track 'load (%), run 2') == [[0, 50]]"
}

@test "the first release's recording converts, to a file or a pipe alike" {
	local recording=$BATS_TEST_DIRNAME/../fixtures/recording-v1.jsonl

	drmtelem perfetto --input "$recording" -o gpu.pftrace
	drmtelem perfetto --input "$recording" -o - | cmp - gpu.pftrace
	output=$(decode gpu.pftrace)
	holds 'map(.track) | index("card0 load (%)", "card1 render engine load (%)") != null'
}

@test "a conversion that is interrupted keeps what it read, and says that it is short" {
	mkfifo recording
	drmtelem perfetto --input recording -o gpu.pftrace 2>log 3>&- &
	{
		# Once more blank lines are written than a pipe holds, the sample has been read.
		windows '{busy: 5}'
		head -c 2M /dev/zero | tr '\0' '\n'
		kill -TERM $!
		wait $! && status=0 || status=$?
	} >recording
	[[ $status == 143 && $(<log) == *interrupted* ]]
	output=$(decode gpu.pftrace)
	holds "$(track 'load (%)') == [[0, 10]]"
}

# long_trace: run.jsonl, and its trace "whole", which is several times what a pipe holds.
long_trace() {
	windows 'range(3000) | {busy: (. % 50)}' >run.jsonl
	drmtelem perfetto --input run.jsonl -o whole
}

# is_start_of_trace FILE: it has some of the packets of "whole", and no part of one.
is_start_of_trace() {
	[[ -s $1 && $(cmp "$1" whole 2>&1) == *"EOF on $1"* ]]
	protoc --decode_raw <"$1" >/dev/null
}

@test "on a full disk, a trace ends with a whole packet" {
	long_trace
	mkdir disk
	for size in 8k 100k; do
		for to in disk/trace '- >disk/trace'; do
			run -0 unshare --map-root-user --mount bash -c "
				mount -t tmpfs -o size=$size none disk
				drmtelem perfetto --input run.jsonl -o $to
				echo status \$? && cp disk/trace short"
			is_start_of_trace short
			[[ $output == *'No space left on device; free some'*'status 1' ]]
		done
	done
}

@test "at the limit of a file's size, a trace ends with a whole packet" {
	long_trace
	run -1 prlimit --fsize=10000 drmtelem perfetto --input run.jsonl -o short
	[[ $output == *'cannot write short: File too large' ]]
	is_start_of_trace short
}

@test "a signal ends a trace that nobody is reading, with a whole packet" {
	local pid

	long_trace
	mkfifo pipe
	timeout -s KILL 60 drmtelem perfetto --input run.jsonl -o pipe 2>log 3>&- &
	pid=$!
	{
		dd bs=1 count=1 status=none
		kill -TERM "$pid"
		wait "$pid" && status=0 || status=$?
		cat
	} <pipe >short
	[[ $status == 143 && $(<log) == *interrupted* ]]
	is_start_of_trace short
}

@test "a conversion that cannot work destroys nothing" {
	windows '{}' >run.jsonl
	echo old >old
	echo 'a,b' >csv
	refuses 2 'the recording itself' perfetto --input run.jsonl -o ./run.jsonl
	refuses 1 "starts with 'a,b'" perfetto --input csv -o old
	refuses 1 'no samples' perfetto --input /dev/null -o old
	refuses 1 CONFIG_DRM_TELEMETRY perfetto -o old
	[[ $(<old) == old && $(<run.jsonl) == '{'* ]]
	refuses 1 'cannot write /dev/full: No space' perfetto --input run.jsonl -o /dev/full
	refuses 2 'add -o FILE' perfetto
	refuses 2 'not for --input' perfetto --input run.jsonl --duration 1s -o new
}
