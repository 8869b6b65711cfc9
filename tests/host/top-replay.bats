#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem top --input, in tmux.
# shellcheck disable=SC2016,SC2154

load cli
load tmux

fixtures=$BATS_TEST_DIRNAME/../fixtures
who='"device":"card0","bus_id":"gpu.0","driver":"mock"'

teardown() {
	end_tmux
}

# line TYPE SECONDS KEYS: a line of context that ends at that time of a recording of 'windows'.
line() {
	printf '{"type":"%s","timestamp_ns":%d000000000,"window_ns":1000000000,%s}\n' \
		"$1" $(($2 + 1)) "$3"
}

# 200 s: 20% for 100 s, 80% and throttled for 50 s, a sleep of 40 s, and 10% for 10 s.
run_with_context() {
	totalled '{ms: 100000, busy: 20000}' \
		'{ms: 50000, busy: 40000, freq_limit_hz: 5e8, temperature_celsius: 71, power_watts: 9.5}' \
		'{ms: 40000, slept: 40000, mhz: null}' '{ms: 10000, busy: 1000, busy_source: "queued"}' \
		>samples
	head -n 1 samples
	line mark 100 '"name":"boss\u001b[2J"'
	line cpu 101 '"load_percent":35,"busiest_load_percent":98,"busiest_freq_hz":1800000000'
	line client 101 "$who"',"pid":7,"name":"game","user":"ann","load_percent":75'
	line client 102 "$who"',"pid":7,"name":"game","user":"ann","load_percent":65'
	line mark 140 '"name":"menu"'
	tail -n +2 samples
}

@test "a replay seeks by steps, marks and tenths, and shows what was recorded there" {
	run_with_context >run.jsonl
	start 80 24 'drmtelem top --input run.jsonl'
	see 'playing .* of 3:20.00'
	press 'Space g' 'paused 0:00.00' 'load 20.0%'
	press N 'no earlier mark'
	press 'n Right' 'paused 1:41.00' 'mark boss\\x1b\[2J at 1:40.00' 'load 80.0%' \
		'71°C 9.5W .*throttled' 'cpu 35.0%, busiest 98.0% at 1800MHz' '7 ann .* 75.0% .* game'
	press 'Tab K' 'a replay cannot send signals'
	press Right '>   7 ann .* 65.0%'
	[[ $screen != *cpu* ]]
	press Right '>   7 ann +card0 +- '
	press 'Right Right' 'no client was recorded at this time'
	press '+ 5 Right' '1:42.00 .*every 2s' 'load 80.0%'
	press '- g 5 Right + Left Right' '1:41.00 .*every 2s' 'load 50.0%'
	# The line of a sleep comes only at its end.
	press '- n }' 'paused 2:50.00' 'mark menu' suspended 'load 0.0%' zzz
	press 'S-Left N' 'paused 1:40.00'
	press 'G n' 'paused 3:20.00' 'load ≤10.0%' 'no later mark'
	tmux send q
	restored 0
}

@test "a replay stays at its end, and a seek gives the screen that playing gives" {
	local played

	run_with_context >run.jsonl
	start 80 24 'drmtelem top -i run.jsonl --from menu --interval 5s'
	see 'playing 2:2' 'mark menu'
	press '] ] ] ] ] ] ] ] ] [' 'end 256x 3:20.00' zzz
	press Space 'paused 256x 3:20.00' 'space play .*tab clients'
	played=$screen
	press g 0:00.00
	press G 'paused 256x 3:20.00' 'space play .*tab clients' zzz
	[[ $screen == "$played" ]]
}

@test "a replay shows lost windows, unseen work and an unplugged device as unknown" {
	{
		totalled '{ms: 2000, busy: 1000}' '{ms: 2000, lost: true}' '{ms: 1500, busy: 300}' \
			"{ms: 500, $unseen}" '{ms: 1000, busy: 100}'
		echo '{"type":"removed","device":"card0","bus_id":"gpu.0","driver":"mock"}'
		line cpu 8 '"load_percent":1'
	} >run.jsonl
	start 80 24 'drmtelem top -i run.jsonl'
	see 'q quit'
	press 'Space g Right Right Right' 0:03.00 'no data' 'load - '
	press 'Right Right' 0:05.00 'load 20.0%'
	press Right 0:06.00 active 'load - '
	press G unplugged 'load - '
}

@test "old, joined and damaged recordings open from stdin, and the warning outlasts the screen" {
	{ cat "$fixtures"/recording-v1{,-sleep,-context}.jsonl; echo '^C'; } >run.jsonl
	start 120 40 'cat run.jsonl | drmtelem top -i - --interval 100ms'
	see 'q quit'
	press 'Space g' 'paused 0:00.00' 'card0 ' 'card1 ' 'warning: skipped stray'
	press G 'mark end'
	tmux send q
	restored 0
	[[ $screen == *"drmtelem: standard input: warning: skipped stray"* ]]
}

