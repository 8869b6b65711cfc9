# SPDX-License-Identifier: GPL-2.0-only
# The patched radeon on QEMU's ati-vga, which has memory but no command processor.
# Run this on the host. The first run compiles the driver, which takes minutes.

bats_require_minimum_version 1.5.0

record() {
	local module vram look

	modprobe -a drm_kms_helper drm_ttm_helper hwmon i2c-core
	for module in radeon_support radeon/radeon; do insmod "$1/$module.ko"; done

	# radeon creates its debugfs files before its directory exists, so they can end up
	# in the root of debugfs.
	vram=$(find /sys/kernel/debug -maxdepth 3 -name radeon_vram_mm -print -quit)
	# TTM gives the size in pages, and the usage in bytes.
	look="drmtelem get --json -d radeon; sed -nE 's/^ *(size|usage): //p' $vram ${vram/vram/gtt}"

	drm-client open /dev/dri/card0 run "$look" dumb 5242880 run "$look" free run "$look"
}

setup_file() {
	local modules

	modules=$("$BATS_TEST_DIRNAME/radeon/build")
	"$BATS_TEST_DIRNAME/run" --kernel 6.12 --qemu '-device ati-vga,model=rv100' -- \
		bash -ec "$(declare -f record); record $modules" >"$BATS_FILE_TMPDIR/log"
}

# looks FILTER: FILTER must be true of the array of three readings: before a buffer is
# allocated, while it exists, and after it is freed. Each reading is an array of drmtelem's
# sample and TTM's VRAM size, VRAM usage, GTT size and GTT usage.
looks() {
	cat "$BATS_FILE_TMPDIR/log"
	jq -se "length == 15 and ([.[0:5], .[5:10], .[10:15]] | $1)" "$BATS_FILE_TMPDIR/log"
}

@test "radeon reports what TTM's own debugfs does" {
	looks 'all(.[0].regions == {
		vram: { used_bytes: .[2], total_bytes: (.[1] * 4096) },
		gtt: { used_bytes: .[4], total_bytes: (.[3] * 4096) } })'
}

@test "radeon's VRAM rises by a buffer's size, and falls when it is freed" {
	looks 'map(.[0].regions.vram.used_bytes) | .[1] - .[0] == 5242880 and .[2] == .[0]'
}

@test "radeon has a count of resets, and no load" {
	looks 'all(.[0] | .resets == 0 and .load_percent == null)'
}
