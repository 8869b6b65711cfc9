#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# drmtelem plot, judged by what the real gnuplot draws.
# shellcheck disable=SC2016,SC2154

load cli

fixtures=$BATS_TEST_DIRNAME/../fixtures

# draws ARG...: plot says nothing, and $output is its SVG as picture.py reads it.
draws() {
	run -0 drmtelem plot -o out.svg "$@"
	echo "$output"
	[[ ! $output ]]
	output=$("$BATS_TEST_DIRNAME/picture.py" out.svg)
}

# shows FILTER: as "holds", with names for the colours and for what a panel has. Where a
# panel has a band from minimum to maximum, its edges are lines too, and the mean is the last.
shows() {
	holds 'def blue: "0072b2"; def red: "d55e00"; def ink: "222222"; def grey: "e4e4e4";
		def amber: "fce9cf"; def has_text($text): any(.texts[]; . == $text);
		def drawn($panel; $kind; $colour):
			[.panels[$panel][] | select(.kind == $kind and .colour == $colour)];
		def lines($panel): drawn($panel; "line"; blue);
		.[0] | '"$1"
}

# mark NAME MS: a mark at that time after the start of "windows".
mark() {
	jq -nc --arg name "$1" "{type: \"mark\", timestamp_ns: (1e9 + $2 * 1e6), \$name}"
}

@test "a window is a step over its own span" {
	totalled '{busy: 10}' '{ms: 150, busy: 120, mhz: 800}' '{ms: 200}' >run
	draws -i run --title 'My game'
	shows 'lines("card0 load")[].points ==
		[[0, 20], [50, 20], [50, 80], [200, 80], [200, 0], [400, 0]],
		lines("card0 clock")[].y == [500, 800], drawn("card0 clock"; "dashed"; ink)[].y ==
		[1000, 1000], has_text("time (ms)", "MHz", "%", "My game"),
		(.panels | keys) == ["card0 clock", "card0 load"]'
}

@test "an unknown load or clock, and a lost window, are gaps" {
	totalled '{busy: 25}' "{$unseen}" '{busy: 25, mhz: null}' '{lost: true}' '{busy: 25}' >run
	draws -i run
	shows '(lines("card0 load") | map(.x) == [[0, 50], [100, 150], [200, 250]], .[].y == [50, 50]),
		(lines("card0 clock") | map(.x) == [[0, 100], [200, 250]])'
}

@test "sleep and throttling are shaded, also in a recording without suspended_ns" {
	for make in totalled windows; do
		slept=$([[ $make == windows ]] || echo 'slept: 300,')
		$make '{busy: 10, suspended: true}' "{ms: 300, $slept mhz: null}" '{busy: 10}' \
			'{ms: 200, busy: 200, freq_limit_hz: 5e8}' >run
		draws -i run
		shows 'drawn("card0 load", "card0 clock"; "area"; grey) | map(.x) == [[50, 350]]'
		shows '(drawn("card0 load"; "area"; amber) | map(.x) == [[400, 600]]),
			drawn("card0 clock"; "dashed"; ink)[].y == [500, 1000]'
	done
}

@test "a sleep from before the recording is left out, and one that ends it is not" {
	totalled '{ms: 900, slept: 900, mhz: null, suspended: true}' '{ms: 100, suspended: true}' \
		'{ms: 300, slept: 300, mhz: null, suspended: true, window_suspended_ns: 3e8}' >run
	draws -i run
	shows 'drawn("card0 load"; "area"; grey) | map(.x) == [[100, 400]]'
}

@test "the first release's one line for a device that slept throughout is drawn as that sleep" {
	windows '{ms: 900, mhz: null, suspended: true}' >run
	draws -i run
	shows 'drawn("card0 load"; "area"; grey) | map(.x) == [[0, 900]]'
}

@test "memory that was taken after waking is not drawn over the sleep" {
	local used='regions: {vram: {used_bytes'

	totalled "{busy: 10, suspended: true, $used: 102400}}}" \
		"{ms: 300, slept: 300, mhz: null, $used: 204800}}}" "{$used: 204800}}}" >run
	draws -i run
	shows 'lines("card0 memory: vram")[].points == [[0, 100], [350, 100], [350, 200], [400, 200]]'
}

