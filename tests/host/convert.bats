#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# watch --input: a recording as CSV, as a table, or cut to a part.

load cli

fixtures=$BATS_TEST_DIRNAME/../fixtures

# mark MS NAME, cpu MS PERCENT: a line that ends MS after the start of windows().
mark() {
	jq -nc --arg name "$2" '{type: "mark", timestamp_ns: (1e9 + '"$1"'e6), $name}'
}

cpu() {
	jq -nc '{type: "cpu", timestamp_ns: (1e9 + '"$1"'e6), window_ns: 5e7, load_percent: '"$2"',
		cpus: {"0": {load_percent: '"$2"', freq_hz: 12e8}}}'
}

@test "a recording gives the same CSV and table as watch did live" {
	mock-drmtelem watch --json >run.jsonl
	for format in --csv --no-header; do
		mock-drmtelem watch $format 2>live.err | sed -E 's/[0-9T:-]{8,}\.[0-9]{3}Z?//' >live
		drmtelem watch -i run.jsonl $format 2>err | sed -E 's/[0-9T:-]{8,}\.[0-9]{3}Z?//' >out
		(($(wc -l <out) >= 3))
		diff -b live out
		sed 's/; read faster.*/ when it was recorded/' live.err | diff - err
	done
}

@test "each sample of the first release's recording is a row with its own figures" {
	drmtelem watch -i "$fixtures/recording-v1.jsonl" --csv --no-header \
		--fields device,seq,window_ns,freq_hz >run.csv
	jq -r 'select(.type == "sample") | "\(.device),\(.seq),\(.window_ns),\(.freq_hz // "")"' \
		"$fixtures/recording-v1.jsonl" | diff - run.csv
}

@test "a region that first appears late has a column, from a file and from a pipe" {
	windows '{}' '{regions: {"=a,b": {used_bytes: 7}}}' >run.jsonl
	echo '^C' >>run.jsonl
	run -0 --separate-stderr drmtelem watch -i run.jsonl --csv --fields seq,regions.*.used_bytes
	[[ $output == $'seq,"regions.=a,b.used_bytes"\n1,\n2,7' ]]
	# shellcheck disable=SC2154
	[[ ${#stderr_lines[@]} == 1 && $stderr == *"first '^C'"* ]]

	mkdir copies
	[[ $(cat run.jsonl <(echo) | TMPDIR=copies drmtelem watch -i - --csv \
		--fields seq,regions.*.used_bytes) == "$output" ]]
	rmdir copies
	TMPDIR=copies refuses 1 'cannot keep a copy*in copies*TMPDIR' watch -i <(cat run.jsonl)
}

@test "--type picks the CPU or the marks, and JSON without it keeps every line" {
	{ mark 0 start; windows '{}'; cpu 50 12.5; mark 50 $'=x\e'; } >run.jsonl
	run -0 drmtelem watch -i run.jsonl --csv --type cpu --fields load_percent,cpus
	[[ $output == $'load_percent,cpus.0.load_percent,cpus.0.freq_hz\n12.5,12.5,1200000000' ]]
	run -0 drmtelem watch -i run.jsonl --csv --type mark --fields name --no-header
	[[ $output == $'start\n\'=x\\x1b' ]]
	run -0 drmtelem watch -i run.jsonl --json
	holds 'map(.type) == ["mark", "sample", "cpu", "mark"]'
	run -0 drmtelem watch -i run.jsonl --type client
	[[ $output == "drmtelem: there are no lines of the type 'client'"*record* ]]
}

@test "--from, --to and -n choose the rows" {
	windows '{}' '{}' '{}' '{}' '{}' | sed "2a $(mark 120 level)" >run.jsonl
	seqs() { drmtelem watch -i run.jsonl --fields seq --no-header "$@" | xargs; }
	[[ $(seqs --from level) == '3 4 5' ]]
	[[ $(seqs --from 50ms --to level) == '2 3' ]]
	[[ $(seqs --from 50ms -n 1) == 2 ]]
	refuses 1 "no mark 'levle'; its marks are 'level'" watch -i run.jsonl --to levle
}

@test "the table tells a sleep from idle time, as it does live" {
	totalled '{busy: 10}' '{}' '{ms: 900, slept: 890}' >run.jsonl
	[[ $(drmtelem watch -i run.jsonl --no-header | awk '{ print $3 }' | xargs) == \
		'active active suspended' ]]
}

@test "a file past a limit, or options that do not go together, print no row" {
	windows '{}' | jq -c 'range(5) as $line | .regions =
		([range(256) | {key: "r\($line).\(.)", value: {}}] | from_entries)' >many.jsonl
	refuses 1 'many.jsonl:5: more than 1024 regions' watch -i many.jsonl --csv
	refuses 1 'holds no samples' watch -i /dev/null
	refuses 2 '--interval is not for a recording' watch -i many.jsonl --interval 1s
	refuses 2 'need a recording' watch --from 1s
	refuses 2 "unknown type 'lost'" watch -i many.jsonl --type lost
	refuses 2 'give one --input' watch -i a -i b
}

# A line of JSON is made from its device's line before, so change all that a line can change.
@test "each line of JSON has its own values and keys, whatever the line before it had" {
	local keys='{type, device, freq_hz, resets, busy_source, temperature_celsius, name, user,
		regions: (.regions | map_values(.used_bytes))}'

	jq -nc 'def pick($choices; $n): $choices[(. / pow(7; $n) | floor) % ($choices | length)];
		[null, 0, 9, 10, 99, 100, 100, 12345, 4294967296, 999999999999999] as $numbers |
		[null, "a", "a", "a\"b", "a\\\"b", "é\n", "a longer name"] as $texts |
		foreach range(1; 400) as $seq (1; . * 48271 % 2147483647;
			pick(["card0", "card0", "card1"]; 0) as $device |
			{$device, bus_id: $device, driver: "mock", timestamp_ns: ($seq * 5e7),
			 window_ns: 5e7, regions: (pick($numbers; 1) as $used_bytes |
				pick([["a"], ["a"], ["a"], ["b"], ["a", "b"], ["b", "a"], []]; 2) |
				map({(.): {$used_bytes}}) | add // {})} +
			if pick([true, false]; 3) then
				{type: "client", pid: 1, name: pick($texts; 4), user: pick($texts; 5)}
			else
				{type: "sample", $seq, freq_hz: pick($numbers; 4),
				 resets: pick($numbers; 5), busy_source: pick([null, "jobs", "counter"]; 6),
				 temperature_celsius: pick([null, -0.5, 9.9, 9.9, 100]; 7)}
			end)' >run.jsonl
	drmtelem watch -i run.jsonl --json >out.jsonl
	diff <(jq -c "$keys" run.jsonl) <(jq -c "$keys" out.jsonl)
}

@test "each of hundreds of devices has its own values in its lines of JSON" {
	local keys='{device, bus_id, seq, freq_hz}'

	jq -nc 'range(1; 3) as $seq | range(200) | {type: "sample", device: "card\(.)",
		bus_id: "gpu\(.)", driver: "mock", $seq, timestamp_ns: ($seq * 5e7), window_ns: 5e7,
		freq_hz: (. * $seq + 1)}' >run.jsonl
	drmtelem watch -i run.jsonl --json >out.jsonl
	diff <(jq -c "$keys" run.jsonl) <(jq -c "$keys" out.jsonl)
}
