#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The real virtio-gpu driver, on QEMU's device.

load helpers
load virtio-gpu

setup() {
	sim_setup
	add_virtio_gpu
}

teardown() {
	sim_teardown
	remove_virtio_gpu
}

# bats test_tags=module
@test "virtio-gpu's memory rises and falls by exactly a client's buffers" {
	local card base

	run -0 drmtelem get -d virtio_gpu --no-header --csv --fields \
		device,regions.memory.used_bytes,regions.memory.total_bytes,load_percent,busy_source
	[[ $output =~ ^(card[0-9]+),([0-9]+),,[0-9.]+,queued$ ]]
	card=${BASH_REMATCH[1]} base=${BASH_REMATCH[2]}

	spawn drm-client open "/dev/dri/$card" dumb $((3 << 20)) dumb 4096 pause >first
	wait_until contains ready first
	virtio_gpu_uses $((base + (3 << 20) + 4096))

	# The driver frees a buffer only after the host has released it.
	spawn drm-client open "/dev/dri/$card" dumb 8192 dumb $((5 << 20)) free pause >second
	wait_until contains ready second
	wait_until virtio_gpu_uses $((base + (3 << 20) + 4096 + 8192))

	# shellcheck disable=SC2154
	kill "${spawned[@]}"
	wait_until virtio_gpu_uses "$base"
}