@test "a sleep that was merged with the next window has none of its load, memory or power" {
	local used='regions: {vram: {used_bytes'

	totalled "{suspended: true, $used: 102400}}}" "{ms: 350, slept: 300, busy: 45, power_watts: 9,
		engines: {a: {window_busy_ns: 2e7}}, $used: 204800}}}" >run
	draws -i run
	shows 'lines("card0 load")[].points == [[0, 0], [350, 0], [350, 90], [400, 90]],
		lines("card0 engine load")[].points == [[50, 0], [350, 0], [350, 40], [400, 40]],
		lines("card0 memory: vram")[].points == [[0, 100], [350, 100], [350, 200], [400, 200]],
		lines("card0 power")[].x == [350, 400], drawn("card0 load"; "area"; grey)[].x == [50, 350]'
}

@test "a sleep at an unknown place in its window is drawn as its share of the window" {
	totalled '{ms: 100}' '{ms: 400, slept: 200, busy: 200}' >run
	draws -i run
	shows 'drawn("card0 load"; "area"; grey) == [], lines("card0 load")[].y == [0, 50],
		(drawn("card0 state"; "area"; "777777") | map([.x, .y]) == [[[100, 500], [0.1, 0.5]]])'
}

@test "sleeps between frames are a bar as high as their share, and no shade" {
	windows 'range(3000) | ({slept: 0, ms: 4, busy: 4, suspended: true}, {ms: 12, slept: 12, mhz: null})' >run
	draws -i run
	shows 'drawn("card0 load"; "area"; grey) == [],
		(drawn("card0 state"; "area"; "777777") | length == 1,
		 (.[0].points[100:-100][][1] | . > 0.6 and . < 0.8)),
		(lines("card0 load")[-1].points[100:-100][][1] | . > 18 and . < 32)'
	(($(stat -c %s out.svg) < 200000))
}

# A day of 5 s windows at about 40% and 600 MHz, with one spike and one dip of 50 ms.
day() {
	awk 'BEGIN { for (i = 0; at < 86400e9; i++) {
		odd = i == 4321 ? 1 : i == 12962 ? -1 : 0
		ns = odd ? 5e7 : 5e9; at += ns
		printf "{\"type\":\"sample\",\"device\":\"card0\",\"timestamp_ns\":%.0f,", at
		printf "\"window_ns\":%.0f,\"window_busy_ns\":%.0f,\"freq_hz\":%.0f,", ns,
			ns * (odd ? (odd > 0) : 0.39 + i % 3 / 100), odd < 0 ? 2e8 : 6e8 + i % 2 * 1e6
		printf "\"freq_max_hz\":1e9,\"freq_limit_hz\":%s}\n", odd < 0 ? "2e8" : "1e9"
		printf "{\"type\":\"mark\",\"timestamp_ns\":%.0f,\"name\":\"%s\"}\n", at,
			i == 9000 ? "boss" : "frame " i
	} }'
}

@test "a day from a pipe keeps a spike and a dip of 50 ms, and its one rare mark" {
	draws -i - < <(day)
	shows 'has_text("time (h)", "boss", "min to max"), ([.texts[] | select(test("frame"))] |
			length > 2 and length < 20),
		(lines("card0 load")[-1].y | .[0] >= 39 and .[1] <= 41),
		([drawn("card0 load"; "area"; blue)[].points[] | select(.[1] > 41 or .[1] < 39) |
			[(.[0] | round), .[1]]] | unique == [[6, 100], [18, 0]]),
		([drawn("card0 clock"; "area"; blue)[].y[0]] | min == 200),
		(drawn("card0 state"; "area"; "e69f00") | length == 1, (.[0].x | .[1] - .[0] > 0.02))'
	(($(stat -c %s out.svg) < 500000))
}

@test "engines, regions, sensors and the CPU each get their panel" {
	{
		windows '{ms: 100, temperature_celsius: 61, power_watts: 2.5, engines: {a: {window_busy_ns: 3e7},
			b: {window_busy_ns: 7e7}}, regions: {vram: {used_bytes: 536870912,
			total_bytes: 1073741824}, gtt: {used_bytes: 2097152, total_bytes: 8589934592}}}'
		jq -nc '{type: "cpu", timestamp_ns: 1.1e9, window_ns: 1e8, load_percent: 25,
			busiest_load_percent: 90, busiest_freq_hz: 1.8e9}'
	} >run
	draws -i run
	shows '[lines("card0 engine load", "card0 memory: vram", "card0 memory: gtt",
		"card0 temperature", "card0 power", "CPU load", "CPU clock")[].y[0]] ==
		[30, 0.5, 2, 61, 2.5, 90, 1800],
		[drawn("card0 engine load", "CPU load"; "line"; red)[].y[0]] == [70, 25],
		has_text("size 1.0GiB", "size 8.0GiB", "GiB", "MiB", "°C")'
}

