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
		'{busy: 50, mhz: 800, engines: {copy: {capacity: 2, window_busy_ns: 5e6}},
		  regions: {vram: {used_bytes: 7e9}}}')
	holds "$(track 'load (%)') == [[0, 20], [50, 100]],
		$(track 'frequency (Hz)') == [[0, 5e8], [50, 8e8]],
		$(track 'copy engine load (%)') == [[50, 5]],
		$(track 'vram used (bytes)') == [[50, 6e9], [100, 7e9]]"
}

@test "a recording's clock comes first, and is the trace's own" {
	convert < <(windows '{}')
	holds '.[0] == {snapshot: 3, at: 1.05e9}, .[2] == {primary: 3}, (.[3:] | map(select(.at)) | all(.clock == 3))'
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

@test "temperature, power, memory and the limit are -1 once unknown or unplugged" {
	local known='temperature_celsius: 61.5, power_watts: 4, regions: {vram: {used_bytes: 9}}'

	convert < <(windows "{$known}" '{freq_limit_hz: null}' '{freq_limit_hz: null}' "{$known}" \
		'{type: "removed"}')
	holds "def known(\$v): [[50, \$v], [100, -1], [200, \$v], [200.000001, -1]];
		$(track 'temperature (C)') == known(61.5), $(track 'power (W)') == known(4),
		$(track 'vram used (bytes)') == known(9), $(track 'frequency limit (Hz)') == known(1e9)"
}

@test "lost windows do not keep the clock from before them" {
	convert < <(totalled '{busy: 5}' '{busy: 5, lost: true}' '{busy: 5, mhz: 800}')
	holds "$(track 'frequency (Hz)') == [[0, 5e8], [50, -1], [100, 8e8]]"
}

@test "each device's tracks are in its group, in order, with units and shared axes" {
	convert < <(windows '{temperature_celsius: 50, power_watts: 1, regions: {vram: {used_bytes: 1}}}' \
		'{engines: {copy: {window_busy_ns: 0}}}' '{device: "card1", bus_id: "gpu.1"}')
	holds 'map(select(.parent == "card0 (mock, gpu.0)")) | sort_by(.rank) |
		map([.described, .unit, .axis]) == [
			["card0 load (%)", "%", "%"], ["card0 copy engine load (%)", "%", "%"],
			["card0 frequency (Hz)", "Hz", "Hz"], ["card0 frequency limit (Hz)", "Hz", "Hz"],
			["card0 suspended", null, null], ["card0 vram used (bytes)", 3, null],
			["card0 temperature (C)", "°C", null], ["card0 power (W)", "W", null]]'
	holds 'map(select(.described == "card1 load (%)").parent) == ["card1 (mock, gpu.1)"],
		(.[] | select(.described == "card1 (mock, gpu.1)") | .parent == null, .ordering == 3)'
}

@test "Perfetto's own GPU track has each change of clock, in kHz, apart from a system's GPUs" {
	convert < <(totalled '{device: "card2"} + ({}, {}, {mhz: 800, suspended: true})' &&
		totalled '{device: "card2", mhz: 300}')
	holds 'map(select(.gpu) | [.gpu, (.at - 1e9) / 1e6, .khz]) ==
		[[102, 0, 5e5], [102, 100, 8e5], [102, 150, 0]]'
}

@test "a clock that can be unknown is kept off Perfetto's own GPU track" {
	convert < <(totalled '{busy_cycles: null} + ({busy: 5}, {mhz: null})')
	holds "$(track 'frequency (Hz)') == [[0, 5e8], [50, -1]], all(.gpu == null)"
}

# context SPEC...: a line for each SPEC, a jq object that has "at" (the end, in ms) and "type".
context() {
	local IFS=,

	jq -nc "$*"' | {timestamp_ns: (1e9 + .at * 1e6)} +
		if .type == "mark" then {} else {window_ns: 100e6} end +
		if .type == "client" then {device: "card0", bus_id: "gpu.0", driver: "mock"} else {} end +
		del(.at)'
}

# named NAME: as track, for any track.
named() {
	echo "map(select(.track == \"$1\") | [(.at - 1e9) / 1e6, .value // .event])"
}

@test "CPU lines hold from their start, and a CPU that goes offline becomes -1" {
	convert < <(windows '{}' && context \
		'{type: "cpu", at: 100, load_percent: 30, busiest_load_percent: 50, busiest_freq_hz: 2e9,
		  cpus: {"0": {load_percent: 10}, "1": {load_percent: 50, freq_hz: 2e9}}}' \
		'{type: "cpu", at: 200, load_percent: 0, cpus: {"0": {load_percent: 0}}}')
	holds "$(named 'CPU load (%)') == [[0, 30], [100, 0], [200, -1]],
		$(named 'CPU 0 load (%)') == [[0, 10], [100, 0], [200, -1]],
		($(named 'CPU 1 load (%)'), $(named 'CPU busiest load (%)')) == [[0, 50], [100, -1]],
		($(named 'CPU 1 frequency (Hz)'), $(named 'CPU busiest frequency (Hz)')) ==
			[[0, 2e9], [100, -1]],
		$(named 'CPU 0 frequency (Hz)') == []"
}

@test "a client is in its device's group, and its tracks end where its lines stop" {
	convert < <(context '{type: "client", pid: 7, name: "game", user: "ann", cmdline: "./game -f",
		load_percent: 40, engines: {gfx: {load_percent: 40}}, regions: {vram: {used_bytes: 8}},
		at: (100, 201, 500)}' && windows '{ms: 900}')
	holds "def shown(\$v): [[0, \$v], [101, \$v], [201, -1], [400, \$v], [500, -1]];
		$(named 'game 7 on card0 load (%)') == shown(40),
		$(named 'game 7 on card0 gfx engine load (%)') == shown(40),
		$(named 'game 7 on card0 vram used (bytes)') == shown(8)"
	holds 'map(select(.described == "game 7 on card0") | [.parent, .description]) ==
		[["card0 (mock, gpu.0)", "user: ann; cgroup: -; command line: ./game -f"]],
		.[0] == {snapshot: 3, at: 1.1e9}'
}

@test "a pid that is reused gets new tracks" {
	convert < <(windows '{}' && context '{type: "client", pid: 7, name: "py"} + (
		{at: 100, cmdline: "py a", load_percent: 1}, {at: 200, load_percent: 2},
		{at: 300, cmdline: "py b", load_percent: 3}, {at: 400, name: "sh", load_percent: 4})')
	holds "$(named 'py 7 on card0 load (%)') == [[0, 1], [100, 2], [200, -1]],
		$(named 'py 7 #2 on card0 load (%)') == [[200, 3], [300, -1]],
		$(named 'sh 7 on card0 load (%)') == [[300, 4], [400, -1]]"
}

@test "clients past the limit are left out with one warning, and the others go on" {
	windows '{}' >run.jsonl
	context '{type: "client", name: "a", load_percent: 5} +
		({at: 100, pid: range(1002)}, {at: 200, pid: 0})' >>run.jsonl
	run -0 drmtelem perfetto --input run.jsonl -o gpu.pftrace
	[[ ${#lines[@]} == 1 && $output == *'only the first 1000 clients'* ]]
	output=$(decode gpu.pftrace)
	holds "$(named 'a 0 on card0 load (%)') == [[0, 5], [100, 5], [200, -1]],
		$(named 'a 999 on card0 load (%)') != [], $(named 'a 1000 on card0 load (%)') == []"
}

@test "a mark is an instant, and starts a phase that lasts until the next" {
	convert < <(context '{type: "mark"} + ({at: 10, name: "start"}, {at: 20, name: "level 1"},
		{at: 30, name: "end"})' && windows '{}')
	holds "$(named marks) == [[10, \"! start\"], [20, \"! level 1\"], [30, \"! end\"]],
		$(named phases) == [[10, \"[ start\"], [20, \"]\"], [20, \"[ level 1\"], [30, \"]\"]]"
}

@test "the names of clients and marks stay text" {
	convert < <(windows '{}' && context '{at: 100, name: "é\u001bX"} + ({type: "mark"},
		{type: "client", pid: 1, cmdline: "X\n", load_percent: 1})' | LC_ALL=C sed 's/X/\xff/g')
	holds 'any(.event == "! é\\x1b\\xff"), any(.track == "é\\x1b\\xff 1 on card0 load (%)"),
		any(.description // "" | endswith("\\xff\\x0a"))'
}

@test "joined recordings of two boots keep their CPUs, clients and phases apart" {
	local run

	context '{type: "mark"} + ({at: 10, name: "start"}, {at: 20, name: "cut"})' \
		'{at: 100, load_percent: 9} + ({type: "cpu"}, {type: "client", pid: 7, name: "a"})' \
		>run.jsonl
	windows '{ms: 150}' >>run.jsonl
	convert < <(cat run.jsonl run.jsonl)
	for run in '' ', run 2'; do
		holds "($(named "CPU load (%)$run"), $(named "a 7 on card0 load (%)$run")) ==
			[[0, 9], [100, -1]], $(named "phases$run")[2:] == [[20, \"[ cut\"], [150, \"]\"]]"
	done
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

@test "a real recording gives every mark, and every CPU and client load without a gap" {
	local recording=$BATS_TEST_DIRNAME/../fixtures/recording-v1-context.jsonl

	convert <"$recording"
	output+=$(<"$recording")
	# shellcheck disable=SC2016
	holds 'def shown($track): map(select(.track == $track) | .value // .event);
		def recorded($type): map(select(.type == $type) | .load_percent // "! \(.name)");
		shown("CPU load (%)") == recorded("cpu") + [-1], shown("marks") == recorded("mark"),
		shown("game 71 on card0 load (%)") == recorded("client") + [-1]'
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

@test "one signal is enough, also if the pipe is found full only by the last packets" {
	local in out pid

	mkfifo input pipe
	exec {in}<>input {out}<>pipe
	run -1 dd if=/dev/zero of=pipe bs=4096 oflag=nonblock status=none
	timeout -s KILL 60 drmtelem perfetto --input input -o pipe 2>log 3>&- &
	pid=$!
	# The blanks are more than a pipe holds, so the sample has been read once they are written.
	{ windows '{}'; printf '%200000s\n' ''; } >&"$in"
	kill -TERM "$pid"
	wait "$pid" && status=0 || status=$?
	exec {in}>&- {out}>&-
	[[ $status == 143 && $(<log) == *'waiting for the reader'* ]]
}

@test "a conversion that cannot work destroys nothing" {
	windows '{}' >run.jsonl
	echo old >old
	echo 'a,b' >csv
	refuses 2 'the recording itself' perfetto --input run.jsonl -o ./run.jsonl
	refuses 1 "starts with 'a,b'" perfetto --input csv -o old
	refuses 1 'no samples' perfetto --input /dev/null -o old
	context '{type: "cpu", at: range(100; 300000; 100), load_percent: 1}' >cpu.jsonl
	refuses 1 'no samples' perfetto --input cpu.jsonl -o old
	refuses 1 CONFIG_DRM_TELEMETRY perfetto -o old
	[[ $(<old) == old && $(<run.jsonl) == '{'* ]]
	refuses 1 'cannot write /dev/full: No space' perfetto --input run.jsonl -o /dev/full
	refuses 2 'add -o FILE' perfetto
	refuses 2 'not for --input' perfetto --input run.jsonl --duration 1s -o new
}
