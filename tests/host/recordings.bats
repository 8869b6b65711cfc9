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

# skips CLEAN PATTERN: the recording on stdin gives CLEAN's report, and one warning more.
skips() {
	cat >run
	drmtelem stat --csv --input run >got 2>said
	cat said
	drmtelem stat --csv --input "$1" >wanted 2>usual
	diff <(sort wanted) <(sort got)
	diff usual <(sed 1d said)
	# shellcheck disable=SC2053
	[[ $(head -n 1 said) == 'drmtelem: run: warning: skipped stray or damaged text in '$2 ]]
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
	run -0 --separate-stderr drmtelem stat --json --input "$v1" --input both
	holds 'length == 3, (.[] | .second.windows == 2 * .first.windows,
		.second.duration_ns == 2 * .first.duration_ns,
		(.second.busy_ns // 0) == 2 * (.first.busy_ns // 0),
		.second.load_mean_percent == .first.load_mean_percent)'
}

@test "the ^C that ends a recording made over ssh -t loses no window" {
	{ sed 's/$/\r/' "$v1"; printf '^C\r\n'; } |
		skips "$v1" "1 line, first '^C' (line $(($(wc -l <"$v1") + 1)): not a JSON object)"
}

@test "a sample that shares its line with a prompt or a ^C is read" {
	sed '1s/^/[sudo] password for ann: /' "$v1" |
		skips "$v1" "1 line, first '?sudo? password for ann: ' (line 1: not a JSON object)"
	sed '2s/^/^C/; 3s/$/^C/; 4s/.*/{a} {"&}/' "$v1" | skips "$v1" "3 lines, first '^C' (line 2: *"
	jq -Sc . "$v1" | sed 's/^/$ /' | skips "$v1" "$(wc -l <"$v1") lines, *"
}

@test "whole lines that lack the newline between them are all read" {
	paste -sd '\0' "$v1" | reads_like "$v1"
}

@test "messages that 2>&1 mixed in are skipped, with one warning that counts them" {
	sed -e '1i [sudo] password for ann:' -e '3a drmtelem: card0: lost 5 windows' \
		-e '5a {"level":"info"}' -e '7a [1, 2]' "$v1" |
		skips "$v1" "4 lines, first '?sudo? password for ann:' (line 1: not a JSON object)"
}

@test "the warning quotes at most 60 bytes, with control characters escaped" {
	{ printf '\e[2J\r\xff%01000d\n' 0; cat "$v1"; } |
		skips "$v1" "1 line, first '\\\\x1b?2J\\\\x0d\\\\xff$(printf %054d 0)' (line 1: *"
}