@test "overlaid runs keep their colours, and line up at the mark of --from" {
	{ windows '{ms: 100}'; mark go 100; windows '{ms: 100}' '{ms: 200, busy: 40}' | tail -1; } >a
	{
		windows '{ms: 300}'
		mark go 300
		windows '{ms: 300}' '{ms: 100, busy: 90, freq_limit_hz: 5e8}' | tail -1
	} | sed 's/gpu.0/other/' >b
	draws -i a b --from go
	shows '(lines("card0 load")[] | [.x, .y]) == [[0, 200], [20, 20]],
		(drawn("card0 load"; "line"; red)[] | [.x, .y]) == [[0, 100], [90, 90]],
		drawn("card0 state"; "area"; red)[].x == [0, 100], drawn("card0 state"; "area"; blue) == [],
		has_text("2: b", "time since the mark '\''go'\'' (ms)")'
	mv out.svg first.svg
	drmtelem plot -i a --from go -i b -o out.svg
	cmp first.svg out.svg

	draws -i a --from 50ms --to 150ms
	shows 'lines("card0 load")[].points == [[50, 0], [100, 0], [100, 20], [150, 20]]'
	refuses 1 "a has no mark 'stop'" plot -i a --to stop -o out.svg
}

@test "the key to the colours keeps each file's name, however long its path" {
	windows '{}' '{bus_id: "gpu.1", driver: "a_driver_with_a_long_name"}' >before
	cp before after
	draws -i "$PWD"/./././././././././././././././././././././{before,after} --size 600
	shows 'any(.texts[]; test("^1: .*/before$")), any(.texts[]; test("^2: .*/after$"))'
}

@test "a recording of record is drawn with its CPU load and marks" {
	draws -i "$fixtures/recording-v1-context.jsonl"
	shows '(lines("CPU load") | length > 0), has_text("start", "end")'
}

# interrupt ARG...: plot gets Ctrl-C while it reads. This sets $status, and $output to its stderr.
interrupt() {
	local pid feed

	rm -f pipe
	mkfifo pipe
	exec {feed}<>pipe
	env --default-signal=INT drmtelem plot -i pipe -o out.svg "$@" 2>said 3>&- &
	pid=$!
	# This is more than a pipe holds, so plot has read most of it once it is written.
	windows 'range(1000) | {busy: 10}' >&"$feed"
	kill -INT "$pid"
	status=0
	wait "$pid" || status=$?
	output=$(<said)
}

@test "Ctrl-C draws what was read until then, and does not claim that a mark is missing" {
	interrupt --from later
	[[ $status == 1 && $output == *'interrupted before'* && ! -e out.svg ]]
	interrupt --to later
	[[ $status == 130 && $output == *interrupted* ]]
	output=$("$BATS_TEST_DIRNAME/picture.py" out.svg)
	shows 'lines("card0 load")[-1].y == [20, 20]'
}

@test "the first release's recordings are drawn, whole, joined or cut, and -d chooses" {
	draws -i "$fixtures"/recording-v1{,-sleep}.jsonl
	shows '.panels | has("card0 load", "card0 state", "card2 memory: vram")'
	draws -i "$fixtures/recording-v1.jsonl" -d card0
	shows '(.panels | keys[] | startswith("card0")), (lines("card0 load") | length == 2)'

	windows '{busy: 10}' '{busy: 10}' >run
	cat run run | head -c -20 >joined
	run -0 drmtelem plot -i joined -o out.svg
	[[ $output == *'skipped stray or damaged text in 1 line'* ]]
	output=$("$BATS_TEST_DIRNAME/picture.py" out.svg)
	shows 'lines("card0 load")[].x == [0, 150]'
}

