#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Recordings as releases wrote them, as people save them, and as they get damaged.
# shellcheck disable=SC2016,SC2154

load cli

# Recorded in the guest, and never to be edited: every release must read it.
v1=$BATS_TEST_DIRNAME/../fixtures/recording-v1.jsonl
# The same format with busy_source and suspended_ns, in three runs: sleeps merged with
# windows, --interval, and work that the kernel cannot see.
v1_sleep=$BATS_TEST_DIRNAME/../fixtures/recording-v1-sleep.jsonl

# reads_like CLEAN: the recording on stdin gives CLEAN's report, without a word.
reads_like() {
	drmtelem stat --csv --input - >got 2>&1
	diff <(drmtelem stat --csv --input "$1" | sort) <(sort got)
}

@test "a recording of format version 1 opens whole" {
	run -0 drmtelem stat --json --input "$v1"
	output+=$'\n'$(<"$v1")
	holds 'map(select(.type == "stat")) as $stats | (map(.type) | unique) ==
		["added", "lost", "removed", "sample", "stat"], ($stats | length) == 3,
		($stats[] as $s | map(select(.bus_id == $s.bus_id)) |
			$s.windows == (map(select(.type == "sample")) | length),
			$s.windows_lost == (map(.count // 0) | add))'

	# The first release's figures, to which later ones may add.
	output=$(drmtelem stat --json --input "$v1" | cat - "${v1%.jsonl}.stat.jsonl")
	holds 'length == 6, (range(3) as $i | .[$i] * .[$i + 3] == .[$i])'
}

@test "a recording with totals of time asleep opens whole" {
	run -0 --separate-stderr drmtelem stat --json --input "$v1_sleep"
	[[ $stderr == 'drmtelem: card1: its load was unknown for '* ]]
	output+=$'\n'$(cat "${v1_sleep%.jsonl}.stat.jsonl" "$v1_sleep")
	holds '(range(2) as $i | .[$i] * .[$i + 2] == .[$i]),
		.[0].windows + .[1].windows == length - 4,
		.[0].suspended_ns == (.[4:] | map(select(.device == "card0")) |
			(map(.window_suspended_ns) | add) +
			(map(select(.window_suspended_ns | not).suspended_ns) | last - first))'
}

@test "CRLF, a BOM, blank lines and no last newline read like a clean file" {
	sed 's/$/\r/' "$v1" | reads_like "$v1"
	sed '1s/^/\xef\xbb\xbf/' "$v1" | reads_like "$v1"
	sed 's/^/\n \t\r\n  /; s/$/ /' "$v1" | reads_like "$v1"
	head -c -1 "$v1" | reads_like "$v1"
}

@test "keys and types of line that a later release may add are skipped" {
	jq -c '{type: "thermal", device: 7}, (.power = {watts: [1.5, {a: null}]} |
		(.regions[]?, .engines[]?).newer = "x")' "$v1" | reads_like "$v1"
}

@test "a source of busy time that a later release may add is no damage" {
	jq -c '.busy_source = "newer"' "$v1" | reads_like "$v1"
}

@test "a recording that jq has sorted and respelled reads the same" {
	jq -Sc 'del(.. | nulls)' "$v1" | sed 's/"freq_max_hz":1000000000/"freq_max_hz":1e+09/' |
		reads_like "$v1"
}

@test "two runs joined by cat add up, each with its BOM" {
	sed '1s/^/\xef\xbb\xbf/' "$v1" >run
	cat run run >both
	run -0 drmtelem stat --json --input "$v1" --input both
	holds 'length == 3, (.[] | .second.windows == 2 * .first.windows,
		.second.duration_ns == 2 * .first.duration_ns,
		(.second.busy_ns // 0) == 2 * (.first.busy_ns // 0),
		.second.load_mean_percent == .first.load_mean_percent)'
}

@test "a last line that is cut at any byte is left out, with a warning" {
	windows '{busy: 10}' >whole
	clean=$(drmtelem stat --input whole)
	last=$(windows '{busy: 20, driver: "é\u0001", load_percent: 1.5, regions: {a: {b: null}}}')
	export LC_ALL=C
	for ((cut = 1; cut < ${#last}; cut++)); do
		printf '%s\n%s' "$(<whole)" "${last:0:cut}" >run
		[[ $(drmtelem stat --input run 2>&1) == \
			"drmtelem: run:2: warning: the last line is cut short, and is left out"$'\n'"$clean" ]]
	done
}

@test "the NULs that a power cut leaves at the end of a run are no damage" {
	head -n 9 "$v1" >whole
	{ cat whole; head -c 4096 /dev/zero; } | reads_like whole
	{ head -n 4 whole; head -c 4096 /dev/zero; tail -n +5 whole; } | reads_like whole
	{ cat whole; printf '{"type":"sam'; head -c 1000000 /dev/zero; } >run
	run -0 --separate-stderr drmtelem stat --input run
	[[ $stderr == *'run:10: warning: the last line is cut short'* ]]
	[[ $output == "$(drmtelem stat --input whole)" ]]
}

@test "another format is named, with the way to a recording" {
	printf 'type,device,seq\r\nsample,card0,1\r\n' >run
	refuses 1 'run looks like CSV*watch --json' stat -i run
	for encoding in UTF-16 UTF-16LE UTF-16BE; do
		iconv -t "$encoding" "$v1" >run
		refuses 1 'run is UTF-16*iconv' stat -i run
	done
	gzip <"$v1" >run
	refuses 1 'run is compressed*zcat' stat -i run
	jq . "$v1" >run
	refuses 1 'run is indented JSON*jq -c' stat -i run
	jq -sc . "$v1" >run
	refuses 1 'run is a JSON array' stat -i run
	echo 'TIME          DEVICE  STATE' >run
	refuses 1 'run is a table' stat -i run
	jq -c '{load_percent}' "$v1" >run
	refuses 1 'run:1: *no --fields' stat -i run
}

@test "an empty file, a missing one and a directory are each named as such" {
	: >run
	refuses 1 'run holds no samples' stat -i run
	refuses 1 'cannot open absent: No such file' stat -i absent
	refuses 1 'cannot read .: Is a directory' stat -i .
}

@test "other damage is refused with its line number" {
	damage() {
		windows '{}' '{}' '{}' | sed "2$1" >run
		refuses 1 "run:2: $2" stat -i run
	}
	damage 's/,"busy_ns.*//' 'the line is cut short'
	damage 's/,/;/' 'not JSON at byte 17'
	damage 's/$/{}/' 'not JSON'
	damage 's/}$/}\x00x/' 'not a JSON object'
	damage 's/.*/[1]/' 'not a JSON object'
	damage 's/"window_ns"/"x"/' 'the sample has no "window_ns"'
	damage 's/"device"/"x"/' 'the line has no "device"'
	damage 's/"sample"/"lost"/' 'the line has no "count"'
	damage 's/false/"no"/' '"suspended" is "no", not a JSON boolean'
	damage 's/}$/,"busy_source":1}/' '"busy_source" is 1, not a JSON string'
	damage 's/"regions":{}/"regions":{"a":1}/' '"a" in "regions" is not a JSON object'
	for number in -1 1.5 '"7"' 1e30 99999999999999999999; do
		damage "s/\"busy_ns\":0/\"busy_ns\":$number/" '"busy_ns" is *not a whole number'
	done
}

@test "a line may be 256 KiB long, and an endless one is refused at once" {
	line=$(windows '{}')
	printf '%-262144s\n' "$line" >run
	run -0 drmtelem stat -i run
	printf '%s\n%262145s\n' "$line" "$line" >run
	refuses 1 'run:2: the line is longer than 256 KiB' stat -i run
	refuses 1 'longer than 256 KiB' stat -i - < <(yes '{' | tr -d '\n')
	refuses 1 'longer than 256 KiB' stat -i /dev/zero
}

@test "nesting, devices and regions past their limits are refused" {
	windows '{a: (reduce range(31) as $i (1; [.]))}' >run
	run -0 drmtelem stat -i run
	windows '{a: (reduce range(32) as $i (1; [.]))}' >run
	refuses 1 'run:1: nested more than 32 deep' stat -i run

	windows '(range(1025) | {bus_id: tostring})' >run
	refuses 1 'run:1025: more than 1024 devices' stat -i run
	run -0 drmtelem stat --json -i - < <(head -n 1024 run)
	((${#lines[@]} == 1024))

	windows '{regions: ([range(257) | {(tostring): {}}] | add)}' >run
	refuses 1 'run:1: more than 256 regions' stat -i run
}

@test "long names, and too many regions over time, are refused at their line" {
	windows '{driver: ("x" * 1024)}' '{driver: ("x" * 1025)}' >run
	refuses 1 'run:2: "driver" is longer than 1024 bytes' stat -i run
	windows '(range(257) | {regions: {(tostring): {}}})' >run
	refuses 1 'run:257: *more than 256 engines or regions' stat -i run
}

@test "endless input past each limit is refused in little memory, stack and CPU time" {
	# endless PATTERN AWK: the program prints for ever; i counts, and s starts a sample.
	endless() {
		refuses 1 "$1*which is the limit" stat -i - < <(awk -v q='"' "BEGIN {
			s = \"{'type':'sample','timestamp_ns':1,'window_ns':1,\"
			for (i = 0; ; i++) { $2; gsub(/'/, q, t); printf \"%s\", t } }")
	}
	drmtelem() (
		# ASan reserves terabytes of address space.
		[[ $(ldd "$(type -P drmtelem)") == *libasan* ]] || ulimit -v 65536
		ulimit -s 512 -t 20
		exec drmtelem "$@"
	)
	endless 'longer than 256 KiB' 't = s'
	endless 'nested more than 32' "t = s \"'a':\"; while (length(t) < 2e5) t = t t; t = t RS"
	endless 'more than 1024 devices' "t = s \"'device':'\" i \"'}\" RS"
	endless 'more than 256 engines' "t = s \"'device':'a','engines':{'\" i \"':{}}}\" RS"
}

@test "a sample whose type is misspelt is left out with one warning" {
	windows '{}' '{type: "sampel"}' '{type: "sampel"}' >run
	run -0 --separate-stderr drmtelem stat -i run --csv
	[[ $output == *,windows,1$'\n'* && ${#stderr_lines[@]} == 1 && $stderr == *'run:2: warning: '*'"type"'* ]]
}

@test "Ctrl-C on a stream still gives the report of what was read" {
	mkfifo fifo
	drmtelem stat --json -i - <fifo >report 2>said 3>&- &
	exec {stream}>fifo
	# More than a pipe and a buffer hold: once it is all written, the reader is at work.
	yes "$(<"$v1")" | head -n 2000 >&"$stream"
	kill -INT $!
	wait $! && status=0 || status=$?
	[[ $status == 130 && $(<said) == 'drmtelem: interrupted: '* ]]
	jq -se 'length == 3' report
}

@test "memory does not grow with the length of a recording" {
	# peak_after LINES: the reader's peak memory in kB, once it has been sent that many more.
	peak_after() {
		yes "$(<"$v1")" | head -n "$1" >&"$pipe"
		awk '/^VmHWM/ { print $2 }' "/proc/$reader/status"
	}
	mkfifo fifo
	ASAN_OPTIONS=quarantine_size_mb=0 drmtelem stat --json -i fifo >report 3>&- &
	reader=$!
	exec {pipe}>fifo
	early=$(peak_after 10000)
	late=$(peak_after 90000)
	exec {pipe}>&-
	wait "$reader"
	((late - early < 256))
	jq -se 'map(.windows) | add > 80000' report
}
