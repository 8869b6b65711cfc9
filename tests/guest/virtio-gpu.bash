# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Loading and unloading virtio_gpu. The driver warns "Memory manager not clean" if it is unloaded
# before the host has released every buffer. A console's buffer would be released only during
# the unloading, so the driver is loaded without a console.

FBDEV=/sys/module/drm_kms_helper/parameters/fbdev_emulation

add_virtio_gpu() {
	modprobe drm_kms_helper
	[[ ! -e $FBDEV ]] || echo 0 >"$FBDEV"
	modprobe virtio_gpu
}

# virtio_gpu_uses BYTES
virtio_gpu_uses() {
	local field=regions.memory.used_bytes

	[[ $(drmtelem get -d virtio_gpu --no-header --csv --fields "$field") == "$1" ]]
}

remove_virtio_gpu() {
	[[ -d /sys/module/virtio_gpu ]] || return 0
	wait_until virtio_gpu_uses 0
	wait_until rmmod virtio_gpu
	[[ ! -e $FBDEV ]] || echo 1 >"$FBDEV"
}