@test "a line that is cut at any byte costs only itself, even if more was appended to it" {
	windows '{busy: 10}' '{busy: 30}' >whole
	line=$(windows '{driver: "é\u0001", load_percent: 1.5, regions: {a: {b: null}}}')
	export LC_ALL=C
	for ((cut = 1; cut < ${#line}; cut++)); do
		printf '%s\n%s%s\n' "${line:cut}" "${line:0:cut}" "$(<whole)"
		printf '%s\n' "${line:0:cut}"
	done >cuts
	for ((cut = 1; cut < ${#line}; cut++)); do
		printf '%s\n' "$(<whole)"
	done >clean
	skips clean "$((3 * (${#line} - 1))) lines, *" <cuts
	printf '%s\n%s' "$(<whole)" "${line:0:12}" |
		skips whole "1 line, first '{\"type\":\"sam' (line 3: incomplete or invalid JSON)"
}

@test "the NULs that a power cut leaves are no damage" {
	head -n 9 "$v1" >whole
	{ cat whole; head -c 5M /dev/zero; } | reads_like whole
	{ head -c 4096 /dev/zero; cat whole; } | reads_like whole
	{ head -n 4 whole; head -c 262000 /dev/zero; tail -n +5 whole; } | reads_like whole
	{ head -n 4 whole; printf '{"ty\0\0pe'; head -c 1M /dev/zero; tail -n +5 whole; echo x; } |
		skips whole "2 lines, first '{\"ty' (line 5: *"
}

@test "a damaged sample is skipped, and the warning gives the reason" {
	damage() {
		sed "2$1" three | skips two "1 line, first '*' (line 2: $2)"
	}
	windows '{busy: 10}' '{}' '{busy: 30}' >three
	sed 2d three >two
	damage 's/,/;/' 'incomplete or invalid JSON'
	damage 's/"type"/"x"/' 'the line has no "type"'
	damage 's/"sample"/7/' '"type" is 7, not a JSON string'
	damage 's/"sample"/"sampel"/' '*its "type" is not "sample"'
	damage 's/"window_ns"/"x"/' 'the sample has no "window_ns"'
	damage 's/"device"/"x"/' 'the line has no "device"'
	damage 's/"sample"/"lost"/' 'the line has no "count"'
	damage 's/false/"no"/; 2s/gpu.0/gpu.1/' '"suspended" is "no", not a JSON boolean'
	damage 's/}$/,"busy_source":1}/' '"busy_source" is 1, not a JSON string'
	damage 's/"regions":{}/"regions":{"a":1}/' '"a" in "regions" is not a JSON object'
	damage 's/"regions":{}/"regions":{"":{}}/' 'the name "" in "regions" *'
	for number in -1 1.5 '"7"' 1e30 99999999999999999999; do
		damage "s/\"window_busy_ns\":0/\"window_busy_ns\":$number/" '*not a whole number*'
	done
}

@test "a file with no sample is refused, quoting its start and describing a recording" {
	starts() {
		local said="run holds no samples; it starts with $1*watch --json*uncompressed UTF-8"

		refuses 1 "$said" stat -i run
		refuses 1 "$said" perfetto --input run -o trace
	}
	printf '\ntype,device,seq\r\nsample,card0,1\r\n' >run
	starts "'type,device,seq'"
	echo '[sudo] password for ann:' >run
	starts "'?sudo? password for ann:'"
	iconv -t UTF-16BE "$v1" >run
	starts "'{'"
	gzip <"$v1" >run
	starts "'?x1f?x8b?x08'"
	jq . "$v1" >run
	starts "'{'"
	grep -v '"sample"' "$v1" >run
	starts "'{\"type\":\"lost\""
	jq -c '{type, device, timestamp_ns}' "$v1" >run
	starts '*(line 1: the sample has no "window_ns")'
}

@test "-d is blamed only if the file has samples, but none of that device" {
	echo text >run
	refuses 1 "run holds no samples; it starts with 'text'" stat -d card7 -i run
	windows '{}' '{type: "added", device: "card7", bus_id: "gpu.7"}' >run
	refuses 1 'run holds no samples that match -d' stat -d card7 -i run
	refuses 1 "run: no device matches 'card8'" stat -d card8 -i run
}

@test "an empty file, a missing one and a directory are each named as such" {
	: >run
	refuses 1 'run holds no samples; it has no text' stat -i run
	refuses 1 'cannot open absent: No such file' stat -i absent
	refuses 1 'cannot read .: Is a directory' stat -i .
}

@test "4 MiB of stray text in a row are skipped, and more is refused" {
	stray() {
		yes "$(printf %01023d 0)" | head -n "$1"
	}
	windows '{}' >one
	cat one one >two
	{ stray 4096; cat one; stray 4096; cat one; } | skips two '8192 lines, *'
	{ cat one; stray 4097; cat one; } >run
	refuses 1 'run:4099: more than 4 MiB of stray text' stat -i run
	refuses 1 'more than 4 MiB*it has no text' stat -i /dev/zero
	refuses 1 'more than 4 MiB*it starts with*uncompressed' stat -i /dev/urandom
}

@test "any amount of lines of a later release may come before the first sample" {
	{ yes "{\"type\":\"newer\",\"a\":\"$(printf %01000d 0)\"}" | head -n 5000; cat "$v1"; } |
		reads_like "$v1"
}

@test "a line may be 256 KiB long, and an endless one is refused at once" {
	line=$(windows '{}')
	printf '%-262144s\n' "$line" >run
	run -0 drmtelem stat -i run
	printf '%s\n%262145s\n' "$line" "$line" >run
	refuses 1 'run:2: the line is longer than 256 KiB' stat -i run
	refuses 1 'longer than 256 KiB' stat -i - < <(yes '{' | tr -d '\n')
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
	windows '{engines: {("x" * 31): {}}}' '{engines: {("x" * 32): {}}}' >run
	refuses 1 'run:2: the name * is not 1 to 31 bytes long' stat -i run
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
	endless 'more than 4 MiB' 't = s RS'
	endless 'nested more than 32' "t = s \"'a':\"; while (length(t) < 2e5) t = t t; t = t RS"
	endless 'more than 1024 devices' "t = s \"'device':'\" i \"'}\" RS"
	endless 'more than 256 engines' "t = s \"'device':'a','engines':{'\" i \"':{}}}\" RS"
}

@test "Ctrl-C before the first sample says so, and does not blame the input's format" {
	mkfifo fifo
	drmtelem stat -i - <fifo >report 2>said 3>&- &
	exec {stream}>fifo
	# More than a pipe and a buffer hold: once it is all written, the reader is at work.
	yes '^C' | head -n 200000 >&"$stream"
	kill -INT $!
	wait $! && status=0 || status=$?
	[[ $status == 1 && ! -s report ]]
	[[ $(<said) == *"first '^C'"*'standard input: interrupted before the first sample' ]]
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

@test "a whole sample counts though a path follows it on its line" {
	windows '{}' '{}' | sed '1s|$|/bin/sh: x: not found|; 2s|$| /dev/tty|' >run
	run -0 --separate-stderr drmtelem stat -i run --fields windows --no-header
	[[ $output == 2 && $stderr == *"2 lines, first '/bin/sh: x"* ]]
}