@test "names stay text, in gnuplot and in the SVG" {
	local names=('`touch ran`' '";system "touch ran' "';system 'touch ran" '@a $b %n \n \101 #'
		'a_b^c{/Bold d}~' '<b>&amp;' 日本語)

	for name in "${names[@]}"; do
		windows '{ms: 100}' | jq -c --arg n "$name" '.device = $n | .bus_id = $n |
			.regions[$n].used_bytes = 1 | .engines[$n].window_busy_ns = 1'
		mark "$name" 0
	done | sed 1d >'`touch ran`'
	{ mark '&#x0;]]>' 40; mark $'a\nb\xef\xbf\xbe' 60; mark 'bad?' 80 | tr '?' '\377'; } >>'`touch ran`'
	draws -i '`touch ran`' --title "${names[*]}" --size 4000
	for name in "${names[@]:1}"; do
		jq -e --arg n "$name" '.panels | has("\($n) memory: \($n)")' <<<"$output"
	done
	jq -e --arg title "${names[*]}" '.texts | index($title)' <<<"$output"
	shows 'has_text("\\x26#x0;]]\\x3e", "a\\x0ab\\xef\\xbf\\xbe", "bad\\xff")'

	drmtelem plot -i '`touch ran`' -o '|touch ran #.png'
	[[ -s '|touch ran #.png' && ! -e ran ]]
}

@test "the ending chooses the format, and the user's gnuplot settings are ignored" {
	windows '{busy: 10}' >run
	echo 'system "touch ran"' >.gnuplot
	export HOME=$PWD GNUTERM='svg; system "touch ran"' LC_ALL=de_DE.ISO-8859-1
	run -0 --separate-stderr drmtelem plot -i run -o out.PNG --size 800x600
	[[ $(od -An -tu1 -j16 -N8 out.PNG | xargs) == '0 0 3 32 0 0 2 88' && $stderr != *drmtelem:* ]]
	drmtelem plot -i run -o out.pdf
	[[ $(head -c 4 out.pdf) == %PDF && ! -e ran ]]
}

@test "a missing or failing gnuplot is reported, and the old picture stays" {
	local program

	windows '{}' >run
	echo old >out.svg
	program=$(command -v drmtelem)
	run -1 env PATH=/nonexistent "$program" plot -i run -o out.svg
	[[ $output == 'drmtelem: cannot run gnuplot: '*gnuplot-nox* ]]

	printf '#!/bin/sh\necho "<svg"; echo " line 2: no such terminal" >&2; exit 3\n' >gnuplot
	chmod +x gnuplot
	PATH=$PWD:$PATH refuses 1 'gnuplot failed with status 3: line 2: no such' plot -i run -o out.svg
	[[ $(<out.svg) == old ]]
}

@test "bad usage, bad input and input past a limit are refused" {
	windows '{}' >run.svg
	refuses 2 'no input' plot -o a.svg
	refuses 2 'no output' plot -i run.svg
	refuses 2 "format of 'a.jpg'*.svg, .png or .pdf" plot -i run.svg -o a.jpg
	refuses 2 'is the recording itself' plot -i other run.svg -o ./run.svg
	refuses 2 'only one input can be stdin' plot -i - - -o a.svg
	refuses 2 'more than 8 inputs' plot -i {1..9} -o a.svg
	refuses 2 "unexpected argument 'b'*-i" plot -i a -o a.svg b
	for size in 10 x 800x 800x0 800x600x1 5000; do
		refuses 2 "bad size '$size'" plot -i run.svg -o a.svg --size "$size"
	done
	refuses 1 '2 panels need a height of' plot -i run.svg -o a.svg --size 800x100
	refuses 1 'cannot write none/a.svg' plot -i run.svg -o none/a.svg
	refuses 1 'holds no samples' plot -i /dev/null -o a.svg
	refuses 1 'nothing follows --from' plot -i run.svg --from 1s -o a.svg
	refuses 1 'nothing to draw' plot -o a.svg -i <(jq -c '{type, device, timestamp_ns, window_ns}' run.svg)
	refuses 1 'more than 8 devices*-d' plot -o a.svg -i <(windows 'range(9) | {bus_id: "\(.)"}')
	refuses 1 'more than 16 regions' plot -o a.svg \
		-i <(windows 'range(17) | {regions: {"r\(.)": {used_bytes: 1}}}')
	[[ ! -e a.svg ]]
}

@test "extreme numbers are drawn without a complaint from gnuplot" {
	windows '{timestamp_ns: 1.8e19, window_ns: 1.8e19, freq_hz: 1.8e19, temperature_celsius: -1e6,
		regions: {a: {used_bytes: 1.8e19, total_bytes: 1.8e19}}}' >long
	windows '{ms: 0.000001, freq_hz: 0, power_watts: 1e-310, temperature_celsius: 1e6}' >short
	for args in long short 'long short' 'long --from 100000h --to 360000000.000001s'; do
		# shellcheck disable=SC2086
		run -0 drmtelem plot -o out.svg -i $args
		[[ ! $output ]]
	done
}
