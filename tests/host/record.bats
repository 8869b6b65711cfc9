#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem record against the mock kernel, whose devices sleep: its file, marks and CPU lines.
# shellcheck disable=SC2016,SC2154

load cli

export MOCK_SCENARIO=asleep

teardown() {
	[[ ! ${recorder:-} ]] || kill -KILL "$recorder" 2>/dev/null || true
}

record() {
	mock-drmtelem record -o run.jsonl "$@"
}

# recorded FILTER: as holds, for run.jsonl.
recorded() {
	output=$(<run.jsonl)
	holds "def marks: map(select(.type == \"mark\").name); $1"
}

# in_background ARG...: start record, and set $recorder.
in_background() {
	env --default-signal=INT mock-drmtelem record "$@" 2>said 3>&- &
	recorder=$!
}

ends_with() {
	wait "$recorder" && status=0 || status=$?
	recorder=
	((status == $1))
}

@test "record needs -o, and refuses bad times" {
	refuses 2 'give -o FILE' record -- touch ran
	refuses 2 'give -o FILE' record -o ''
	refuses 2 "bad duration '0' for --duration" record -o run.jsonl --duration 0
	refuses 2 "'5ms' for --cpu-interval; the least is 20ms" record -o a --cpu-interval 5ms
	refuses 1 CONFIG_DRM_TELEMETRY record -o run.jsonl -- touch ran
	[[ ! -e ran && ! -e run.jsonl ]]
}

@test "the command keeps its output and its status, and is recorded between two marks" {
	run -3 --separate-stderr record -- sh -c 'echo mine; exit 3'
	[[ $output == mine && ! $stderr ]]
	recorded '.[0].name == "start", marks == ["start", "end"], any(.type == "sample")'
	run -137 record -- sh -c 'kill -KILL $$'
	recorded 'marks == ["start", "end"]'
}

@test "a bad -o stops the command, and a bad command leaves the old recording" {
	run -1 mock-drmtelem record -o no/run.jsonl -- touch ran
	[[ $output == 'drmtelem: cannot write no/run.jsonl: No such file or directory' ]]
	run -1 mock-drmtelem record -o . -- touch ran
	[[ ! -e ran ]]

	echo old >run.jsonl
	run -127 record -- ./absent
	run -126 record -- ./run.jsonl
	[[ $(<run.jsonl) == old ]]
}

@test "with -o - the command's output stays out of the recording, and a closed pipe ends it" {
	mock-drmtelem record -o - -- echo mine >run.jsonl 2>said
	recorded 'marks == ["start", "end"]'
	[[ $(<said) == mine ]]
	run -0 bash -o pipefail -c 'mock-drmtelem record -o - --duration 1h --cpu-interval 20ms |
		head -n 1'
	holds 'map(.name) == ["start"]'
}

@test "a full disk ends the recording with whole lines, and the command runs on and can mark" {
	run -1 mock-drmtelem record -o /dev/full -- true
	[[ ${lines[0]} == *'ends early: cannot write /dev/full: No space left on device; free '* ]]

	# The second seq writes more than a pipe holds.
	run -5 prlimit --fsize=3000 mock-drmtelem record -o run.jsonl -- \
		sh -c 'seq 100 >$DRMTELEM_MARK && seq 100000 >$DRMTELEM_MARK && exit 5'
	[[ ${lines[0]} == *'ends early: cannot write run.jsonl: File too large' ]]
	recorded 'marks | .[1] == "1", all(. != "end")'
}

@test "--duration completes the file while the command runs on" {
	run -4 record --duration 30ms -- sh -c 'until grep -q \"end\" run.jsonl; do sleep 0.01; done
		echo late >$DRMTELEM_MARK && exit 4'
	recorded 'marks == ["start", "end"],
		(map(select(.type == "mark").timestamp_ns) | .[1] - .[0] >= 30e6)'
}

@test "without a command, another process can mark, and Ctrl-C completes the file" {
	in_background -o run.jsonl
	wait_until grep -q Ctrl-C said
	echo outside >"$(sed 's/.*>//' said)"
	wait_until grep -q outside run.jsonl
	kill -INT "$recorder"
	ends_with 0
	recorded 'marks == ["start", "outside", "end"], .[-1].suspended'
}

@test "a signal is passed on to the command" {
	in_background -o run.jsonl -- sh -c 'echo ready >$DRMTELEM_MARK; exec sleep 600'
	wait_until grep -qs ready run.jsonl
	kill -TERM "$recorder"
	ends_with 143
	recorded 'marks == ["start", "ready", "end"]'
}

@test "a signal ends a recording that nothing reads" {
	mkfifo stuck
	exec 7<>stuck
	in_background -o stuck -- sh -c 'seq 900 >$DRMTELEM_MARK; exec sleep 600'
	wait_until grep -q pipe_write "/proc/$recorder/wchan"
	kill -TERM "$recorder"
	ends_with 143
	grep 'cannot write stuck: nothing reads it' said
}

