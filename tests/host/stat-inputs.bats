#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# stat with three or more inputs.
# shellcheck disable=SC2016,SC2154

load cli

three() {
	windows '{busy: 40, mhz: 200}' >a
	windows '{busy: 10, bus_id: "another.board"}' >b
	windows '{busy: 50, mhz: 200, regions: {vram: {used_bytes: 7}}}' >c
}

@test "the table has a column for each input, and its difference from the first" {
	three
	run -0 drmtelem stat -i a -i b -i c
	output=$(tr -s ' ' <<<"$output")
	[[ $output == *$'\n a b difference c difference\n'* ]]
	[[ $output == *$'\n mean load 80.0% 20.0% -60.0% 100.0% +20.0%\n'* ]]
	[[ $output == *$'\n time at 500MHz 0.0ms 0.0% 50.0ms 100.0% +50.0ms 0.0ms 0.0% 0.0ms\n'* ]]
	[[ $output == *$'\n peak use of vram - - - 7B -\n'* ]]
}

@test "JSON, CSV and --fields name the input on each line" {
	three
	run -0 drmtelem stat --json -i a -i b -i - <c
	holds 'map([.type, .input, .bus_id, .busy_ns]) == [["stat", "a", "gpu.0", 40e6],
		["stat", "b", "another.board", 10e6], ["stat", "-", "gpu.0", 50e6]]'
	run -0 drmtelem stat --json -i a -i b -i c --fields regions.vram.used_peak_bytes
	holds 'map([.input, .regions.vram.used_peak_bytes]) == [["a", null], ["b", null], ["c", 7]]'

	run -0 drmtelem stat --csv -i a -i b -i c
	[[ ${lines[0]} == device,bus_id,driver,field,value,input,difference ]]
	[[ $(grep ,busy_ns, <<<"$output" | cut -d, -f5-) == \
		$'40000000,a,0\n10000000,b,-30000000\n50000000,c,10000000' ]]

	run -0 drmtelem stat --csv -i a -i b -i c --fields load_mean_percent
	[[ $output == $'input,load_mean_percent\na,80.0\nb,20.0\nc,100.0' ]]
	run -0 drmtelem stat -i a -i b -i c --fields windows,input --no-header
	[[ $output == $'1  a\n1  b\n1  c' ]]
	refuses 2 "unknown field 'first.windows'" stat -i a -i b -i c --fields first.windows
}

@test "devices are matched by bus id, and one that an input lacks has no line for it" {
	windows '{busy: 10, bus_id: "x"}' '{busy: 20, bus_id: "y"}' >a
	windows '{busy: 30, bus_id: "z"}' >b
	windows '{busy: 40, bus_id: "z"}' '{busy: 50, bus_id: "x"}' >c
	run -0 drmtelem stat -i a -i b -i c --csv --no-header --fields bus_id,load_mean_percent
	[[ ${lines[*]} == 'a,x,20.0 c,x,100.0 a,y,40.0 b,z,60.0 c,z,80.0' ]]
	run -0 drmtelem stat -i a -i b -i c
	[[ $output =~ mock,\ z.*mean\ load\ +-\ +60.0%\ +-\ +80.0%\ +- ]]
}

@test "sixteen inputs are compared, an input's name stays text, and a warning names its input" {
	local name=$'=a,\e[2J'

	windows '{}' '{}' | tee run{1..15} >once
	cat once once >"$name"
	run -0 --separate-stderr drmtelem stat --input=run{1..15} -i "$name"
	[[ ${lines[1]} == *' run15 '*' =a,\x1b[2J '* && $output != *$'\e'* ]]
	[[ $stderr == 'drmtelem: =a,\x1b[2J: card0: two joined runs seem to overlap'* ]]
	run -0 --separate-stderr drmtelem stat --csv --fields windows -i once -i once -i "$name"
	[[ ${lines[3]} == "\"'"'=a,\x1b[2J",4' ]]
}