@test "keys answer while a pipe is silent, and a late error is readable" {
	mkfifo pipe
	start 120 24 'drmtelem top -i pipe'
	exec 7>pipe
	windows '{ms: 1000, busy: 300}' '{ms: 1000, busy: 600}' >run.jsonl
	head -c -20 run.jsonl >&7
	see 'q quit'
	press G 'reading 0:01.00 of 0:01.00\+' 'load 30.0%'
	tail -c 20 run.jsonl >&7
	see '0:02.00 of 0:02.00\+' 'load 60.0%'
	printf '{"a":%s\n' "$(printf '[%.0s' {1..40})" >&7
	exec 7>&-
	restored 1
	[[ $screen == *'drmtelem: pipe:3: nested more than 32 deep'* ]]
}

@test "a bad recording or --from gives the error that stat gives" {
	local file

	echo 'a,b' >text
	for file in text missing . /dev/null; do
		run -1 drmtelem stat --input $file
		refuses 1 "${output#drmtelem: }" top --input $file
	done
	run_with_context >run.jsonl
	refuses 1 "has no mark 'nope'; its marks are" top -i run.jsonl --from nope
	refuses 1 'nothing follows --from 1h' top -i run.jsonl --from 1h
	refuses 1 "no device matches 'card7'" top -i run.jsonl -d card7
	refuses 2 '--from needs --input' top --from 1s
	refuses 2 'one recording' top -i run.jsonl -i run.jsonl
}

@test "a long recording goes to a temporary file, and each part of it can be found" {
	# 40000 windows of a second, whose load is the hundreds of their number.
	awk 'BEGIN { for (i = 1; i <= 40000; i++)
		printf "{\"type\":\"sample\",\"device\":\"card0\",\"timestamp_ns\":%de9," \
			"\"window_ns\":1e9,\"window_busy_ns\":%de6}\n", i, i / 100 }' >long.jsonl
	mkdir spool
	start 120 24 'TMPDIR=spool drmtelem top -i long.jsonl; TMPDIR=gone drmtelem top -i long.jsonl'
	see 'of 11:06:40.00,'
	press 'Space 9' 'paused 10:00:00.00' 'load 36.0%'
	press Left 'load 35.9%'
	press 1 'load 4.0%'
	[[ ! $(ls spool) ]]
	press q 'needs a temporary file in gone: No such file' 'status 1'
}

@test "every mode and dialog survives resizing down to 1x1, and wide text keeps the frame straight" {
	local mode

	{
		run_with_context
		line client 101 "$who"',"pid":8,"user":"漢字漢字漢","name":"漢","cmdline":"x 字字字字字字字字"'
	} >run.jsonl
	start 40 24 'drmtelem top -i run.jsonl'
	see 'q quit'
	press 'Space g n Right' '│    8 漢字漢…  +- 漢 字字字字字… +│'
	for mode in 'Tab l:│>   7' 'i:╭─ Client' 'q ?:╭─ Help' 'q F6:╭─ Sort by' 'q / x:filter: x'; do
		press "${mode%%:*}" "${mode#*:}"
		tmux resize-window -x 1 -y 1 \; resize-window -x 4 -y 3
		see top…
		tmux resize-window -x 40 -y 8
		see "${mode#*:}" '─╯'
	done
	tmux resize-window -x 39 -y 24
	see 'top needs 40x8'
	tmux resize-window -x 300 -y 90
	press 'Escape' '╰─{298}╯' '>   7'
}

@test "top is plain ASCII on a serial console, and has no colour with NO_COLOR" {
	windows '{ms: 60000, busy: 60000, driver: "café\u001b[31m", temperature_celsius: 50}' >run.jsonl
	start 80 24 'LC_ALL=C TERM=vt100 drmtelem top -i run.jsonl --from 9s
		NO_COLOR=1 TERM=tmux-256color drmtelem top -i run.jsonl --from 9s'
	see 'caf\\xc3\\xa9\\x1b\[31m' '50C' 'load 100.0%' '####' '\+-----' LOADv
	run ! env LC_ALL=C grep '[^ -~]' <<<"$screen"

	press q 'café\\x1b\[31m' '█'
	[[ ! $(tmux capture-pane -ep) =~ $'\e'\[([0-9]+\;)*(3[0-8]|4[0-8]|9[0-7])[\;m] ]]
}

@test "the first region to be graphed is the GPU's own, wherever the driver lists it" {
	windows '{ms: 9000, regions: {system0: {used_bytes: 1024}, local0: {used_bytes: 2048}}}' \
		>run.jsonl
	start 80 24 'drmtelem top --input run.jsonl'
	see 'load .*local0 2.0KiB'
	press r 'load .*system0 1.0KiB'
}