@test "after kill -9 the lines are there, nothing else is, and a mark fails without harm" {
	mkfifo go
	mkdir tmp
	TMPDIR=$PWD/tmp in_background -o run.jsonl -- sh -c 'echo one >$DRMTELEM_MARK; read x <go
		echo two >$DRMTELEM_MARK || echo failed >after'
	wait_until grep -qs one run.jsonl
	kill -KILL "$recorder"
	ends_with 137
	echo >go
	wait_until test -s after
	recorded 'marks == ["start", "one"]'
	[[ $(echo * tmp/*) == 'after go run.jsonl said tmp tmp/*' ]]
}

@test "a grandchild without descriptors can mark, in pieces or without a newline" {
	record -- python3 -c 'import subprocess, sys; subprocess.run(["sh", "-c", sys.argv[1]])' '
		printf bare >$DRMTELEM_MARK
		until grep -q bare run.jsonl; do sleep 0.01; done
		{ printf "first\nin "; until grep -q first run.jsonl; do sleep 0.01; done
		  echo pieces; } >$DRMTELEM_MARK'
	recorded 'marks == ["start", "bare", "first", "in pieces", "end"]'
}

@test "any bytes make a mark that can be read back" {
	{
		printf 'crlf\r\n\n\r\n"\\\e[2J\xff\0z\n'
		printf 'a%s\n' "$(printf 'é%.0s' {1..3000})"
		head -c 5000 /dev/zero
	} >names
	record -- sh -c 'cat names >$DRMTELEM_MARK'
	recorded 'marks == ["start", "crlf", "\"\\\u001b[2J\ufffd\ufffdz", "a" + "é" * 127,
		"\ufffd" * 256, "end"]'
	run -0 --separate-stderr drmtelem stat -i run.jsonl
	[[ ! $stderr ]]
}

@test "a flood of marks is thinned out and counted" {
	run -0 record -- sh -c 'seq 100000 >$DRMTELEM_MARK'
	[[ $output =~ left\ out\ ([0-9]+)\ marks ]]
	recorded "marks | length == 100002 - ${BASH_REMATCH[1]}, .[1000] == \"1000\""
}

# namespaced ARG...: unshare, as any user.
namespaced() {
	local user=()

	((EUID == 0)) || user=(--map-root-user)
	unshare "${user[@]}" "$@"
}

# cpus: record one "cpu" line, while /proc/stat changes from ./before to ./after. /sys is ./sys.
cpus() {
	mkdir -p sys
	namespaced --mount sh -c 'mount --bind before /proc/stat && mount --bind sys /sys &&
		mock-drmtelem record -o all --cpu-interval 1h -- sh -c "cat after >before; sleep 0.02"'
	grep '"cpu"' all >run.jsonl
}

clock() {
	mkdir -p "sys/devices/system/cpu/cpu$1/cpufreq"
	echo "$2" >"sys/devices/system/cpu/cpu$1/cpufreq/scaling_cur_freq"
}

@test "CPU load counts guests once and iowait as idle, and follows CPUs that come and go" {
	printf '%s\n' 'cpu  9 9 9 9 9 9 9 9 9 9' cpu{0,1,2,3,5}' 100 0 0 100 100 0 0 0 50 0' \
		'intr 1' >before
	cat >after <<-EOF
		cpu  1 1 1 1 1 1 1 1 1 1
		cpu0 120 1 1 150 125 1 1 1 70 0
		cpu1 175 0 0 165 60 0 0 0 50 0
		cpu2 100 0 0 100 100 0 0 0 50 0
		cpu4 900 0 0 100 100 0 0 0 50 0
		cpu5 150 0 0 100 90 0 0 0 50 0
		intr 1
	EOF
	clock 0 408000
	clock 1 '<unknown>'
	clock 5 1800000
	cpus
	recorded 'length == 1, (.[0] | .load_percent == 60, .busiest_load_percent == 100,
		.busiest_freq_hz == 18e8,
		(.cpus | map_values([.load_percent, .freq_hz])) == {"0": [25, 408e6],
			"1": [75, null], "2": [null, null], "4": [null, null], "5": [100, 18e8]})'
}

@test "256 CPUs are listed, but all count" {
	printf 'cpu%d 0 0 0 0\n' {0..399} >before
	{ printf 'cpu%d 0 0 0 10\n' {0..299}; printf 'cpu%d 10 0 0 0\n' {300..399}; } >after
	clock 300 2000000
	cpus
	recorded '.[0] | (.cpus | length) == 256, .load_percent == 25, .busiest_freq_hz == 2e9'
	drmtelem stat -i all
}

@test "a real recording with context is read without a warning" {
	run -0 --separate-stderr drmtelem stat --json \
		-i "$BATS_TEST_DIRNAME/../fixtures/recording-v1-context.jsonl"
	[[ ! $stderr ]]
	# These are also the figures that release 0.1 gives.
	holds 'map([.duration_ns, .busy_ns, .suspended_ns]) == [[4284581640, 1785835985, 1385804980]]'
}
