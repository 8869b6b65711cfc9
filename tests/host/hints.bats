#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Hints: for an option that is valid but fits none of the devices, and after a refusal.
# The mock's two devices each have the engine e1 and 4096 bytes of vram.
# shellcheck disable=SC2154

load cli

missing='drmtelem: --fields: no selected device has'

@test "--fields warns once of a region that no device has, in every command and format" {
	for command in list get watch 'clients --interval 1ms' 'stat -o -'; do
		for format in '' --json --csv; do
			read -ra words <<<"$command $format"
			[[ $command == stat* ]] && rest=(-- true) || rest=()
			echo "${words[*]}"
			run -0 --separate-stderr mock-drmtelem "${words[@]}" \
				--fields regions.vrma "${rest[@]}"
			[[ $output == *vrma* && $output != *--fields* ]]
			[[ $(grep -e --fields <<<"$stderr") == "$missing regions.vrma (regions found: vram)" ]]

			run -0 mock-drmtelem "${words[@]}" --fields 'regions.vram,engines.e1,engines.*' \
				"${rest[@]}"
			[[ $output != *--fields* ]]
		done
	done
}

@test "one line names every part that is missing, and the values stay unknown" {
	windows '{busy: 5}' '{busy: 5, mhz: 800}' >run
	run -0 --separate-stderr drmtelem stat -i run --csv --no-header \
		--fields engines.gfx.busy_ns,frequencies.800,engines.gfx.load_mean_percent
	[[ $output == ,, ]]
	[[ $stderr == "$missing engines.gfx (engines found: none) or frequencies.800 (frequencies found: 500000000, 800000000)" ]]
}

@test "a part counts if any selected device has it, in either recording" {
	windows '{busy: 5}' >plain
	windows '{busy: 5}' \
		'{device: "card1", bus_id: "gpu.1", regions: {gtt: {used_bytes: 1}}}' >both
	run -0 --separate-stderr drmtelem stat -i plain -i both --fields regions.gtt
	[[ ! $stderr ]]
	run -0 --separate-stderr drmtelem stat -i both -d card0 --fields regions.gtt
	[[ $stderr == "$missing regions.gtt (regions found: none)" ]]
}

@test "clients knows a region of the device that no client uses" {
	MOCK_SCENARIO=future run -0 mock-drmtelem clients --interval 1ms \
		--fields engines.e100,regions.vram
	[[ $output != *--fields* ]]
}

@test "a JSON or CSV report on stderr gets no warning, and a table does" {
	for format in --json --csv; do
		run -0 mock-drmtelem stat "$format" --fields regions.vrma -- true
		[[ $output == *vrma* && $output != *drmtelem:* ]]
	done
	run -0 mock-drmtelem stat --fields regions.vrma -- true
	[[ ${lines[0]} == "$missing regions.vrma"* ]]
}

@test "wait warns of a threshold that is not under the region's size, and still times out" {
	for condition in '--free-above vram=80G' '--used-above vram=4096'; do
		# shellcheck disable=SC2086
		run -124 --separate-stderr mock-drmtelem wait -d card1 $condition --timeout 0
		[[ ! $output ]]
		[[ $stderr == "drmtelem: card1 has only 4.0KiB (4096 bytes) of vram, so $condition cannot hold on it; waiting anyway" ]]
	done
	run -124 mock-drmtelem wait --free-above vram=4095 --used-above vram=99% --timeout 0
	[[ ! $output ]]
}

@test "a refusal that does not come from telemetry_access gets no advice to change that" {
	MOCK_SCENARIO=refused-query run -1 mock-drmtelem get
	[[ $output == 'drmtelem: access refused: not for you' ]]
}
