# SPDX-License-Identifier: GPL-2.0-only
# A real workload on an unpatched kernel: glmark2, through Mesa, on virtio-gpu.
# Run this on the host. It boots once, and the tests read what the guest recorded.

bats_require_minimum_version 1.5.0

record() {
	modprobe virtio_gpu
	lsmod | sed 's/^/modules /'
	drmtelem watch --json -n 5 | sed 's/^/before /'

	drmtelem watch --json >"$TMPDIR/during" &
	local watch=$!
	until [[ -s $TMPDIR/during ]]; do sleep 0.1; done
	# It ends when its stdin becomes readable.
	glmark2-es2-drm --off-screen -b build:duration=3 <> <(:) | sed 's/^/glmark2 /'
	drmtelem wait --load-below 1 --for 500ms >/dev/null
	kill "$watch"
	wait "$watch"
	sed 's/^/during /' "$TMPDIR/during"

	drmtelem watch --json -n 5 | sed 's/^/after /'
}

setup_file() {
	"$BATS_TEST_DIRNAME/run" --stock --gl --timeout 240 -- \
		bash -eo pipefail -c "$(declare -f record); record" >"$BATS_FILE_TMPDIR/log"
}

part() {
	sed -n "s/^$1 //p" "$BATS_FILE_TMPDIR/log"
}

# samples PART FILTER: FILTER must be true of the array of that part's samples.
samples() {
	part "$1" | tail -n 50
	part "$1" | jq -se "map(select(.type == \"sample\")) | $2"
}

@test "the module loads when the family is first asked for, and finds virtio-gpu" {
	run -0 part modules
	[[ $output == *virtio_gpu* && $output != *drm_telemetry* ]]
	samples before 'length == 5 and all(.driver == "virtio_gpu")'
}

@test "glmark2's load arrives as queued work" {
	run -0 part glmark2
	[[ $output == *'GL_RENDERER:'*virgl*'FPS: '* ]]

	samples during 'all(.busy_source == "queued" and .load_percent <= 100)'
	samples during 'any(.load_percent > 90)'
	# It draws for three seconds, and waits for the host during most of them.
	samples during 'last.busy_ns - first.busy_ns > 1e9'
}

@test "an idle virtio-gpu reads 0, before glmark2 and after it" {
	samples before 'length == 5 and all(.load_percent == 0)'
	samples after 'length == 5 and all(.load_percent == 0) and first.busy_ns == last.busy_ns'
}
