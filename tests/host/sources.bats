#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# busy_source, suspended_ns, unseen_ns and resets in each format, against the mock kernel.
# shellcheck disable=SC2030,SC2031

load cli

@test "each source of busy time has the spec's name, and a newer one is unknown" {
	export MOCK_SCENARIO=sources
	run -0 mock-drmtelem get --json
	holds 'map(.busy_source) == ["counter", "jobs", "queued", "sampled", null],
		all(.load_percent == 0.1)'
	run -0 mock-drmtelem get --csv --no-header --fields device,busy_source -d card3 -d card5
	[[ $output == $'card3,queued\ncard5,' ]]
	run -0 mock-drmtelem metrics
	diff <(grep ^drm_load_info <<<"$output") \
		<(printf 'drm_load_info{bus_id="card%s",busy_source="%s"} 1\n' \
			1 counter 2 jobs 3 queued 4 sampled)
}

@test "time asleep and unseen are in nanoseconds in a sample, and in seconds in the metrics" {
	run -0 mock-drmtelem get -d card1 --fields suspended_ns,unseen_ns --csv --no-header
	[[ $output == 100,7 ]]
	run -0 mock-drmtelem metrics
	[[ $output == *$'\ndrm_suspended_seconds_total{bus_id="gpu.odd"} 0.000000100\n'* ]]
	[[ $output == *$'\ndrm_unseen_seconds_total{bus_id="gpu.odd"} 0.000000007\n'* ]]
}

@test "resets are a total, in which 0 is known" {
	run -0 mock-drmtelem watch -d card2 --json
	holds 'map(select(.type == "sample").resets) == [0, 1, 3]'
	drmtelem stat --input - <<<"$output"
	run -0 drmtelem stat --input - <<<"${output/\"resets\":0/\"resets\":-1}"
	[[ $output == *'skipped stray or damaged text'*'"resets" is -1'* ]]
	run -0 mock-drmtelem get -d card1 --csv
	[[ ${lines[0]} == *,unseen_ns,resets,* && ${lines[1]} == *,7,0,* ]]
	run -0 mock-drmtelem metrics
	[[ $output == *$'drm_resets_total counter\ndrm_resets_total{bus_id="gpu.odd"} 0\n'* ]]
}

@test "a kernel that sends none of them gives null and no metric, not 0" {
	export MOCK_SCENARIO=quiet
	run -0 mock-drmtelem get --json --fields busy_source,suspended_ns,unseen_ns,resets
	holds '.[] == {busy_source: null, suspended_ns: null, unseen_ns: null, resets: null}'
	run -0 mock-drmtelem metrics
	[[ $output == *drm_suspended\{* ]]
	[[ ! $output =~ drm_load_info|drm_suspended_seconds|drm_unseen|drm_resets ]]
}
