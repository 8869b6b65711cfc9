# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# For the suites that run drmtelem where the kernel has no telemetry.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# wait_until COMMAND...: repeat it until it succeeds, for at most a minute.
wait_until() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.01
	done
}

# refuses STATUS PATTERN ARG...: drmtelem prints nothing but one line on stderr.
refuses() {
	run --separate-stderr "-$1" drmtelem "${@:3}"
	echo "stdout: $output; stderr: $stderr"
	# shellcheck disable=SC2053
	[[ ! $output && ${#stderr_lines[@]} == 1 && $stderr == 'drmtelem: '*$2* ]]
}

# holds FILTER: it yields true and nothing else, given the lines of $output as an array.
holds() {
	jq -se "[$1] | if length > 0 and all(. == true) then true else error(tojson) end" \
		<<<"$output" >/dev/null
}

# windows SPEC...: a recording. Each SPEC is a jq object that sets the next window's
# "ms" (50), "busy" (ms; 0), "mhz" (500; null for none), "lost" (true: it is not seen),
# "slept" (ms; without it the line has no suspended_ns), and any key of the line itself.
windows() {
	local IFS=,

	jq -nc "[$*]"' | foreach .[] as $spec ({seq: 0, at: 1e9, total: 0, cycles: 0, slept: 0};
		({ms: 50, busy: 0, mhz: 500} + $spec) as $w | .seq += 1 | .at += $w.ms * 1e6 |
		.total += $w.busy * 1e6 | .cycles += $w.busy * ($w.mhz // 0) * 1e3 | .w = $w |
		.slept += ($w.slept // 0) * 1e6;
		{device: "card0", bus_id: "gpu.0", driver: "mock"} as $who |
		if .w.lost then {type: "lost"} + $who + {count: 1} else
		{type: "sample"} + $who + {seq, time: "2026-12-25T10:00:00.050Z", timestamp_ns: .at,
		 suspended: false, load_percent: (100 * .w.busy / .w.ms), window_ns: (.w.ms * 1e6),
		 window_busy_ns: (.w.busy * 1e6), busy_ns: .total, busy_cycles: .cycles,
		 freq_hz: (.w.mhz | if . then . * 1e6 else . end), freq_limit_hz: 1e9,
		 freq_max_hz: 1e9, engines: {}, regions: {}} +
		(if .w.slept then {suspended_ns: .slept} else {} end) +
		(.w | del(.ms, .busy, .mhz, .slept)) end)'
}

# totalled SPEC...: the same from a kernel that sends suspended_ns.
totalled() {
	windows "${@/#/'{slept: 0} + '}"
}

# For a SPEC: a window with work that the kernel cannot see, and the one after it.
# shellcheck disable=SC2034
unseen='window_busy_ns: null, busy_ns: null, busy_cycles: null' after_unseen='window_busy_ns: null'
