#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# bats file_tags=plain

load helpers

@test "a real recording is drawn with its load, memory, CPU, throttling and mark" {
	sim_add a "${SATURATED[@]}" regions/vram/used_bytes=4096
	echo 600000000 >"$(sim_devfreq a)/max_freq"
	# shellcheck disable=SC2016
	drmtelem record --no-clients --cpu-interval 20ms -o run.jsonl -- bash -c \
		'echo hello >"$DRMTELEM_MARK"; until grep -q "\"cpu\"" run.jsonl; do :; done'

	run -0 drmtelem plot -i run.jsonl -o run.svg
	[[ ! $output ]]
	output=$(<run.svg)
	for text in "$(sim_card a) "{load,clock,'memory: vram'} 'CPU load' throttled hello; do
		[[ $output == *">$text<"* ]]
	done
}
