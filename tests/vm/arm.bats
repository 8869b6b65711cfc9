# SPDX-License-Identifier: GPL-2.0-only
# 'make check-arm': the module and a static drmtelem on Debian's ARM kernels.

bats_require_minimum_version 1.5.0

# Simulate a GPU that is 40% busy, for long enough that its busy_ns exceeds 32 bits.
measure() {
	"$BATS_TEST_DIRNAME/run-arm" "$1" <<-'EOF'
		gpu=/sys/kernel/config/drm-telemetry-sim/gpu
		echo "{\"type\":\"machine\",\"name\":\"$(uname -m)\"}"
		mkdir $gpu
		echo 40000 >$gpu/job_us
		echo 100000 >$gpu/period_us
		echo 1 >$gpu/enabled
		drmtelem stat --json --output - -- sleep 12
		drmtelem watch --json -n 5
		rmmod drm_telemetry
	EOF
}

# reads_load ARCH MACHINE
reads_load() {
	run -0 --separate-stderr measure "$1"
	jq -se --arg machine "$2" '
		def only($type): map(select(.type == $type));
		(only("machine")[0].name == $machine) and
		(only("stat") | length == 1 and (.[0].load_mean_percent - 40 | fabs) < 2) and
		(only("sample") | length == 5 and all(
			.driver == "drm_telemetry_sim" and .busy_ns > 4294967296 and
			.window_busy_ns <= .window_ns and .freq_hz >= 200e6 and .freq_hz <= 1e9))
	' <<<"$output"
	jq -r 'select(.type == "stat") |
		"# \(.load_mean_percent)% over \(.windows) windows"' <<<"$output" >&3
}

@test "a 40% load reads as that on arm64" {
	reads_load arm64 aarch64
}

@test "a 40% load reads as that on armhf" {
	reads_load armhf armv7l
}
